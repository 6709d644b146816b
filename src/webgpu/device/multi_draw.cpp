#include "webgpu/device/multi_draw.hpp"

#include <cassert>

#ifdef FERRY_WGPU_NATIVE_HEADER
#include FERRY_WGPU_NATIVE_HEADER
#endif

namespace ferry::webgpu {

#ifdef FERRY_WGPU_NATIVE_HEADER

// On Direct3D 12, wgpu leaves the first instance of such a command out of the instance index.
bool can_multi_draw(const DeviceInfo& info) {
  const auto counted = static_cast<WGPUFeatureName>(WGPUNativeFeature_MultiDrawIndirectCount);
  WGPUAdapterInfo adapter{};
  if (info.adapter == nullptr || wgpuDeviceHasFeature(info.device, counted) == 0 ||
      wgpuDeviceHasFeature(info.device, WGPUFeatureName_IndirectFirstInstance) == 0 ||
      wgpuAdapterGetInfo(info.adapter, &adapter) != WGPUStatus_Success)
    return false;
  const bool is_vulkan = adapter.backendType == WGPUBackendType_Vulkan;
  wgpuAdapterInfoFreeMembers(adapter);
  return is_vulkan;
}

void multi_draw(WGPURenderPassEncoder pass, Mesh::Source source, WGPUBuffer buffer,
                std::uint32_t offset, std::uint32_t count_offset, std::uint32_t most) {
  const auto draw = source == Mesh::Source::indices
                        ? wgpuRenderPassEncoderMultiDrawIndexedIndirectCount
                        : wgpuRenderPassEncoderMultiDrawIndirectCount;
  draw(pass, buffer, offset, buffer, count_offset, most);
}

#else

bool can_multi_draw(const DeviceInfo& /*info*/) { return false; }

void multi_draw(WGPURenderPassEncoder /*pass*/, Mesh::Source /*source*/, WGPUBuffer /*buffer*/,
                std::uint32_t /*offset*/, std::uint32_t /*count_offset*/, std::uint32_t /*most*/) {
  assert(false);
}

#endif

}  // namespace ferry::webgpu
