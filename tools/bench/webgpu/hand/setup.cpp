#include "bench/webgpu/hand/setup.hpp"

#include <cstring>
#include <map>

#include "bench/webgpu/shaders.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

WGPUBindGroupLayoutEntry fragment_buffer(std::uint32_t binding, WGPUBufferBindingType type,
                                         std::size_t least) {
  return buffer_binding(binding, WGPUShaderStage_Fragment, type, least);
}

/// The stages that read the per-frame block and the objects.
WGPUShaderStage readers(const Workload& workload) {
  return WGPUShaderStage_Vertex | (workload.kind == Kind::lit ? WGPUShaderStage_Fragment : 0);
}

}  // namespace

std::uint32_t uniform_stride(const wgpu::Device& device, std::size_t bytes) {
  const std::size_t alignment = device.limits().minUniformBufferOffsetAlignment;
  return static_cast<std::uint32_t>((bytes + alignment - 1) / alignment * alignment);
}

WGPUBindGroupLayoutEntry buffer_binding(std::uint32_t binding, WGPUShaderStage stages,
                                        WGPUBufferBindingType type, std::uint64_t least,
                                        bool dynamic) {
  return {.binding = binding,
          .visibility = stages,
          .buffer = {.type = type, .hasDynamicOffset = dynamic, .minBindingSize = least}};
}

WGPUBindGroupLayoutEntry texture_binding(std::uint32_t binding) {
  return {.binding = binding,
          .visibility = WGPUShaderStage_Fragment,
          .texture = {.sampleType = WGPUTextureSampleType_Float,
                      .viewDimension = WGPUTextureViewDimension_2D}};
}

GroupLayout::GroupLayout(const wgpu::Device& device,
                         const std::vector<WGPUBindGroupLayoutEntry>& entries)
    : device_(device) {
  const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                 .entries = entries.data()};
  layout_ = wgpu::own(wgpuDeviceCreateBindGroupLayout(device.handle(), &descriptor));
}

Owned<WGPUBindGroup> GroupLayout::group(const std::vector<WGPUBindGroupEntry>& entries) const {
  const WGPUBindGroupDescriptor descriptor{
      .layout = handle(), .entryCount = entries.size(), .entries = entries.data()};
  return wgpu::own(wgpuDeviceCreateBindGroup(device_.handle(), &descriptor));
}

Owned<WGPUComputePipeline> make_compute_pipeline(const wgpu::Device& device,
                                                 std::initializer_list<WGPUBindGroupLayout> groups,
                                                 std::string_view wgsl) {
  const auto module = device.shader(wgsl);
  const auto layout = wgpu::make_layout(device, groups);
  const WGPUComputePipelineDescriptor descriptor{
      .layout = layout.get(),
      .compute = {.module = module.get(), .entryPoint = wgpu::view_of("compute")}};
  auto pipeline = wgpu::own(wgpuDeviceCreateComputePipeline(device.handle(), &descriptor));
  device.check();
  return pipeline;
}

FrameGroup::FrameGroup(const Rig& rig, MaterialBlocks blocks) : queue_(rig.device().queue()) {
  const Workload& workload = rig.workload();
  lit_ = workload.kind == Kind::lit;
  const std::size_t size = lit_ ? sizeof(Lighting) : sizeof(Camera);
  std::vector<WGPUBindGroupLayoutEntry> bindings{
      {.visibility = readers(workload), .buffer = {.type = uniform_type, .minBindingSize = size}}};
  std::vector<WGPUBindGroupEntry> entries{{.size = size}};
  if (workload.textures != 0) {
    bindings.push_back({.binding = 1,
                        .visibility = WGPUShaderStage_Fragment,
                        .sampler = {.type = WGPUSamplerBindingType_Filtering}});
    entries.push_back({.binding = 1, .sampler = rig.sampler()});
  }
  if (blocks == MaterialBlocks::table) {
    const std::span<const std::byte> table = workload.library.table();
    table_ = rig.device().upload(WGPUBufferUsage_Storage, table);
    material_of_ =
        rig.device().buffer(WGPUBufferUsage_Storage, workload.count() * sizeof(std::uint32_t));
    bindings.push_back(fragment_buffer(2, storage_type, table.size() / workload.library.size()));
    bindings.push_back(fragment_buffer(3, storage_type, sizeof(std::uint32_t)));
    entries.push_back({.binding = 2, .buffer = table_.get(), .size = WGPU_WHOLE_SIZE});
    entries.push_back({.binding = 3, .buffer = material_of_.get(), .size = WGPU_WHOLE_SIZE});
  }
  layout_.emplace(rig.device(), bindings);
  while (groups_.size() < workload.passes()) {
    entries.front().buffer =
        blocks_.emplace_back(rig.device().buffer(WGPUBufferUsage_Uniform, size)).get();
    groups_.push_back(layout_->group(entries));
  }
}

void FrameGroup::write_and_set(WGPURenderPassEncoder pass, const FrameData& frame) const {
  const auto block = lit_ ? std::as_bytes(std::span(frame.lighting, 1))
                          : std::as_bytes(std::span(&frame.camera, 1));
  wgpuQueueWriteBuffer(queue_, blocks_[frame.pass].get(), 0, block.data(), block.size());
  if (material_of_.get() != nullptr && !frame.depth_only()) {
    wgpuQueueWriteBuffer(queue_, material_of_.get(), 0, frame.material_of.data(),
                         frame.material_of.size_bytes());
  }
  wgpuRenderPassEncoderSetBindGroup(pass, 0, groups_[frame.pass].get(), 0, nullptr);
}

MaterialGroups::MaterialGroups(const Rig& rig, MaterialBlocks blocks) {
  const MaterialLibrary& library = rig.workload().library;
  const bool own = blocks == MaterialBlocks::own_groups;
  const std::size_t size = library.block(0).size();
  const std::size_t stride = uniform_stride(rig.device(), size);
  std::vector<WGPUBindGroupLayoutEntry> bindings;
  for (std::uint32_t binding = 0; binding < library.textures(0).size(); ++binding) {
    bindings.push_back(texture_binding(binding));
  }
  if (blocks == MaterialBlocks::offsets) offset_step_ = static_cast<std::uint32_t>(stride);
  if (blocks != MaterialBlocks::table) {
    bindings.push_back(buffer_binding(2, WGPUShaderStage_Fragment, uniform_type, size, !own));
    std::vector<std::byte> bytes(library.size() * stride);
    for (std::size_t index = 0; index < library.size(); ++index) {
      std::memcpy(&bytes[index * stride], library.block(index).data(), size);
    }
    blocks_ = rig.device().upload(WGPUBufferUsage_Uniform, bytes);
  }
  layout_.emplace(rig.device(), bindings);

  std::map<std::vector<std::uint32_t>, std::uint32_t> numbers;
  for (std::uint32_t index = 0; index < library.size(); ++index) {
    std::vector<std::uint32_t> key;
    std::vector<WGPUBindGroupEntry> entries;
    for (const std::uint32_t texture : library.textures(index)) {
      entries.push_back(
          {.binding = static_cast<std::uint32_t>(key.size()), .textureView = rig.texture(texture)});
      key.push_back(texture);
    }
    if (blocks_) {
      entries.push_back({.binding = 2,
                         .buffer = blocks_.get(),
                         .offset = own ? index * stride : 0,
                         .size = size});
    }
    if (own) key.push_back(index);
    const auto [found, is_new] =
        numbers.try_emplace(key, static_cast<std::uint32_t>(distinct_.size()));
    if (is_new) distinct_.push_back(layout_->group(entries));
    numbers_.push_back(found->second);
    groups_.push_back(distinct_[found->second].get());
  }
}

std::vector<WGPUBindGroupLayoutEntry> ObjectBindings::entries(const Workload& workload) const {
  // A fragment reads the order to find its material.
  const WGPUShaderStage stages =
      readers(workload) | (objects == Objects::ordered ? WGPUShaderStage_Fragment : 0);
  std::vector<WGPUBindGroupLayoutEntry> all;
  const auto add = [&](WGPUBufferBindingType type, std::uint64_t least) {
    all.push_back(
        buffer_binding(static_cast<std::uint32_t>(all.size()), stages, type, least, dynamic));
  };
  add(objects == Objects::uniform ? uniform_type : storage_type, writer.bytes);
  for (const ArrayShape& array : arrays) add(storage_type, array.element_size);
  return all;
}

BufferRow::BufferRow(const Rig& rig, const ObjectBindings& bindings, MaterialBlocks blocks)
    : stride_(bindings.stride),
      rig_(rig),
      writer_(bindings.writer),
      objects_(rig.device().buffer(
          bindings.objects == Objects::uniform ? WGPUBufferUsage_Uniform : WGPUBufferUsage_Storage,
          std::uint64_t{rig.workload().count()} * stride_)),
      layout_(rig.device(), bindings.entries(rig.workload())),
      copy_(stride_ == writer_.bytes && writer_.form != Form::loose
                ? 0
                : std::size_t{rig.workload().count()} * stride_),
      frame_group_(rig, blocks) {
  const Workload& workload = rig.workload();
  for (const ArrayShape& array : bindings.arrays) {
    arrays_.push_back(rig.device().buffer(WGPUBufferUsage_Storage, array.size));
  }
  if (workload.kind == Kind::materials) return;
  const std::string declared = declarations(workload, bindings.objects, blocks);
  if (workload.textures != 0) materials_.emplace(rig, blocks);
  for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
    add_pipeline(wgsl_of(workload.kind, pipeline) + declared,
                 materials_ ? materials_->layout() : nullptr);
  }
  if (workload.shadow_passes == 0) return;
  pipelines_.push_back(rig.make_shadow_pipeline(
      wgpu::make_layout(rig.device(), {frame_group_.layout(), layout_.handle()}).get(),
      shadow_wgsl() + declared));
}

void BufferRow::add_pipeline(std::string_view wgsl, WGPUBindGroupLayout materials) {
  const wgpu::Device& device = rig_.device();
  const auto layout =
      materials != nullptr
          ? wgpu::make_layout(device, {frame_group_.layout(), layout_.handle(), materials})
          : wgpu::make_layout(device, {frame_group_.layout(), layout_.handle()});
  pipelines_.push_back(rig_.make_pipeline(layout.get(), wgsl));
}

Owned<WGPUBindGroup> BufferRow::object_group(std::uint64_t offset, std::uint64_t size,
                                             std::uint64_t array_size) const {
  std::vector<WGPUBindGroupEntry> entries{
      {.buffer = objects_.get(), .offset = offset, .size = size}};
  for (const Owned<WGPUBuffer>& array : arrays_) {
    entries.push_back({.binding = static_cast<std::uint32_t>(entries.size()),
                       .buffer = array.get(),
                       .size = array_size});
  }
  return layout_.group(entries);
}

void BufferRow::set_pass(WGPURenderPassEncoder pass, const FrameData& frame) const {
  set_pipeline(pass, frame.depth_only() ? pipelines_.size() - 1 : 0);
  frame_group_.write_and_set(pass, frame);
}

void BufferRow::begin(WGPURenderPassEncoder pass, const FrameData& frame) {
  if (frame.pass == 0) write_objects(frame);
  set_pass(pass, frame);
}

void BufferRow::write_objects(const FrameData& frame) {
  if (copy_.empty()) {
    return write(objects(), writer_.form == Form::packed ? std::as_bytes(frame.packed)
                                                         : std::as_bytes(frame.objects));
  }
  writer_.write(frame, copy_.data(), stride_);
  write(objects(), copy_);
}

LastingRow::LastingRow(const Rig& rig)
    : BufferRow(rig, {Objects::storage}), group_(object_group(0, WGPU_WHOLE_SIZE)) {
  write(objects(), std::as_bytes(std::span(rig.workload().at_rest)));
}

std::uint64_t LastingRow::record(WGPURenderPassEncoder pass, FrameData frame) {
  set_pass(pass, frame);
  wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
  draw_mesh(pass, frame.mesh(0), frame.count());
  return 1;
}

}  // namespace ferry::tool::bench::on_webgpu::hand
