// Push constants, straight from the source array.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Push final : public Row {
 public:
  Work record(Frame frame) override {
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      vk.push_constants(frame.cmd, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Object),
                        &frame.objects[index]);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count()};
  }

  explicit Push(const Rig& rig) : pipeline_(rig, Path::push, VK_NULL_HANDLE) {}

  [[nodiscard]] Place place() const override { return Place::command_buffer; }

 private:
  Pipeline pipeline_;
};

}  // namespace

std::unique_ptr<Row> make_push(const Rig& rig) { return std::make_unique<Push>(rig); }

}  // namespace ferry::tool::bench::hand
