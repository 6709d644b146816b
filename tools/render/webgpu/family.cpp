#include "render/webgpu/family.hpp"

#include <string>

#include "render/values.hpp"
#include "render/webgpu/deform_wgsl.hpp"
#include "render/webgpu/wgsl.hpp"

namespace ferry::tool::render::on_webgpu {

Result<std::vector<webgpu::Program>> make_family(const webgpu::Context& context, Route object_route,
                                                 Route surface_route) {
  std::vector<webgpu::ResourceDeclaration> resources{
      webgpu::storage_array<scene::Light>("Lights", Frequency::per_frame),
      webgpu::texture("shadow_map", Frequency::per_frame, WGPUTextureSampleType_Depth),
      webgpu::sampler("shadow_sampler", Frequency::per_frame, WGPUSamplerBindingType_Comparison)};
  for (const Map& map : material_maps) {
    resources.push_back(webgpu::texture(map.name, Frequency::per_material));
    resources.push_back(webgpu::sampler(map.sampler_name, Frequency::per_material));
  }
  const std::string mesh =
      std::string(lookup_wgsl).append(unit_wgsl).append(lighting_wgsl).append(mesh_wgsl);
  const std::string shadow = std::string(lookup_wgsl).append(shadow_wgsl);
  return context.family(
      {{DrawnBy::ferry, mesh},
       {DrawnBy::ferry, shadow, {"solid_vertex"}},
       {DrawnBy::ferry, shadow, {"cutout_vertex", "cutout_fragment"}}},
      {per_frame<Camera>("camera"), per_material<Surface>("surface", surface_route),
       per_draw<Object>("object", object_route)},
      resources, {.name = "renderer"});
}

Result<webgpu::Program> make_deform_program(const webgpu::Context& context) {
  using webgpu::storage_array;
  constexpr Frequency once = Frequency::per_frame;
  return context.program(
      DrawnBy::ferry, std::string(unit_wgsl).append(deform_wgsl), {},
      {storage_array<Stretch>("Stretches", once),
       storage_array<scene::ShapeVertex>("Vertices", once),
       storage_array<scene::Influence>("Influences", once),
       storage_array<scene::Displacement>("Displacements", once),
       storage_array<glm::mat4>("Joints", once), storage_array<float>("Weights", once),
       storage_array<float>("Deformed", once, webgpu::Access::read_write)},
      {.name = "deformer"});
}

}  // namespace ferry::tool::render::on_webgpu
