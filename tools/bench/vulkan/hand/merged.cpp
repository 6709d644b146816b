#include "bench/vulkan/hand/merged.hpp"

#include <algorithm>
#include <new>

namespace ferry::tool::bench::hand {
namespace {

using Command = VkDrawIndexedIndirectCommand;

/// Writes a command for each run of objects with one mesh, and returns how many.
std::uint32_t write_commands(Frame frame, std::byte* mapped) {
  std::uint32_t written = 0;
  for (std::uint32_t first = 0, end = 1; first < frame.count(); first = end++) {
    while (end < frame.count() && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
    const Mesh& mesh = frame.mesh(first);
    // Straight into place: a copy through the stack stalls behind the stores to mapped memory.
    new (mapped + written++ * sizeof(Command)) Command{
        mesh.index_count, end - first, mesh.first_index, mesh.vertex_offset, frame.first + first};
  }
  return written;
}

}  // namespace

MergedDraws::MergedDraws(const Rig& rig, gpu::Memory memory)
    : most_per_call_(rig.device().limits().maxDrawIndirectCount) {
  if (rig.workload().meshes.size() == 1) return;
  commands_.emplace(rig.device(), size_of_objects(rig, sizeof(Command)),
                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, memory);
}

Work MergedDraws::record(const Frame& frame, const Functions& vk) const {
  if (!commands_) {
    const Mesh& mesh = frame.meshes.front();
    vk.draw(frame.cmd, mesh.index_count, frame.count(), mesh.first_index, mesh.vertex_offset,
            frame.first);
    return {.draw_calls = 1};
  }
  const std::size_t start = frame.first * sizeof(Command);
  const std::uint32_t written = write_commands(frame, commands_->mapped(frame.slot()) + start);
  Work work{.bytes_written = written * sizeof(Command)};
  for (std::uint32_t first = 0; first < written; ++work.draw_calls) {
    const std::uint32_t count = std::min(written - first, most_per_call_);
    vk.draw_indirect(frame.cmd, commands_->handle(frame.slot()), start + first * sizeof(Command),
                     count, sizeof(Command));
    first += count;
  }
  return work;
}

}  // namespace ferry::tool::bench::hand
