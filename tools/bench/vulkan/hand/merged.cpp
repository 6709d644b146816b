#include "bench/vulkan/hand/merged.hpp"

#include <algorithm>
#include <new>

namespace ferry::tool::bench::hand {
namespace {

using Command = VkDrawIndexedIndirectCommand;

/// Writes a command for each run of objects with one mesh, and returns how many.
std::uint32_t write_commands(Frame frame, std::uint32_t start, std::uint32_t stop,
                             std::byte* mapped) {
  std::uint32_t written = 0;
  for (std::uint32_t first = start, end = start + 1; first < stop; first = end++) {
    while (end < stop && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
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
  if (rig.workload().meshes.size() == 1 || rig.workload().buffer_per_mesh()) return;
  commands_.emplace(rig.device(), size_of_objects(rig, sizeof(Command)),
                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, memory);
}

Work MergedDraws::record(const Frame& frame, const Functions& vk) const {
  Work work;
  if (commands_) {
    record_indirect(frame, vk, 0, frame.count(), work);
    return work;
  }
  const Mesh& mesh = frame.meshes.front();
  vk.draw(frame.cmd, mesh.index_count, frame.count(), mesh.first_index, mesh.vertex_offset,
          frame.first);
  return {.draw_calls = 1};
}

Work MergedDraws::record_switching(Frame frame, const Pipeline& pipeline) const {
  // An indirect call costs about as much as this many direct ones.
  constexpr std::uint32_t most_direct = 2;
  const Functions vk = pipeline.vk;
  Work work;
  pipeline.walk<true>(frame, [&](std::uint32_t first) {
    const auto same_pipeline = [&](std::uint32_t index) {
      return index < frame.count() && frame.pipeline_of[index] == frame.pipeline_of[first];
    };
    std::uint32_t end = first + 1;
    if (!frame.buffer_per_mesh) {
      while (same_pipeline(end)) ++end;
      if (end - first > most_direct) {
        record_indirect(frame, vk, first, end, work);
        return end;
      }
      end = first + 1;
    }
    while (same_pipeline(end) && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
    vk.draw_instances(frame, first, end);
    ++work.draw_calls;
    return end;
  });
  return work;
}

Work MergedDraws::record_groups(Frame frame, const Pipeline& pipeline, const Grouping& groups,
                                std::span<const DrawState> states) const {
  const Functions vk = pipeline.vk;
  const std::size_t start = frame.first * sizeof(Command);
  std::byte* const mapped = commands_ ? commands_->mapped(frame.slot()) + start : nullptr;
  Work work;
  std::uint64_t drawn = 0;
  const auto draw_written = [&] {
    work.draw_calls += draw(frame, vk, start + drawn, work.bytes_written - drawn);
    drawn = work.bytes_written;
  };
  DrawState bound{0, 0};
  groups.for_each_group([&](std::uint32_t key, std::uint32_t first, std::uint32_t count) {
    const DrawState state = states[key];
    if (state.pipeline != bound.pipeline) {
      draw_written();
      pipeline.use(frame, state.pipeline);
    }
    const Mesh& mesh = frame.meshes[state.mesh];
    if (mapped != nullptr) {
      new (mapped + work.bytes_written) Command{mesh.index_count, count, mesh.first_index,
                                                mesh.vertex_offset, frame.first + first};
      work.bytes_written += sizeof(Command);
    } else {
      if (state.mesh != bound.mesh) pipeline.use_vertices(frame, state.mesh);
      vk.draw(frame.cmd, mesh.index_count, count, mesh.first_index, mesh.vertex_offset,
              frame.first + first);
      ++work.draw_calls;
    }
    bound = state;
  });
  draw_written();
  return work;
}

void MergedDraws::record_indirect(const Frame& frame, const Functions& vk, std::uint32_t start,
                                  std::uint32_t stop, Work& work) const {
  const std::size_t offset = frame.first * sizeof(Command) + work.bytes_written;
  const std::uint64_t bytes =
      write_commands(frame, start, stop, commands_->mapped(frame.slot()) + offset) *
      sizeof(Command);
  work += {draw(frame, vk, offset, bytes), bytes};
}

std::uint64_t MergedDraws::write(const Frame& frame) const {
  return write_commands(frame, 0, frame.count(), commands_->mapped(frame.slot())) * sizeof(Command);
}

std::uint64_t MergedDraws::draw(const Frame& frame, const Functions& vk, std::uint64_t offset,
                                std::uint64_t bytes) const {
  const auto written = static_cast<std::uint32_t>(bytes / sizeof(Command));
  std::uint64_t calls = 0;
  for (std::uint32_t first = 0; first < written; ++calls) {
    const std::uint32_t count = std::min(written - first, most_per_call_);
    vk.draw_indirect(frame.cmd, commands_->handle(frame.slot()), offset + first * sizeof(Command),
                     count, sizeof(Command));
    first += count;
  }
  return calls;
}

}  // namespace ferry::tool::bench::hand
