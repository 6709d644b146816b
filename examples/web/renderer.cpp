// All that concerns ferry is in this file, and it is the same in a browser as on native WebGPU.
// recipe.cpp draws the same by hand.
#include "renderer.hpp"

#include <utility>

namespace {

constexpr ferry::Mesh quad = ferry::Mesh::vertices(4);

}  // namespace

ferry::Result<Renderer> Renderer::create(const Host& host, ferry::Route route,
                                         std::span<const Star> backdrop) {
  auto context = ferry::webgpu::Context::adopt(host.device);
  if (!context) return context.error();

  // ferry appends to the shader all that it lacks, to suit the route.
  auto program =
      context->program(ferry::DrawnBy::ferry, shader,
                       {ferry::per_frame<Camera>("camera"), ferry::per_material<Look>("look"),
                        ferry::per_draw<Object>("object", route)},
                       {ferry::webgpu::texture("flare", ferry::Frequency::per_frame),
                        ferry::webgpu::sampler("bilinear", ferry::Frequency::per_frame)});
  if (!program) return program.error();
  auto pipeline = host.with_pipeline(
      [&](const auto& descriptor) { return program->create_render_pipeline(descriptor); });
  if (!pipeline) return pipeline.error();

  Renderer renderer(host, *context, *program, *pipeline);
  if (auto loaded = renderer.load(backdrop); !loaded) return loaded.error();
  return renderer;
}

Renderer::Renderer(const Host& host, ferry::webgpu::Context context, ferry::webgpu::Program program,
                   WGPURenderPipeline pipeline)
    : host_(host),
      context_(std::move(context)),
      program_(std::move(program)),
      pipeline_(pipeline, wgpuRenderPipelineRelease) {}

// What never changes goes into a table and a draw list, and from then on is not copied again.
ferry::Result<void> Renderer::load(std::span<const Star> backdrop) {
  for (const Look& look : looks) {
    auto material = context_.material(program_, {}, look);
    if (!material) return material.error();
    materials_.push_back(*material);
  }
  auto table = context_.table<Object>(program_, "object");
  if (!table) return table.error();
  auto list = context_.draw_list(program_, *table);
  if (!list) return list.error();
  for (const Star& star : backdrop) {
    const auto row = table->insert(star.object);
    if (!row) return row.error();
    if (auto draw = list->insert(quad, *row, materials_[star.kind]); !draw) return draw.error();
  }
  backdrop_ = *list;
  return {};
}

ferry::Result<void> Renderer::begin_frame(WGPUCommandEncoder encoder) {
  ++frames_begun_;
  frame_ = context_.begin_frame(frames_begun_, frames_begun_ - 1);
  return frame_->upload(encoder, *backdrop_);
}

ferry::Result<ferry::RecordCounts> Renderer::draw(WGPURenderPassEncoder encoder,
                                                  const Camera& camera,
                                                  std::span<const Star> stars) {
  auto pass = frame_->record(encoder);
  pass.use(program_, pipeline_.get());
  pass.set(camera);
  pass.bind("flare", host_.flare);
  pass.bind("bilinear", host_.sampler);
  pass.batch([&](auto& batch) {
    for (const Star& star : stars) batch.draw(quad, materials_[star.kind], star.object);
  });
  pass.draw(*backdrop_);
  return pass.finish();
}
