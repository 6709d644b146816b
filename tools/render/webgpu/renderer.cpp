#include "render/webgpu/renderer.hpp"

#include "host/clock.hpp"
#include "render/webgpu/family.hpp"

namespace ferry::tool::render::on_webgpu {
namespace {

using host::value_or_throw;

wgpu::Extent shadow_map_size(wgpu::Extent picture) {
  const std::uint32_t side = shadow_map_side(picture.width, picture.height);
  return {side, side};
}

/// Fills `pass` with the draws of `body`, and ends it.
template <class Body>
RecordCounts record(const webgpu::Frame& frame, WGPURenderPassEncoder pass, const Assets& assets,
                    const Body& body) {
  webgpu::Recorder recorder = frame.record(pass);
  recorder.index_buffer({assets.indices()}, WGPUIndexFormat_Uint32);
  body(recorder);
  wgpuRenderPassEncoderEnd(pass);
  return value_or_throw(recorder.finish());
}

}  // namespace

Renderer::Renderer(const wgpu::Device& device, const Settings& settings)
    : device_(device),
      context_(host::adopt(device, {}, settings.vertex_storage)),
      family_(value_or_throw(make_family(context_, settings.object_route, settings.surface_route))),
      picture_(device, {settings.size, WGPUTextureFormat_RGBA8UnormSrgb, wgpu::Depth::test,
                        settings.samples}),
      shadow_map_(device, {shadow_map_size(settings.size), WGPUTextureFormat_Undefined,
                           wgpu::Depth::sampled}),
      shadow_sampler_(wgpu::make_sampler(device, {.magFilter = WGPUFilterMode_Linear,
                                                  .minFilter = WGPUFilterMode_Linear,
                                                  .compare = WGPUCompareFunction_LessEqual})),
      color_(device, picture_, family_[0],
             {Attribute::position, Attribute::normal, Attribute::tangent, Attribute::uvs,
              Attribute::color}),
      shadow_(device, shadow_map_, family_[1], {Attribute::position}),
      cutout_shadow_(device, shadow_map_, family_[2],
                     {Attribute::position, Attribute::uvs, Attribute::color}),
      stopwatch_(device) {}

LoadedScene Renderer::load(const Assets& assets) const {
  const scene::Pose start(assets.scene());
  LoadedScene loaded{assets, {}, {context_, color_.program(), start}, {}};
  if (!assets.scene().motion.deformations.empty()) {
    loaded.deformer.emplace(device_, context_, start);
  }
  for (const scene::Material& source : assets.scene().materials) {
    std::vector<webgpu::Binding> textures;
    for (const Map& map : material_maps) {
      textures.push_back({map.name, assets.view(source.*map.texture)});
      textures.push_back({map.sampler_name, assets.sampler(source.*map.texture)});
    }
    loaded.materials.push_back(
        value_or_throw(context_.material(color_.program(), textures, surface_of(source))));
  }
  return loaded;
}

FrameCost Renderer::draw(LoadedScene& loaded, const scene::Pose& pose,
                         const scene::Camera& camera) {
  const Assets& assets = loaded.assets;
  const std::vector<scene::DrawRun> runs = scene::draw_list(pose, camera);
  const Camera view = camera_block(pose, camera, shadow_map_.options().extent.width, ClipY::up);
  const auto encoder = device_.encoder();
  const Clock::time_point start = Clock::now();

  const FrameNumber submitted = frames_drawn_++;
  const webgpu::Frame frame = context_.begin_frame(frames_drawn_, submitted);
  loaded.tables.follow(pose, [&](webgpu::AnyTable& table) {
    host::throw_if_failed(frame.upload(encoder.get(), table));
  });
  RecordCounts counts;
  if (loaded.deformer) counts = loaded.deformer->follow(pose, frame, encoder.get());
  const auto shadows =
      shadow_map_.begin(encoder.get(), {.stopwatch = &stopwatch_, .stops_it = false});
  counts += record(frame, shadows.get(), assets, [&](webgpu::Recorder& pass) {
    pass.use(shadow_.program(), shadow_.get({}));  // values are given to the family in use
    pass.set(view);
    draw_shadows(pass, loaded, runs, shadow_, cutout_shadow_);
  });

  const auto colors = picture_.begin(
      encoder.get(), {.clear = {view.backdrop.r, view.backdrop.g, view.backdrop.b, 1},
                      .stopwatch = &stopwatch_,
                      .starts_it = false});
  counts += record(frame, colors.get(), assets, [&](webgpu::Recorder& pass) {
    if (runs.empty()) return;
    pass.use(color_.program(), color_.get(runs.front().state));
    pass.set(view);
    loaded.tables.bind_lights(pass);
    pass.bind("shadow_map", shadow_map_.depth_view());
    pass.bind("shadow_sampler", shadow_sampler_.get());
    draw_colors(pass, loaded, runs, color_);
  });

  const double cpu_ms = ms_since(start);
  device_.submit(encoder.get());
  return {counts, cpu_ms, stopwatch_.ms()};
}

}  // namespace ferry::tool::render::on_webgpu
