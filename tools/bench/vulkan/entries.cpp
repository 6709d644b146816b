#include "bench/vulkan/entries.hpp"

#include <fmt/core.h>

#include "bench/vulkan/c_row.hpp"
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

Entry in_matrix(Entry entry, bool included = true) {
  entry.in_matrix = included;
  return entry;
}

Entry by_ferry(std::string_view name, const FerryRowSpec& spec, Needs needs = {}) {
  return {{"ferry", std::string(name)}, styles.front().method, with(make_ferry_row, spec), needs};
}

Entry by_route(Route route, Needs needs = {}) {
  return by_ferry(to_string(route), {.object = route}, needs);
}

Entry by_style(const StyleSpec& style, Needs needs = {}, Form form = Form::object) {
  needs.one_mesh = style.style == Style::span;
  return {{"ferry", style.row},
          style.method,
          with(make_ferry_row,
               FerryRowSpec{.style = style.style, .stored = style.stored, .form = form}),
          needs};
}

/// The recipe, and ferry's row in each style. Of those, the matrix has all or only the first.
std::vector<Entry> recipe_and_styles(Entry recipe, const Workload& workload, bool all_in_matrix) {
  std::vector<Entry> rows{in_matrix(std::move(recipe))};
  for (const StyleSpec& style : styles) {
    // Textures by name may take a set for each draw. So may the host's draws, with joints or with a
    // material that lacks a texture.
    const bool set_for_each = style.style == Style::by_name
                                  ? workload.textures != 0
                                  : style.style == Style::host_draws &&
                                        (workload.spare_program || workload.kind == Kind::skinned);
    const Needs needs =
        set_for_each ? set_per_slot : Needs{.live_sets = {.shared = workload.library.size()}};
    rows.push_back(in_matrix(by_style(style, needs), all_in_matrix || rows.size() == 1));
  }
  rows.push_back(
      {{"ferry", c_style.row}, c_style.method, make_c_row, rows[1].needs, all_in_matrix});
  return rows;
}

Entry by_offsets(const char* name, Memory memory, const hand::Writer& writer = hand::copied) {
  return {{"hand", name},
          "dynamic offset and draw per object",
          with(hand::make_dynamic, memory, writer),
          set_per_draw};
}

const char* merged_call(const Workload& workload) {
  if (workload.switches()) return "one call for each run of one pipeline and vertex buffer";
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
  std::vector<Entry> rows =
      recipe_and_styles(by_offsets("recipe", Memory::host), workload, workload.meshes.size() == 1);
  rows.insert(
      rows.end(),
      {{{"hand", "uniform"}, "lasting set and draw per object", hand::make_uniform, set_per_slot},
       by_route(Route::uniform, set_per_slot),
       by_offsets("dynamic", Memory::mapped_device),
       by_route(Route::dynamic, set_per_draw),
       in_matrix({{"hand", "push"}, "push constants and draw per object", hand::make_push}),
       by_route(Route::push),
       {{"hand", "inline"}, "set rewritten and draw per object", hand::make_inline, inline_sets},
       by_route(Route::inline_block, inline_sets),
       {{"hand", "push-descriptor"},
        "descriptor pushed and draw per object",
        hand::make_push_descriptor,
        pushed_sets},
       by_route(Route::push_descriptor, pushed_sets),
       in_matrix(by_merging("batch", workload, hand::copied)),
       by_route(Route::batch),
       by_style(span_style),
       in_matrix(by_merging("batch-streamed", workload, hand::streamed)),
       by_merging("batch-host", workload, hand::copied, Memory::host),
       {{"hand", "storage"}, "storage array, draw per object", hand::make_storage, object_array},
       {{"hand", "copy"}, "one memcpy, nothing drawn", with(hand::make_copy, hand::copied)},
       {{"hand", "copy-streamed"},
        "streaming stores, nothing drawn",
        with(hand::make_copy, hand::streamed),
        {.streaming_stores = true}}});
  return rows;
}

std::vector<Entry> repacked_rows(const Workload& workload) {
  const auto exact = [](Entry entry) {
    entry.name.route = "exact";
    entry.method.insert(0, "the struct padded by hand, ");
    return entry;
  };
  return {in_matrix(by_offsets("recipe", Memory::host, hand::repacked)),
          in_matrix(by_style(styles.front(), {}, Form::loose)),
          by_style(span_style, {}, Form::loose),
          in_matrix(by_merging("batch", workload, hand::repacked)),
          in_matrix(by_merging("batch-streamed", workload, hand::repacked_streamed)),
          exact(by_merging("batch", workload, hand::packed_copied)),
          exact(by_style(styles.front(), {}, Form::packed))};
}

std::vector<Entry> sparse_rows() {
  return {in_matrix(by_offsets("recipe", Memory::host)),
          in_matrix({{"ferry", "auto"},
                     "table, set_each() and draw list",
                     with(make_ferry_table, TableDraws::draw_list)}),
          {{"ferry", "rows"},
           "table, one batch.draw() per row",
           with(make_ferry_table, TableDraws::each_row)},
          in_matrix({{"hand", "mapped"},
                     "changes written to an array per frame slot, one instanced draw",
                     hand::make_mapped_changes,
                     object_array}),
          {{"hand", "staged"},
           "changes copied to one array, one instanced draw",
           hand::make_staged_changes,
           object_array}};
}

std::vector<Entry> material_rows() {
  // The driver maps each of the recipe's allocations as it does a set.
  std::vector<Entry> rows{
      in_matrix({{"hand", "recipe"},
                 "buffer, allocation and set per material",
                 hand::make_materials,
                 {.live_sets = {.kept = 2, .passing = 2}, .allocation_per_material = true}})};
  // No frame makes that many, but a reload holds the loads in flight beside its own.
  const LiveSets sets{.kept = 1, .passing = frames_in_flight + 1};
  for (const Route route :
       {Route::automatic, Route::inline_block, Route::dynamic, Route::uniform}) {
    rows.push_back({{"ferry", std::string(to_string(route))},
                    "one batch.draw() per material",
                    with(make_ferry_materials, route),
                    {.live_sets = sets, .inline_blocks = route == Route::inline_block},
                    route == Route::automatic});
  }
  return rows;
}

std::vector<Entry> skinned_rows(const Workload& workload) {
  const Entry recipe{{"hand", "recipe"},
                     "set per count of joints, two dynamic offsets and draw per object",
                     hand::make_skinned_offsets,
                     {.live_sets = {.passing = 1, .shared = joint_counts * frames_in_flight}}};
  std::vector<Entry> rows = recipe_and_styles(recipe, workload, true);
  const auto add_merged = [&](const char* name, const hand::Writer& writer) {
    rows.push_back(
        in_matrix({{"hand", name},
                   fmt::format("storage arrays, {}{}", merged_call(workload), stores_of(writer)),
                   with(hand::make_skinned_batch, writer),
                   {.joint_array = true, .streaming_stores = writer.streams}}));
  };
  add_merged("batch", hand::copied);
  add_merged("batch-streamed", hand::streamed);
  return rows;
}

std::vector<Entry> dispatch_rows() {
  const char* method = "one dispatch() per object";
  return {
      in_matrix({{"hand", "recipe"},
                 "dynamic offset and dispatch per object",
                 hand::make_dynamic_jobs,
                 set_per_draw}),
      in_matrix({{"ferry", "auto"}, method, with(make_ferry_jobs, Route::automatic)}),
      in_matrix(
          {{"ferry", "dynamic"}, method, with(make_ferry_jobs, Route::dynamic), set_per_draw}),
      in_matrix(
          {{"hand", "push"}, "push constants and dispatch per object", hand::make_pushed_jobs})};
}

/// The routes of a scene with shared materials. A row is named for both, the object's first.
struct RoutePair {
  Route object;
  Route material;

  [[nodiscard]] std::string name() const {
    return fmt::format("{}+{}", to_string(object), to_string(material));
  }
  [[nodiscard]] Needs needs(const Workload& workload) const {
    const auto offsets = [](Route route) { return route == Route::dynamic ? 1U : 0U; };
    return {.live_sets = {.passing = offsets(object) + offsets(material),
                          .shared = workload.library.size()},
            .inline_blocks = material == Route::inline_block};
  }
};

Entry by_material_sets(std::string name, const Workload& workload, RoutePair routes,
                       Memory memory = Memory::mapped_device) {
  hand::Delivery delivery{Path::uniform, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, memory};
  Needs needs = routes.needs(workload);
  const char* method = "set per material, dynamic offset and draw per object";
  if (routes.object == Route::push) {
    delivery.object = Path::push;
    method = "set per material, push constants and draw per object";
  } else if (routes.object == Route::batch) {
    delivery.object = Path::storage;
    needs.storage_stride = sizeof(Object);
    method = "set per material, storage array, draw per run of one mesh and material";
  }
  if (routes.material == Route::dynamic)
    delivery.material = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  if (routes.material == Route::inline_block)
    delivery.material = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  return {{"hand", std::move(name)}, method, with(hand::make_material_sets, delivery), needs};
}

Entry by_bindless(const char* name, const Workload& workload, const hand::Writer& writer) {
  return {{"hand", name},
          fmt::format("storage arrays, bindless textures, {}{}", merged_call(workload),
                      stores_of(writer)),
          with(hand::make_bindless, writer),
          {.storage_stride = writer.bytes,
           .merged_draws = !workload.buffer_per_mesh(),
           .bindless = true,
           .streaming_stores = writer.streams}};
}

Entry by_grouping(const char* name, const Workload& workload, const hand::Writer& writer) {
  Entry entry = by_bindless(name, workload, writer);
  entry.method = fmt::format(
      "counting sort by pipeline and mesh, storage arrays, bindless textures, {}{}",
      workload.buffer_per_mesh() ? "instanced draw per group" : "indirect call per pipeline",
      stores_of(writer));
  entry.make = with(hand::make_grouped, writer);
  return entry;
}

Entry shared_material_recipe(const Workload& workload) {
  return by_material_sets("recipe", workload, {Route::dynamic, Route::uniform},
                          workload.kind == Kind::lit ? Memory::host : Memory::mapped_device);
}

std::vector<Entry> shadow_pass_rows(const Workload& workload) {
  std::vector<Entry> rows = recipe_and_styles(shared_material_recipe(workload), workload, true);
  for (const StyleSpec& style : stored_styles)
    rows.push_back(in_matrix(by_style(style, rows[1].needs)));
  rows.insert(rows.end(), {in_matrix(by_bindless("batch+batch", workload, hand::copied)),
                           in_matrix(by_bindless("batch+batch-streamed", workload, hand::streamed)),
                           in_matrix(by_grouping("grouped", workload, hand::copied)),
                           in_matrix(by_grouping("grouped-streamed", workload, hand::streamed))});
  for (Entry& row : rows) {
    // The host's draws have a dynamic offset for the object, and one for the material.
    if (row.name.route == "host-draws") row.needs.live_sets.passing = 2;
    row.needs.live_sets.passing *= workload.passes();
  }
  return rows;
}

std::vector<Entry> shared_material_rows(const Workload& workload) {
  if (workload.shadow_passes != 0) return shadow_pass_rows(workload);
  const bool lit = workload.kind == Kind::lit;
  std::vector<Entry> rows = recipe_and_styles(shared_material_recipe(workload), workload, true);
  const auto add_pair = [&](RoutePair routes, bool included) {
    rows.push_back(in_matrix(by_material_sets(routes.name(), workload, routes), included));
    rows.push_back(
        in_matrix(by_ferry(routes.name(), {.object = routes.object, .material = routes.material},
                           routes.needs(workload)),
                  included));
  };
  if (lit) {
    add_pair({Route::dynamic, Route::uniform}, false);
    add_pair({Route::dynamic, Route::dynamic}, true);
    add_pair({Route::dynamic, Route::inline_block}, true);
    add_pair({Route::push, Route::uniform}, true);
    add_pair({Route::push, Route::inline_block}, false);
    add_pair({Route::batch, Route::inline_block}, true);
    add_pair({Route::batch, Route::dynamic}, true);
  }
  const RoutePair unindexed{Route::batch, Route::uniform};
  rows.push_back(in_matrix(by_material_sets("no-bindless", workload, unindexed), lit));
  Entry lesser = by_ferry("no-bindless", {.lesser_device = true}, unindexed.needs(workload));
  lesser.method += ", without descriptor indexing";
  rows.push_back(in_matrix(lesser, lit));
  rows.push_back(in_matrix(by_bindless("batch+batch", workload, hand::copied)));
  if (lit)
    rows.push_back(by_ferry("batch+batch", {.object = Route::batch, .material = Route::batch}));
  rows.push_back(in_matrix(by_bindless("batch+batch-streamed", workload, hand::streamed)));
  if (workload.layered) return rows;
  rows.push_back(in_matrix(by_grouping("grouped", workload, hand::copied)));
  rows.push_back(in_matrix(by_grouping("grouped-streamed", workload, hand::streamed)));
  return rows;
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
    case Kind::skinned:
      return skinned_rows(workload);
    case Kind::dispatches:
      return dispatch_rows();
    case Kind::lit:
    case Kind::textured:
      return shared_material_rows(workload);
    case Kind::objects:
      break;
  }
  return object_rows(workload);
}

}  // namespace ferry::tool::bench
