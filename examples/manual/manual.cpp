// The snippets of docs/*.md, by page. To stay short, `*` and must() stop at an error.
// The functions' arguments stand for what the reader's renderer has.
// clang-format off
#include <ferry/ferry.hpp>
#include <ferry/layout/exact.hpp>

#include <glm/mat4x4.hpp>

#include <cstdio>

#include "shaders.hpp"           // shaders::mesh_vert and shaders::mesh_frag, arrays of words
#include "shaders_structs.hpp"   // with STRUCTS: shaders::Camera, shaders::Object

namespace manual {

using namespace ferry;
using namespace ferry::vk;

struct Object { glm::mat4 model; };
FERRY_FIELDS(Object, model);
struct Surface { float roughness; };
FERRY_FIELDS(Surface, roughness);

void must(const Result<void>& done);
void log(const std::string& message);
void write_my_descriptor(const VkDescriptorBufferInfo& buffer);

// structs.md

struct Light { glm::vec3 position; bool on; };
FERRY_FIELDS(Light, position, on);

struct Scene { glm::mat4 view; float colour[4]; std::vector<Light> lights; };
FERRY_FIELDS(Scene, view, (colour, "ambient"), lights);   // colour fills the shader's `ambient`

struct Vec3 { float x, y, z; };
struct Affine { float rows[3][4]; };
FERRY_VECTOR(Vec3, float, 3);
FERRY_MATRIX(Affine, float, 4, 3, row_major);   // 4 columns and 3 rows, stored row after row

struct Basis { float numbers[12]; };
FERRY_MATRIX(Basis, float, 3, 3, column_major, 16);   // 16 bytes from one column to the next

template <class T, std::size_t N> struct Pool { T items[N]; unsigned used; };
template <class T, std::size_t N> FERRY_FIELDS((Pool<T, N>), items, used);

Result<Context> adopt_stripped(const DeviceInfo& device) {
  auto context = Context::adopt(device, {.stripped_language = Language::hlsl});
  return context;
}

namespace exact {
struct Scene { glm::mat4 view; glm::vec4 ambient; };
FERRY_FIELDS(Scene, view, ambient);
FERRY_ASSERT_LAYOUT(Scene, std140);
}  // namespace exact

// routes.md

void host_sets(const Context& context, VkDescriptorSetLayout my_layout,
               const VkDescriptorSetLayoutCreateInfo& my_layout_info, VkPushConstantRange my_range,
               const std::vector<ShaderCode>& stages, const std::vector<BlockDeclaration>& blocks) {
  auto bindless = context.adopt_layout(my_layout, my_layout_info);
  auto program = context.program(DrawnBy::ferry, stages, blocks,
                                 {.host_sets = {{3, *bindless}}, .host_push_ranges = {my_range}});
}

// recording.md

void frames(const Context& context, FrameNumber number, FrameNumber last_finished) {
  ferry::vk::Frame frame = context.begin_frame(number, last_finished);
}

void spans(Batch& batch, Mesh mesh, const std::vector<Object>& objects, const Material& wood) {
  batch.draw_each(mesh, objects, wood);     // a draw for each object, all with one material
}

void instances(Batch& batch, Mesh blade, const Object& field) {
  batch.draw(blade.instanced(100'000), field);    // or instanced(count, first_instance)
}

void passes(const Frame& frame, const Program& program, Batch& batch, const std::vector<Object>& objects,
            const std::vector<Mesh>& meshes, const std::vector<std::size_t>& visible) {
  ferry::FrameValues<Object> stored = *frame.store_each(program, objects);

  for (std::size_t i : visible) batch.draw(meshes[i], stored[i]);    // in each pass, on any thread
}

void any_order(Recorder& pass, void (*draw_opaque)(Batch&)) {
  pass.batch(ferry::Order::any, [&](ferry::vk::Batch& batch) { draw_opaque(batch); });

  std::fputs(pass.finish()->advice().c_str(), stderr);
}

// lists.md

void lists(const Context& context, const Program& program, Recorder& pass, Table<Object>& objects,
           RowHandle crate, Mesh mesh, const Material& wood, const glm::mat4& moved) {
  auto scene = context.draw_list(program, objects);
  DrawHandle drawn = *scene->insert(mesh, crate, wood);

  must(objects.set(crate, Object{moved}));  // each frame, only what changed
  pass.upload(*scene);                      // outside a render pass; uploads its table too
  pass.draw(*scene);                        // inside one
}

void edit(DrawList& scene, Material& wood) {
  Material before = wood;
  must(wood.set(Surface{0.2F}));
  std::uint32_t changed = *scene.replace(before, wood);
}

// lasting.md

void materials(const Context& context, const Program& program, Batch& batch, Mesh mesh,
               const Object& object, VkImageView view, VkImageView other, VkSampler sampler) {
  auto wood = context.material(program, {{"albedo", Texture{view, sampler}}}, Surface{0.8F});
  batch.draw(mesh, *wood, object);          // or batch.set(*wood), for all later draws

  Material before = *wood;                  // a snapshot
  must(wood->set(Surface{0.2F}));           // each edit returns a Result
  must(wood->bind("albedo", Texture{other, sampler}));
  Surface now = *wood->get<Surface>();
  *wood = before;                           // undo
}

void tables(const Context& context, const Program& program, Recorder& pass, Batch& batch, Mesh mesh,
            const glm::mat4& placed, const glm::mat4& moved) {
  auto objects = context.table<Object>(program, "object");
  RowHandle crate = *objects->insert(Object{placed});
  must(objects->set(crate, Object{moved}));

  pass.upload(*objects);                    // outside a render pass; sends only what changed
  batch.draw(mesh, (*objects)[crate]);

  auto joints = context.table<glm::mat4>(program, "Joints");
  pass.bind("Joints", *joints);
}

void reload(const Context& context, Program& program, const ShaderCode& vertex,
            const ShaderCode& fragment, const VkGraphicsPipelineCreateInfo& info) {
  auto next = context.reload(program, {vertex, fragment});   // or reload_family()
  if (!next) return log(next.error().message);               // nothing has changed
  auto fresh = next->create_graphics_pipeline(info);         // its layout and SPIR-V may differ
  program = *next;                                           // destroy the old pipeline when its frames end
}

void pipelines(const Program& program, const Program& culler, const VkGraphicsPipelineCreateInfo& info,
               VkPipelineCache cache) {
  auto pipeline = program.create_graphics_pipeline(info, {.cache = cache});   // a Result<VkPipeline>
  auto compute = culler.create_compute_pipeline();
}

// pieces.md

void pieces(const Context& context, const Frame& frame, std::size_t size, std::uint32_t i,
            const Object& object) {
  Stream stream = frame.stream();
  Slice slice = *stream.allocate(size);     // .buffer, .offset and the mapped .bytes
  must(stream.finish());                    // flushes; then submit

  auto objects = context.block_array<Object>({.count = 1000, .copies = 2});
  write_my_descriptor(objects->descriptor());      // once

  must(objects->update(i, object));                // at any time
  must(objects->publish(frame));                   // once a frame, before the submit
  uint32_t offset = *objects->offset(i);
}

void sets(const Context& context, Stream& stream, VkDescriptorSetLayout my_layout,
          const VkDescriptorSetLayoutCreateInfo& my_layout_info) {
  SetLayout layout = *context.adopt_layout(my_layout, my_layout_info);

  VkDescriptorSet for_now = *stream.allocate_set(layout);   // until the frame finishes
  LastingSet for_good = *layout.allocate();                 // until you drop it
}

// shaders.md

void generated(const Context* context, Recorder& pass, Mesh mesh) {
  auto program = context->program(ferry::DrawnBy::ferry, {shaders::mesh_vert, shaders::mesh_frag},
                                  {ferry::per_frame<shaders::Camera>("camera"),
                                   ferry::per_draw<shaders::Object>("object")});
  pass.draw(mesh, shaders::Object{.model = glm::mat4(1), .tint = {1, 0.5, 0}});
}

// diagnosis.md

void dumps(const Recorder& pass, const Material& material, const Program& program,
           const Object& object) {
  std::puts(pass.dump("camera")->c_str());          // what set() gave
  std::puts(material.dump("surface")->c_str());
  std::puts(program.dump("object", object)->c_str());
}

}  // namespace manual
