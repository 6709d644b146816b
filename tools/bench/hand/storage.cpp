// A storage array that the instance index selects from, and three ways to draw from it.
#include <algorithm>
#include <new>

#include "bench/hand/rows.hpp"
#include "bench/hand/setup.hpp"
#include "bench_shaders.hpp"

namespace ferry::tool::bench::hand {
namespace {

class StorageRow : public BufferRow {
 public:
  StorageRow(const Rig& rig, gpu::Memory memory)
      : BufferRow(rig, bench_shaders::storage_vert, memory,
                  {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                   .range = size_of_objects(rig),
                   .stride = sizeof(Object)}) {}

 protected:
  /// One memcpy and one bind for all objects.
  [[nodiscard]] Functions write_and_bind(const Frame& frame) const {
    write_objects(frame, objects_.mapped(frame.slot()), sizeof(Object));
    VkPipelineLayout layout = pipeline_.bind(frame);
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1,
                           sets_.of(frame.slot()), 0, nullptr);
    return pipeline_.vk;
  }
};

class DrawEach final : public StorageRow {
 public:
  using StorageRow::StorageRow;

  std::uint64_t record(Frame frame) override {
    const Functions vk = write_and_bind(frame);
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, index);
    }
    return frame.count();
  }
};

class Instanced final : public StorageRow {
 public:
  using StorageRow::StorageRow;

  std::uint64_t record(Frame frame) override {
    const Functions vk = write_and_bind(frame);
    const Mesh& mesh = frame.mesh(0);
    vk.draw(frame.cmd, mesh.index_count, frame.count(), mesh.first_index, mesh.vertex_offset, 0);
    return 1;
  }
};

class Indirect final : public StorageRow {
 public:
  Indirect(const Rig& rig, gpu::Memory memory)
      : StorageRow(rig, memory),
        commands_(rig.device(), size_of_objects(rig, sizeof(Command)),
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, memory),
        most_per_call_(rig.device().limits().maxDrawIndirectCount) {}

  std::uint64_t record(Frame frame) override {
    const Functions vk = write_and_bind(frame);
    const std::uint32_t written = write_commands(frame, commands_.mapped(frame.slot()));
    std::uint64_t calls = 0;
    for (std::uint32_t first = 0; first < written; ++calls) {
      const std::uint32_t count = std::min(written - first, most_per_call_);
      vk.draw_indirect(frame.cmd, commands_.handle(frame.slot()), first * sizeof(Command), count,
                       sizeof(Command));
      first += count;
    }
    return calls;
  }

 private:
  using Command = VkDrawIndexedIndirectCommand;

  /// Writes a command for each run of objects with one mesh, and returns how many.
  static std::uint32_t write_commands(Frame frame, std::byte* mapped) {
    std::uint32_t written = 0;
    for (std::uint32_t first = 0, end = 1; first < frame.count(); first = end++) {
      while (end < frame.count() && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
      const Mesh& mesh = frame.mesh(first);
      // Straight into place: a copy through the stack stalls behind the stores to mapped memory.
      new (mapped + written++ * sizeof(Command))
          Command{mesh.index_count, end - first, mesh.first_index, mesh.vertex_offset, first};
    }
    return written;
  }

  Buffers commands_;
  std::uint32_t most_per_call_;
};

}  // namespace

std::unique_ptr<Row> make_storage(const Rig& rig) {
  return std::make_unique<DrawEach>(rig, gpu::Memory::mapped_device);
}

std::unique_ptr<Row> make_batch(const Rig& rig, gpu::Memory memory) {
  if (rig.workload().meshes.size() == 1) return std::make_unique<Instanced>(rig, memory);
  return std::make_unique<Indirect>(rig, memory);
}

}  // namespace ferry::tool::bench::hand
