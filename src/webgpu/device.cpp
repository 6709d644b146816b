#include "webgpu/device.hpp"

#include <algorithm>

#include "memory/page.hpp"
#include "message.hpp"

namespace ferry::webgpu {
namespace {

std::uint32_t clamped(std::uint64_t bytes) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, max_page_bytes)) / 16 * 16;
}

std::uint32_t vertex_storage_buffers_of(const DeviceInfo& info, const WGPULimits& limits) {
  if (!info.vertex_storage_buffers) return 0;
#ifdef WGPU_COMPATIBILITY_MODE_LIMITS_INIT
  WGPUCompatibilityModeLimits compatibility = WGPU_COMPATIBILITY_MODE_LIMITS_INIT;
  WGPULimits chained{.nextInChain = &compatibility.chain};
  if (wgpuDeviceGetLimits(info.device, &chained) == WGPUStatus_Success) {
    return std::min(compatibility.maxStorageBuffersInVertexStage,
                    limits.maxStorageBuffersPerShaderStage);
  }
#endif
  return limits.maxStorageBuffersPerShaderStage;
}

/// Lavapipe's helper invocations read zero from storage buffers in Mesa 22.3, and not in 26.2.
bool helpers_skip_storage_reads(WGPUAdapter adapter) {
  const std::string description = adapter != nullptr ? description_of(adapter) : "";
  const std::size_t mesa = description.find("Mesa ");
  return description.starts_with("llvmpipe") && mesa != std::string::npos &&
         description.compare(mesa + 5, 4, "26.2") < 0;
}

}  // namespace

Result<Device> Device::adopt(const DeviceInfo& info) {
  if (info.device == nullptr) return fail(ErrorCode::invalid_argument, "the device is null");
  const WGPULimits created = limits_of(info.device);
  if (created.minUniformBufferOffsetAlignment == 0 || created.minStorageBufferOffsetAlignment == 0)
    return fail(ErrorCode::driver_failure, "wgpuDeviceGetLimits failed");

  Device device{Ref<WGPUDevice>::share(info.device), Ref(wgpuDeviceGetQueue(info.device)), created};
  device.vertex_storage_buffers = vertex_storage_buffers_of(info, created);
  const bool chunked =
      device.vertex_storage_buffers == 0 || helpers_skip_storage_reads(info.adapter);
  const std::uint32_t buffer = clamped(created.maxBufferSize);
  const std::uint32_t uniform = std::min(clamped(created.maxUniformBufferBindingSize), buffer / 2);
  const std::uint32_t storage = clamped(created.maxStorageBufferBindingSize);
  device.chunk_bytes = chunked ? std::min(uniform, 64U << 10) : 0;
  device.largest_page = chunked ? buffer - device.chunk_bytes : std::min(buffer, storage);
  device.limits = {
      .uniform = {created.minUniformBufferOffsetAlignment, std::min(uniform, device.largest_page),
                  created.maxDynamicUniformBuffersPerPipelineLayout,
                  created.maxUniformBuffersPerShaderStage},
      .storage = {created.minStorageBufferOffsetAlignment, std::min(storage, device.largest_page),
                  created.maxDynamicStorageBuffersPerPipelineLayout,
                  created.maxStorageBuffersPerShaderStage},
      .max_push_bytes = 0,
      .max_sets = created.maxBindGroups,
      .absent_routes = {Route::push, Route::inline_block, Route::push_descriptor},
      .records_are_uniform = chunked,
      .material_tables = false};
  if (!chunked) device.limits.storage.max_per_stage = device.vertex_storage_buffers;
  return device;
}

}  // namespace ferry::webgpu
