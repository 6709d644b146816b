// All that concerns ferry is in this file, and it is the same in a browser as on native WebGPU.
#include "renderer.hpp"

#include <utility>

namespace {

// ferry appends the structs, the bindings, camera() and object(draw), to suit the route.
constexpr const char* shader = R"(
struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat, either) draw: u32,
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Varyings {
  let corner = vec2f(f32(index & 1), f32(index >> 1)) * 2 - 1;
  let pose = object(draw).pose;
  return Varyings(vec4f((pose.centre + pose.axes * corner) * camera().scale, 0, 1), corner, draw);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  let star = object(in.draw);
  if (star.flares) {
    return vec4f(star.tint * textureSample(flare, bilinear, in.corner * 0.5 + 0.5).r, 0);
  }
  let steps = min(length(in.corner), 1) * 4;
  let inner = min(u32(steps), 3);
  return vec4f(star.tint * mix(star.glow[inner], star.glow[inner + 1], steps - f32(inner)), 0);
})";

/// An ordinary pipeline that adds light. The program fills in its stages and its layout.
ferry::Result<WGPURenderPipeline> create_pipeline(const Host& host,
                                                  const ferry::webgpu::Program& program) {
  const WGPUBlendComponent add{WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_One};
  const WGPUBlendState blend{add, add};
  const WGPUColorTargetState target{
      .format = host.target_format, .blend = &blend, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
  return program.create_render_pipeline(
      {.primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
       .multisample = {.count = 1, .mask = ~0U},
       .fragment = &fragment});
}

}  // namespace

ferry::Result<Renderer> Renderer::create(const Host& host, ferry::Route route) {
  auto context = ferry::webgpu::Context::adopt(host.device);
  if (!context) return context.error();

  auto program = context->program(
      ferry::DrawnBy::ferry, shader,
      {ferry::per_frame<Camera>("camera"), ferry::per_draw<Object>("object", route)},
      {ferry::webgpu::texture("flare", ferry::Frequency::per_frame),
       ferry::webgpu::sampler("bilinear", ferry::Frequency::per_frame)});
  if (!program) return program.error();
  auto pipeline = create_pipeline(host, *program);
  if (!pipeline) return pipeline.error();
  return Renderer(host, *context, *program, *pipeline);
}

Renderer::Renderer(const Host& host, ferry::webgpu::Context context, ferry::webgpu::Program program,
                   WGPURenderPipeline pipeline)
    : host_(host),
      context_(std::move(context)),
      program_(std::move(program)),
      pipeline_(pipeline, wgpuRenderPipelineRelease) {}

ferry::Result<ferry::RecordCounts> Renderer::draw(WGPURenderPassEncoder encoder,
                                                  const Camera& camera,
                                                  std::span<const Object> objects) {
  const ferry::Mesh quad = ferry::Mesh::vertices(4);
  ++frame_;
  auto pass = context_.begin_frame(frame_, frame_ - 1).record(encoder);
  pass.use(program_, pipeline_.get());
  pass.set(camera);
  pass.bind("flare", host_.flare);
  pass.bind("bilinear", host_.sampler);
  pass.batch([&](auto& batch) {
    for (const Object& object : objects) batch.draw(quad, object);
  });
  return pass.finish();
}
