// What an engine has before it meets ferry: a device, a texture, a shader and a pipeline's state.
#pragma once

#include <ferry/webgpu/context.hpp>

struct Host {
  ferry::webgpu::DeviceInfo device;
  WGPUTextureFormat target_format;
  WGPUTextureView flare;
  WGPUSampler sampler;

  /// Calls `create` with an ordinary pipeline that adds light. It lacks its stages and its layout.
  template <class Create>
  auto with_pipeline(Create create) const {
    const WGPUBlendComponent add{WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_One};
    const WGPUBlendState blend{add, add};
    const WGPUColorTargetState target{
        .format = target_format, .blend = &blend, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
    return create(
        WGPURenderPipelineDescriptor{.primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
                                     .multisample = {.count = 1, .mask = ~0U},
                                     .fragment = &fragment});
  }
};

/// It lacks its structs, its bindings, camera(), object(draw) and look(draw).
inline constexpr const char* shader = R"(
struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat, either) draw: u32,
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Varyings {
  let corner = vec2f(f32(index & 1), f32(index >> 1)) * 2 - 1;
  let pose = object(draw).pose;
  return Varyings(vec4f((pose.centre + pose.axes * corner) * camera().scale, 0, 1), corner, draw);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  let tint = object(in.draw).tint;
  let own = look(in.draw);
  if (own.flares) {
    return vec4f(tint * textureSample(flare, bilinear, in.corner * 0.5 + 0.5).r, 0);
  }
  let steps = min(length(in.corner), 1) * 4;
  let inner = min(u32(steps), 3);
  return vec4f(tint * mix(own.glow[inner], own.glow[inner + 1], steps - f32(inner)), 0);
})";
