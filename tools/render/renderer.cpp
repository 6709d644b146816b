#include "render/renderer.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/failure.hpp"
#include "render_shaders.hpp"

namespace ferry::tool::render {
namespace {

vk::Context adopt(const gpu::Device& device) {
  return value_or_throw(
      vk::Context::adopt({device.instance(), device.physical(), device.handle(),
                          vkGetInstanceProcAddr, vk::Features::of(device.features())}));
}

/// The colour program and two for shadows. Each reads another part of the same blocks, and as a
/// family they share one layout, so that what is given to one holds for all.
std::vector<vk::Program> make_family(const vk::Context& context, const Settings& settings) {
  using namespace render_shaders;
  return value_or_throw(context.family(
      {{DrawnBy::ferry, {mesh_vert, mesh_frag}},
       {DrawnBy::ferry, {shadow_vert}},
       {DrawnBy::ferry, {cutout_shadow_vert, cutout_shadow_frag}}},
      {per_frame<Camera>("camera"), per_material<Surface>("surface", settings.surface_route),
       per_draw<Object>("object", settings.object_route)}));
}

/// About two texels to a pixel, up to the largest image that every device allows.
VkExtent2D shadow_map_size(VkExtent2D picture) {
  const std::uint32_t side = std::bit_ceil(2 * std::max(picture.width, picture.height));
  const std::uint32_t allowed = std::clamp(side, 512U, 4096U);
  return {allowed, allowed};
}

Camera camera_block(const scene::Scene& scene, const scene::Camera& camera, VkExtent2D shadow_map) {
  glm::mat4 flip(1);  // Vulkan's clip space has +Y downwards
  flip[1][1] = -1;
  const glm::mat4 from_sun = scene::sun_view_projection(scene);
  const glm::mat4 rows = glm::transpose(from_sun);
  const float shadow_width = 2 / std::min(length(glm::vec3(rows[0])), length(glm::vec3(rows[1])));
  const scene::Lighting& light = scene.lighting;
  return {.view_projection = flip * camera.view_projection,
          .sun_view_projection = flip * from_sun,
          .eye = camera.eye,
          .shadow_texel = shadow_width / static_cast<float>(shadow_map.width),
          .to_sun = glm::normalize(light.to_sun),
          .sun = light.sun,
          .zenith = light.zenith,
          .horizon = light.horizon,
          .ground = light.ground,
          .backdrop = light.backdrop,
          .haze_density = light.haze_distance > 0 ? 1 / light.haze_distance : 0};
}

void give(vk::Batch& batch, const Material& material) {
  batch.set(material.surface);
  batch.bind("base_color_map", material.base_color);
  batch.bind("metallic_roughness_map", material.metallic_roughness);
  batch.bind("normal_map", material.normal);
  batch.bind("occlusion_map", material.occlusion);
  batch.bind("emissive_map", material.emissive);
}

}  // namespace

Renderer::Renderer(const gpu::Device& device, const scene::Scene& scene, const Settings& settings)
    : scene_(scene),
      context_(adopt(device)),
      family_(make_family(context_, settings)),
      assets_(device, scene),
      picture_(device,
               {settings.size, VK_FORMAT_R8G8B8A8_SRGB, gpu::Depth::test, VK_SAMPLE_COUNT_4_BIT}),
      shadow_map_(device,
                  {shadow_map_size(settings.size), VK_FORMAT_UNDEFINED, gpu::Depth::sampled}),
      shadow_sampler_(gpu::make_sampler(device, {.mipmaps = false,
                                                 .wrap_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 .wrap_v = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 .compare = true})),
      color_(device, picture_, family_[0],
             {Attribute::position, Attribute::normal, Attribute::tangent, Attribute::uvs,
              Attribute::color}),
      shadow_(device, shadow_map_, family_[1], {Attribute::position}),
      cutout_shadow_(device, shadow_map_, family_[2],
                     {Attribute::position, Attribute::uvs, Attribute::color}),
      commands_(device) {}

FrameCost Renderer::draw(const scene::Camera& camera) {
  const std::vector<scene::DrawRun> runs = scene::draw_list(scene_, camera);
  const Camera view = camera_block(scene_, camera, shadow_map_.options().extent);
  VkCommandBuffer cmd = commands_.begin();  // waits for the frame before
  const auto start = std::chrono::steady_clock::now();

  const FrameNumber finished = frames_drawn_++;
  vk::Recorder recorder = context_.begin_frame(frames_drawn_, finished).record(cmd);
  recorder.vertex_buffer(0, assets_.vertices());
  recorder.index_buffer(assets_.indices(), VK_INDEX_TYPE_UINT32);
  recorder.use(shadow_.program(), shadow_.get({}));  // values are given to the family in use
  recorder.set(view);

  shadow_map_.begin(cmd);
  recorder.batch([&](vk::Batch& batch) { draw_shadows(batch, runs); });
  gpu::Target::end(cmd);

  recorder.bind("shadow_map", vk::Texture{shadow_map_.depth_view(), shadow_sampler_.get()});
  picture_.begin(cmd, {{view.backdrop.r, view.backdrop.g, view.backdrop.b, 1}});
  recorder.batch([&](vk::Batch& batch) { draw_colors(batch, runs); });
  gpu::Target::end(cmd);

  const vk::RecordCounts counts = value_or_throw(recorder.finish());
  const std::chrono::duration<double, std::milli> cpu = std::chrono::steady_clock::now() - start;
  commands_.submit();
  return {counts, cpu.count(), commands_.gpu_ms()};
}

void Renderer::draw_shadows(vk::Batch& batch, std::span<const scene::DrawRun> runs) {
  for (const scene::DrawRun& run : runs) {
    if (run.state.blended || run.state.topology != scene::Topology::triangles) continue;
    const Material& material = assets_.material(run.material);
    if (material.surface.alpha_mode == scene::AlphaMode::mask) {
      batch.use(cutout_shadow_.program(), cutout_shadow_.get(run.state));
      give(batch, material);
    } else {
      batch.use(shadow_.program(), shadow_.get(run.state));
    }
    draw_things(batch, run);
  }
}

void Renderer::draw_colors(vk::Batch& batch, std::span<const scene::DrawRun> runs) {
  for (const scene::DrawRun& run : runs) {
    batch.use(color_.program(), color_.get(run.state));
    give(batch, assets_.material(run.material));
    draw_things(batch, run);
  }
}

void Renderer::draw_things(vk::Batch& batch, const scene::DrawRun& run) const {
  for (const std::uint32_t index : run.objects) {
    const Thing& thing = assets_.thing(index);
    batch.draw(thing.mesh, thing.object);
  }
}

}  // namespace ferry::tool::render
