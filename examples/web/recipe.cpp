#include "recipe.hpp"

#include <glm/vec4.hpp>

#include <cstring>
#include <string>

namespace {

constexpr std::uint32_t slot_size = 256;

struct PaddedObject {
  Pose pose;
  glm::vec2 padding;
  glm::vec4 tint;
};
struct PaddedLook {
  std::array<float, 5> glow;
  std::uint32_t flares;
  glm::vec2 padding;
};

constexpr const char* declarations = R"(
struct Camera { scale: vec2f }
struct Pose { axes: mat2x2f, centre: vec2f }
struct Object { pose: Pose, tint: vec3f }
struct PaddedLook { inner: vec4f, rim: f32, flares: u32 }
struct Look { flares: bool, glow: array<f32, 5> }
@group(0) @binding(0) var<uniform> the_camera: Camera;
@group(0) @binding(1) var<uniform> the_look: PaddedLook;
@group(0) @binding(2) var flare: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;
@group(1) @binding(0) var<uniform> the_object: Object;
fn camera() -> Camera { return the_camera; }
fn object(draw: u32) -> Object { return the_object; }
fn look(draw: u32) -> Look {
  let inner = the_look.inner;
  return Look(the_look.flares != 0, array(inner.x, inner.y, inner.z, inner.w, the_look.rim));
})";

template <class T>
std::byte* write_slot(std::byte* slot, const T& value) {
  std::memcpy(slot, &value, sizeof value);
  return slot + slot_size;
}

std::byte* write_slots(std::byte* slot, std::span<const Star> stars) {
  for (const Star& star : stars)
    slot = write_slot(slot, PaddedObject{star.object.pose, {}, {star.object.tint, 0}});
  return slot;
}

WGPUBindGroupLayoutEntry uniform(std::uint32_t binding, bool is_dynamic) {
  return {.binding = binding,
          .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
          .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = is_dynamic}};
}

}  // namespace

Recipe::Recipe(const Host& host, std::span<const Star> backdrop)
    : host_(host),
      backdrop_(backdrop.begin(), backdrop.end()),
      queue_(wgpuDeviceGetQueue(host.device.device), wgpuQueueRelease) {
  WGPUDevice device = host.device.device;
  const std::array<std::vector<WGPUBindGroupLayoutEntry>, 2> entries{
      {{uniform(0, false),
        uniform(1, true),
        {.binding = 2,
         .visibility = WGPUShaderStage_Fragment,
         .texture = {.sampleType = WGPUTextureSampleType_Float,
                     .viewDimension = WGPUTextureViewDimension_2D}},
        {.binding = 3,
         .visibility = WGPUShaderStage_Fragment,
         .sampler = {.type = WGPUSamplerBindingType_Filtering}}},
       {uniform(0, true)}}};
  for (std::size_t group = 0; group < entries.size(); ++group) {
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries[group].size(),
                                                   .entries = entries[group].data()};
    layouts_[group] = {wgpuDeviceCreateBindGroupLayout(device, &descriptor),
                       wgpuBindGroupLayoutRelease};
  }
  const std::array handles{layouts_[0].get(), layouts_[1].get()};
  const WGPUPipelineLayoutDescriptor layout{.bindGroupLayoutCount = handles.size(),
                                            .bindGroupLayouts = handles.data()};
  host.with_pipeline([&](WGPURenderPipelineDescriptor descriptor) {
    WGPUFragmentState fragment = *descriptor.fragment;
    descriptor.fragment = &fragment;
    descriptor.layout = wgpuDeviceCreatePipelineLayout(device, &layout);
    descriptor.vertex.module = fragment.module =
        ferry::webgpu::create_shader_module(device, std::string(shader) + declarations);
    descriptor.vertex.entryPoint = ferry::webgpu::string_of("vertex");
    fragment.entryPoint = ferry::webgpu::string_of("fragment");
    pipeline_ = {wgpuDeviceCreateRenderPipeline(device, &descriptor), wgpuRenderPipelineRelease};
    wgpuShaderModuleRelease(fragment.module);
    wgpuPipelineLayoutRelease(descriptor.layout);
  });
}

void Recipe::make_room(std::size_t stars) {
  const std::size_t camera_offset = (looks.size() + backdrop_.size()) * slot_size;
  slots_.resize(camera_offset + (1 + stars) * slot_size);
  std::byte* slot = slots_.data();
  for (const Look& look : looks) slot = write_slot(slot, PaddedLook{look.glow, look.flares, {}});
  write_slots(slot, backdrop_);

  WGPUDevice device = host_.device.device;
  const WGPUBufferDescriptor buffer{.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                    .size = slots_.size()};
  buffer_ = {wgpuDeviceCreateBuffer(device, &buffer), wgpuBufferRelease};
  wgpuQueueWriteBuffer(queue_.get(), buffer_.get(), 0, slots_.data(), camera_offset);
  const std::array<std::vector<WGPUBindGroupEntry>, 2> entries{
      {{{.binding = 0, .buffer = buffer_.get(), .offset = camera_offset, .size = sizeof(glm::vec4)},
        {.binding = 1, .buffer = buffer_.get(), .size = sizeof(PaddedLook)},
        {.binding = 2, .textureView = host_.flare},
        {.binding = 3, .sampler = host_.sampler}},
       {{.binding = 0, .buffer = buffer_.get(), .size = sizeof(PaddedObject)}}}};
  for (std::size_t group = 0; group < entries.size(); ++group) {
    const WGPUBindGroupDescriptor descriptor{.layout = layouts_[group].get(),
                                             .entryCount = entries[group].size(),
                                             .entries = entries[group].data()};
    groups_[group] = {wgpuDeviceCreateBindGroup(device, &descriptor), wgpuBindGroupRelease};
  }
}

Recipe::Counts Recipe::draw(WGPURenderPassEncoder pass, const Camera& camera,
                            std::span<const Star> stars) {
  const std::size_t camera_slot = looks.size() + backdrop_.size();
  const std::size_t size = (1 + stars.size()) * slot_size;
  if (slots_.size() != camera_slot * slot_size + size) make_room(stars.size());
  std::byte* const changing = &slots_[camera_slot * slot_size];
  write_slots(write_slot(changing, camera), stars);
  wgpuQueueWriteBuffer(queue_.get(), buffer_.get(), camera_slot * slot_size, changing, size);

  Counts counts;
  const auto bind = [&](std::uint32_t group, std::size_t slot) {
    const auto offset = static_cast<std::uint32_t>(slot * slot_size);
    wgpuRenderPassEncoderSetBindGroup(pass, group, groups_[group].get(), 1, &offset);
    ++counts.binds;
  };
  std::size_t bound_look = looks.size();
  const auto draw_all = [&](std::span<const Star> all, std::size_t slot) {
    for (const Star& star : all) {
      if (star.kind != bound_look) bind(0, bound_look = star.kind);
      bind(1, slot++);
      wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
    }
    counts.draws += all.size();
  };
  wgpuRenderPassEncoderSetPipeline(pass, pipeline_.get());
  draw_all(stars, camera_slot + 1);
  draw_all(backdrop_, looks.size());
  return counts;
}
