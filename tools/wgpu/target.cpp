#include "wgpu/target.hpp"

namespace ferry::tool::wgpu {

Target::Target(const Device& device, const TargetOptions& options)
    : device_(device), options_(options) {
  const WGPUTextureUsage drawn = WGPUTextureUsage_RenderAttachment;
  if (options.depth != Depth::none) {
    const WGPUTextureUsage usage =
        options.depth == Depth::sampled ? drawn | WGPUTextureUsage_TextureBinding : drawn;
    depth_ = Texture(device, {options.extent, depth_format, usage, options.samples});
  }
  if (options.color == WGPUTextureFormat_Undefined) return;
  color_ = Texture(device, {options.extent, options.color, drawn | WGPUTextureUsage_CopySrc});
  if (options.samples > 1) {
    multisampled_ = Texture(device, {options.extent, options.color, drawn, options.samples});
  }
}

Owned<WGPURenderPassEncoder> Target::begin(WGPUCommandEncoder encoder,
                                           const PassOptions& options) const {
  const bool resolves = options_.samples > 1;
  const WGPURenderPassColorAttachment color{
      .view = resolves ? multisampled_.view() : color_.view(),
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .resolveTarget = resolves ? color_.view() : nullptr,
      .loadOp = WGPULoadOp_Clear,
      .storeOp = resolves ? WGPUStoreOp_Discard : WGPUStoreOp_Store,
      .clearValue = options.clear};
  const WGPURenderPassDepthStencilAttachment depth{
      .view = depth_.view(),
      .depthLoadOp = WGPULoadOp_Clear,
      .depthStoreOp = options_.depth == Depth::sampled ? WGPUStoreOp_Store : WGPUStoreOp_Discard,
      .depthClearValue = 1};
  // Dawn and wgpu-native give this struct different names.
  const std::remove_pointer_t<decltype(WGPURenderPassDescriptor::timestampWrites)> times{
      .querySet = options.stopwatch != nullptr ? options.stopwatch->queries_.get() : nullptr,
      .beginningOfPassWriteIndex = options.starts_it ? 0 : WGPU_QUERY_SET_INDEX_UNDEFINED,
      .endOfPassWriteIndex = options.stops_it ? 1 : WGPU_QUERY_SET_INDEX_UNDEFINED};
  const WGPURenderPassDescriptor descriptor{
      .colorAttachmentCount = color.view != nullptr ? 1U : 0U,
      .colorAttachments = &color,
      .depthStencilAttachment = depth.view != nullptr ? &depth : nullptr,
      .timestampWrites = times.querySet != nullptr ? &times : nullptr};
  return own(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
}

std::vector<std::uint8_t> Target::read_pixels(std::uint32_t pixel_size) const {
  const std::vector<std::byte> bytes = device_.read(color_.handle(), pixel_size);
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

}  // namespace ferry::tool::wgpu
