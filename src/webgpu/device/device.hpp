#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/webgpu/context.hpp>

#include "webgpu/device/handle.hpp"

namespace ferry::webgpu {

/// How many storage buffers and storage textures one shader stage may use.
struct StorageLimits {
  std::uint32_t buffers = 0;
  std::uint32_t textures = 0;
};

/// The host's device, and what it allows.
struct Device {
  static Result<Device> adopt(const DeviceInfo& info);

  Ref<WGPUDevice> handle;
  Ref<WGPUQueue> queue;
  WGPULimits created{};
  Limits limits = {};
  StorageLimits vertex = {};
  StorageLimits fragment = {};
  StorageLimits compute = {};
  /// The most bytes of a chunk, if records are uniform; else 0. Every buffer has this much room
  /// past its page, so that the last chunk can be bound whole.
  std::uint32_t chunk_bytes = 0;
  /// One storage binding can span a page of this size.
  std::uint32_t largest_page = 0;
  /// Whether multi_draw() may be called.
  bool has_multi_draw = false;
};

/// The error for a call of WebGPU's that returned no object.
Error gave_null(const char* call);

}  // namespace ferry::webgpu
