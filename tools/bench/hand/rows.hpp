// The baselines: plain Vulkan, with no code of ferry's. Each timed part is a record().
#pragma once

#include <memory>

#include "bench/rig.hpp"
#include "bench/row.hpp"

namespace ferry::tool::bench::hand {

/// One dynamic uniform buffer; a bind and a draw for each object. In host memory, it is the recipe.
std::unique_ptr<Row> make_dynamic(const Rig& rig, gpu::Memory memory);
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
std::unique_ptr<Row> make_batch(const Rig& rig, gpu::Memory memory);
/// The copy into mapped memory, and nothing else.
std::unique_ptr<Row> make_copy(const Rig& rig);

/// The recipe for a workload with materials: a buffer, an allocation and a set for each.
std::unique_ptr<Row> make_materials(const Rig& rig);

}  // namespace ferry::tool::bench::hand
