// What the benchmark does through the C API, on Vulkan.
#pragma once

#include <memory>

#include "bench/programs.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"

namespace ferry::tool::bench {

/// The rig's scene, in a context of its own.
std::unique_ptr<Row> make_c_row(const Rig& rig);

/// Adds `count` permutations of the shaders of a rig of Kind::textured to one layout.
ProgramCosts add_programs(const Rig& rig, std::uint32_t count);

}  // namespace ferry::tool::bench
