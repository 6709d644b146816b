#include "webgpu/memory/scatter.hpp"

#include <array>

#include "webgpu/memory/buffer_memory.hpp"

namespace ferry::webgpu {
namespace {

constexpr const char* scatter_label = "ferry: scattered rows";

/// Each invocation moves one word, so that neighbours read adjacent bytes.
constexpr std::uint32_t words_per_workgroup = 64;
constexpr const char* scatter_wgsl = R"(
struct Staged { count: u32, words_per_row: u32, words: array<u32> }
@group(0) @binding(0) var<storage, read> staged: Staged;
@group(0) @binding(1) var<storage, read_write> rows: array<u32>;
@compute @workgroup_size(64) fn scatter(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x / staged.words_per_row;
  if (row < staged.count) {
    rows[staged.words[row] * staged.words_per_row + id.x % staged.words_per_row] =
        staged.words[staged.count + id.x];
  }
})";

}  // namespace

Result<void> Scatter::create_pipeline(WGPUDevice device) {
  const std::lock_guard lock(mutex_);
  if (pipeline_) return {};
  const std::array<WGPUBindGroupLayoutEntry, 2> entries{
      {{.binding = 0,
        .visibility = WGPUShaderStage_Compute,
        .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}},
       {.binding = 1,
        .visibility = WGPUShaderStage_Compute,
        .buffer = {.type = WGPUBufferBindingType_Storage}}}};
  const WGPUBindGroupLayoutDescriptor group{
      .label = string_of(scatter_label), .entryCount = entries.size(), .entries = entries.data()};
  layout_ = Ref(wgpuDeviceCreateBindGroupLayout(device, &group));
  if (!layout_) return gave_null("wgpuDeviceCreateBindGroupLayout");
  WGPUBindGroupLayout only = layout_.get();
  const WGPUPipelineLayoutDescriptor groups{
      .label = group.label, .bindGroupLayoutCount = 1, .bindGroupLayouts = &only};
  const Ref layout(wgpuDeviceCreatePipelineLayout(device, &groups));
  if (!layout) return gave_null("wgpuDeviceCreatePipelineLayout");
  const Ref module(create_shader_module(device, scatter_wgsl));
  if (!module) return gave_null("wgpuDeviceCreateShaderModule");
  const WGPUComputePipelineDescriptor descriptor{
      .label = group.label,
      .layout = layout.get(),
      .compute = {.module = module.get(), .entryPoint = string_of("scatter")}};
  pipeline_ = Ref(wgpuDeviceCreateComputePipeline(device, &descriptor));
  return pipeline_ ? Result<void>() : gave_null("wgpuDeviceCreateComputePipeline");
}

Result<void> Scatter::record(const Device& device, WGPUCommandEncoder encoder,
                             const Placement& from, const Page& to) {
  if (auto made = create_pipeline(device.handle.get()); !made) return made;
  const std::array<WGPUBindGroupEntry, 2> entries{
      {{.binding = 0, .buffer = buffer_of(*from.page), .offset = from.offset, .size = from.size},
       {.binding = 1, .buffer = buffer_of(to), .size = to.size}}};
  const WGPUBindGroupDescriptor buffers{.label = string_of(scatter_label),
                                        .layout = layout_.get(),
                                        .entryCount = entries.size(),
                                        .entries = entries.data()};
  const Ref group(wgpuDeviceCreateBindGroup(device.handle.get(), &buffers));
  if (!group) return gave_null("wgpuDeviceCreateBindGroup");
  const WGPUComputePassDescriptor descriptor{.label = buffers.label};
  WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, &descriptor);
  if (pass == nullptr) return gave_null("wgpuCommandEncoderBeginComputePass");
  wgpuComputePassEncoderSetPipeline(pass, pipeline_.get());
  wgpuComputePassEncoderSetBindGroup(pass, 0, group.get(), 0, nullptr);
  wgpuComputePassEncoderDispatchWorkgroups(pass, from.size / 4 / words_per_workgroup + 1, 1, 1);
  wgpuComputePassEncoderEnd(pass);
  wgpuComputePassEncoderRelease(pass);
  return {};
}

}  // namespace ferry::webgpu
