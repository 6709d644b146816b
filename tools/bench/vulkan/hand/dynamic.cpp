// Dynamic offsets: the tutorial recipe, and the same in device-local memory.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Dynamic final : public BufferRow {
 public:
  Work record(Frame frame) override {
    const std::uint64_t bytes = write(frame);
    pipeline_.vk.draw_at_offsets(frame, pipeline_.bind(frame), sets_.of(frame.slot()), stride_);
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
