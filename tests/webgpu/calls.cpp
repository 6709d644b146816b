#include "webgpu/calls.hpp"

#include <ferry/webgpu/header.hpp>

#include <atomic>

namespace ferry::test::calls {
namespace {

std::atomic<std::int64_t> held;

template <class Create>
auto create_or_fail(const char* name, const Create& create) -> decltype(create()) {
  if (faults().is_armed && faults().successes_left-- <= 0) {
    faults().failed = name;
    return nullptr;
  }
  ++held;
  return create();
}

}  // namespace

std::int64_t references() { return held; }

Faults& faults() {
  thread_local Faults own;
  return own;
}

// The linker gives these their names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define FERRY_COUNT(Call, Type, change)                        \
  extern "C" void __real_wgpu##Type##Call(WGPU##Type);         \
  extern "C" void __wrap_wgpu##Type##Call(WGPU##Type object) { \
    held += (change);                                          \
    __real_wgpu##Type##Call(object);                           \
  }
#define FERRY_WATCH(Parent, Call, Type)                                                         \
  FERRY_COUNT(AddRef, Type, 1)                                                                  \
  FERRY_COUNT(Release, Type, -1)                                                                \
  extern "C" WGPU##Type __real_wgpu##Parent##Call(WGPU##Parent, const WGPU##Type##Descriptor*); \
  extern "C" WGPU##Type __wrap_wgpu##Parent##Call(WGPU##Parent parent,                          \
                                                  const WGPU##Type##Descriptor* descriptor) {   \
    return create_or_fail("wgpu" #Parent #Call,                                                 \
                          [&] { return __real_wgpu##Parent##Call(parent, descriptor); });       \
  }

FERRY_WATCH(Device, CreateBindGroup, BindGroup)
FERRY_WATCH(Device, CreateBindGroupLayout, BindGroupLayout)
FERRY_WATCH(Device, CreateBuffer, Buffer)
FERRY_WATCH(Device, CreateComputePipeline, ComputePipeline)
FERRY_WATCH(Device, CreatePipelineLayout, PipelineLayout)
FERRY_WATCH(Device, CreateRenderPipeline, RenderPipeline)
FERRY_WATCH(Device, CreateSampler, Sampler)
FERRY_WATCH(Device, CreateShaderModule, ShaderModule)
FERRY_WATCH(Device, CreateTexture, Texture)
FERRY_WATCH(Texture, CreateView, TextureView)
FERRY_COUNT(Release, Queue, -1)

extern "C" WGPUQueue __real_wgpuDeviceGetQueue(WGPUDevice device);
extern "C" WGPUQueue __wrap_wgpuDeviceGetQueue(WGPUDevice device) {
  return create_or_fail("wgpuDeviceGetQueue", [&] { return __real_wgpuDeviceGetQueue(device); });
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace ferry::test::calls
