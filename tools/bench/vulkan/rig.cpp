#include "bench/vulkan/rig.hpp"

#include <glm/packing.hpp>

#include <array>
#include <cstddef>

#include "gpu/pipeline.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

constexpr VkClearColorValue background{.float32 = {0, 0, 0, 1}};

/// A chequer of two colours that no other index has.
gpu::Image make_chequer(const gpu::Device& device, std::uint32_t index) {
  const std::uint32_t light = glm::packUnorm4x8(color_of(index));
  const std::uint32_t dark = glm::packUnorm4x8(0.5F * color_of(index + texture_count));
  const std::array texels{light, dark, dark, light};
  return gpu::make_texture(device, {2, 2}, VK_FORMAT_R8G8B8A8_UNORM,
                           std::as_bytes(std::span(texels)), gpu::Mipmaps::none);
}

}  // namespace

Rig::Rig(const host::Device& host, const Workload& workload)
    : host_(host),
      device_(host.gpu()),
      workload_(workload),
      target_(device_, {.extent = extent, .depth = gpu::Depth::test}),
      vertices_(gpu::Buffer::upload(device_, std::as_bytes(std::span(workload.vertices)),
                                    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
      indices_(gpu::Buffer::upload(device_, std::as_bytes(std::span(workload.indices)),
                                   VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {
  if (workload.textures == 0) return;
  for (std::uint32_t index = 0; index < workload.textures; ++index) {
    textures_.push_back(make_chequer(device_, index));
  }
  sampler_ = gpu::make_sampler(device_, {.mag_filter = VK_FILTER_NEAREST,
                                         .min_filter = VK_FILTER_NEAREST,
                                         .mipmap_mode = VK_SAMPLER_MIPMAP_MODE_NEAREST});
}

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
       .cull = workload_.closed ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
       .depth_test = !workload_.layered});
}

void Rig::begin_pass(VkCommandBuffer cmd) const {
  target_.begin(cmd, background);
  bind_geometry(cmd);
}

void Rig::begin_pass_of_secondaries(VkCommandBuffer cmd) const {
  target_.begin(cmd, background, 1, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

void Rig::continue_pass(VkCommandBuffer secondary) const {
  target_.begin_secondary(secondary);
  bind_geometry(secondary);
}

void Rig::bind_geometry(VkCommandBuffer cmd) const {
  VkBuffer vertices = vertices_.handle();
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(cmd, 0, 1, &vertices, &start);
  vkCmdBindIndexBuffer(cmd, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace ferry::tool::bench
