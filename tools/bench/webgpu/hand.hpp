// The baselines: plain WebGPU, with no code of ferry's. Each has one writeBuffer a frame for all
// objects. The queue orders that behind the frame before, so one buffer is enough.
#pragma once

#include <memory>

#include "bench/webgpu/rig.hpp"

namespace ferry::tool::bench::on_webgpu::hand {

/// What WebGPU aligns offsets to, unless a device is asked for less.
inline constexpr std::uint32_t recipe_stride = 256;

/// The least distance between two objects in a uniform buffer.
std::uint32_t uniform_stride(const wgpu::Device& device);

/// One bind group with a dynamic offset; a setBindGroup and a draw for each object. With
/// recipe_stride, it is the recipe.
std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride);
/// A bind group for each object, made once; a setBindGroup and a draw for each.
std::unique_ptr<Row> make_uniform(const Rig& rig);
/// A storage array, and an instanced draw for each run of one mesh. WebGPU has no multi-draw.
std::unique_ptr<Row> make_batch(const Rig& rig);

}  // namespace ferry::tool::bench::on_webgpu::hand
