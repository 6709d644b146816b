#include "render/deformer.hpp"

#include "gpu/pipeline.hpp"
#include "render_shaders.hpp"

namespace ferry::tool::render {

static_assert(sizeof(scene::Vertex) == 18 * sizeof(float), "deform.comp writes it as 18 floats");

Deformer::Deformer(const gpu::Device& device, const vk::Context& context, const scene::Pose& start)
    : program_(host::value_or_throw(context.program(DrawnBy::ferry, {render_shaders::deform_comp},
                                                    {}, {.name = "deformer"}))),
      pipeline_(
          gpu::make_compute_pipeline(device, program_.layout(), program_.spirv(Stage::compute))),
      tables_(context, program_, start),
      vertices_(device, sizeof(scene::Vertex) * start.scene().motion.deformed_vertex_count,
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                gpu::Memory::device) {}

void Deformer::follow(const scene::Pose& pose, vk::Recorder& recorder) {
  if (!tables_.follow(pose, [&](vk::AnyTable& table) { recorder.upload(table); })) return;
  recorder.use(program_, pipeline_.get());
  tables_.dispatch(recorder, vk::Buffer{vertices_.handle(), 0, vertices_.size()});
}

}  // namespace ferry::tool::render
