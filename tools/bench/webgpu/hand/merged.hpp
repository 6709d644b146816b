#pragma once

#include <vector>

#include "bench/webgpu/rig.hpp"

namespace ferry::tool::bench::on_webgpu::hand {

/// Records a frame's draws. With wgpu-native's multi-draw, those between two flushes are one call.
class MergedDraws {
 public:
  explicit MergedDraws(const Rig& rig);

  /// Comes before the first draw of each pass.
  void begin(const FrameData& frame) {
    if (frame.pass == 0) sent_ = first_ = end_ = 0;
    calls_ = 0;
  }

  void draw(WGPURenderPassEncoder pass, const Mesh& mesh, std::uint32_t instances,
            std::uint32_t first_instance) {
    if (buffer_) {
      commands_[end_++] = {mesh, instances, first_instance};
      return;
    }
    draw_mesh(pass, mesh, instances, first_instance);
    ++calls_;
  }

  /// Comes before any change of state.
  void flush(WGPURenderPassEncoder pass) {
    if (first_ != end_) record(pass);
  }

  /// Ends the pass, and returns how many calls it took.
  std::uint64_t end(WGPURenderPassEncoder pass);

 private:
  /// As WebGPU reads an indexed indirect draw.
  struct Command {
    Command() = default;
    Command(const Mesh& mesh, std::uint32_t count, std::uint32_t first)
        : index_count(mesh.index_count),
          instances(count),
          first_index(mesh.first_index),
          vertex_offset(mesh.vertex_offset),
          first_instance(first) {}

    std::uint32_t index_count = 0;
    std::uint32_t instances = 0;
    std::uint32_t first_index = 0;
    std::int32_t vertex_offset = 0;
    std::uint32_t first_instance = 0;
  };

  void record(WGPURenderPassEncoder pass);

  WGPUQueue queue_;
  /// Both are null without multi-draw. The second holds the most draws of a call.
  wgpu::Owned<WGPUBuffer> buffer_;
  wgpu::Owned<WGPUBuffer> count_;
  /// Those from `sent_` on are not in the buffer yet, and those from `first_` on are in no call.
  std::vector<Command> commands_;
  std::size_t sent_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::uint64_t calls_ = 0;
};

}  // namespace ferry::tool::bench::on_webgpu::hand
