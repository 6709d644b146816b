// The snippets of docs/modern-vulkan.md. To stay short, `*` stops at an error.
// The functions' arguments stand for what the reader's renderer has.
// clang-format off
#include <ferry/ferry.hpp>

#include <algorithm>

namespace manual_modern {

using namespace ferry;
using namespace ferry::vk;
using Spirv = std::span<const std::uint32_t>;

struct Camera { float view[16]; };
FERRY_FIELDS(Camera, view);
struct Bounce { int number; };
FERRY_FIELDS(Bounce, number);
struct Style { float colour[4]; };
FERRY_FIELDS(Style, colour);
struct Shape { uint32_t count, first; Style style; };

void trace_my_rays();
VkShaderEXT create_my_shader(const ProgramShader&, std::span<const VkDescriptorSetLayout>,
                             std::span<const VkPushConstantRange>);

void ray_queries(Recorder& pass, VkAccelerationStructureKHR top_level) {
  pass.bind("scene", AccelerationStructure{top_level});
}

void ray_tracing(const Context& context, Spirv generation, Spirv sky_miss, Spirv shadow_miss,
                 Spirv closest_hit, const VkRayTracingPipelineCreateInfoKHR& info, Recorder& pass,
                 VkAccelerationStructureKHR top_level, VkImageView target, const AnyTable& lights,
                 const Camera& camera) {
  Program tracer = *context.program(DrawnBy::host, {generation, sky_miss, shadow_miss, closest_hit},
                                    {per_frame<Camera>("camera"), per_draw<Bounce>("bounce")});
  VkPipeline pipeline = *tracer.create_ray_tracing_pipeline(info);   // info has the groups

  pass.use(tracer, pipeline);
  pass.set(camera);
  pass.bind("scene", AccelerationStructure{top_level});
  pass.bind("image", Texture{target});                               // a storage image, in GENERAL
  pass.bind("lights", lights);
  if (pass.prepare(Bounce{0})) trace_my_rays();                      // vkCmdTraceRaysKHR
}

void open_arrays(const Context& context, const std::vector<ShaderCode>& stages,
                 const std::vector<BlockDeclaration>& blocks, Texture white,
                 std::span<const Texture> textures, Recorder& pass) {
  auto program = context.program(DrawnBy::ferry, stages, blocks,
                                 {.defaults = {{"textures", white}},
                                  .array_lengths = {{"textures", 256}}});

  for (uint32_t i = 0; i < textures.size(); ++i) pass.bind("textures", textures[i], i);
}

void shader_objects(const Program& program, Recorder& pass) {
  std::vector<VkShaderEXT> handles;
  for (const ProgramShader& shader : program.shaders())   // .stage, .spirv and .entry_point
    handles.push_back(create_my_shader(shader, program.set_layouts(), program.push_ranges()));
  ShaderObjects shaders = *program.shader_objects(handles, {.all_attributes_per_vertex = true});

  pass.use(shaders);
}

void debug_lines(Recorder& pass, std::span<const float> vertices, std::span<const Shape> shapes) {
  Slice slice = *pass.allocate(vertices.size_bytes());   // for all the shapes; it may be empty
  std::ranges::copy(std::as_bytes(vertices), slice.bytes.begin());
  pass.vertex_buffer(0, slice.buffer, slice.offset);
  pass.batch([&](Batch& batch) {
    for (const Shape& shape : shapes) batch.draw(Mesh::vertices(shape.count, shape.first), shape.style);
  });
}

void addresses(const DeviceInfo& device) {
  auto context = Context::adopt(device, {.extra_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
}

}  // namespace manual_modern
