// The SPIR-V of each scene, for each way in which a row delivers its objects.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bench/workload.hpp"

namespace ferry::tool::bench {

/// Where a shader finds its object.
enum class Path {
  uniform,   ///< In a uniform block. ferry's rows start from these shaders.
  push,      ///< In push constants.
  storage,   ///< In a storage array, by the instance index.
  bindless,  ///< The same, with the materials in a table and all textures in one array.
  linked,    ///< The same, where the instance index selects a link to the object and its material.
  sdl,       ///< In a uniform block, with the descriptor sets that SDL prescribes.
};

/// These two serve the workloads whose objects are an Object.
std::span<const std::uint32_t> vertex_shader(Kind kind, Path path);
/// Each of a workload's pipelines has a shader of its own.
std::vector<std::uint32_t> fragment_shader(Kind kind, Path path, std::uint32_t pipeline);

/// The one stage of a shadow pass.
std::span<const std::uint32_t> shadow_shader(Path path);

/// The fragment shader of Kind::materials, for the surfaces whose AnySurface::index() is `size`.
std::span<const std::uint32_t> surface_shader(std::size_t size);

/// The shader of Kind::dispatches, for Path::uniform or Path::push.
std::span<const std::uint32_t> job_shader(Path path);

}  // namespace ferry::tool::bench
