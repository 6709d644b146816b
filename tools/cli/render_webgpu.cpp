#include "cli/rendering.hpp"
#include "render/webgpu/renderer.hpp"

namespace ferry::tool::cli {

Rendering render_on_webgpu(const scene::Scene& scene, const RenderOptions& options) {
  const wgpu::Device device(wgpu::DeviceOptions::most());
  render::on_webgpu::Renderer renderer(
      device, {{options.width, options.height}, options.object_route, options.surface_route});
  return render_with(device.name(), renderer, render::on_webgpu::Assets(device, scene), options);
}

}  // namespace ferry::tool::cli
