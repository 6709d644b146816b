// Dynamic offsets: the tutorial recipe, and the same in device-local memory.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Dynamic final : public BufferRow {
 public:
  Work record(Frame frame) override {
    const std::uint32_t stride = stride_;
    const std::uint64_t bytes = write(frame);
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* set = sets_.of(frame.slot());
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const std::uint32_t offset = (frame.first + index) * stride;
      const Mesh& mesh = frame.mesh(index);
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, set, 1, &offset);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count(), bytes};
  }

  Dynamic(const Rig& rig, gpu::Memory memory, const Writer& writer)
      : BufferRow(rig, writer, memory,
                  {.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                   .range = writer.bytes,
                   .stride = uniform_stride(rig.device(), writer.bytes)}) {}
};

}  // namespace

std::unique_ptr<Row> make_dynamic(const Rig& rig, gpu::Memory memory, const Writer& writer) {
  return std::make_unique<Dynamic>(rig, memory, writer);
}

}  // namespace ferry::tool::bench::hand
