#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/frame.hpp"
#include "wgpu/target.hpp"

namespace ferry::tool::bench::on_webgpu {

/// What all rows share: the device, the workload's geometry and textures, the targets and the
/// pipeline state.
class Rig {
 public:
  /// Both must outlive the rig.
  Rig(const wgpu::Device& device, const Workload& workload);

  [[nodiscard]] const wgpu::Device& device() const { return device_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] WGPUBuffer vertex_buffer(std::uint32_t index) const {
    return vertices_[index].get();
  }
  [[nodiscard]] WGPUTextureView texture(std::uint32_t index) const {
    return textures_[index].view();
  }
  [[nodiscard]] WGPUSampler sampler() const { return sampler_.get(); }

  [[nodiscard]] wgpu::Owned<WGPURenderPipeline> make_pipeline(WGPUPipelineLayout layout,
                                                              std::string_view wgsl) const;
  [[nodiscard]] wgpu::Owned<WGPURenderPipeline> make_shadow_pipeline(WGPUPipelineLayout layout,
                                                                     std::string_view wgsl) const;

  /// Comes before Row::prepare(). If the workload's rows have copies or dispatches there, it starts
  /// the stopwatch with an empty pass, since WebGPU writes timestamps only at the ends of passes.
  void begin_frame(WGPUCommandEncoder encoder, const wgpu::Stopwatch& stopwatch) const;
  /// Begins the render pass that FrameData::pass calls `number`, which clears, and binds the
  /// indices and the first vertex buffer. The frame's last pass stops the stopwatch.
  [[nodiscard]] wgpu::Owned<WGPURenderPassEncoder> begin_pass(
      WGPUCommandEncoder encoder, std::uint32_t number,
      const wgpu::Stopwatch* stopwatch = nullptr) const;
  /// The RGBA pixels of the last colour pass, and then the depths of any shadow maps.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const;

 private:
  [[nodiscard]] wgpu::Owned<WGPURenderPipeline> make_pipeline(const wgpu::Target& target,
                                                              WGPUPipelineLayout layout,
                                                              std::string_view wgsl) const;

  const wgpu::Device& device_;
  const Workload& workload_;
  wgpu::Target target_;
  /// The one pixel of the empty pass, if begin_frame() has one.
  std::optional<wgpu::Target> starter_;
  std::deque<wgpu::Target> shadow_maps_;
  std::vector<wgpu::Owned<WGPUBuffer>> vertices_;
  wgpu::Owned<WGPUBuffer> indices_;
  std::vector<wgpu::Texture> textures_;
  wgpu::Owned<WGPUSampler> sampler_;
};

inline void draw_mesh(WGPURenderPassEncoder pass, const Mesh& mesh, std::uint32_t instances = 1,
                      std::uint32_t first_instance = 0) {
  wgpuRenderPassEncoderDrawIndexed(pass, mesh.index_count, instances, mesh.first_index,
                                   mesh.vertex_offset, first_instance);
}

/// One way to get the objects to the shader.
class Row : public RowFacts {
 public:
  /// Called once a frame, before any render pass.
  virtual void prepare(WGPUCommandEncoder /*encoder*/, const FrameData& /*frame*/) {}
  /// Writes the data of one pass to the queue, and encodes its draws. Returns how many those are.
  /// The frame comes by value, so that the loops need not reload it after each call.
  virtual std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) = 0;

  /// A buffer that can't be mapped is in the device's memory, and the queue copies to it.
  [[nodiscard]] Place place() const final { return Place::device; }
};

}  // namespace ferry::tool::bench::on_webgpu
