// Puts the WGSL that ferry writes before a browser's compiler.
#pragma once

#include <ferry/webgpu.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace ferry::test {

struct StructProbe {
  /// The struct and its WGSL, for a failure's message.
  std::string description;
  /// For each draw, the bits of each number.
  std::vector<std::vector<std::uint32_t>> rows;
};

/// Draws values of a random struct into `pass`, whose target is 64 by 4 texels of RG32Uint. Texel x
/// of row y gets number x of draw y, as the vertex and the fragment stage read it.
Result<StructProbe> draw_random_struct(const webgpu::DeviceInfo& device, Route route,
                                       std::uint64_t seed, WGPURenderPassEncoder pass);

/// Creates a pipeline for each program of `ferry render`, and returns how many. WebGPU reports what
/// is wrong with them.
Result<std::size_t> compile_renderer(const webgpu::DeviceInfo& device, Route object_route,
                                     Route surface_route);

}  // namespace ferry::test
