// Moves many rows with one dispatch. WebGPU has no copy of several regions, and a command for each
// costs the CPU about as much as a draw.
#pragma once

#include <mutex>

#include "memory/page.hpp"
#include "webgpu/device/device.hpp"

namespace ferry::webgpu {

/// Its pipeline is made when it is first needed. Safe on any thread.
class Scatter {
 public:
  /// As CommandEncoder::scatter(), in a compute pass of its own.
  Result<void> record(const Device& device, WGPUCommandEncoder encoder, const Placement& from,
                      const Page& to);

 private:
  Result<void> create_pipeline(WGPUDevice device);

  std::mutex mutex_;
  Ref<WGPUBindGroupLayout> layout_;
  Ref<WGPUComputePipeline> pipeline_;
};

}  // namespace ferry::webgpu
