#include "bench/vulkan/rig.hpp"

#include <array>
#include <cstddef>

#include "gpu/pipeline.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

constexpr VkClearColorValue background{.float32 = {0, 0, 0, 1}};

/// What the pipelines of all passes have in common.
gpu::PipelineOptions vertex_state(const Workload& workload, VkPipelineLayout layout,
                                  std::span<const std::uint32_t> vertex) {
  return {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}},
          .layout = layout,
          .bindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
          .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)}},
          .cull = workload.closed ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
          .depth_test = !workload.layered};
}

}  // namespace

Fixtures::Fixtures(const gpu::Device& device, bool validated)
    : validated_(validated),
      target_(device, {.extent = Rig::extent, .depth = gpu::Depth::test}),
      sampler_(gpu::make_sampler(device, {.mag_filter = VK_FILTER_NEAREST,
                                          .min_filter = VK_FILTER_NEAREST,
                                          .mipmap_mode = VK_SAMPLER_MIPMAP_MODE_NEAREST})) {}

Rig::Rig(const host::Device& host, const Workload& workload, std::shared_ptr<Fixtures> fixtures)
    : host_(host),
      device_(host.gpu()),
      workload_(workload),
      fixtures_(fixtures ? std::move(fixtures) : std::make_shared<Fixtures>(device_, false)),
      target_(fixtures_->target_),
      indices_(gpu::Buffer::upload(device_, std::as_bytes(std::span(workload.indices)),
                                   VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {
  for (const std::vector<Vertex>& vertices : workload.vertex_buffers) {
    vertices_.push_back(gpu::Buffer::upload(device_, std::as_bytes(std::span(vertices)),
                                            VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    vertex_handles_.push_back(vertices_.back().handle());
  }
  std::vector<gpu::Image>& textures = fixtures_->textures_;
  while (textures.size() < workload.textures) {
    const std::array texels = chequer_of(static_cast<std::uint32_t>(textures.size()));
    textures.push_back(gpu::make_texture(device_, {2, 2}, VK_FORMAT_R8G8B8A8_UNORM,
                                         std::as_bytes(std::span(texels)), gpu::Mipmaps::none));
  }
  if (workload.shadow_passes != 0) shadow_maps_.emplace(device_, workload.shadow_passes, sampler());
}

gpu::Owned<VkPipeline> Rig::make_pipeline(VkPipelineLayout layout,
                                          std::span<const std::uint32_t> vertex,
                                          std::span<const std::uint32_t> fragment) const {
  gpu::PipelineOptions options = vertex_state(workload_, layout, vertex);
  options.stages.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, fragment});
  options.attributes.push_back({1, 0, VK_FORMAT_R32_SFLOAT, offsetof(Vertex, brightness)});
  return gpu::make_pipeline(device_, target_, options);
}

gpu::Owned<VkPipeline> Rig::make_shadow_pipeline(VkPipelineLayout layout,
                                                 std::span<const std::uint32_t> vertex) const {
  return gpu::make_pipeline(device_, (*shadow_maps_)[0], vertex_state(workload_, layout, vertex));
}

void Rig::begin_pass(VkCommandBuffer cmd) const {
  target_.begin(cmd, background);
  bind_geometry(cmd);
}

void Rig::begin_shadow_pass(VkCommandBuffer cmd, std::uint32_t pass) const {
  (*shadow_maps_)[pass].begin(cmd);
  bind_geometry(cmd);
}

void Rig::begin_pass_of_secondaries(VkCommandBuffer cmd) const {
  target_.begin(cmd, background, 1, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

void Rig::continue_pass(VkCommandBuffer secondary) const {
  target_.begin_secondary(secondary);
  bind_geometry(secondary);
}

std::vector<std::uint8_t> Rig::read_pixels() const {
  std::vector<std::uint8_t> pixels = target_.read_pixels();
  if (shadow_maps_) shadow_maps_->read_into(pixels);
  return pixels;
}

void Rig::bind_geometry(VkCommandBuffer cmd) const {
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(cmd, 0, 1, vertex_handles_.data(), &start);
  vkCmdBindIndexBuffer(cmd, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace ferry::tool::bench
