#include "bench/vulkan/shadow_maps.hpp"

#include "bench/vulkan/hand/setup.hpp"
#include "bench_shaders.hpp"
#include "gpu/commands.hpp"
#include "gpu/pipeline.hpp"

namespace ferry::tool::bench {

ShadowMaps::ShadowMaps(const gpu::Device& device, std::uint32_t count, VkSampler sampler)
    : device_(device), bits_(device, {.extent = {shadow_map_side, shadow_map_side}}) {
  constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  set_layout_ =
      hand::make_set_layout(device.handle(), {{0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT}});
  VkDescriptorSetLayout set_layout = set_layout_.get();
  pool_ = hand::make_pool(device.handle(), count, {{type, count}});
  sets_ = hand::allocate_sets(device.handle(), pool_.get(), set_layout, count);
  for (VkDescriptorSet set : sets_) {
    const gpu::Target& map = maps_.emplace_back(
        device,
        gpu::TargetOptions{bits_.options().extent, VK_FORMAT_UNDEFINED, gpu::Depth::sampled});
    hand::describe_images(device.handle(), set, 0,
                          {{sampler, map.depth_view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}});
  }
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout};
  layout_ = FERRY_GPU_CREATE(PipelineLayout, device.handle(), info);
  pipeline_ = gpu::make_pipeline(
      device, bits_,
      {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, bench_shaders::cover_vert},
                  {VK_SHADER_STAGE_FRAGMENT_BIT, bench_shaders::depth_bits_frag}},
       .layout = layout_.get()});
}

void ShadowMaps::read_into(std::vector<std::uint8_t>& bytes) const {
  for (VkDescriptorSet set : sets_) {
    gpu::submit_and_wait(device_, [&](VkCommandBuffer cmd) {
      bits_.begin(cmd);
      vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
      vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1, &set, 0,
                              nullptr);
      vkCmdDraw(cmd, 3, 1, 0, 0);
      gpu::Target::end(cmd);
    });
    const std::vector<std::uint8_t> depths = bits_.read_pixels();
    bytes.insert(bytes.end(), depths.begin(), depths.end());
  }
}

}  // namespace ferry::tool::bench
