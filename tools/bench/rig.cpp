#include "bench/rig.hpp"

#include <cstddef>

#include "gpu/pipeline.hpp"

namespace ferry::tool::bench {

Rig::Rig(const gpu::Device& device, const Workload& workload)
    : device_(device),
      workload_(workload),
      target_(device, {.extent = extent, .depth = gpu::Depth::test}),
      vertices_(gpu::Buffer::upload(device, std::as_bytes(std::span(workload.vertices)),
                                    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
      indices_(gpu::Buffer::upload(device, std::as_bytes(std::span(workload.indices)),
                                   VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {}

gpu::Owned<VkPipeline> Rig::make_pipeline(VkPipelineLayout layout,
                                          std::span<const std::uint32_t> vertex,
                                          std::span<const std::uint32_t> fragment) const {
  return gpu::make_pipeline(
      device_, target_,
      {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
       .layout = layout,
       .bindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
       .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
                      {1, 0, VK_FORMAT_R32_SFLOAT, offsetof(Vertex, brightness)}},
       .cull = workload_.closed ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE});
}

void Rig::begin_pass(VkCommandBuffer cmd) const {
  target_.begin(cmd, {.float32 = {0, 0, 0, 1}});
  VkBuffer vertices = vertices_.handle();
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(cmd, 0, 1, &vertices, &start);
  vkCmdBindIndexBuffer(cmd, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace ferry::tool::bench
