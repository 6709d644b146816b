#pragma once

#include <ferry/webgpu/header.hpp>

#include <utility>

namespace ferry::webgpu {

#define FERRY_COUNTED(Type)                                                           \
  inline void add_ref(WGPU##Type handle) { FERRY_DETAIL_WGPU_ADD_REF(Type)(handle); } \
  inline void release(WGPU##Type handle) { wgpu##Type##Release(handle); }
FERRY_COUNTED(BindGroup)
FERRY_COUNTED(BindGroupLayout)
FERRY_COUNTED(Buffer)
FERRY_COUNTED(ComputePipeline)
FERRY_COUNTED(Device)
FERRY_COUNTED(PipelineLayout)
FERRY_COUNTED(Queue)
FERRY_COUNTED(RenderPipeline)
FERRY_COUNTED(Sampler)
FERRY_COUNTED(ShaderModule)
FERRY_COUNTED(TextureView)
#undef FERRY_COUNTED

/// One reference to a WebGPU object. While it lives, no other object gets the same handle.
template <class Handle>
class Ref {
 public:
  Ref() = default;
  /// Takes over the caller's reference.
  explicit Ref(Handle owned) : handle_(owned) {}
  /// Adds one to the caller's.
  static Ref share(Handle handle) {
    if (handle != nullptr) add_ref(handle);
    return Ref(handle);
  }

  Ref(const Ref& other) : Ref(share(other.handle_)) {}
  Ref(Ref&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Ref() {
    if (handle_ != nullptr) release(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }
  friend bool operator==(const Ref&, const Ref&) = default;

 private:
  Handle handle_ = nullptr;
};

}  // namespace ferry::webgpu
