#include "bench/lineup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "bench/ferry_materials.hpp"
#include "bench/ferry_row.hpp"
#include "bench/hand/rows.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

using gpu::Memory;

/// Room for the target, the textures, the objects' buffers and the pages of ferry's rows.
constexpr std::uint32_t other_allocations = texture_count + 192;

constexpr LiveSets set_per_slot{.kept = frames_in_flight};
constexpr LiveSets set_per_draw{.passing = 1};

Entry by_ferry(Route route, LiveSets sets = {}) {
  return {{"ferry", std::string(to_string(route))},
          "one batch.draw() per object",
          [route](const Rig& rig) { return make_ferry_row(rig, route); },
          sets};
}

template <class Make>
auto in(Memory memory, Make make) {
  return [=](const Rig& rig) { return make(rig, memory); };
}

std::vector<Entry> object_rows(const Workload& workload) {
  const char* offsets = "dynamic offset and draw per object";
  const char* merged = workload.meshes.size() == 1 ? "storage array, one instanced draw"
                                                   : "storage array, multi-draw indirect";
  return {
      {{"hand", "recipe"}, offsets, in(Memory::host, hand::make_dynamic), set_per_draw},
      by_ferry(Route::automatic),
      {{"hand", "uniform"}, "lasting set and draw per object", hand::make_uniform, set_per_slot},
      by_ferry(Route::uniform, set_per_slot),
      {{"hand", "dynamic"}, offsets, in(Memory::mapped_device, hand::make_dynamic), set_per_draw},
      by_ferry(Route::dynamic, set_per_draw),
      {{"hand", "push"}, "push constants and draw per object", hand::make_push},
      by_ferry(Route::push),
      {{"hand", "inline"}, "set rewritten and draw per object", hand::make_inline, set_per_slot},
      by_ferry(Route::inline_block, set_per_slot),
      {{"hand", "push-descriptor"},
       "descriptor pushed and draw per object",
       hand::make_push_descriptor,
       set_per_draw},
      by_ferry(Route::push_descriptor, set_per_draw),
      {{"hand", "batch"}, merged, in(Memory::mapped_device, hand::make_batch)},
      by_ferry(Route::batch),
      {{"hand", "batch-host"}, merged, in(Memory::host, hand::make_batch)},
      {{"hand", "storage"}, "storage array, draw per object", hand::make_storage},
      {{"hand", "copy"}, "one memcpy, nothing drawn", hand::make_copy}};
}

std::vector<Entry> material_rows() {
  // The driver maps each of the recipe's allocations as it does a set.
  std::vector<Entry> rows{{{"hand", "recipe"},
                           "buffer, allocation and set per material",
                           hand::make_materials,
                           {.kept = 2, .passing = 2}}};
  // No frame makes that many, but a reload holds the loads in flight beside its own.
  const LiveSets sets{.kept = 1, .passing = frames_in_flight + 1};
  for (const Route route :
       {Route::automatic, Route::inline_block, Route::dynamic, Route::uniform}) {
    rows.push_back({{"ferry", std::string(to_string(route))},
                    "one batch.draw() per material",
                    [route](const Rig& rig) { return make_ferry_materials(rig, route); },
                    sets});
  }
  return rows;
}

/// Why the device can't run the row, if it can't.
std::optional<std::string> obstacle(const RowName& name, const Capacity& capacity,
                                    const Workload& workload) {
  if (name.route == "inline" && !capacity.inline_blocks) {
    return "the device lacks inlineUniformBlock";
  }
  if (name.route == "push-descriptor" && !capacity.push_descriptors) {
    return "the device lacks VK_KHR_push_descriptor";
  }
  // ferry splits its arrays and falls back to plain draws; the baselines have no such code.
  if (name.by == "ferry") return std::nullopt;
  const std::size_t materials = workload.materials.size();
  if (materials != 0 && materials + other_allocations > capacity.allocations) {
    return fmt::format(
        "its {} allocations, and {} for all else, are past the device's maxMemoryAllocationCount "
        "of {}",
        materials, other_allocations, capacity.allocations);
  }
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

/// See lavapipe_live_sets.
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

Capacity Capacity::of(const host::Device& host) {
  const gpu::Device& device = host.gpu();
  const vk::Features enabled = host.info().enabled;
  Capacity capacity{.storage_range = device.limits().maxStorageBufferRange,
                    .indirect = enabled.multi_draw_indirect && enabled.draw_indirect_first_instance,
                    .inline_blocks = enabled.inline_uniform_block,
                    .push_descriptors = enabled.push_descriptor,
                    .allocations = device.limits().maxMemoryAllocationCount};
  if (maps_each_set(device)) capacity.live_sets = lavapipe_live_sets;
  return capacity;
}

Lineup choose_rows(const Capacity& capacity, const Workload& workload,
                   std::span<const std::string> filter) {
  const std::vector<Entry> rows =
      workload.materials.empty() ? object_rows(workload) : material_rows();
  std::vector<Candidate> candidates;
  candidates.reserve(rows.size());
  for (const Entry& row : rows) {
    candidates.push_back({row.name, row.live_sets, obstacle(row.name, capacity, workload)});
  }
  const Selection selection = select_rows(candidates, filter, workload.count(), capacity.live_sets);
  Lineup lineup{.left_out = selection.left_out};
  for (const std::size_t row : selection.chosen) lineup.entries.push_back(rows[row]);
  return lineup;
}

}  // namespace ferry::tool::bench
