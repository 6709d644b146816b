// The blocks and bindings of a program, in terms that belong to no graphics API.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/shader_type.hpp>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry {

enum class Stage : std::uint8_t {
  vertex,
  tessellation_control,
  tessellation_evaluation,
  geometry,
  fragment,
  compute,
  task,
  mesh,
  ray_generation,
  any_hit,
  closest_hit,
  miss,
  intersection,
  callable,
};

/// A set of stages: the union of mask_of() each.
using StageMask = std::uint32_t;
constexpr StageMask mask_of(Stage stage) { return 1U << static_cast<unsigned>(stage); }
/// The six stages of a ray tracing pipeline.
inline constexpr StageMask ray_tracing_stages =
    2 * mask_of(Stage::callable) - mask_of(Stage::ray_generation);

/// The stages that take the place of the vertex stage in a mesh pipeline.
inline constexpr StageMask mesh_stages = mask_of(Stage::task) | mask_of(Stage::mesh);

/// A set and a binding.
struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in any defaulted <=>
  friend auto operator<=>(const Slot&, const Slot&) = default;
};

/// Where a push constant block lives, since it has no set and no binding. It sorts last.
inline constexpr Slot push_slot{UINT32_MAX, UINT32_MAX};

enum class ResourceKind : std::uint8_t {
  uniform_block,
  storage_block,
  push_block,
  sampler,
  sampled_image,
  combined_image_sampler,
  storage_image,
  uniform_texel_buffer,
  storage_texel_buffer,
  input_attachment,
  acceleration_structure,
};

/// Anything that a shader declares and the host supplies.
struct Resource {
  ResourceKind kind = ResourceKind::uniform_block;
  Slot slot;
  /// Descriptors in the binding: 1 unless it is an array, 0 for a runtime array.
  std::uint32_t count = 1;
  /// Each name that a stage gives the variable; none if stripped or anonymous.
  std::vector<std::string> names;
  /// Each name that a stage gives a block's type, as written in the source.
  std::vector<std::string> type_names;
  StageMask declared_in = 0;
  /// The stages whose entry point can reach it.
  StageMask used_in = 0;
  /// The stages that use a storage block and do not declare it read-only.
  StageMask writable_in = 0;
  /// A block's layout, as a structure. Absent for other kinds.
  std::optional<ShaderType> block;
  /// The ids, rising, of the specialization constants that `count` or a length in `block` depends
  /// on and that were given no value, so that their defaults were assumed.
  std::vector<std::uint32_t> assumed_constants;
  /// Set by merge_views() if stages read the block as different types. `block` is then the largest
  /// view, and this error is the answer to anyone who asks ferry to fill the block.
  std::optional<Error> conflict = {};
  /// Whether some stage declares it as an array, which may have one element.
  bool is_array = false;
};

/// What one stage, one program or a whole family declares.
struct Interface {
  StageMask stages = 0;
  /// One for each slot, in rising order of slots.
  std::vector<Resource> resources;

  /// Null if nothing is declared there.
  [[nodiscard]] const Resource* find(Slot slot) const;
};

/// Joins two interfaces. Resources merge by slot and members by offset, whatever their names, so
/// each side may declare any part of a block. Fails with stage_conflict, naming both sides, when
/// they give one slot different kinds, or the same bytes different types. A texture and a sampler
/// in one slot are no conflict: they make a combined image sampler. Of two arrays the longer wins.
Result<Interface> merge(const Interface& first, const Interface& second);

/// Joins them as merge() does, but the two sides may view one buffer as different types, which is
/// sound as long as the host fills it. That is noted in Resource::conflict, and is no failure.
Result<Interface> merge_views(const Interface& first, const Interface& second);

/// Words for messages: "vertex", "uniform block", "uniform block 'camera' (set 0, binding 1)".
[[nodiscard]] std::string_view to_string(Stage stage);
[[nodiscard]] std::string_view to_string(ResourceKind kind);
[[nodiscard]] std::string to_string(const Resource& resource);

}  // namespace ferry
