#include "render/renderer.hpp"

#include "host/clock.hpp"
#include "host/failure.hpp"
#include "render/programs.hpp"

namespace ferry::tool::render {
namespace {

using host::value_or_throw;

gpu::TargetOptions picture_options(VkExtent2D size, VkSampleCountFlagBits samples) {
  return {size, VK_FORMAT_R8G8B8A8_SRGB, gpu::Depth::test, samples};
}

gpu::TargetOptions shadow_map_options(VkExtent2D picture) {
  const std::uint32_t side = shadow_map_side(picture.width, picture.height);
  return {{side, side}, VK_FORMAT_UNDEFINED, gpu::Depth::sampled};
}

}  // namespace

std::vector<vk::ProgramCode> builtin_programs() {
  std::vector<vk::ProgramCode> programs;
  for (const auto& files : program_files()) {
    programs.emplace_back(DrawnBy::ferry, std::vector<ShaderCode>());
    for (const ShaderFile& file : files) programs.back().stages.emplace_back(file.spirv);
  }
  return programs;
}

// Each reads another part of the same blocks. As a family they share one layout, so that a value or
// a material that serves one serves all.
std::vector<vk::Program> make_family(const vk::Context& context, const Settings& settings,
                                     const std::vector<vk::ProgramCode>& programs) {
  return value_or_throw(context.family(
      programs,
      {per_frame<Camera>("camera"), per_material<Surface>("surface", settings.surface_route),
       per_draw<Object>("object", settings.object_route)},
      {.name = "renderer"}));
}

Renderer::Renderer(const host::Device& device, const Settings& settings)
    : device_(device.gpu()),
      context_(device.adopt()),
      family_(make_family(context_, settings)),
      picture_(std::in_place, device_, picture_options(settings.size, settings.samples)),
      shadow_map_(std::in_place, device_, shadow_map_options(settings.size)),
      shadow_sampler_(
          gpu::make_sampler(device.gpu(), {.mipmaps = false,
                                           .wrap_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                           .wrap_v = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                           .compare = true})),
      color_(device.gpu(), *picture_, family_[0],
             {Attribute::position, Attribute::normal, Attribute::tangent, Attribute::uvs,
              Attribute::color}),
      shadow_(device.gpu(), *shadow_map_, family_[1], {Attribute::position}),
      cutout_shadow_(device.gpu(), *shadow_map_, family_[2],
                     {Attribute::position, Attribute::uvs, Attribute::color}),
      commands_(device.gpu()) {}

void Renderer::resize(VkExtent2D size) {
  // The new render passes are compatible with the old, so the pipelines stay.
  picture_.emplace(device_, picture_options(size, picture_->options().samples));
  shadow_map_.emplace(device_, shadow_map_options(size));
}

void Renderer::use_family(std::vector<vk::Program> family) {
  family_ = std::move(family);
  color_.use(family_.at(0));
  shadow_.use(family_.at(1));
  cutout_shadow_.use(family_.at(2));
}

LoadedScene Renderer::load(const Assets& assets) const {
  const scene::Pose start(assets.scene());
  LoadedScene loaded{assets, {}, {context_, color_.program(), start}, {}};
  if (!assets.scene().motion.deformations.empty()) {
    loaded.deformer.emplace(device_, context_, start);
  }
  for (const scene::Material& source : assets.scene().materials) {
    std::vector<vk::Binding> textures;
    textures.reserve(material_maps.size());
    for (const Map& map : material_maps)
      textures.push_back({map.name, assets.texture(source.*map.texture)});
    loaded.materials.push_back(
        value_or_throw(context_.material(color_.program(), textures, surface_of(source))));
  }
  return loaded;
}

FrameCost Renderer::record(const vk::Frame& frame, VkCommandBuffer cmd, LoadedScene& loaded,
                           const scene::Pose& pose, const scene::Camera& camera) {
  const Assets& assets = loaded.assets;
  const std::vector<scene::DrawRun> runs = scene::draw_list(pose, camera);
  const Camera view = camera_block(pose, camera, shadow_map_->options().extent.width, ClipY::down);
  const Clock::time_point start = Clock::now();

  vk::Recorder recorder = frame.record(cmd);
  loaded.tables.follow(pose, [&](vk::AnyTable& table) { recorder.upload(table); });
  if (loaded.deformer) loaded.deformer->follow(pose, recorder);
  recorder.index_buffer(assets.indices(), VK_INDEX_TYPE_UINT32);
  recorder.use(shadow_.program(), shadow_.get({}));  // values are given to the family in use
  recorder.set(view);

  shadow_map_->begin(cmd);
  draw_shadows(recorder, loaded, runs, shadow_, cutout_shadow_);
  gpu::Target::end(cmd);

  loaded.tables.bind_lights(recorder);
  recorder.bind("shadow_map", vk::Texture{shadow_map_->depth_view(), shadow_sampler_.get()});
  picture_->begin(cmd, {{view.backdrop.r, view.backdrop.g, view.backdrop.b, 1}});
  draw_colors(recorder, loaded, runs, color_);
  gpu::Target::end(cmd);

  const RecordCounts counts = value_or_throw(recorder.finish());
  const double cpu_ms = ms_since(start);
  return {counts, cpu_ms, std::nullopt};
}

FrameCost Renderer::draw(LoadedScene& loaded, const scene::Pose& pose,
                         const scene::Camera& camera) {
  VkCommandBuffer cmd = commands_.begin();  // waits for the frame before
  const FrameNumber finished = frames_drawn_++;
  FrameCost cost = record(context_.begin_frame(frames_drawn_, finished), cmd, loaded, pose, camera);
  commands_.submit();
  cost.gpu_ms = commands_.gpu_ms();
  return cost;
}

}  // namespace ferry::tool::render
