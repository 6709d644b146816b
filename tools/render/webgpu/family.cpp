#include "render/webgpu/family.hpp"

#include <string>

#include "render/blocks.hpp"
#include "render/webgpu/wgsl.hpp"

namespace ferry::tool::render::on_webgpu {

Result<std::vector<webgpu::Program>> make_family(const webgpu::Context& context, Route object_route,
                                                 Route surface_route) {
  std::vector<webgpu::ResourceDeclaration> resources{
      webgpu::texture("shadow_map", Frequency::per_frame, WGPUTextureSampleType_Depth),
      webgpu::sampler("shadow_sampler", Frequency::per_frame, WGPUSamplerBindingType_Comparison)};
  for (const std::string map :
       {"base_color", "metallic_roughness", "normal", "occlusion", "emissive"}) {
    resources.push_back(webgpu::texture(map + "_map", Frequency::per_material));
    resources.push_back(webgpu::sampler(map + "_sampler", Frequency::per_material));
  }
  const std::string mesh = std::string(lookup_wgsl).append(lighting_wgsl).append(mesh_wgsl);
  const std::string shadow = std::string(lookup_wgsl).append(shadow_wgsl);
  return context.family(
      {{DrawnBy::ferry, mesh},
       {DrawnBy::ferry, shadow, {"solid_vertex"}},
       {DrawnBy::ferry, shadow, {"cutout_vertex", "cutout_fragment"}}},
      {per_frame<Camera>("camera"), per_material<Surface>("surface", surface_route),
       per_draw<Object>("object", object_route)},
      resources, {.name = "renderer"});
}

}  // namespace ferry::tool::render::on_webgpu
