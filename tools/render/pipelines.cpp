#include "render/pipelines.hpp"

#include <array>
#include <cstddef>

#include "host/pipeline.hpp"

namespace ferry::tool::render {
namespace {

using scene::Vertex;

/// In the order of Attribute.
constexpr std::array<VkVertexInputAttributeDescription, 5> vertex_attributes{{
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, tangent)},
    {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, uv0)},
    {4, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, color)},
}};

VkPrimitiveTopology to_vulkan(scene::Topology topology) {
  if (topology == scene::Topology::triangles) return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  return topology == scene::Topology::lines ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST
                                            : VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
}

}  // namespace

VkPipeline Pipelines::get(const scene::PipelineState& state) {
  auto found = made_.find(state);
  if (found == made_.end()) found = made_.emplace(state, make(state)).first;
  return found->second.get();
}

gpu::Owned<VkPipeline> Pipelines::make(const scene::PipelineState& state) const {
  const bool is_shadow_map = target_.options().depth == gpu::Depth::sampled;
  gpu::PipelineOptions options{
      .bindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
      .topology = to_vulkan(state.topology),
      .cull = state.double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
      .front_face = state.mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .blend = state.blended ? gpu::Blend::alpha : gpu::Blend::none,
      .depth_write = !state.blended,
      .depth_bias_slope = is_shadow_map ? shadow_bias_slope : 0};
  for (const Attribute attribute : attributes_) {
    options.attributes.push_back(vertex_attributes[static_cast<std::size_t>(attribute)]);
  }
  return host::make_pipeline(device_, target_, program_, options);
}

}  // namespace ferry::tool::render
