#pragma once

#include "webgpu/device/device.hpp"

namespace ferry::webgpu {

/// An object that no shader reads. WebGPU wants every entry of a bind group filled, and counts each
/// as used, so this stands where a program of a shared pipeline layout reads nothing.
struct Placeholder {
  /// The smallest object that `entry` takes.
  static Result<Placeholder> create(const Device& device, const WGPUBindGroupLayoutEntry& entry);

  /// It has one of these.
  Ref<WGPUTextureView> view = {};
  Ref<WGPUSampler> sampler = {};
  Ref<WGPUBuffer> buffer = {};
};

}  // namespace ferry::webgpu
