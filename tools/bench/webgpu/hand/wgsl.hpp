// The structs, bindings and accessors that the baselines write by hand.
#pragma once

#include <string>

#include "bench/webgpu/hand/rows.hpp"

namespace ferry::tool::bench::on_webgpu::hand {

/// Where a shader finds its object.
enum class Objects {
  uniform,  ///< In a uniform block.
  storage,  ///< In a storage array, by the instance index.
  ordered,  ///< The same, by the number that the instance index selects from a second array.
};

/// What follows a scene's WGSL in a baseline.
std::string declarations(const Workload& workload, Objects objects, MaterialBlocks blocks);
/// The same for Kind::materials, and one alternative of AnySurface.
std::string surface_declarations(Objects objects, std::size_t size);

}  // namespace ferry::tool::bench::on_webgpu::hand
