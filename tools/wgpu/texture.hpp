#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "wgpu/device.hpp"

namespace ferry::tool::wgpu {

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

struct TextureOptions {
  Extent extent{};
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  WGPUTextureUsage usage = WGPUTextureUsage_None;
  std::uint32_t samples = 1;
  std::uint32_t levels = 1;
};

/// A 2D texture, and a view of all of it.
class Texture {
 public:
  Texture() = default;
  Texture(const Device& device, const TextureOptions& options);

  [[nodiscard]] WGPUTexture handle() const { return texture_.get(); }
  [[nodiscard]] WGPUTextureView view() const { return view_.get(); }

 private:
  Owned<WGPUTexture> texture_;
  Owned<WGPUTextureView> view_;
};

/// Makes textures with mipmaps. WebGPU has no blit, so each level is drawn from the one above it.
class TextureLoader {
 public:
  explicit TextureLoader(const Device& device);

  /// `texels` are tightly packed rows, top first.
  [[nodiscard]] Texture load(Extent extent, WGPUTextureFormat format,
                             std::span<const std::byte> texels);

 private:
  void shrink_into(WGPUCommandEncoder encoder, WGPUTexture texture, std::uint32_t level);

  const Device& device_;
  Owned<WGPUSampler> sampler_;
  std::map<WGPUTextureFormat, Owned<WGPURenderPipeline>> pipelines_;
};

/// `wanted` with no anisotropy. All else that it leaves zero is WebGPU's default, but lodMaxClamp.
[[nodiscard]] Owned<WGPUSampler> make_sampler(const Device& device, WGPUSamplerDescriptor wanted);

}  // namespace ferry::tool::wgpu
