// The host's part of a program: ferry fills in the layout and the stages, and the rest is ordinary.
#pragma once

#include <initializer_list>
#include <map>

#include <ferry/webgpu/program.hpp>

#include "render/passes.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::render::on_webgpu {

/// One program's pipelines for one target, each made when it is first asked for.
class Pipelines {
 public:
  Pipelines(const wgpu::Device& device, const wgpu::Target& target, webgpu::Program program,
            std::initializer_list<Attribute> attributes);

  [[nodiscard]] const webgpu::Program& program() const { return program_; }
  WGPURenderPipeline get(const scene::PipelineState& state);

 private:
  const wgpu::Device& device_;
  wgpu::TargetOptions target_;
  webgpu::Program program_;
  std::vector<WGPUVertexAttribute> attributes_;
  std::map<scene::PipelineState, wgpu::Owned<WGPURenderPipeline>> made_;
};

}  // namespace ferry::tool::render::on_webgpu
