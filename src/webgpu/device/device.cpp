#include "webgpu/device/device.hpp"

#include <algorithm>

#include "memory/page.hpp"
#include "mesa_version.hpp"
#include "message.hpp"
#include "webgpu/device/immediates.hpp"
#include "webgpu/device/multi_draw.hpp"

namespace ferry::webgpu {
namespace {

std::uint32_t clamped(std::uint64_t bytes) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, max_page_bytes)) / 16 * 16;
}

/// Compatibility mode allows the vertex and the fragment stage less than a compute stage.
void add_stage_limits(const DeviceInfo& info, Device& device) {
  constexpr std::uint32_t compatibility_default = 4;
  device.compute = {device.created.maxStorageBuffersPerShaderStage,
                    device.created.maxStorageTexturesPerShaderStage};
  device.vertex = device.fragment = device.compute;
  const auto lower = [](std::uint32_t& limit, std::uint32_t most) {
    limit = std::min(limit, most);
  };
  bool asked = false;
#ifdef WGPU_COMPATIBILITY_MODE_LIMITS_INIT
  WGPUCompatibilityModeLimits compatibility = WGPU_COMPATIBILITY_MODE_LIMITS_INIT;
  WGPULimits chained{.nextInChain = &compatibility.chain};
  asked = wgpuDeviceGetLimits(info.device, &chained) == WGPUStatus_Success;
  if (asked) {
    lower(device.vertex.buffers, compatibility.maxStorageBuffersInVertexStage);
    lower(device.vertex.textures, compatibility.maxStorageTexturesInVertexStage);
    lower(device.fragment.buffers, compatibility.maxStorageBuffersInFragmentStage);
    lower(device.fragment.textures, compatibility.maxStorageTexturesInFragmentStage);
  }
#endif
  if (!info.vertex_storage_buffers) device.vertex.buffers = 0;
  if (info.fragment_storage_buffers) {
    lower(device.fragment.buffers, *info.fragment_storage_buffers);
  } else if (!info.vertex_storage_buffers && !asked) {
    lower(device.fragment.buffers, compatibility_default);
  }
}

/// In Mesa 22.3, its helper invocations read zero from storage buffers, and its indirect draws
/// ignore the index buffer's offset.
bool is_faulty_lavapipe(WGPUAdapter adapter) {
  const std::string description = adapter != nullptr ? description_of(adapter) : "";
  const std::optional<std::uint32_t> version = mesa_major_version(description);
  return description.starts_with("llvmpipe") && version.value_or(0) < mended_lavapipe;
}

}  // namespace

Error gave_null(const char* call) { return fail(ErrorCode::driver_failure, call, " failed"); }

Result<Device> Device::adopt(const DeviceInfo& info) {
  if (info.device == nullptr) return fail(ErrorCode::invalid_argument, "the device is null");
  const WGPULimits created = limits_of(info.device);
  if (created.minUniformBufferOffsetAlignment == 0 || created.minStorageBufferOffsetAlignment == 0)
    return fail(ErrorCode::driver_failure, "wgpuDeviceGetLimits failed");

  Device device{Ref<WGPUDevice>::share(info.device), Ref(wgpuDeviceGetQueue(info.device)), created};
  if (!device.queue) return gave_null("wgpuDeviceGetQueue");
  add_stage_limits(info, device);
  const bool is_faulty = is_faulty_lavapipe(info.adapter);
  const bool chunked = device.vertex.buffers == 0 || is_faulty;
  device.has_multi_draw = !is_faulty && can_multi_draw(info);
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
      .max_push_bytes = most_immediate_bytes(created),
      .max_sets = created.maxBindGroups,
      .absent_routes = {Route::inline_block, Route::push_descriptor},
      .records_are_uniform = chunked,
      .every_stage_reads_links = true};
  if (device.limits.max_push_bytes == 0) device.limits.absent_routes.push_back(Route::push);
  // The planner has one figure for the stages that may read records.
  if (!chunked)
    device.limits.storage.max_per_stage = std::min(device.vertex.buffers, device.fragment.buffers);
  return device;
}

}  // namespace ferry::webgpu
