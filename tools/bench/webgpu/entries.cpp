#include "bench/webgpu/entries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/joint_slots.hpp"
#include "bench/webgpu/c_row.hpp"
#include "bench/webgpu/ferry_rows.hpp"
#include "bench/webgpu/hand/rows.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

using hand::MaterialBlocks;

constexpr LiveSets group_per_object{.kept = 1};
constexpr LiveSets offset_per_draw{.passing = 1};

constexpr const char* order_matters = "the objects overlap, so their order decides the picture";

/// Binds all but the rig.
template <class Make, class... Arguments>
auto with(Make make, Arguments... arguments) {
  return [=](const Rig& rig) { return make(rig, arguments...); };
}

Entry in_matrix(Entry entry, bool included = true) {
  entry.candidate.in_matrix = included;
  return entry;
}

Entry by_ferry(std::string name, const FerryRowSpec& spec, LiveSets sets = {},
               const char* method = styles.front().method) {
  return {{{"ferry", std::move(name)}, sets}, method, with(make_ferry_row, spec)};
}

/// ferry splits its buffers; the baselines have no such code.
std::optional<std::string> past(std::uint64_t bytes, std::uint64_t most, const char* limit) {
  if (bytes <= most) return std::nullopt;
  return fmt::format("its buffer of {} bytes is past the device's {} of {}", bytes, limit, most);
}

class Lineup {
 public:
  Lineup(const wgpu::Device& device, const Workload& workload)
      : device_(device), limits_(device.limits()), workload_(workload) {}

  [[nodiscard]] std::vector<Entry> object_rows() const {
    const std::uint32_t least = hand::uniform_stride(device_);
    Entry span = by_ferry(span_style.row, {.style = Style::span}, {}, span_style.method);
    if (workload_.meshes.size() > 1) span.candidate.obstacle = "a span is of one mesh";
    std::vector<Entry> rows = with_styles(recipe());
    rows.insert(
        rows.end(),
        {{{{"hand", "uniform"}, group_per_object, past_buffer(least)},
          "lasting bind group and draw per object",
          hand::make_uniform},
         by_ferry("uniform", {.object = Route::uniform}, {.kept = 2}),
         by_offsets("dynamic", least),
         by_ferry("dynamic", {.object = Route::dynamic}, offset_per_draw),
         {{{"ferry", "block-array"}, offset_per_draw},
          "the recipe's loop over a BlockArray",
          make_block_array_row},
         in_matrix(by_instances("batch", "storage array, instanced draw per run of one mesh")),
         by_ferry("batch", {.object = Route::batch}),
         span,
         by_ferry("batch-chunks", {.object = Route::batch, .lesser_device = true}, {},
                  "the same as batch, with no vertex storage buffers")});
    return rows;
  }

  [[nodiscard]] std::vector<Entry> repacked_rows() const {
    Entry exact =
        by_instances("exact", "the struct padded by hand, storage array, one instanced draw");
    exact.make = with(hand::make_batch, MaterialBlocks::own_groups, bench::hand::packed_copied);
    return {in_matrix(recipe()),
            in_matrix(by_ferry("auto", {.form = Form::loose})),
            by_ferry(span_style.row, {.style = Style::span, .form = Form::loose}, {},
                     span_style.method),
            in_matrix(by_instances("batch", "storage array, one instanced draw")),
            exact,
            by_ferry("exact", {.form = Form::packed}, {},
                     "the struct padded by hand, one batch.draw() per object")};
  }

  [[nodiscard]] std::vector<Entry> sparse_rows() const {
    const auto by_changes = [&](const char* name, const char* method, auto make) {
      return Entry{{{"hand", name}, {}, past_binding(sizeof(Object))}, method, make};
    };
    return {in_matrix(recipe()),
            in_matrix({{{"ferry", "auto"}},
                       "table, set_each() and draw list",
                       with(make_ferry_table, TableDraws::draw_list)}),
            {{{"ferry", "rows"}},
             "table, one batch.draw() per row",
             with(make_ferry_table, TableDraws::each_row)},
            by_instances("batch", "storage array written whole, one instanced draw"),
            by_changes("written", "writeBuffer per change, one instanced draw",
                       hand::make_written_changes),
            by_changes("staged", "one writeBuffer, copy per change, one instanced draw",
                       hand::make_staged_changes),
            in_matrix(by_changes("scattered", "changes scattered by a dispatch, one instanced draw",
                                 hand::make_scattered_changes))};
  }

  [[nodiscard]] std::vector<Entry> material_rows() const {
    // No frame makes that many, but a reload holds the load in flight beside its own.
    constexpr LiveSets sets{.kept = 1, .passing = 3};
    const auto on = [&](Route route) {
      return Entry{{{"ferry", std::string(to_string(route))}, sets},
                   "one batch.draw() per material",
                   with(make_ferry_materials, route)};
    };
    return {in_matrix({{{"hand", "recipe"}, sets, past_buffer(hand::recipe_stride)},
                       "buffer and bind group per material, dynamic offset per object",
                       hand::make_materials}),
            in_matrix(on(Route::automatic)),
            on(Route::dynamic),
            {{{"hand", "uniform"}, sets, past_binding(sizeof(Object))},
             "buffer and bind group per material, storage array",
             hand::make_batch_materials},
            on(Route::uniform)};
  }

  [[nodiscard]] std::vector<Entry> dispatch_rows() const {
    const auto by_hand = [&](const char* name, std::uint32_t stride) {
      return in_matrix(
          {{{"hand", name}, offset_per_draw, past_buffer(stride)},
           fmt::format("dynamic offset and dispatch per object, {} bytes apart", stride),
           with(hand::make_dynamic_jobs, stride)});
    };
    const auto on = [](Route route) {
      return in_matrix({{{"ferry", std::string(to_string(route))}, offset_per_draw},
                        "one dispatch() per object",
                        with(make_ferry_jobs, route)});
    };
    return {by_hand("recipe", hand::recipe_stride), on(Route::automatic),
            by_hand("dynamic", hand::uniform_stride(device_, sizeof(Job))), on(Route::dynamic)};
  }

  /// A row on named routes is called after both, the object's first.
  [[nodiscard]] std::vector<Entry> shared_material_rows() const {
    std::vector<Entry> rows = with_styles(recipe());
    const bool named = workload_.kind == Kind::lit && workload_.shadow_passes == 0;
    const auto add_ferry = [&](Route object, Route material) {
      const Candidate by_hand = rows.back().candidate;
      rows.push_back(in_matrix(
          by_ferry(by_hand.name.route, {.object = object, .material = material}, by_hand.live_sets),
          named && by_hand.in_matrix));
    };
    if (named) {
      const std::uint32_t least = hand::uniform_stride(device_);
      rows.push_back(by_offsets("dynamic+uniform", least));
      add_ferry(Route::dynamic, Route::uniform);
      rows.push_back(in_matrix(by_offsets("dynamic+dynamic", least, MaterialBlocks::offsets)));
      add_ferry(Route::dynamic, Route::dynamic);
      rows.push_back(in_matrix(by_instances(
          "batch+dynamic", "storage array, dynamic offset per material, instanced runs",
          MaterialBlocks::offsets)));
      add_ferry(Route::batch, Route::dynamic);
    }
    rows.push_back(in_matrix(
        by_instances("batch+uniform", "storage array, bind group per material, instanced runs")));
    if (workload_.shadow_passes == 0) add_ferry(Route::batch, Route::uniform);
    const Entry table = in_matrix(by_instances(
        "batch+batch", "storage arrays, bind group per set of textures, instanced runs",
        MaterialBlocks::table));
    rows.push_back(table);
    if (named) add_ferry(Route::batch, Route::batch);
    Entry& grouped = rows.emplace_back(table);
    grouped.candidate.name.route = "grouped";
    grouped.method.insert(0, "counting sorts by mesh and by state, ");
    grouped.make = hand::make_grouped;
    if (workload_.layered) grouped.candidate.obstacle = order_matters;
    return rows;
  }

  [[nodiscard]] std::vector<Entry> skinned_rows() const {
    std::vector<Entry> rows =
        with_styles({{{"hand", "recipe"},
                      {.passing = 1, .shared = joint_counts},
                      past(JointSlots(workload_, hand::recipe_stride).size(), limits_.maxBufferSize,
                           "maxBufferSize")},
                     "bind group per count of joints, two dynamic offsets and draw per object",
                     hand::make_skinned_offsets});
    rows.push_back(
        in_matrix({{{"hand", "batch"},
                    {},
                    past(workload_.joints() * sizeof(glm::mat4),
                         limits_.maxStorageBufferBindingSize, "maxStorageBufferBindingSize")},
                   "storage arrays, one instanced draw",
                   hand::make_skinned_batch}));
    return rows;
  }

 private:
  /// These two say why the device can't hold that many bytes for each object, if it can't.
  [[nodiscard]] std::optional<std::string> past_buffer(std::uint64_t stride) const {
    return past(workload_.count() * stride, limits_.maxBufferSize, "maxBufferSize");
  }
  [[nodiscard]] std::optional<std::string> past_binding(std::uint64_t stride) const {
    return past(workload_.count() * stride, limits_.maxStorageBufferBindingSize,
                "maxStorageBufferBindingSize");
  }

  [[nodiscard]] const hand::Writer& writer() const {
    return workload_.kind == Kind::repacked ? bench::hand::repacked : bench::hand::copied;
  }

  /// How many bind groups the shared materials take, at most.
  [[nodiscard]] std::uint32_t groups_of(MaterialBlocks blocks) const {
    const bool per_texture =
        blocks != MaterialBlocks::own_groups && workload_.kind == Kind::textured;
    return per_texture ? workload_.textures : workload_.library.size();
  }

  [[nodiscard]] Entry by_offsets(const char* name, std::uint32_t stride,
                                 MaterialBlocks blocks = MaterialBlocks::own_groups) const {
    const bool both = blocks == MaterialBlocks::offsets;
    return {{{"hand", name},
             {.passing = workload_.passes() + (both ? 1 : 0), .shared = groups_of(blocks)},
             past_buffer(stride)},
            fmt::format("{} and draw per object, {} bytes apart",
                        both ? "two dynamic offsets" : "dynamic offset", stride),
            with(hand::make_dynamic, stride, blocks, writer())};
  }
  [[nodiscard]] Entry recipe() const { return by_offsets("recipe", hand::recipe_stride); }

  [[nodiscard]] Entry by_instances(const char* name, const char* method,
                                   MaterialBlocks blocks = MaterialBlocks::own_groups) const {
    return {{{"hand", name},
             {.passing = blocks == MaterialBlocks::offsets ? 1U : 0U, .shared = groups_of(blocks)},
             past_binding(writer().bytes)},
            method,
            with(hand::make_batch, blocks, writer())};
  }

  /// The recipe, and ferry's row in each style.
  [[nodiscard]] std::vector<Entry> with_styles(Entry recipe) const {
    std::vector<Entry> rows{in_matrix(std::move(recipe))};
    const bool bare = workload_.library.size() == 0;
    const bool skinned = workload_.kind == Kind::skinned;
    const bool all_in_matrix = !bare || workload_.meshes.size() == 1;
    const auto add = [&](const StyleSpec& style) {
      const bool by_name = style.style == Style::by_name && !bare;
      const LiveSets sets{.kept = by_name || skinned ? 1U : 0U,
                          .passing = (bare ? 1U : 2U) + workload_.shadow_passes,
                          .shared = groups_of(MaterialBlocks::table)};
      rows.push_back(by_ferry(style.row, {.style = style.style, .stored = style.stored},
                              bare && style.style != Style::host_draws ? LiveSets{} : sets,
                              style.method));
      rows.back().candidate.in_matrix = all_in_matrix || style.style == Style::arguments;
      // On WebGPU, ferry groups such draws by their textures.
      if (style.style == Style::any_order && workload_.layered)
        rows.back().candidate.obstacle = order_matters;
    };
    std::ranges::for_each(styles, add);
    rows.push_back({{{"ferry", c_style.row}, rows[1].candidate.live_sets, {}, all_in_matrix},
                    c_style.method,
                    make_c_row});
    if (workload_.shadow_passes != 0) std::ranges::for_each(stored_styles, add);
    return rows;
  }

  const wgpu::Device& device_;
  WGPULimits limits_;
  const Workload& workload_;
};

}  // namespace

std::vector<Entry> entries_of(const wgpu::Device& device, const Workload& workload) {
  // A render bundle is WebGPU's nearest thing to a secondary command buffer, and ferry records
  // none.
  if (workload.secondaries) return {};
  const Lineup lineup(device, workload);
  switch (workload.kind) {
    case Kind::repacked:
      return lineup.repacked_rows();
    case Kind::sparse:
      return lineup.sparse_rows();
    case Kind::materials:
      return lineup.material_rows();
    case Kind::skinned:
      return lineup.skinned_rows();
    case Kind::dispatches:
      return lineup.dispatch_rows();
    case Kind::lit:
    case Kind::textured:
      return lineup.shared_material_rows();
    case Kind::objects:
      break;
  }
  return lineup.object_rows();
}

}  // namespace ferry::tool::bench::on_webgpu
