// All that a recorder needs to know of a family, worked out once and in terms of no graphics API.
#pragma once

#include <ferry/detail/draw_cursor.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/shader/record_layout.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "plan/schema.hpp"

namespace ferry {

using detail::Dirty;
namespace dirty = detail::dirty;

/// Each descriptor set has a dirty bit, so no more can be used.
inline constexpr std::uint32_t max_groups = 32;

/// The bytes that a recorder holds for one descriptor.
inline constexpr std::uint32_t descriptor_size = 32;

/// The bit of a group's or a row's `part`th part, in a mask of those that a program reads or that a
/// material lacks. The last parts share one, which can only make a material seem to lack more.
constexpr std::uint32_t part_bit(std::size_t part) { return 1U << std::min<std::size_t>(part, 31); }
/// In a group's masks, that last bit also stands for the elements of an array past its first.
inline constexpr std::uint32_t array_gaps = part_bit(31);

/// How much of the batch route one program can take. The rest it binds, by the blocks' fallbacks.
enum class Merging : std::uint8_t {
  none,
  /// Draws merge while their material stays the same.
  records,
  all,
};

/// Where a declared block's bytes live. How they are bound is its GroupBinding's concern.
struct BlockLayout {
  enum class Home : std::uint8_t { record, material_row, push_constants, buffer, inline_block };

  Home home = Home::buffer;
  /// What a new value outdates, in a program that does not stream it.
  Dirty target = 0;
  /// The same in any program, be the block on its route or on its fallback.
  Dirty all_targets = 0;
  /// In the record or the row.
  std::uint32_t offset = 0;
  /// Among the values that set() gave, unless it has a runtime array that is not pooled.
  std::uint32_t standing_offset = 0;
  /// What a descriptor or a push spans, without a runtime array.
  std::uint32_t size = 0;
  /// These two are a buffer's.
  std::uint32_t alignment = 0;
  std::uint32_t max_range = 0;
  /// Whether a shader may write it, so that each draw needs a copy of its own.
  bool is_writable = false;
  /// A runtime array on the batch route is pooled: the block's descriptor spans a page with those
  /// of many draws, and its `size` bytes in the record have an ArraySpan at `span_offset`.
  bool is_pooled = false;
  std::uint32_t span_offset = 0;
};

/// Where the host's objects for one resource go. Each element of an array has an id of its own.
struct ObjectLayout {
  /// Whether bind() takes it: it is no declared block, and not in a set that the host keeps.
  bool is_bindable = false;
  /// The id of its first element; no_id if no program reads it.
  std::uint32_t first = no_id;
  /// Of its elements that have an id.
  std::uint32_t count = 0;
  /// These two are as in BlockLayout.
  Dirty target = 0;
  Dirty all_targets = 0;
  /// For a texture of the material table, its place among the descriptors of a row's contents.
  std::uint32_t in_row = no_id;
};

struct GroupBinding {
  enum class Source : std::uint8_t { block, objects, records, links, material_rows, nothing };

  Source source = Source::nothing;
  bool is_inline = false;
  Slot slot;
  /// Of the block, or of the objects' resource.
  std::uint32_t id = no_id;
  /// Its descriptors among the group's. For an inline block, its bytes among the inline bytes.
  std::uint32_t first = 0;
  std::uint32_t count = 1;
  /// Its place among the group's dynamic offsets, if it has one.
  std::uint32_t dynamic_offset = no_id;
  /// The least range of a buffer that ferry fills.
  std::uint32_t least_size = 0;

  [[nodiscard]] bool is_ferrys_buffer() const {
    return source != Source::objects && source != Source::nothing && !is_inline;
  }
};

/// One of ferry's descriptor set layouts, or a bind group layout. On WebGPU, several have one
/// number.
struct GroupLayout {
  /// Its place among the family's groups.
  std::uint32_t index = 0;
  std::uint32_t number = 0;
  /// Whether its contents go into the command buffer, and so it has no handle.
  bool is_pushed = false;
  /// By rising binding number, which is the order of dynamic offsets too.
  std::vector<GroupBinding> bindings = {};
  std::uint32_t descriptor_count = 0;
  std::uint32_t dynamic_count = 0;
  /// Each inline block takes a multiple of 16 bytes here.
  std::uint32_t inline_bytes = 0;
};

/// What one program reads of a group.
struct GroupUse {
  const GroupLayout* group = nullptr;
  std::vector<GroupBinding> bindings = {};
  /// The part_bit() of each, and array_gaps if it needs more of an array than element 0.
  std::uint32_t reads = 0;
  bool reads_a_block = false;
  /// The descriptors of the host's objects that it does not read, and the part_bit() of each.
  std::vector<std::uint32_t> unread_objects = {};
  std::uint32_t unread = 0;
};

/// A block or a texture of the material table's rows.
struct RowPart {
  bool is_texture = false;
  /// Of the block, or of the texture's resource.
  std::uint32_t id = no_id;
  /// The block's offset in the row, or the texture's place among the row's.
  std::uint32_t place = 0;
};

/// How the data that changes with every draw reaches a program. On the batch route it is all of the
/// record's blocks. Otherwise it is the program's first per-draw block.
struct RecordFormat {
  enum class Binding : std::uint8_t {
    none,
    instance_index,
    push_constants,
    dynamic_offset,
    descriptor,
    pushed_descriptor,
    inline_block,
  };

  Binding binding = Binding::none;
  /// The blocks that the program reads from it.
  std::vector<std::uint32_t> blocks = {};
  /// Bytes of one, which are a multiple of 16, and between two in a page. Those that are copied on
  /// from the CPU have no stride.
  std::uint32_t size = 0;
  std::uint32_t stride = 0;
  /// Where it is bound, unless it is pushed or there is none.
  const GroupLayout* group = nullptr;
  GroupBinding place = {};
  /// Whether it has more than ProgramLayout::record, so that no table's row can stand in for it.
  bool is_long = false;
  /// As RecordLayout::instances.
  std::optional<std::uint32_t> instances = {};
};

/// What the handle that comes with a program stands for. Each kind has bindings of its own. Vulkan
/// lets mesh and vertex programs share theirs, but lavapipe loses the push constants between them.
enum class PipelineKind : std::uint8_t {
  graphics,
  mesh,
  compute,
  ray_tracing,
  graphics_shader_objects,
  mesh_shader_objects,
  compute_shader_objects,
};

constexpr bool is_graphics_pipeline(PipelineKind kind) {
  return kind == PipelineKind::graphics || kind == PipelineKind::mesh;
}
constexpr bool is_for_draws(PipelineKind kind) {
  return is_graphics_pipeline(kind) || kind == PipelineKind::graphics_shader_objects ||
         kind == PipelineKind::mesh_shader_objects;
}
constexpr bool has_shader_objects(PipelineKind kind) {
  return kind == PipelineKind::graphics_shader_objects ||
         kind == PipelineKind::mesh_shader_objects || kind == PipelineKind::compute_shader_objects;
}

/// The stage that a draw launches. A program that does not draw counts as having a vertex stage.
enum class FirstStage : std::uint8_t { vertex, task, mesh, nv_mesh };

/// What a back end knows of one program.
struct ProgramUse {
  DrawnBy drawn_by = DrawnBy::ferry;
  bool computes = false;
  bool traces = false;
  bool has_shader_objects = false;
  /// For each of the schema's resources.
  std::vector<bool> reads = {};
  std::vector<bool> writes = {};
  /// Indices of the groups that it needs bound, besides those that it reads.
  std::vector<std::uint32_t> groups = {};
  Merging merging = Merging::all;
  /// The host's buffers that it lays out otherwise than the schema, so that no table fits them.
  std::vector<std::uint32_t> other_views = {};
  /// The descriptor arrays that it declares shorter than the schema, with their lengths. One of
  /// unknown length counts as having one element.
  std::map<std::uint32_t, std::uint32_t> short_arrays = {};
  /// False for the layout itself, which takes values and draws nothing.
  bool has_shaders = true;
  /// Whether it needs an InstanceStart in its records, should its draws merge.
  bool reads_instances = false;
  FirstStage first_stage = FirstStage::vertex;

  [[nodiscard]] bool has_element(std::uint32_t resource, std::uint32_t element) const {
    const auto array = short_arrays.find(resource);
    return array == short_arrays.end() || element < array->second;
  }

  friend bool operator<(const ProgramUse& first, const ProgramUse& second) {
    const auto all = [](const ProgramUse& use) {
      return std::tie(use.drawn_by, use.computes, use.traces, use.has_shader_objects, use.reads,
                      use.writes, use.groups, use.merging, use.other_views, use.short_arrays,
                      use.has_shaders, use.reads_instances, use.first_stage);
    };
    return all(first) < all(second);
  }
};

/// The work that each dirty bit stands for. Programs that read the same share a plan, so a change
/// between them dirties nothing.
struct ProgramPlan {
  /// Fails with type_mismatch if the resource is among ProgramUse::other_views.
  [[nodiscard]] Result<void> check_view(const Schema& schema, std::uint32_t resource) const;

  ProgramUse use;
  /// For each of the schema's blocks, its home in this program.
  std::vector<BlockLayout> blocks = {};
  PipelineKind kind = PipelineKind::graphics;
  /// The calls that it does not take.
  Dirty refuses = 0;
  /// The bits that concern it, and those that are dirty again after every draw.
  Dirty targets = 0;
  Dirty writable_targets = 0;
  /// For each of the schema's resources, what a new value or object outdates; 0 if it is not read.
  std::vector<Dirty> resource_targets = {};

  /// By number. Those that it does not bind have no group.
  std::vector<GroupUse> groups = {};
  std::uint32_t group_count = 0;
  RecordFormat record = {};
  /// What it reads of the material table, and the part_bit() of each.
  std::vector<RowPart> row_parts = {};
  std::uint32_t row_reads = 0;
  /// The places of the textures among them.
  std::vector<std::uint32_t> texture_places = {};
  /// Whether it binds any block or texture that other programs find in a row, or in the record.
  bool binds_row_parts = false;
  bool has_fallbacks = false;
  /// The block in push constants, unless that is the record.
  std::uint32_t push_block = no_id;
  /// Whether the instance index selects a draw's data, and whether it does so through a link.
  bool is_instanced = false;
  bool is_linked = false;
  detail::BlockFields fields = {};
  /// If the program reads just one block of the record, this is that block's field.
  detail::BlockField sole_field = {};
};

/// A family's blocks and resources on their routes. A back end fills in the members up to
/// `frequencies`, and calls place_resources() and add_group(). From then on only plans are added.
class ProgramLayout {
 public:
  ProgramLayout() = default;
  ProgramLayout(const ProgramLayout&) = delete;
  ProgramLayout& operator=(const ProgramLayout&) = delete;
  virtual ~ProgramLayout() = default;

  /// `is_kept` says which resources are in sets that the host keeps for itself.
  void place_resources(const Limits& limits, const std::vector<bool>& is_kept);
  /// Adds a group. Of each binding, it takes the slot, whether that is inline or
  /// has any dynamic offset, and its least size.
  const GroupLayout& add_group(std::uint32_t number, std::vector<GroupBinding> bindings,
                               bool is_pushed);
  /// The plan for a program, which lives as long as the layout. Where each number has one group,
  /// `use` need not list those that it reads. Safe on any thread.
  const ProgramPlan& plan_for(const ProgramUse& use, bool finds_groups) const;

  /// The plan that takes values for all programs, and refuses every draw.
  [[nodiscard]] const ProgramPlan& empty_plan() const;

  /// Whether `test` holds for the plan of some program, or may for one that comes later.
  template <class Test>
  [[nodiscard]] bool any_plan(const Test& test) const {
    if (is_open) return true;
    const std::lock_guard lock(plans_mutex_);
    return std::ranges::any_of(plans_, [&](const auto& each) { return test(each.second); });
  }

  /// Whether such a program binds a block that others have on the batch route.
  [[nodiscard]] bool falls_back(std::uint32_t block, Merging merging) const {
    return routes[block].route == Route::batch &&
           merging < (is_in_table[block] ? Merging::all : Merging::records);
  }

  [[nodiscard]] bool is_pooled(std::uint32_t block) const {
    return routes[block].route == Route::batch && schema.blocks()[block].copy.has_runtime_array();
  }

  /// The record of one program, and the longest that any may have. Both require `record`, which
  /// they lengthen by the pooled blocks and an InstanceStart.
  [[nodiscard]] RecordLayout record_for(const ProgramUse& use) const;
  [[nodiscard]] RecordLayout longest_record() const { return lengthen(true, has_instance_readers); }

  /// How often a resource changes. One that was not declared goes with the block of its set that
  /// changes least often, if there is one.
  [[nodiscard]] std::optional<Frequency> frequency_of(std::uint32_t resource) const;

  /// Nothing for one of the batch route's buffers.
  [[nodiscard]] std::optional<std::uint32_t> resource_of(const GroupBinding& binding) const {
    if (binding.source == GroupBinding::Source::block) return schema.blocks()[binding.id].resource;
    if (binding.source == GroupBinding::Source::objects) return binding.id;
    return std::nullopt;
  }

  /// The resource that takes the host's objects at `where`, or an error that says why there is
  /// none.
  [[nodiscard]] Result<std::uint32_t> find_bindable(const Address& where) const;
  /// Whether the material table's array has the texture at `slot`.
  [[nodiscard]] bool is_in_array(Slot slot) const;

  /// The next binding of that set which no resource has, for a buffer of the batch route.
  [[nodiscard]] Slot free_slot_after(Slot slot) const;

  /// Bytes of a row up to the end of its last block.
  [[nodiscard]] std::uint32_t row_size() const;
  [[nodiscard]] std::uint32_t row_textures() const;
  [[nodiscard]] const std::string& name_of(std::uint32_t block) const { return routes[block].name; }

  Schema schema;
  /// Whether programs may be added later.
  bool is_open = false;
  /// These three are for each of the schema's blocks. A fallback serves the programs that can't
  /// take the batch route, in the same pipeline layout.
  std::vector<BlockRoute> routes;
  std::vector<bool> is_in_table;
  std::vector<std::optional<BlockRoute>> fallbacks;
  /// What the records of all programs start with. It has no pooled block, and may be empty.
  std::optional<RecordLayout> record;
  /// Whether some program reads its instances, or may.
  bool has_instance_readers = false;
  /// Set if draws of mesh programs merge. Each call then pushes its first instance to this offset.
  std::optional<std::uint32_t> first_draw_offset;
  /// If not 0, records lie in windows of a uniform buffer, each with this many.
  std::uint32_t window_records = 0;
  std::optional<MaterialTableLayout> material_layout;
  /// Whether the textures of its array keep their own slots too, for such programs.
  bool binds_array_textures = false;
  /// Of the resources that the host declared.
  std::map<Slot, Frequency> frequencies;

  /// Each block on its route, and on its fallback if it has one.
  std::vector<BlockLayout> blocks;
  std::vector<BlockLayout> bound_blocks;
  /// For each of the schema's resources.
  std::vector<ObjectLayout> objects;
  std::uint32_t object_count = 0;
  std::vector<RowPart> row_parts;
  /// A recorder keeps what set() gave in one piece. First comes a row of the material table, which
  /// is its blocks and then its textures; then the record; and then the other blocks.
  std::uint32_t first_row_texture = 0;
  std::uint32_t row_contents_size = 0;
  std::uint32_t standing_size = 0;
  /// Whether longest_record() has more than `record`.
  bool has_long_records = false;
  std::deque<GroupLayout> groups;

 private:
  [[nodiscard]] RecordLayout lengthen(bool by_arrays, bool by_instances) const;
  [[nodiscard]] BlockLayout place_pooled(std::uint32_t id, const Limits& limits) const;
  [[nodiscard]] BlockLayout place_block(std::uint32_t id, Route route, const Limits& limits) const;
  [[nodiscard]] ProgramPlan make_plan(const ProgramUse& use, bool finds_groups) const;

  void place_standing_values();
  void classify(GroupBinding& binding) const;
  void plan_record(ProgramPlan& plan) const;
  void plan_groups(ProgramPlan& plan, bool finds_groups) const;
  void plan_fields(ProgramPlan& plan) const;

  mutable std::mutex plans_mutex_;
  mutable std::map<ProgramUse, ProgramPlan> plans_;
  /// A recorder finds it without a lock.
  mutable std::atomic<const ProgramPlan*> empty_plan_ = nullptr;
};

}  // namespace ferry
