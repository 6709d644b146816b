// The baselines: plain Vulkan, with no code of ferry's.
#pragma once

#include <memory>

#include "bench/shaders.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"
#include "bench/writers.hpp"

namespace ferry::tool::bench::hand {

/// One dynamic uniform buffer; a bind and a draw for each object. In host memory, it is the recipe.
std::unique_ptr<Row> make_dynamic(const Rig& rig, gpu::Memory memory, const Writer& writer);
/// A descriptor set for each object and frame slot, written once; a bind and a draw for each.
std::unique_ptr<Row> make_uniform(const Rig& rig);
/// Push constants and a draw for each object.
std::unique_ptr<Row> make_push(const Rig& rig);
/// An inline block in a set for each object and frame slot; a write, a bind and a draw for each.
/// It needs inlineUniformBlock.
std::unique_ptr<Row> make_inline(const Rig& rig);
/// A pushed descriptor and a draw for each object. It needs VK_KHR_push_descriptor.
std::unique_ptr<Row> make_push_descriptor(const Rig& rig);
/// A storage array, and a draw for each object.
std::unique_ptr<Row> make_storage(const Rig& rig);
/// A storage array, and one instanced draw if the workload has one mesh. If it has several, one
/// indirect draw, which needs multiDrawIndirect and drawIndirectFirstInstance.
std::unique_ptr<Row> make_batch(const Rig& rig, gpu::Memory memory, const Writer& writer);
/// The copy into mapped memory, and nothing else.
std::unique_ptr<Row> make_copy(const Rig& rig, const Writer& writer);

/// The recipe for a workload with materials: a buffer, an allocation and a set for each.
std::unique_ptr<Row> make_materials(const Rig& rig);

/// For Kind::sparse: a mapped array for each frame slot, into which the changes are written.
std::unique_ptr<Row> make_mapped_changes(const Rig& rig);
/// For Kind::sparse: one device-local array, into which the changes are copied by the GPU.
std::unique_ptr<Row> make_staged_changes(const Rig& rig);

/// How a row with a descriptor set for each shared material gets its blocks to the shader.
struct Delivery {
  /// Path::uniform with a dynamic offset, Path::push, or Path::storage with instanced draws.
  Path object;
  /// A uniform buffer, a dynamic one or an inline block, which needs inlineUniformBlock.
  VkDescriptorType material;
  gpu::Memory memory;
};
/// Only with Path::uniform does it draw shadow passes.
std::unique_ptr<Row> make_material_sets(const Rig& rig, const Delivery& delivery);
/// For shared materials: as make_batch(), with a material table and an array of all textures. It
/// needs runtimeDescriptorArray and shaderSampledImageArrayNonUniformIndexing.
std::unique_ptr<Row> make_bindless(const Rig& rig, const Writer& writer);
/// The same after a counting sort by pipeline and mesh: one indirect call for each pipeline, or one
/// instanced draw for each pipeline and mesh if every mesh has a vertex buffer of its own.
std::unique_ptr<Row> make_grouped(const Rig& rig, const Writer& writer);

/// The recipe for Kind::skinned: a bind with two dynamic offsets, and a draw, for each object.
std::unique_ptr<Row> make_skinned_offsets(const Rig& rig);
/// For Kind::skinned: storage arrays of all objects, joints and skeletons, and one instanced draw.
std::unique_ptr<Row> make_skinned_batch(const Rig& rig, const Writer& writer);

/// For Kind::dispatches: a dynamic offset, or push constants, and a dispatch for each object.
std::unique_ptr<Row> make_dynamic_jobs(const Rig& rig);
std::unique_ptr<Row> make_pushed_jobs(const Rig& rig);

}  // namespace ferry::tool::bench::hand
