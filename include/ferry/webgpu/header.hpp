// Includes webgpu.h, and hides how the older one of Emscripten's -sUSE_WEBGPU differs from it.
#pragma once

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#include <string>

namespace ferry::webgpu {

#ifdef WGPU_STRLEN

#define FERRY_DETAIL_WGPU_ADD_REF(Type) wgpu##Type##AddRef

/// For a label, an entry point or WGSL. `text` must outlive the call that takes it.
inline WGPUStringView string_of(const char* text) { return {text, WGPU_STRLEN}; }

/// Those that the device was created with, not its adapter's. All 0 on failure.
inline WGPULimits limits_of(WGPUDevice device) {
  WGPULimits limits{};
  return wgpuDeviceGetLimits(device, &limits) == WGPUStatus_Success ? limits : WGPULimits{};
}

/// The adapter's name and its driver's; empty if they are not told.
inline std::string description_of(WGPUAdapter adapter) {
  WGPUAdapterInfo info{};
  if (wgpuAdapterGetInfo(adapter, &info) != WGPUStatus_Success) return {};
  std::string text = std::string(info.device.data, info.device.length) + ", " +
                     std::string(info.description.data, info.description.length);
  wgpuAdapterInfoFreeMembers(info);
  return text;
}

/// The caller releases it.
inline WGPUShaderModule create_shader_module(WGPUDevice device, const std::string& wgsl) {
  WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, string_of(wgsl.c_str())};
  const WGPUShaderModuleDescriptor descriptor{&source.chain, string_of("")};
  return wgpuDeviceCreateShaderModule(device, &descriptor);
}

#else

#define FERRY_DETAIL_WGPU_ADD_REF(Type) wgpu##Type##Reference

inline const char* string_of(const char* text) { return text; }

inline WGPULimits limits_of(WGPUDevice device) {
  WGPUSupportedLimits supported{};
  wgpuDeviceGetLimits(device, &supported);
  return supported.limits;
}

inline std::string description_of(WGPUAdapter) { return {}; }

inline WGPUShaderModule create_shader_module(WGPUDevice device, const std::string& wgsl) {
  WGPUShaderModuleWGSLDescriptor source{{nullptr, WGPUSType_ShaderModuleWGSLDescriptor},
                                        wgsl.c_str()};
  const WGPUShaderModuleDescriptor descriptor{&source.chain, ""};
  return wgpuDeviceCreateShaderModule(device, &descriptor);
}

#endif

}  // namespace ferry::webgpu
