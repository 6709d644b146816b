#include "bench/vulkan/entries.hpp"

#include <fmt/core.h>

#include "bench/vulkan/ferry_materials.hpp"
#include "bench/vulkan/ferry_row.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench {
namespace {

using gpu::Memory;

constexpr Needs set_per_slot{.live_sets = {.kept = frames_in_flight}};
constexpr Needs set_per_draw{.live_sets = {.passing = 1}};
constexpr Needs inline_sets{.live_sets = set_per_slot.live_sets, .inline_blocks = true};
constexpr Needs pushed_sets{.live_sets = set_per_draw.live_sets, .push_descriptors = true};
constexpr Needs object_array{.storage_stride = sizeof(Object)};

/// Binds all but the rig.
template <class Make, class... Arguments>
auto with(Make make, Arguments... arguments) {
  return [=](const Rig& rig) { return make(rig, arguments...); };
}

Entry by_ferry(Route route, Needs needs = {}, Form form = Form::object) {
  return {{"ferry", std::string(to_string(route))},
          "one batch.draw() per object",
          with(make_ferry_row, route, form, Calls::per_object),
          needs};
}

Entry by_span(Form form) {
  return {{"ferry", "span"},
          "one batch.draw_each()",
          with(make_ferry_row, Route::automatic, form, Calls::one),
          {.one_mesh = true}};
}

Entry by_offsets(const char* name, Memory memory, const hand::Writer& writer = hand::copied) {
  return {{"hand", name},
          "dynamic offset and draw per object",
          with(hand::make_dynamic, memory, writer),
          set_per_draw};
}

const char* merged_call(const Workload& workload) {
  return workload.meshes.size() == 1 ? "one instanced draw" : "multi-draw indirect";
}

const char* stores_of(const hand::Writer& writer) {
  return writer.streams ? ", streaming stores" : "";
}

Entry by_merging(const char* name, const Workload& workload, const hand::Writer& writer,
                 Memory memory = Memory::mapped_device) {
  return {
      {"hand", name},
      fmt::format("storage array, {}{}", merged_call(workload), stores_of(writer)),
      with(hand::make_batch, memory, writer),
      {.storage_stride = writer.bytes, .merged_draws = true, .streaming_stores = writer.streams}};
}

std::vector<Entry> object_rows(const Workload& workload) {
  return {
      by_offsets("recipe", Memory::host),
      by_ferry(Route::automatic),
      {{"hand", "uniform"}, "lasting set and draw per object", hand::make_uniform, set_per_slot},
      by_ferry(Route::uniform, set_per_slot),
      by_offsets("dynamic", Memory::mapped_device),
      by_ferry(Route::dynamic, set_per_draw),
      {{"hand", "push"}, "push constants and draw per object", hand::make_push},
      by_ferry(Route::push),
      {{"hand", "inline"}, "set rewritten and draw per object", hand::make_inline, inline_sets},
      by_ferry(Route::inline_block, inline_sets),
      {{"hand", "push-descriptor"},
       "descriptor pushed and draw per object",
       hand::make_push_descriptor,
       pushed_sets},
      by_ferry(Route::push_descriptor, pushed_sets),
      by_merging("batch", workload, hand::copied),
      by_ferry(Route::batch),
      by_span(Form::object),
      by_merging("batch-streamed", workload, hand::streamed),
      by_merging("batch-host", workload, hand::copied, Memory::host),
      {{"hand", "storage"}, "storage array, draw per object", hand::make_storage, object_array},
      {{"hand", "copy"}, "one memcpy, nothing drawn", with(hand::make_copy, hand::copied)},
      {{"hand", "copy-streamed"},
       "streaming stores, nothing drawn",
       with(hand::make_copy, hand::streamed),
       {.streaming_stores = true}}};
}

std::vector<Entry> repacked_rows(const Workload& workload) {
  const char* exact = "the struct padded by hand";
  Entry exact_by_hand = by_merging("exact", workload, hand::packed_copied);
  exact_by_hand.method = fmt::format("{}, {}", exact, exact_by_hand.method);
  return {by_offsets("recipe", Memory::host, hand::repacked),
          by_ferry(Route::automatic, {}, Form::loose),
          by_span(Form::loose),
          by_merging("batch", workload, hand::repacked),
          by_merging("batch-streamed", workload, hand::repacked_streamed),
          exact_by_hand,
          {{"ferry", "exact"},
           fmt::format("{}, one batch.draw() per object", exact),
           with(make_ferry_row, Route::automatic, Form::packed, Calls::per_object)}};
}

std::vector<Entry> sparse_rows() {
  return {
      by_offsets("recipe", Memory::host),
      {{"ferry", "auto"}, "table, set_each() and draw list", with(make_ferry_table, Calls::one)},
      {{"ferry", "rows"},
       "table, one batch.draw() per row",
       with(make_ferry_table, Calls::per_object)},
      {{"hand", "mapped"},
       "changes written to an array per frame slot, one instanced draw",
       hand::make_mapped_changes,
       object_array},
      {{"hand", "staged"},
       "changes copied to one array, one instanced draw",
       hand::make_staged_changes,
       object_array}};
}

std::vector<Entry> material_rows() {
  // The driver maps each of the recipe's allocations as it does a set.
  std::vector<Entry> rows{
      {{"hand", "recipe"},
       "buffer, allocation and set per material",
       hand::make_materials,
       {.live_sets = {.kept = 2, .passing = 2}, .allocation_per_material = true}}};
  // No frame makes that many, but a reload holds the loads in flight beside its own.
  const LiveSets sets{.kept = 1, .passing = frames_in_flight + 1};
  for (const Route route :
       {Route::automatic, Route::inline_block, Route::dynamic, Route::uniform}) {
    rows.push_back({{"ferry", std::string(to_string(route))},
                    "one batch.draw() per material",
                    with(make_ferry_materials, route),
                    {.live_sets = sets, .inline_blocks = route == Route::inline_block}});
  }
  return rows;
}

/// A row's name is the object's route, and then the material's.
std::vector<Entry> lit_rows(const Workload& workload) {
  const auto materials = static_cast<std::uint32_t>(workload.lit_materials.size());
  const auto needs = [&](std::uint32_t offsets, bool inline_blocks = false) {
    return Needs{.live_sets = {.passing = offsets, .shared = materials},
                 .inline_blocks = inline_blocks};
  };
  const auto forced = [&](Route object, Route material) {
    return Entry{
        {"ferry", fmt::format("{}+{}", to_string(object), to_string(material))},
        "one batch.draw() per object",
        with(make_ferry_lit, object, material),
        needs((object == Route::dynamic ? 1U : 0U) + (material == Route::dynamic ? 1U : 0U),
              material == Route::inline_block),
        with(refusal_of_lit, object, material)};
  };
  const auto bindless = [&](const char* name, const hand::Writer& writer) {
    return Entry{{"hand", name},
                 fmt::format("storage arrays, bindless textures, {}{}", merged_call(workload),
                             stores_of(writer)),
                 with(hand::make_bindless, writer),
                 {.storage_stride = writer.bytes,
                  .merged_draws = true,
                  .bindless = true,
                  .streaming_stores = writer.streams}};
  };
  const char* offsets = "set per material, dynamic offset and draw per object";
  const char* pushes = "set per material, push constants and draw per object";
  constexpr Memory device = Memory::mapped_device;
  return {
      {{"hand", "recipe"},
       offsets,
       with(hand::make_lit_dynamic, Memory::host, Memory::host),
       needs(1)},
      {{"ferry", "auto"},
       "one batch.draw() per object",
       with(make_ferry_lit, Route::automatic, Route::automatic),
       needs(0)},
      {{"hand", "dynamic+uniform"},
       offsets,
       with(hand::make_lit_dynamic, device, device),
       needs(1)},
      forced(Route::dynamic, Route::dynamic),
      {{"hand", "dynamic+inline"},
       offsets,
       with(hand::make_lit_dynamic, device, std::nullopt),
       needs(1, true)},
      forced(Route::dynamic, Route::inline_block),
      {{"hand", "push+uniform"}, pushes, with(hand::make_lit_push, device), needs(0)},
      forced(Route::push, Route::uniform),
      {{"hand", "push+inline"}, pushes, with(hand::make_lit_push, std::nullopt), needs(0, true)},
      forced(Route::batch, Route::inline_block),
      forced(Route::batch, Route::dynamic),
      bindless("batch+batch", hand::copied),
      forced(Route::batch, Route::batch),
      bindless("batch+batch-streamed", hand::streamed)};
}

}  // namespace

std::vector<Entry> entries_of(const Workload& workload) {
  switch (workload.kind) {
    case Kind::repacked:
      return repacked_rows(workload);
    case Kind::sparse:
      return sparse_rows();
    case Kind::materials:
      return material_rows();
    case Kind::lit:
      return lit_rows(workload);
    case Kind::objects:
      break;
  }
  return object_rows(workload);
}

}  // namespace ferry::tool::bench
