// The deformer of ../deformer.hpp on WebGPU.
#pragma once

#include "host/webgpu.hpp"
#include "render/tables.hpp"

namespace ferry::tool::render::on_webgpu {

class Deformer {
 public:
  /// The pose's scene has deformations.
  Deformer(const wgpu::Device& device, const webgpu::Context& context, const scene::Pose& start);

  /// Brings vertices() to `pose`, if they are not there. `encoder` is outside a pass.
  RecordCounts follow(const scene::Pose& pose, const webgpu::Frame& frame,
                      WGPUCommandEncoder encoder);
  [[nodiscard]] WGPUBuffer vertices() const { return vertices_.get(); }

 private:
  webgpu::Program program_;
  wgpu::Owned<WGPUComputePipeline> pipeline_;
  DeformTables<webgpu::AnyTable> tables_;
  wgpu::Owned<WGPUBuffer> vertices_;
};

}  // namespace ferry::tool::render::on_webgpu
