#include "bench/lineup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "bench/ferry_row.hpp"
#include "bench/hand/rows.hpp"

namespace ferry::tool::bench {
namespace {

using gpu::Memory;

Entry by_ferry(Route route) {
  return {{"ferry", std::string(to_string(route))},
          "one batch.draw() per object",
          [route](const Rig& rig) { return make_ferry_row(rig, route); }};
}

template <class Make>
auto in(Memory memory, Make make) {
  return [=](const Rig& rig) { return make(rig, memory); };
}

std::vector<Entry> all_rows(const Workload& workload) {
  const char* offsets = "dynamic offset and draw per object";
  const char* merged = workload.meshes.size() == 1 ? "storage array, one instanced draw"
                                                   : "storage array, multi-draw indirect";
  return {{{"hand", "recipe"}, offsets, in(Memory::host, hand::make_dynamic)},
          by_ferry(Route::automatic),
          {{"hand", "uniform"}, "lasting set and draw per object", hand::make_uniform},
          by_ferry(Route::uniform),
          {{"hand", "dynamic"}, offsets, in(Memory::mapped_device, hand::make_dynamic)},
          by_ferry(Route::dynamic),
          {{"hand", "push"}, "push constants and draw per object", hand::make_push},
          by_ferry(Route::push),
          {{"hand", "batch"}, merged, in(Memory::mapped_device, hand::make_batch)},
          by_ferry(Route::batch),
          {{"hand", "batch-host"}, merged, in(Memory::host, hand::make_batch)},
          {{"hand", "storage"}, "storage array, draw per object", hand::make_storage},
          {{"hand", "copy"}, "one memcpy, nothing drawn", hand::make_copy}};
}

bool matches(const RowName& name, const std::string& word) {
  return word == name.by || word == name.route || word == name.text();
}

std::vector<Entry> filtered(const std::vector<Entry>& rows, std::span<const std::string> filter) {
  for (const std::string& word : filter) {
    const auto named = [&](const Entry& row) { return matches(row.name, word); };
    if (std::any_of(rows.begin(), rows.end(), named)) continue;
    std::string names;
    for (const Entry& row : rows) names += " " + row.name.text();
    throw std::runtime_error(fmt::format("there is no row '{}'; the rows are{}", word, names));
  }
  std::vector<Entry> kept;
  for (const Entry& row : rows) {
    const auto names_it = [&](const std::string& word) { return matches(row.name, word); };
    if (kept.empty() || filter.empty() || std::any_of(filter.begin(), filter.end(), names_it)) {
      kept.push_back(row);
    }
  }
  return kept;
}

bool binds_offsets(const RowName& name) {
  return name.route == "recipe" || name.route == "dynamic";
}

/// How many descriptor sets lavapipe holds at once if `name` runs among `rows`. Uniform rows keep
/// theirs side by side, and each bind with a dynamic offset copies a set until its submit ends.
std::uint64_t live_sets(const RowName& name, const std::vector<Entry>& rows,
                        std::uint64_t objects) {
  if (binds_offsets(name)) return objects;
  if (name.route != "uniform") return 0;
  std::uint64_t sets = objects;  // The recipe's.
  for (const Entry& row : rows) {
    if (row.name.route == "uniform") sets += objects * frames_in_flight;
  }
  return sets;
}

/// Why the row can't run among `rows`, if it can't.
std::optional<std::string> obstacle(const RowName& name, const std::vector<Entry>& rows,
                                    const Capacity& capacity, const Workload& workload) {
  const std::uint64_t sets = live_sets(name, rows, workload.count());
  if (capacity.live_sets && sets > *capacity.live_sets) {
    return fmt::format(
        "this driver would hold {} descriptor sets at once, and crashes not far past {}", sets,
        *capacity.live_sets);
  }
  // ferry splits its arrays and falls back to plain draws; the baselines have no such code.
  if (name.by == "ferry") return std::nullopt;
  const bool merged = name.route.starts_with("batch");
  const std::uint64_t bytes = workload.count() * sizeof(Object);
  if ((merged || name.route == "storage") && bytes > capacity.storage_range) {
    return fmt::format("its array of {} bytes is past the device's maxStorageBufferRange of {}",
                       bytes, capacity.storage_range);
  }
  if (merged && workload.meshes.size() > 1 && !capacity.indirect) {
    return "the device lacks multiDrawIndirect or drawIndirectFirstInstance";
  }
  return std::nullopt;
}

/// Since it gained descriptor indexing, lavapipe maps memory for each descriptor set, and so meets
/// Linux's default limit of 65,530 mappings in a process.
bool maps_each_set(const gpu::Device& device) {
  if (!device.name().starts_with("llvmpipe")) return false;
  std::uint32_t count = 0;
  const char* call = "vkEnumerateDeviceExtensionProperties";
  gpu::check(vkEnumerateDeviceExtensionProperties(device.physical(), nullptr, &count, nullptr),
             call);
  std::vector<VkExtensionProperties> all(count);
  gpu::check(vkEnumerateDeviceExtensionProperties(device.physical(), nullptr, &count, all.data()),
             call);
  return std::any_of(all.begin(), all.end(), [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME;
  });
}

}  // namespace

Capacity Capacity::of(const gpu::Device& device) {
  const VkPhysicalDeviceFeatures& features = device.features();
  Capacity capacity{.storage_range = device.limits().maxStorageBufferRange,
                    .indirect = features.multiDrawIndirect == VK_TRUE &&
                                features.drawIndirectFirstInstance == VK_TRUE};
  if (maps_each_set(device)) capacity.live_sets = 60'000;
  return capacity;
}

Lineup choose_rows(const Capacity& capacity, const Workload& workload,
                   std::span<const std::string> filter) {
  const std::vector<Entry> rows = filtered(all_rows(workload), filter);
  Lineup lineup;
  for (const Entry& row : rows) {
    if (auto reason = obstacle(row.name, rows, capacity, workload)) {
      lineup.left_out.push_back({row.name, std::move(*reason)});
    } else {
      lineup.entries.push_back(row);
    }
  }
  return lineup;
}

}  // namespace ferry::tool::bench
