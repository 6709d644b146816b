// A storage array that the instance index selects from, and two ways to draw from it.
#include "bench/vulkan/hand/merged.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

class StorageRow : public BufferRow {
 public:
  StorageRow(const Rig& rig, gpu::Memory memory, const Writer& writer)
      : BufferRow(rig, writer, memory,
                  {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                   .range = size_of_objects(rig, writer.bytes),
                   .stride = writer.bytes}) {}

 protected:
  /// One bind for all objects.
  void bind(const Frame& frame) const {
    VkPipelineLayout layout = pipeline_.bind(frame);
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1,
                           sets_.of(frame.slot()), 0, nullptr);
  }
};

class DrawEach final : public StorageRow {
 public:
  using StorageRow::StorageRow;

  Work record(Frame frame) override {
    const std::uint64_t bytes = write(frame);
    bind(frame);
    const Functions vk = pipeline_.vk;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset,
              frame.first + index);
    }
    return {frame.count(), bytes};
  }
};

class Merged final : public StorageRow {
 public:
  Merged(const Rig& rig, gpu::Memory memory, const Writer& writer)
      : StorageRow(rig, memory, writer), draws_(rig, memory) {}

  Work record(Frame frame) override {
    const std::uint64_t bytes = write(frame);
    bind(frame);
    const Work drawn = draws_.record(frame, pipeline_.vk);
    return {drawn.draw_calls, drawn.bytes_written + bytes};
  }

 private:
  MergedDraws draws_;
};

}  // namespace

std::unique_ptr<Row> make_storage(const Rig& rig) {
  return std::make_unique<DrawEach>(rig, gpu::Memory::mapped_device, copied);
}

std::unique_ptr<Row> make_batch(const Rig& rig, gpu::Memory memory, const Writer& writer) {
  return std::make_unique<Merged>(rig, memory, writer);
}

}  // namespace ferry::tool::bench::hand
