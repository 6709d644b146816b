// What a pipeline's shaders read.
#pragma once

#include "fake/command_buffer.hpp"

namespace ferry::test::fake {

/// While recording: a violation unless the sets and push constants that the bound pipeline uses
/// were given, with a compatible layout, and have not been disturbed.
void check_bindings(const BoundState& bound);

/// On the GPU: reads all that the shaders use for one instance. Requires check_bindings().
Draw shade(CommandBuffer& commands, const BoundState& bound, const Mesh& mesh,
           std::uint32_t instance);

}  // namespace ferry::test::fake
