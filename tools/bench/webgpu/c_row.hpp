// What the benchmark does through the C API, on WebGPU.
#pragma once

#include <memory>

#include "bench/programs.hpp"
#include "bench/webgpu/rig.hpp"

namespace ferry::tool::bench::on_webgpu {

/// The rig's scene, in a context of its own.
std::unique_ptr<Row> make_c_row(const Rig& rig);

/// Adds `count` permutations of the shaders of a rig of Kind::textured to one layout.
ProgramCosts add_programs(const Rig& rig, std::uint32_t count);

}  // namespace ferry::tool::bench::on_webgpu
