// A host that makes its own layouts, writes and binds, and takes only sets or memory from ferry.
#pragma once

#include "strict/rig.hpp"

namespace ferry::test {

/// A pipeline whose vertex stage reads `parts`, all of which are in set 0.
class HostPipeline {
 public:
  HostPipeline(Rig& rig, const std::vector<VkDescriptorSetLayoutBinding>& bindings,
               const std::vector<Part>& parts, const VkDescriptorSetLayoutCreateInfo& info = {})
      : set_layout(rig.host_layout(bindings, info)), rig_(rig) {
    VkDescriptorSetLayout handle = set_layout.handle();
    const VkPipelineLayoutCreateInfo layout_info{.setLayoutCount = 1, .pSetLayouts = &handle};
    FERRY_FAKE(rig.driver, vkCreatePipelineLayout)
    (rig.driver.device(), &layout_info, nullptr, &layout_);
    pipeline_ = rig.driver.create_pipeline({layout_, {compile_stages({parts}).front()}});
  }
  HostPipeline(const HostPipeline&) = delete;
  HostPipeline& operator=(const HostPipeline&) = delete;
  ~HostPipeline() { rig_.driver.destroy(layout_); }

  void draw(VkCommandBuffer commands, VkDescriptorSet set, const Ids& offsets = {}) const {
    constexpr VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
    const auto bind_sets = FERRY_FAKE(rig_.driver, vkCmdBindDescriptorSets);
    FERRY_FAKE(rig_.driver, vkCmdBindPipeline)(commands, graphics, pipeline_);
    bind_sets(commands, graphics, layout_, 0, 1, &set, static_cast<std::uint32_t>(offsets.size()),
              offsets.data());
    FERRY_FAKE(rig_.driver, vkCmdDraw)(commands, 3, 1, 0, 0);
  }

  /// Submits a draw with each set.
  fake::Execution draw_each(const std::vector<VkDescriptorSet>& sets,
                            const Ids& offsets = {}) const {
    VkCommandBuffer commands = rig_.driver.begin();
    for (VkDescriptorSet set : sets) draw(commands, set, offsets);
    return rig_.submit(commands);
  }

  vk::SetLayout set_layout;

 private:
  Rig& rig_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

inline void write_set(const Rig& rig, const VkWriteDescriptorSet& write) {
  FERRY_FAKE(rig.driver, vkUpdateDescriptorSets)(rig.driver.device(), 1, &write, 0, nullptr);
}

inline void write_buffer(const Rig& rig, VkDescriptorSet set, std::uint32_t binding,
                         VkDescriptorType type, const VkDescriptorBufferInfo& buffer) {
  write_set(rig, {.dstSet = set,
                  .dstBinding = binding,
                  .descriptorCount = 1,
                  .descriptorType = type,
                  .pBufferInfo = &buffer});
}

}  // namespace ferry::test
