// wgpu-native's multi-draw, which the standard webgpu.h lacks. Of its two forms, ferry takes the
// one with a count in the buffer: wgpu has a shader check each command of the other, for half the
// cost of a draw.
#pragma once

#include <ferry/mesh.hpp>
#include <ferry/webgpu/context.hpp>

#include <cstdint>

namespace ferry::webgpu {

/// Whether the host enabled it, on a back end where the shader gets each command's first instance.
[[nodiscard]] bool can_multi_draw(const DeviceInfo& info);

/// Draws up to `most` commands that are packed at `offset`. Requires can_multi_draw().
void multi_draw(WGPURenderPassEncoder pass, Mesh::Source source, WGPUBuffer buffer,
                std::uint32_t offset, std::uint32_t count_offset, std::uint32_t most);

}  // namespace ferry::webgpu
