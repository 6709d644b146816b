// WebGPU's push constants. A webgpu.h has no macro that tells of them, so each use is a template
// that compiles to nothing without them.
#pragma once

#include <ferry/webgpu/header.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace ferry::webgpu {

template <class Pass>
concept TakesImmediates = requires(Pass pass) {
  wgpuRenderPassEncoderSetImmediates(pass, 0, nullptr, 0);
};

/// The most bytes that a device with those limits takes, as a multiple of 16.
template <class WgpuLimits, class Pass = WGPURenderPassEncoder>
std::uint32_t most_immediate_bytes([[maybe_unused]] const WgpuLimits& limits) {
  if constexpr (TakesImmediates<Pass>) {
    return limits.maxImmediateSize != WGPU_LIMIT_U32_UNDEFINED ? limits.maxImmediateSize / 16 * 16
                                                               : 0;
  } else {
    return 0;
  }
}

template <class Descriptor, class Pass = WGPURenderPassEncoder>
void reserve_immediates([[maybe_unused]] Descriptor& layout, [[maybe_unused]] std::uint32_t bytes) {
  if constexpr (TakesImmediates<Pass>) layout.immediateSize = bytes;
}

/// One of the two passes is null.
template <class RenderPass, class ComputePass>
void set_immediates([[maybe_unused]] RenderPass render, [[maybe_unused]] ComputePass compute,
                    [[maybe_unused]] std::span<const std::byte> bytes) {
  if constexpr (TakesImmediates<RenderPass>) {
    render != nullptr ? wgpuRenderPassEncoderSetImmediates(render, 0, bytes.data(), bytes.size())
                      : wgpuComputePassEncoderSetImmediates(compute, 0, bytes.data(), bytes.size());
  }
}

}  // namespace ferry::webgpu
