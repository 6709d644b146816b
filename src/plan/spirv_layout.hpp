// Plans a layout for SPIR-V, and rewrites each of its programs. It needs no device, so that a tool
// can show what a driver would get.
#pragma once

#include <ferry/shader/rewrite.hpp>

#include <set>

#include "plan/family_routes.hpp"
#include "plan/spirv_source.hpp"

namespace ferry {

/// What the device and the host leave to a layout.
struct SpirvTarget {
  [[nodiscard]] bool is_hosts(Slot slot) const {
    return slot == push_slot ? host_pushes : host_sets.contains(slot.set);
  }

  /// Less what the host's sets take.
  Limits limits;
  RouteRules rules = {};
  Language stripped_language = Language::detect;
  std::set<std::uint32_t> host_sets = {};
  bool host_pushes = false;
  std::vector<ArrayLength> array_lengths = {};
  bool has_8_bit_storage = true;
  bool has_16_bit_storage = true;
  bool helpers_skip_storage_reads = false;
  /// Of the material table's rows.
  std::uint32_t row_alignment = 1;
  /// Why there can be no bindless array at all.
  std::optional<std::string> bindless_obstacle = {};
  /// The most descriptors that the device allows the array beside the other resources, or why it
  /// has no room for it.
  std::function<Result<std::uint32_t>(const Interface&, const TextureArray&)> find_array_length =
      {};
};

/// What a layout is declared with, besides its blocks, when its programs come later.
struct OpenLayout {
  std::vector<SlotDeclaration> resources = {};
  std::vector<ShaderCode> shaders = {};
  StageMask stages = 0;
};

struct StageCode {
  Stage stage;
  std::string entry_point;
  std::vector<std::uint32_t> words;
  std::vector<Specialization> specializations;
  /// Whether it is a vertex shader that reads vertex attributes.
  bool reads_attributes = false;
};

/// One program, as its driver and a recorder are to have it.
struct SpirvProgram {
  std::vector<StageCode> stages;
  std::vector<BlockRoute> routes;
  ProgramUse use;
};

/// The part of a ProgramLayout that is particular to SPIR-V. Each of the three calls that plan it
/// fills in `layout` up to place_resources().
class SpirvLayout {
 public:
  SpirvLayout(ProgramLayout& layout, SpirvTarget target, std::span<const BlockDeclaration> blocks)
      : layout_(layout), target_(std::move(target)), blocks_(blocks) {}

  /// For these programs and no others, which it returns rewritten.
  Result<std::vector<SpirvProgram>> plan_family(std::vector<SpirvSource> programs,
                                                const ProgramLayout* previous);

  /// For any programs that the declarations allow.
  Result<void> plan_open(const OpenLayout& declared);

  /// The same as `previous`, with the members that `program` adds to blocks without a type.
  Result<void> plan_grown(const ProgramLayout& previous, const SpirvSource& program);

  /// Rewrites a program for an open layout. Safe on any thread.
  [[nodiscard]] Result<SpirvProgram> admit(SpirvSource program) const;

  [[nodiscard]] const SpirvTarget& target() const { return target_; }

  /// The most descriptors that the material table's array may have.
  [[nodiscard]] std::uint32_t array_length() const { return array_length_; }

 private:
  Result<void> plan(Interface all, const ShaderViews& views, const ProgramLayout* previous);
  Result<void> choose_routes(std::span<const SpirvSource> programs,
                             std::span<BatchObstacles> obstacles);
  [[nodiscard]] RouteRequest request_for(const Schema::Block& block,
                                         std::span<const SpirvSource> programs) const;
  [[nodiscard]] std::optional<std::string> block_obstacle(const SpirvSource& program,
                                                          Slot slot) const;
  [[nodiscard]] BatchObstacles obstacles_of(const SpirvSource& program) const;
  [[nodiscard]] Result<SpirvProgram> build(const SpirvSource& program,
                                           const BatchObstacles& obstacles) const;
  [[nodiscard]] ProgramUse use_of(const SpirvSource& program, Merging merging) const;
  /// Null if the planner is free to choose what is pushed.
  [[nodiscard]] const Resource* block_that_must_push() const;
  /// Why there can be no ProgramLayout::first_draw_offset.
  [[nodiscard]] std::optional<std::string> first_draw_obstacle() const;
  /// Why the layout keeps the draws of a mesh program that reads `slot` from merging.
  [[nodiscard]] std::optional<std::string> mesh_obstacle(const SpirvSource& program,
                                                         Slot slot) const;
  void place_first_draw();
  /// Those that the vertex, task and mesh shaders declare.
  [[nodiscard]] std::uint64_t vertex_storage_buffers() const;
  [[nodiscard]] RecordLayout lay_out_beside_host(std::span<const Slot> blocks) const;
  [[nodiscard]] std::vector<Slot> batched(bool in_table) const;

  // These are in spirv_material_table.cpp.
  void choose_array(std::span<const SpirvSource> programs, std::span<BatchObstacles> obstacles,
                    bool may_fall_back);
  [[nodiscard]] bool has_tabled_block(std::uint32_t set) const;
  [[nodiscard]] bool may_table_textures_alone() const;
  [[nodiscard]] std::optional<std::uint32_t> find_texture_set() const;
  [[nodiscard]] std::optional<std::string> find_textures(std::vector<Slot>& textures) const;
  [[nodiscard]] std::optional<std::string> place_array(TextureArray& array);
  [[nodiscard]] std::optional<std::string> texture_obstacle(const SpirvSource& program,
                                                            std::span<const Slot> textures) const;
  [[nodiscard]] bool links_without_materials() const;
  void place_batch_buffers();

  ProgramLayout& layout_;
  SpirvTarget target_;
  std::span<const BlockDeclaration> blocks_;
  std::optional<TextureArray> array_;
  std::uint32_t array_length_ = 0;
};

}  // namespace ferry
