// Plain uniform descriptors at their fastest: no set is allocated or written during a frame.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Uniform final : public BufferRow {
 public:
  Work record(Frame frame) override {
    const std::uint64_t bytes = write(frame);
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* sets = sets_.of(frame.slot()) + frame.first;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, &sets[index], 0,
                   nullptr);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count(), bytes};
  }

  explicit Uniform(const Rig& rig)
      : BufferRow(rig, copied, gpu::Memory::mapped_device,
                  {.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                   .range = sizeof(Object),
                   .stride = uniform_stride(rig.device()),
                   .count = rig.workload().count()}) {}
};

}  // namespace

std::unique_ptr<Row> make_uniform(const Rig& rig) { return std::make_unique<Uniform>(rig); }

}  // namespace ferry::tool::bench::hand
