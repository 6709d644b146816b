// SDL, loaded at run time, and its GPU device.
#pragma once

#include <SDL3/SDL.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ferry::tool::bench::sdl {

// clang-format off
#define FERRY_SDL_FUNCTIONS(X) \
  X(GetError) X(SetHint) X(InitSubSystem) X(QuitSubSystem) X(GetStringProperty) \
  X(CreateGPUDevice) X(DestroyGPUDevice) X(GetGPUDeviceProperties) \
  X(CreateGPUBuffer) X(ReleaseGPUBuffer) X(CreateGPUTexture) X(ReleaseGPUTexture) \
  X(CreateGPUSampler) X(ReleaseGPUSampler) X(CreateGPUShader) X(ReleaseGPUShader) \
  X(CreateGPUGraphicsPipeline) X(ReleaseGPUGraphicsPipeline) \
  X(CreateGPUTransferBuffer) X(ReleaseGPUTransferBuffer) \
  X(MapGPUTransferBuffer) X(UnmapGPUTransferBuffer) \
  X(AcquireGPUCommandBuffer) X(CancelGPUCommandBuffer) X(SubmitGPUCommandBufferAndAcquireFence) \
  X(WaitForGPUFences) X(ReleaseGPUFence) \
  X(BeginGPUCopyPass) X(EndGPUCopyPass) \
  X(UploadToGPUBuffer) X(UploadToGPUTexture) X(DownloadFromGPUTexture) \
  X(BeginGPURenderPass) X(EndGPURenderPass) X(BindGPUGraphicsPipeline) \
  X(SetGPUViewport) \
  X(BindGPUVertexBuffers) X(BindGPUIndexBuffer) X(BindGPUFragmentSamplers) \
  X(PushGPUVertexUniformData) X(PushGPUFragmentUniformData) X(DrawGPUIndexedPrimitives)
// clang-format on

/// SDL's entry points, under their own names.
struct Functions {
#define FERRY_SDL_MEMBER(name) decltype(&::SDL_##name) SDL_##name = nullptr;
  FERRY_SDL_FUNCTIONS(FERRY_SDL_MEMBER)
#undef FERRY_SDL_MEMBER
};

template <class T>
struct Release {
  SDL_GPUDevice* device = nullptr;
  void(SDLCALL* release)(SDL_GPUDevice*, T*) = nullptr;
  void operator()(T* object) const { release(device, object); }
};
template <class T>
using Owned = std::unique_ptr<T, Release<T>>;

/// A device on SDL's Vulkan driver, with no window. Its calls throw with SDL's message.
class Device {
 public:
  /// Throws Unavailable if SDL can't be loaded, or chooses another device than that of this name.
  explicit Device(const std::string& name);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Calls one of SDL's SDL_CreateGPU functions, and owns what it makes.
  template <class T, class Info>
  [[nodiscard]] Owned<T> create(T*(SDLCALL* make)(SDL_GPUDevice*, const Info*), const Info& info,
                                void(SDLCALL* release)(SDL_GPUDevice*, T*)) const {
    T* object = make(handle_, &info);
    check(object != nullptr);
    return {object, {handle_, release}};
  }

  /// A square texture with one level.
  [[nodiscard]] Owned<SDL_GPUTexture> texture(std::uint32_t side, SDL_GPUTextureFormat format,
                                              SDL_GPUTextureUsageFlags usage) const;
  /// These two make a resource for each of `contents`, and fill them all in one submit.
  [[nodiscard]] std::vector<Owned<SDL_GPUBuffer>> upload_buffers(
      SDL_GPUBufferUsageFlags usage, const std::vector<std::span<const std::byte>>& contents) const;
  [[nodiscard]] std::vector<Owned<SDL_GPUTexture>> upload_textures(
      std::uint32_t side, const std::vector<std::span<const std::byte>>& contents) const;
  [[nodiscard]] std::vector<std::uint8_t> read(SDL_GPUTexture* source, std::uint32_t side) const;

  [[nodiscard]] SDL_GPUCommandBuffer* begin() const;
  [[nodiscard]] Owned<SDL_GPUFence> submit(SDL_GPUCommandBuffer* commands) const;
  void wait(const Owned<SDL_GPUFence>& fence) const;

  const Functions sdl;

 private:
  void check(bool done) const;
  [[nodiscard]] Owned<SDL_GPUTransferBuffer> transfer_buffer(SDL_GPUTransferBufferUsage usage,
                                                             std::size_t size) const;
  /// Calls `copy(pass, source, size)` for each of `contents`, and waits for the GPU.
  template <class Copy>
  void upload(const std::vector<std::span<const std::byte>>& contents, Copy copy) const;

  SDL_GPUDevice* handle_ = nullptr;
};

}  // namespace ferry::tool::bench::sdl
