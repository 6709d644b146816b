#include "render/deformer.hpp"

#include <utility>

#include "host/pipeline.hpp"

namespace ferry::tool::render {

static_assert(sizeof(scene::Vertex) == 18 * sizeof(float), "deform.comp writes it as 18 floats");

Deformer::Deformer(const gpu::Device& device, const vk::Context& context, const scene::Pose& start,
                   std::span<const std::uint32_t> spirv)
    : program_(
          host::value_or_throw(context.program(DrawnBy::ferry, {spirv}, {}, {.name = "deformer"}))),
      pipeline_(host::make_compute_pipeline(device, program_)),
      tables_(context, program_, start),
      vertices_(device, sizeof(scene::Vertex) * start.scene().motion.deformed_vertex_count,
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                gpu::Memory::device) {}

void Deformer::follow(const scene::Pose& pose, vk::Recorder& recorder) {
  const bool moved = tables_.follow(pose, [&](vk::AnyTable& table) { recorder.upload(table); });
  if (!std::exchange(due_, false) && !moved) return;
  recorder.use(program_, pipeline_.get());
  tables_.dispatch(recorder, vk::Buffer{vertices_.handle(), 0, vertices_.size()});
}

}  // namespace ferry::tool::render
