#include "bench/sdl/device.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>

#include "host/exits.hpp"

namespace ferry::tool::bench::sdl {
namespace {

/// SDL stays loaded until the program ends.
Functions load_sdl() {
  void* library = dlopen(FERRY_SDL_NAME, RTLD_NOW);
  std::error_code ignored;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  if (library == nullptr && !program.empty())
    library = dlopen((program.parent_path() / "sdl" / FERRY_SDL_NAME).c_str(), RTLD_NOW);
  if (library == nullptr) throw Unavailable(fmt::format("SDL can't be loaded: {}", dlerror()));
  const auto load = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw Unavailable(fmt::format("{} lacks {}", FERRY_SDL_NAME, name));
  };
  Functions functions;
#define FERRY_SDL_LOAD(name) load(functions.SDL_##name, "SDL_" #name);
  FERRY_SDL_FUNCTIONS(FERRY_SDL_LOAD)
#undef FERRY_SDL_LOAD
  return functions;
}

}  // namespace

Device::Device(const std::string& name) : sdl(load_sdl()) {
  sdl.SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
  sdl.SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (!sdl.SDL_InitSubSystem(SDL_INIT_VIDEO)) {
    throw Unavailable(fmt::format("SDL can't start: {}", sdl.SDL_GetError()));
  }
  std::string refusal;
  handle_ = sdl.SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, "vulkan");
  if (handle_ == nullptr) {
    refusal = fmt::format("SDL has no device: {}", sdl.SDL_GetError());
  } else {
    const char* chosen = sdl.SDL_GetStringProperty(sdl.SDL_GetGPUDeviceProperties(handle_),
                                                   SDL_PROP_GPU_DEVICE_NAME_STRING, "");
    if (chosen == name) return;
    refusal = fmt::format("SDL chose another device, {}", chosen);
    sdl.SDL_DestroyGPUDevice(handle_);
  }
  sdl.SDL_QuitSubSystem(SDL_INIT_VIDEO);
  throw Unavailable(refusal);
}

Device::~Device() {
  sdl.SDL_DestroyGPUDevice(handle_);
  sdl.SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

void Device::check(bool done) const {
  if (!done) throw std::runtime_error(fmt::format("SDL: {}", sdl.SDL_GetError()));
}

Owned<SDL_GPUTexture> Device::texture(std::uint32_t side, SDL_GPUTextureFormat format,
                                      SDL_GPUTextureUsageFlags usage) const {
  const SDL_GPUTextureCreateInfo info{.type = SDL_GPU_TEXTURETYPE_2D,
                                      .format = format,
                                      .usage = usage,
                                      .width = side,
                                      .height = side,
                                      .layer_count_or_depth = 1,
                                      .num_levels = 1};
  return create(sdl.SDL_CreateGPUTexture, info, sdl.SDL_ReleaseGPUTexture);
}

Owned<SDL_GPUTransferBuffer> Device::transfer_buffer(SDL_GPUTransferBufferUsage usage,
                                                     std::size_t size) const {
  const SDL_GPUTransferBufferCreateInfo info{usage, static_cast<std::uint32_t>(size)};
  return create(sdl.SDL_CreateGPUTransferBuffer, info, sdl.SDL_ReleaseGPUTransferBuffer);
}

template <class Copy>
void Device::upload(const std::vector<std::span<const std::byte>>& contents, Copy copy) const {
  std::size_t total = 0;
  for (const auto& bytes : contents) total += bytes.size();
  if (total == 0) return;
  const auto staging = transfer_buffer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, total);
  auto* mapped =
      static_cast<std::byte*>(sdl.SDL_MapGPUTransferBuffer(handle_, staging.get(), false));
  check(mapped != nullptr);
  for (const auto& bytes : contents) mapped = std::copy(bytes.begin(), bytes.end(), mapped);
  sdl.SDL_UnmapGPUTransferBuffer(handle_, staging.get());

  SDL_GPUCommandBuffer* commands = begin();
  SDL_GPUCopyPass* pass = sdl.SDL_BeginGPUCopyPass(commands);
  SDL_GPUTransferBufferLocation source{staging.get(), 0};
  for (const auto& bytes : contents) {
    const auto size = static_cast<std::uint32_t>(bytes.size());
    copy(pass, source, size);
    source.offset += size;
  }
  sdl.SDL_EndGPUCopyPass(pass);
  wait(submit(commands));
}

std::vector<Owned<SDL_GPUBuffer>> Device::upload_buffers(
    SDL_GPUBufferUsageFlags usage, const std::vector<std::span<const std::byte>>& contents) const {
  std::vector<Owned<SDL_GPUBuffer>> buffers;
  upload(contents, [&](SDL_GPUCopyPass* pass, const auto& source, std::uint32_t size) {
    buffers.push_back(create(sdl.SDL_CreateGPUBuffer, SDL_GPUBufferCreateInfo{usage, size},
                             sdl.SDL_ReleaseGPUBuffer));
    const SDL_GPUBufferRegion region{buffers.back().get(), 0, size};
    sdl.SDL_UploadToGPUBuffer(pass, &source, &region, false);
  });
  return buffers;
}

std::vector<Owned<SDL_GPUTexture>> Device::upload_textures(
    std::uint32_t side, const std::vector<std::span<const std::byte>>& contents) const {
  std::vector<Owned<SDL_GPUTexture>> textures;
  upload(contents, [&](SDL_GPUCopyPass* pass, const auto& source, std::uint32_t /*size*/) {
    textures.push_back(
        texture(side, SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER));
    const SDL_GPUTextureTransferInfo texels{source.transfer_buffer, source.offset};
    const SDL_GPUTextureRegion region{
        .texture = textures.back().get(), .w = side, .h = side, .d = 1};
    sdl.SDL_UploadToGPUTexture(pass, &texels, &region, false);
  });
  return textures;
}

std::vector<std::uint8_t> Device::read(SDL_GPUTexture* source, std::uint32_t side) const {
  std::vector<std::uint8_t> pixels(std::size_t{side} * side * 4);
  const auto staging = transfer_buffer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, pixels.size());
  SDL_GPUCommandBuffer* commands = begin();
  SDL_GPUCopyPass* pass = sdl.SDL_BeginGPUCopyPass(commands);
  const SDL_GPUTextureRegion region{.texture = source, .w = side, .h = side, .d = 1};
  const SDL_GPUTextureTransferInfo texels{staging.get()};
  sdl.SDL_DownloadFromGPUTexture(pass, &region, &texels);
  sdl.SDL_EndGPUCopyPass(pass);
  wait(submit(commands));
  const void* mapped = sdl.SDL_MapGPUTransferBuffer(handle_, staging.get(), false);
  check(mapped != nullptr);
  std::memcpy(pixels.data(), mapped, pixels.size());
  sdl.SDL_UnmapGPUTransferBuffer(handle_, staging.get());
  return pixels;
}

SDL_GPUCommandBuffer* Device::begin() const {
  SDL_GPUCommandBuffer* commands = sdl.SDL_AcquireGPUCommandBuffer(handle_);
  check(commands != nullptr);
  return commands;
}

Owned<SDL_GPUFence> Device::submit(SDL_GPUCommandBuffer* commands) const {
  SDL_GPUFence* fence = sdl.SDL_SubmitGPUCommandBufferAndAcquireFence(commands);
  check(fence != nullptr);
  return {fence, {handle_, sdl.SDL_ReleaseGPUFence}};
}

void Device::wait(const Owned<SDL_GPUFence>& fence) const {
  SDL_GPUFence* only = fence.get();
  check(sdl.SDL_WaitForGPUFences(handle_, true, &only, 1));
}

}  // namespace ferry::tool::bench::sdl
