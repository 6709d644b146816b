// What a host makes for itself, where it uses ferry only in part.
#pragma once

#include "gpu/pipeline.hpp"
#include "vulkan/objects.hpp"

namespace ferry::test {

inline constexpr VkShaderStageFlags both_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// A set layout of the host's, with one buffer at binding 0.
class OneBuffer {
 public:
  OneBuffer(const Rig& rig, VkDescriptorType type)
      : device_(rig.device().handle()),
        binding_{0, type, 1, both_stages},
        handle_(FERRY_GPU_CREATE(DescriptorSetLayout, device_, info())),
        layout_(value_of(rig.context().adopt_layout(handle_.get(), info()))) {}

  [[nodiscard]] const vk::SetLayout& layout() const { return layout_; }

  void write(VkDescriptorSet set, const VkDescriptorBufferInfo& buffer) const {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = binding_.descriptorType,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }

  [[nodiscard]] vk::LastingSet lasting(const VkDescriptorBufferInfo& buffer) const {
    vk::LastingSet set = value_of(layout_.allocate());
    write(set.handle(), buffer);
    return set;
  }

 private:
  [[nodiscard]] VkDescriptorSetLayoutCreateInfo info() const {
    return {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = 1,
            .pBindings = &binding_};
  }

  VkDevice device_;
  VkDescriptorSetLayoutBinding binding_;
  gpu::Owned<VkDescriptorSetLayout> handle_;
  vk::SetLayout layout_;
};

inline void bind_set(VkCommandBuffer cmd, VkPipelineLayout layout, std::uint32_t number,
                     VkDescriptorSet set, std::optional<std::uint32_t> offset = std::nullopt) {
  vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, number, 1, &set,
                          offset ? 1 : 0, offset ? &*offset : nullptr);
}

/// A pipeline that ferry has no part in, whose only set has a dynamic offset.
class HostPipeline {
 public:
  HostPipeline(const Rig& rig, const Probe& probe, const OneBuffer& set) {
    VkDescriptorSetLayout set_layout = set.layout().handle();
    const VkPushConstantRange range{both_stages, 0, sizeof(Pixel)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set_layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    layout_ = FERRY_GPU_CREATE(PipelineLayout, rig.device().handle(), info);
    const auto vertex = compile(Stage::vertex, probe.vertex_source());
    const auto fragment = compile(Stage::fragment, probe.fragment_source());
    pipeline_ = gpu::make_pipeline(
        rig.device(), rig.target(),
        {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
         .layout = layout_.get()});
  }

  /// It also pushes constants, which disturbs any that were pushed before.
  void draw(VkCommandBuffer cmd, VkDescriptorSet set, std::uint32_t offset) const {
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
    bind_set(cmd, layout_.get(), 0, set, offset);
    vkCmdPushConstants(cmd, layout_.get(), both_stages, 0, sizeof white, white.data());
    vkCmdDraw(cmd, 3, 1, 0, 0);
  }

 private:
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkPipeline> pipeline_;
};

}  // namespace ferry::test
