// The baselines: plain WebGPU, with no code of ferry's. Most have one writeBuffer a frame for all
// objects. The queue orders that behind the frame before, so one buffer is enough. A pipeline, a
// vertex buffer or a material's bind group is set only where it differs from the object before.
#pragma once

#include <memory>

#include "bench/webgpu/rig.hpp"
#include "bench/writers.hpp"

namespace ferry::tool::bench::on_webgpu::hand {

using bench::hand::Writer;

/// What WebGPU aligns offsets to, unless a device is asked for less.
inline constexpr std::uint32_t recipe_stride = 256;

/// The least distance between two blocks of that size in a uniform buffer.
std::uint32_t uniform_stride(const wgpu::Device& device, std::size_t bytes = sizeof(Object));

/// Where the blocks of shared materials lie.
enum class MaterialBlocks {
  /// In each material's bind group.
  own_groups,
  /// At a dynamic offset, so that materials with the same textures share a bind group.
  offsets,
  /// In a storage array, so that their draws merge as well.
  table,
};

/// One bind group with a dynamic offset; a setBindGroup and a draw for each object. With
/// recipe_stride and MaterialBlocks::own_groups, it is the recipe.
std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride, MaterialBlocks blocks,
                                  const Writer& writer);
/// For a scene without materials: a bind group for each object, made once; a setBindGroup and a
/// draw for each.
std::unique_ptr<Row> make_uniform(const Rig& rig);

/// A storage array, and an instanced draw for each run of one mesh and one set of bind groups.
/// WebGPU has no arrays of textures. Where it has multi-draw, the runs of one set are one call.
std::unique_ptr<Row> make_batch(const Rig& rig, MaterialBlocks blocks, const Writer& writer);
/// As make_batch() with a material table, after a counting sort by mesh, and for the colour pass
/// one more by pipeline and bind group. It is the floor for draws in any order.
std::unique_ptr<Row> make_grouped(const Rig& rig);

/// These three are for Kind::sparse. They send only the changes to a lasting storage array: with a
/// writeBuffer for each,
std::unique_ptr<Row> make_written_changes(const Rig& rig);
/// with one writeBuffer to a second buffer and a copy command for each,
std::unique_ptr<Row> make_staged_changes(const Rig& rig);
/// or with a writeBuffer for the values, one for their indices, and a dispatch that scatters them.
std::unique_ptr<Row> make_scattered_changes(const Rig& rig);

/// The recipe for Kind::materials: a buffer and a bind group for each material, a writeBuffer for
/// each edit, and a dynamic offset and a draw for each object.
std::unique_ptr<Row> make_materials(const Rig& rig);
/// The same with the objects in a storage array.
std::unique_ptr<Row> make_batch_materials(const Rig& rig);

/// For Kind::dispatches: a setBindGroup with a dynamic offset, and a dispatch, for each job. With
/// recipe_stride, it is the recipe.
std::unique_ptr<Row> make_dynamic_jobs(const Rig& rig, std::uint32_t stride);

/// The recipe for Kind::skinned: a setBindGroup with two dynamic offsets, and a draw, for each
/// object.
std::unique_ptr<Row> make_skinned_offsets(const Rig& rig);
/// For Kind::skinned: storage arrays of all objects, joints and skeletons, and one instanced draw.
std::unique_ptr<Row> make_skinned_batch(const Rig& rig);

}  // namespace ferry::tool::bench::on_webgpu::hand
