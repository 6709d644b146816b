// The snippets of docs/engine.md. To stay short, `*` and must() stop at an error.
// The functions' arguments stand for what the reader's engine has.
// clang-format off
#include <ferry/ferry.hpp>

#include <glm/mat4x4.hpp>

namespace manual::engine {

using namespace ferry;
using namespace ferry::vk;

struct Camera { glm::mat4 view; };
FERRY_FIELDS(Camera, view);
struct Object { glm::mat4 model; };
FERRY_FIELDS(Object, model);

void must(const Result<void>& done);
void log(const std::string& message);
void add_slider(const std::string& path, const HostType& type);

void members(const Context& context, const ShaderCode& vertex, const ShaderCode& fragment,
             glm::vec4 tint) {
  auto program = context.program(DrawnBy::ferry, {vertex, fragment},
      {per_draw<Object>("object"), per_material("surface").with_default("surface.gloss", 0.5F)});

  auto brick = context.material(*program, {});
  must(brick->begin_edit());                  // the edits up to end_edit() make one version
  must(brick->set_name("brick"));
  must(brick->set("surface.gloss", 0.3F));
  must(brick->set("surface.layers[2].tint", tint));
  must(brick->end_edit());
  float gloss = *brick->get<float>("surface.gloss");

  for (const BlockInfo& block : program->blocks()) {
    for (const MemberInfo& member : block.members) add_slider(member.path, *member.type);
  }
}

BlockDeclaration built_type() {
  const Type layer("Layer", {{"tint", "vec4"}, {"scale", "float"}});
  const Type surface("Surface", {{"gloss", "float", 0}, {"layers", layer.array(4), 16}});
  auto block = per_material("surface", surface);
  return block;
}

void later(const Context& context, const Type& surface, Texture white, const ShaderCode& vertex,
           const ShaderCode& fragment, const VkGraphicsPipelineCreateInfo& info,
           const Material& brick) {
  auto layout = context.layout(
      {.blocks = {per_frame<Camera>("camera").at({0, 0}),
                  per_material("surface", surface).at({1, 0}),
                  per_draw<Object>("object").at({2, 0})},
       .resources = {{"albedo", Frequency::per_material, {1, 1}}}},
      {.defaults = {{"albedo", white}}});

  auto program = context.program(*layout, {DrawnBy::ferry, {vertex, fragment}});  // on any thread
  auto pipeline = program->create_graphics_pipeline(info);

  if (auto fits = program->check(brick); !fits) log(fits.error().message);
}

void behind_an_interface(Recorder& pass, const Layout& layout, const Program& program,
                         VkPipeline pipeline, const Mesh& mesh, const Material& material,
                         std::span<const std::byte> camera_bytes,
                         std::span<const std::byte> object_bytes) {
  const ParameterId camera = *layout.find("camera");   // once, at start-up
  const ParameterId object = *layout.find("object");

  pass.use(layout);                           // values can come before any program
  pass.set(camera, camera_bytes);
  pass.begin_batch();
  pass.use(program, pipeline);
  pass.draw(mesh, material, Bytes{object, object_bytes});
  pass.end_batch();
}

}  // namespace manual::engine
