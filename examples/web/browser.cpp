// Stands in for your engine: the canvas, a texture and each frame's pass. page.js calls it.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <optional>
#include <string>
#include <type_traits>

#include "recipe.hpp"
#include "renderer.hpp"

// This file uses the names of emdawnwebgpu. The webgpu.h of -sUSE_WEBGPU has older ones.
#ifndef WGPU_STRLEN
#include <emscripten/html5_webgpu.h>
using WGPUEmscriptenSurfaceSourceCanvasHTMLSelector = WGPUSurfaceDescriptorFromCanvasHTMLSelector;
constexpr WGPUSType WGPUSType_EmscriptenSurfaceSourceCanvasHTMLSelector =
    WGPUSType_SurfaceDescriptorFromCanvasHTMLSelector;
using WGPUTexelCopyTextureInfo = WGPUImageCopyTexture;
using WGPUTexelCopyBufferLayout = WGPUTextureDataLayout;
#endif

namespace {

using emscripten::val;

/// An error becomes an exception in the page.
template <class T>
T checked(ferry::Result<T> result) {
  if (!result) val::global("Error").new_(result.error().message).throw_();
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

WGPUTextureFormat canvas_format() {
  const auto name = val::global("navigator")["gpu"].call<std::string>("getPreferredCanvasFormat");
  return name == "rgba8unorm" ? WGPUTextureFormat_RGBA8Unorm : WGPUTextureFormat_BGRA8Unorm;
}

WGPUSurface create_surface(WGPUDevice device, WGPUTextureFormat format) {
  WGPUEmscriptenSurfaceSourceCanvasHTMLSelector canvas{
      {nullptr, WGPUSType_EmscriptenSurfaceSourceCanvasHTMLSelector},
      ferry::webgpu::string_of("canvas")};
  const WGPUSurfaceDescriptor descriptor{&canvas.chain};
  WGPUSurface surface = wgpuInstanceCreateSurface(wgpuCreateInstance(nullptr), &descriptor);
  // With no size, it follows the canvas.
  const WGPUSurfaceConfiguration configuration{.device = device,
                                               .format = format,
                                               .usage = WGPUTextureUsage_RenderAttachment,
                                               .alphaMode = WGPUCompositeAlphaMode_Opaque,
                                               .presentMode = WGPUPresentMode_Fifo};
  wgpuSurfaceConfigure(surface, &configuration);
  return surface;
}

WGPUTextureView create_flare(WGPUDevice device, WGPUQueue queue) {
  constexpr std::uint32_t size = 128;
  const WGPUTextureDescriptor descriptor{
      .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
      .dimension = WGPUTextureDimension_2D,
      .size = {size, size, 1},
      .format = WGPUTextureFormat_R8Unorm,
      .mipLevelCount = 4,
      .sampleCount = 1};
  WGPUTexture texture = wgpuDeviceCreateTexture(device, &descriptor);
  for (std::uint32_t level = 0; level < descriptor.mipLevelCount; ++level) {
    const WGPUExtent3D extent{size >> level, size >> level, 1};
    const std::vector<std::uint8_t> texels = flare_texels(extent.width);
    const WGPUTexelCopyTextureInfo to{
        .texture = texture, .mipLevel = level, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferLayout layout{.bytesPerRow = extent.width,
                                           .rowsPerImage = extent.height};
    wgpuQueueWriteTexture(queue, &to, texels.data(), texels.size(), &layout, &extent);
  }
  WGPUTextureView view = wgpuTextureCreateView(texture, nullptr);
  wgpuTextureRelease(texture);
  return view;
}

WGPUSampler create_sampler(WGPUDevice device) {
  const WGPUSamplerDescriptor descriptor{.magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .mipmapFilter = WGPUMipmapFilterMode_Linear,
                                         .lodMaxClamp = 32,
                                         .maxAnisotropy = 1};
  return wgpuDeviceCreateSampler(device, &descriptor);
}

/// Lives as long as the page.
class App {
 public:
  /// Returns the route that ferry took, and why.
  std::string choose_route(const std::string& name, bool vertex_storage_buffers) {
    const Host host{{device_, nullptr, vertex_storage_buffers}, format_, flare_, sampler_};
    renderer_ = checked(Renderer::create(host, ferry::parse_route(name).value(), backdrop_));
    return std::string(to_string(renderer_->route().route)) + ": " + renderer_->route().reason;
  }

  /// Returns the frame's counts, and its times in milliseconds.
  val draw(bool by_recipe, float time, std::size_t count, float width, float height) {
    const double start = emscripten_get_now();
    const std::vector<Star>& stars = galaxy_.at(time, count);
    const double animated = emscripten_get_now();
    const ferry::RecordCounts counts = submit(by_recipe, Galaxy::camera(width, height), stars);
    const double end = emscripten_get_now();

    val frame = val::object();
    frame.set("cpu", end - start);
    frame.set("recording", end - animated);
    frame.set("draws", static_cast<double>(counts.draws));
    frame.set("calls", static_cast<double>(counts.draw_calls));
    frame.set("binds", static_cast<double>(counts.set_binds));
    return frame;
  }

 private:
  ferry::RecordCounts submit(bool by_recipe, const Camera& camera, std::span<const Star> stars) {
    WGPUSurfaceTexture target{};
    wgpuSurfaceGetCurrentTexture(surface_, &target);
    const WGPURenderPassColorAttachment color{
        .view = wgpuTextureCreateView(target.texture, nullptr),
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .loadOp = WGPULoadOp_Clear,
        .storeOp = WGPUStoreOp_Store,
        .clearValue = {0.02, 0.02, 0.05, 1}};
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                              .colorAttachments = &color};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    if (!by_recipe) checked(renderer_.value().begin_frame(encoder));
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    const auto by_hand = [&] {
      const auto [draws, binds] = recipe_.draw(pass, camera, stars);
      return ferry::RecordCounts{.draws = draws, .draw_calls = draws, .set_binds = binds};
    };
    const ferry::Result<ferry::RecordCounts> counts =
        by_recipe ? by_hand() : renderer_->draw(pass, camera, stars);
    wgpuRenderPassEncoderEnd(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue_, 1, &commands);

    wgpuCommandBufferRelease(commands);
    wgpuRenderPassEncoderRelease(pass);
    wgpuCommandEncoderRelease(encoder);
    wgpuTextureViewRelease(color.view);
    wgpuTextureRelease(target.texture);
    return checked(counts);
  }

  WGPUDevice device_ = emscripten_webgpu_get_device();
  WGPUQueue queue_ = wgpuDeviceGetQueue(device_);
  WGPUTextureFormat format_ = canvas_format();
  WGPUSurface surface_ = create_surface(device_, format_);
  WGPUTextureView flare_ = create_flare(device_, queue_);
  WGPUSampler sampler_ = create_sampler(device_);
  Galaxy galaxy_;
  std::vector<Star> backdrop_ = Galaxy::backdrop();
  Recipe recipe_{{{device_}, format_, flare_, sampler_}, backdrop_};
  std::optional<Renderer> renderer_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(galaxy) {
  emscripten::class_<App>("App")
      .constructor()
      .function("chooseRoute", &App::choose_route)
      .function("draw", &App::draw);
}
