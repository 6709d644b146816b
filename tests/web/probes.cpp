#include "web/probes.hpp"

#include "random/carrier.hpp"
#include "random/random_type.hpp"
#include "random/wgsl_bits.hpp"
#include "render/webgpu/family.hpp"

namespace ferry::test {
namespace {

constexpr std::uint32_t draws = 4;

/// Needs `value_at()`.
constexpr const char* stages = R"(
struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) draw: u32,
  @location(1) @interpolate(flat, either) value: u32,
}
@vertex fn vertex(@builtin(vertex_index) x: u32, @builtin(instance_index) draw: u32) -> Varyings {
  let texel = vec2f(f32(x), f32(row(draw))) + 0.5;
  return Varyings(vec4f(texel.x / 32 - 1, 1 - texel.y / 2, 0, 1), draw, value_at(x, draw));
}
@fragment fn fragment(in: Varyings) -> @location(0) vec2u {
  return vec2u(in.value, value_at(u32(in.position.x), in.draw));
})";

std::string wgsl_reading(const HostType& type, const RandomValue& value) {
  std::string list;
  for (const auto& [path, bits] : value.numbers)
    list.append("    ").append(bits_of("value" + path, scalar_at(type, path))).append(",\n");
  return "fn value_at(x: u32, draw: u32) -> u32 {\n  let value = b(draw);\n  var all = array(\n" +
         list + "  );\n  return all[x];\n}" + stages;
}

struct PipelineShape {
  WGPUPrimitiveTopology topology;
  /// Undefined for a pipeline that writes depth alone.
  WGPUTextureFormat color;
  std::uint32_t attributes = 0;
};

WGPURenderPipeline create_pipeline(WGPUDevice device, const webgpu::Program& program,
                                   const PipelineShape& shape) {
  // Field by field, as the versions of webgpu.h order them differently.
  std::vector<WGPUVertexAttribute> attributes(shape.attributes);
  for (std::uint32_t i = 0; i < shape.attributes; ++i) {
    attributes[i].format = WGPUVertexFormat_Float32x4;
    attributes[i].shaderLocation = i;
  }
  WGPUVertexBufferLayout vertices{};
  vertices.stepMode = WGPUVertexStepMode_Vertex;
  vertices.arrayStride = 16;
  vertices.attributeCount = attributes.size();
  vertices.attributes = attributes.data();

  const bool has_color = shape.color != WGPUTextureFormat_Undefined;
  const char* fragment_entry = program.entry_point(Stage::fragment);
  WGPUShaderModule module = webgpu::create_shader_module(device, program.wgsl());
  const WGPUColorTargetState target{.format = shape.color, .writeMask = WGPUColorWriteMask_All};
  const WGPUDepthStencilState depth{.format = WGPUTextureFormat_Depth32Float,
                                    .depthCompare = WGPUCompareFunction_Less};
  const WGPUFragmentState fragment{.module = module,
                                   .entryPoint = webgpu::string_of(fragment_entry),
                                   .targetCount = has_color ? 1U : 0U,
                                   .targets = &target};
  const WGPURenderPipelineDescriptor descriptor{
      .layout = program.layout(),
      .vertex = {.module = module,
                 .entryPoint = webgpu::string_of(program.entry_point(Stage::vertex)),
                 .bufferCount = attributes.empty() ? 0U : 1U,
                 .buffers = &vertices},
      .primitive = {.topology = shape.topology},
      .depthStencil = has_color ? nullptr : &depth,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = fragment_entry != nullptr ? &fragment : nullptr};
  WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &descriptor);
  wgpuShaderModuleRelease(module);
  return pipeline;
}

template <class C>
Result<void> draw(const webgpu::DeviceInfo& device, Route route, const HostType& type,
                  const std::vector<RandomValue>& values, WGPURenderPassEncoder encoder,
                  std::string& description) {
  const auto context = webgpu::Context::adopt(device);
  if (!context) return context.error();
  const auto program =
      context->program(DrawnBy::ferry, wgsl_reading(type, values[0]),
                       {per_draw<C>("b", route), per_draw<std::uint32_t>("row", route)});
  if (!program) return program.error();
  description += program->wgsl();

  WGPURenderPipeline pipeline = create_pipeline(
      device.device, *program, {WGPUPrimitiveTopology_PointList, WGPUTextureFormat_RG32Uint});
  const Mesh points = Mesh::vertices(static_cast<std::uint32_t>(values[0].numbers.size()));
  auto pass = context->begin_frame(1, 0).record(encoder);
  pass.use(*program, pipeline);
  pass.batch([&](auto& batch) {
    for (std::uint32_t row = 0; row < draws; ++row) batch.draw(points, C(values[row]), row);
  });
  const auto finished = pass.finish();
  wgpuRenderPipelineRelease(pipeline);
  return finished ? Result<void>() : finished.error();
}

}  // namespace

Result<StructProbe> draw_random_struct(const webgpu::DeviceInfo& device, Route route,
                                       std::uint64_t seed, WGPURenderPassEncoder pass) {
  Dice dice(seed);
  TypeOptions options{
      .numbers = dice.pick({6U, 16U, 32U, 60U}),
      .halves = dice.one_in(4) && wgpuDeviceHasFeature(device.device, WGPUFeatureName_ShaderF16)};
  if (seed % 4 == 0) options.padded_for = Packing::wgsl_uniform;
  const RandomType type(dice, options);

  StructProbe probe{describe(type.host())};
  std::vector<RandomValue> values;
  while (values.size() < draws) {
    std::vector<std::uint32_t>& row = probe.rows.emplace_back();
    for (const auto& [path, bits] : values.emplace_back(dice, type.host()).numbers)
      row.push_back(static_cast<std::uint32_t>(bits));
  }
  Result<void> drawn;
  with_carrier_among<16, 64, 256, 4096>(type.host(), [&]<class C>(Tag<C>) {
    drawn = draw<C>(device, route, type.host(), values, pass, probe.description);
  });
  if (!drawn) return drawn.error();
  return probe;
}

Result<std::size_t> compile_renderer(const webgpu::DeviceInfo& device, Route object_route,
                                     Route surface_route) {
  const auto context = webgpu::Context::adopt(device);
  if (!context) return context.error();
  const auto programs = tool::render::on_webgpu::make_family(*context, object_route, surface_route);
  if (!programs) return programs.error();
  for (const webgpu::Program& program : *programs) {
    const WGPUTextureFormat color = &program == &programs->front()
                                        ? WGPUTextureFormat_RGBA8UnormSrgb
                                        : WGPUTextureFormat_Undefined;
    wgpuRenderPipelineRelease(
        create_pipeline(device.device, program, {WGPUPrimitiveTopology_TriangleList, color, 5}));
  }

  const auto deform = tool::render::on_webgpu::make_deform_program(*context);
  if (!deform) return deform.error();
  WGPUComputePipelineDescriptor compute{};
  compute.layout = deform->layout();
  compute.compute.module = webgpu::create_shader_module(device.device, deform->wgsl());
  compute.compute.entryPoint = webgpu::string_of(deform->entry_point(Stage::compute));
  wgpuComputePipelineRelease(wgpuDeviceCreateComputePipeline(device.device, &compute));
  wgpuShaderModuleRelease(compute.compute.module);
  return programs->size() + 1;
}

}  // namespace ferry::test
