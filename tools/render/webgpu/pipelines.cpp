#include "render/webgpu/pipelines.hpp"

#include <array>
#include <utility>

#include "host/failure.hpp"

namespace ferry::tool::render::on_webgpu {
namespace {

using scene::Vertex;

/// In the order of Attribute.
constexpr std::array<WGPUVertexAttribute, 5> vertex_attributes{{
    {.format = WGPUVertexFormat_Float32x3,
     .offset = offsetof(Vertex, position),
     .shaderLocation = 0},
    {.format = WGPUVertexFormat_Float32x3, .offset = offsetof(Vertex, normal), .shaderLocation = 1},
    {.format = WGPUVertexFormat_Float32x4,
     .offset = offsetof(Vertex, tangent),
     .shaderLocation = 2},
    {.format = WGPUVertexFormat_Float32x4, .offset = offsetof(Vertex, uv0), .shaderLocation = 3},
    {.format = WGPUVertexFormat_Float32x4, .offset = offsetof(Vertex, color), .shaderLocation = 4},
}};

WGPUPrimitiveTopology to_webgpu(scene::Topology topology) {
  if (topology == scene::Topology::triangles) return WGPUPrimitiveTopology_TriangleList;
  return topology == scene::Topology::lines ? WGPUPrimitiveTopology_LineList
                                            : WGPUPrimitiveTopology_PointList;
}

}  // namespace

Pipelines::Pipelines(const wgpu::Device& device, const wgpu::Target& target,
                     webgpu::Program program, std::initializer_list<Attribute> attributes)
    : device_(device), target_(target.options()), program_(std::move(program)) {
  for (const Attribute attribute : attributes) {
    attributes_.push_back(vertex_attributes[static_cast<std::size_t>(attribute)]);
  }
}

WGPURenderPipeline Pipelines::get(const scene::PipelineState& state) {
  wgpu::Owned<WGPURenderPipeline>& pipeline = made_[state];
  if (pipeline) return pipeline.get();
  pipeline = wgpu::make_pipeline(
      device_, target_,
      {.fragment = program_.entry_point(Stage::fragment),
       .vertex_stride = sizeof(Vertex),
       .attributes = attributes_,
       .topology = to_webgpu(state.topology),
       .cull = state.double_sided ? WGPUCullMode_None : WGPUCullMode_Back,
       .front_face = state.mirrored ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
       .blend = state.blended,
       .depth_write = !state.blended,
       .depth_bias_slope = target_.depth == wgpu::Depth::sampled ? shadow_bias_slope : 0,
       .create = [&](const WGPURenderPipelineDescriptor& descriptor) {
         return host::value_or_throw(program_.create_render_pipeline(descriptor));
       }});
  return pipeline.get();
}

}  // namespace ferry::tool::render::on_webgpu
