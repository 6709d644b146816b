#include "webgpu/binding/placeholder.hpp"

#include <algorithm>

#include "align.hpp"

namespace ferry::webgpu {
namespace {

constexpr const char* placeholder_label = "ferry: placeholder";

WGPUTextureFormat format_for(WGPUTextureSampleType type) {
  if (type == WGPUTextureSampleType_Depth) return WGPUTextureFormat_Depth16Unorm;
  if (type == WGPUTextureSampleType_Sint) return WGPUTextureFormat_RGBA8Sint;
  return type == WGPUTextureSampleType_Uint ? WGPUTextureFormat_RGBA8Uint
                                            : WGPUTextureFormat_RGBA8Unorm;
}

Result<Placeholder> create_view(WGPUDevice device, const WGPUBindGroupLayoutEntry& entry) {
  const bool is_sampled = entry.texture.sampleType != WGPUTextureSampleType{};
  WGPUTextureViewDimension shape =
      is_sampled ? entry.texture.viewDimension : entry.storageTexture.viewDimension;
  if (shape == WGPUTextureViewDimension_Undefined) shape = WGPUTextureViewDimension_2D;
  const bool is_flat = shape == WGPUTextureViewDimension_1D ||
                       shape == WGPUTextureViewDimension_2D || shape == WGPUTextureViewDimension_3D;
  const std::uint32_t layers = is_flat ? 1 : 6;
  WGPUTextureDescriptor descriptor{
      .label = string_of(placeholder_label),
      .usage = is_sampled ? WGPUTextureUsage_TextureBinding : WGPUTextureUsage_StorageBinding,
      .dimension = shape == WGPUTextureViewDimension_1D   ? WGPUTextureDimension_1D
                   : shape == WGPUTextureViewDimension_3D ? WGPUTextureDimension_3D
                                                          : WGPUTextureDimension_2D,
      .size = {1, 1, layers},
      .format = is_sampled ? format_for(entry.texture.sampleType) : entry.storageTexture.format,
      .mipLevelCount = 1,
      .sampleCount = entry.texture.multisampled ? 4U : 1U};
  if (entry.texture.multisampled) descriptor.usage |= WGPUTextureUsage_RenderAttachment;
#ifdef WGPU_TEXTURE_BINDING_VIEW_DIMENSION_INIT
  // Compatibility mode takes six layers for an array, unless it is told that they are a cube.
  WGPUTextureBindingViewDimension cube{{nullptr, WGPUSType_TextureBindingViewDimension}, shape};
  if (shape == WGPUTextureViewDimension_Cube) descriptor.nextInChain = &cube.chain;
#endif
  WGPUTexture texture = wgpuDeviceCreateTexture(device, &descriptor);
  if (texture == nullptr) return gave_null("wgpuDeviceCreateTexture");
  const WGPUTextureViewDescriptor whole{.label = descriptor.label,
                                        .format = descriptor.format,
                                        .dimension = shape,
                                        .mipLevelCount = 1,
                                        .arrayLayerCount = layers,
                                        .aspect = WGPUTextureAspect_All};
  Ref view(wgpuTextureCreateView(texture, &whole));
  wgpuTextureRelease(texture);
  if (!view) return gave_null("wgpuTextureCreateView");
  return Placeholder{.view = std::move(view)};
}

}  // namespace

Result<Placeholder> Placeholder::create(const Device& device,
                                        const WGPUBindGroupLayoutEntry& entry) {
  if (entry.buffer.type != WGPUBufferBindingType{}) {
    const WGPUBufferDescriptor descriptor{
        .label = string_of(placeholder_label),
        .usage = WGPUBufferUsage_Storage,
        .size =
            align_up<std::uint64_t>(std::max<std::uint64_t>(entry.buffer.minBindingSize, 1), 16)};
    Ref buffer(wgpuDeviceCreateBuffer(device.handle.get(), &descriptor));
    if (!buffer) return gave_null("wgpuDeviceCreateBuffer");
    return Placeholder{.buffer = std::move(buffer)};
  }
  if (entry.sampler.type == WGPUSamplerBindingType{})
    return create_view(device.handle.get(), entry);
  const WGPUSamplerDescriptor descriptor{
      .label = string_of(placeholder_label),
      .addressModeU = WGPUAddressMode_Repeat,
      .addressModeV = WGPUAddressMode_Repeat,
      .addressModeW = WGPUAddressMode_Repeat,
      .magFilter = WGPUFilterMode_Nearest,
      .minFilter = WGPUFilterMode_Nearest,
      .mipmapFilter = WGPUMipmapFilterMode_Nearest,
      .compare = entry.sampler.type == WGPUSamplerBindingType_Comparison
                     ? WGPUCompareFunction_Less
                     : WGPUCompareFunction_Undefined,
      .maxAnisotropy = 1};
  Ref sampler(wgpuDeviceCreateSampler(device.handle.get(), &descriptor));
  if (!sampler) return gave_null("wgpuDeviceCreateSampler");
  return Placeholder{.sampler = std::move(sampler)};
}

}  // namespace ferry::webgpu
