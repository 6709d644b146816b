#pragma once

#include <memory>
#include <string_view>
#include <type_traits>

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

// WebGPU comes from Dawn, whose header alone has toggles, or else from wgpu-native.
#ifdef WGPU_DAWN_TOGGLES_DESCRIPTOR_INIT
#define FERRY_ON_DAWN
#endif

namespace ferry::tool::wgpu {

struct Release {
#define FERRY_WGPU_RELEASE(Type) \
  void operator()(WGPU##Type handle) const { wgpu##Type##Release(handle); }
  FERRY_WGPU_RELEASE(Adapter)
  FERRY_WGPU_RELEASE(BindGroup)
  FERRY_WGPU_RELEASE(BindGroupLayout)
  FERRY_WGPU_RELEASE(Buffer)
  FERRY_WGPU_RELEASE(CommandBuffer)
  FERRY_WGPU_RELEASE(CommandEncoder)
  FERRY_WGPU_RELEASE(ComputePassEncoder)
  FERRY_WGPU_RELEASE(ComputePipeline)
  FERRY_WGPU_RELEASE(Device)
  FERRY_WGPU_RELEASE(Instance)
  FERRY_WGPU_RELEASE(PipelineLayout)
  FERRY_WGPU_RELEASE(QuerySet)
  FERRY_WGPU_RELEASE(Queue)
  FERRY_WGPU_RELEASE(RenderBundle)
  FERRY_WGPU_RELEASE(RenderBundleEncoder)
  FERRY_WGPU_RELEASE(RenderPassEncoder)
  FERRY_WGPU_RELEASE(RenderPipeline)
  FERRY_WGPU_RELEASE(Sampler)
  FERRY_WGPU_RELEASE(ShaderModule)
  FERRY_WGPU_RELEASE(Texture)
  FERRY_WGPU_RELEASE(TextureView)
#undef FERRY_WGPU_RELEASE
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle>
Owned<Handle> own(Handle handle) {
  return Owned<Handle>(handle);
}

inline WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace ferry::tool::wgpu
