#pragma once

#include "bench/materials.hpp"
#include "bench_shaders.hpp"

namespace ferry::tool::bench {

/// The fragment shader for the surfaces whose AnySurface::index() is `size`.
inline std::span<const std::uint32_t> surface_shader(std::size_t size) {
  constexpr std::array<std::span<const std::uint32_t>, surface_sizes> shaders{
      bench_shaders::surface64_frag, bench_shaders::surface128_frag, bench_shaders::surface192_frag,
      bench_shaders::surface256_frag};
  return shaders.at(size);
}

}  // namespace ferry::tool::bench
