// Creates the host's pipelines, with a program's stages and layout filled in.
#include <ferry/webgpu/program.hpp>

#include "message.hpp"
#include "plan/instance_rate.hpp"
#include "webgpu/program/webgpu_layout.hpp"

namespace ferry::webgpu {
namespace {

/// Every route is held to this, so that a program behaves alike on every device.
Result<void> check_no_instance_step(const WGPUVertexState& vertex) {
  for (std::size_t i = 0; i < vertex.bufferCount; ++i) {
    const WGPUVertexBufferLayout& buffer = vertex.buffers[i];
    if (buffer.stepMode == WGPUVertexStepMode_Instance && buffer.attributeCount != 0)
      return instance_rate_error(buffer.attributes[0].shaderLocation, "buffer", i);
  }
  return {};
}

template <class Pipeline>
Result<Pipeline> unless_null(const char* call, Pipeline pipeline) {
  if (pipeline != nullptr) return pipeline;
  return gave_null(call);
}

}  // namespace

Result<WGPURenderPipeline> Program::create_render_pipeline(
    const WGPURenderPipelineDescriptor& descriptor) const {
  const ProgramUse& program = state_->plan->use;
  if (program.computes)
    return fail(ErrorCode::invalid_argument,
                "it is a compute program; call create_compute_pipeline()");
  if (descriptor.fragment != nullptr && entry_point(Stage::fragment) == nullptr)
    return fail(ErrorCode::invalid_argument,
                "the descriptor has a fragment stage, and the program has no fragment entry point");
  if (program.drawn_by == DrawnBy::ferry) {
    if (auto checked = check_no_instance_step(descriptor.vertex); !checked) return checked.error();
  }
  WGPUDevice device = WebGpuLayout::of(*family_).device().handle.get();
  const Ref module(create_shader_module(device, wgsl()));
  if (!module) return gave_null("wgpuDeviceCreateShaderModule");
  WGPURenderPipelineDescriptor filled = descriptor;
  filled.layout = layout();
  filled.vertex.module = module.get();
  filled.vertex.entryPoint = string_of(entry_point(Stage::vertex));
  WGPUFragmentState fragment{};
  if (descriptor.fragment != nullptr) {
    fragment = *descriptor.fragment;
    fragment.module = module.get();
    fragment.entryPoint = string_of(entry_point(Stage::fragment));
    filled.fragment = &fragment;
  }
  return unless_null("wgpuDeviceCreateRenderPipeline",
                     wgpuDeviceCreateRenderPipeline(device, &filled));
}

Result<WGPUComputePipeline> Program::create_compute_pipeline(
    const WGPUComputePipelineDescriptor& descriptor) const {
  if (!state_->plan->use.computes)
    return fail(ErrorCode::invalid_argument,
                "it is a render program; call create_render_pipeline()");
  WGPUDevice device = WebGpuLayout::of(*family_).device().handle.get();
  const Ref module(create_shader_module(device, wgsl()));
  if (!module) return gave_null("wgpuDeviceCreateShaderModule");
  WGPUComputePipelineDescriptor filled = descriptor;
  filled.layout = layout();
  filled.compute.module = module.get();
  filled.compute.entryPoint = string_of(entry_point(Stage::compute));
  return unless_null("wgpuDeviceCreateComputePipeline",
                     wgpuDeviceCreateComputePipeline(device, &filled));
}

}  // namespace ferry::webgpu
