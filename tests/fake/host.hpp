// For the fake driver's own tests.
#pragma once

#include <array>
#include <cstring>

#include "fake/driver.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::fake {

inline constexpr VkDescriptorType dynamic_uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
inline constexpr VkDescriptorType inline_block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
inline constexpr VkShaderStageFlags vertex = VK_SHADER_STAGE_VERTEX_BIT;
inline constexpr VkDeviceSize buffer_size = 32768;

inline constexpr std::string_view shader = R"(#version 450
layout(set = 1, binding = 0) uniform Block { uvec2 words; } block;
layout(push_constant) uniform Pushed { uvec2 words; } pushed;
void main() { gl_Position = vec4(block.words, pushed.words); })";

/// Hand-written Vulkan that is right until a test breaks one step of it.
struct Host {
  explicit Host(Config config = {}) : driver(std::move(config)) {
    const VkBufferCreateInfo buffer_info{
        .size = buffer_size,
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const VkMemoryAllocateInfo memory_info{.allocationSize = buffer_size};
    FERRY_FAKE(driver, vkCreateBuffer)(device, &buffer_info, nullptr, &buffer);
    FERRY_FAKE(driver, vkAllocateMemory)(device, &memory_info, nullptr, &memory);
    FERRY_FAKE(driver, vkBindBufferMemory)(device, buffer, memory, 0);
    FERRY_FAKE(driver, vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);

    const VkDescriptorPoolSize size{dynamic_uniform, 1};
    const VkDescriptorPoolCreateInfo pool_info{
        .maxSets = 2, .poolSizeCount = 1, .pPoolSizes = &size};
    FERRY_FAKE(driver, vkCreateDescriptorPool)(device, &pool_info, nullptr, &pool);
    allocate(set);
    write(0, 8);
    pipeline = driver.create_pipeline({layout, {spirv}});
  }

  VkDescriptorSetLayout make_set_layout(std::uint32_t count,
                                        VkShaderStageFlags stages = vertex) const {
    return make_set_layout({0, dynamic_uniform, count, stages});
  }

  VkDescriptorSetLayout make_set_layout(const VkDescriptorSetLayoutBinding& binding,
                                        VkDescriptorSetLayoutCreateFlags flags = 0) const {
    const VkDescriptorSetLayoutCreateInfo info{
        .flags = flags, .bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout made = VK_NULL_HANDLE;
    FERRY_FAKE(driver, vkCreateDescriptorSetLayout)(device, &info, nullptr, &made);
    return made;
  }

  VkPipelineLayout make_layout(VkDescriptorSetLayout each, std::uint32_t push_bytes,
                               std::uint32_t sets = 2) const {
    const std::vector<VkDescriptorSetLayout> layouts(sets, each);
    const VkPushConstantRange range{vertex, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{.setLayoutCount = sets,
                                          .pSetLayouts = layouts.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    VkPipelineLayout made = VK_NULL_HANDLE;
    FERRY_FAKE(driver, vkCreatePipelineLayout)(device, &info, nullptr, &made);
    return made;
  }

  VkResult allocate(VkDescriptorSet& made) {
    const VkDescriptorSetAllocateInfo info{
        .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    return FERRY_FAKE(driver, vkAllocateDescriptorSets)(device, &info, &made);
  }

  void write(VkDeviceSize offset, VkDeviceSize range, VkDescriptorType type = dynamic_uniform) {
    const VkDescriptorBufferInfo info{buffer, offset, range};
    const VkWriteDescriptorSet update{
        .dstSet = set, .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &info};
    FERRY_FAKE(driver, vkUpdateDescriptorSets)(device, 1, &update, 0, nullptr);
  }

  void store(std::size_t offset, const std::vector<std::uint32_t>& words) const {
    std::memcpy(static_cast<std::byte*>(mapped) + offset, words.data(), 4 * words.size());
  }

  VkResult flush(VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE) {
    const VkMappedMemoryRange range{.memory = memory, .offset = offset, .size = size};
    return FERRY_FAKE(driver, vkFlushMappedMemoryRanges)(device, 1, &range);
  }

  void bind(const std::vector<std::uint32_t>& offsets, VkPipelineLayout with = VK_NULL_HANDLE,
            std::uint32_t number = 1) {
    const auto bind_sets = FERRY_FAKE(driver, vkCmdBindDescriptorSets);
    bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, with != VK_NULL_HANDLE ? with : layout,
              number, 1, &set, static_cast<std::uint32_t>(offsets.size()), offsets.data());
  }

  void push(std::uint32_t size, VkShaderStageFlags stages = vertex) const {
    const std::array<std::uint32_t, 4> words{7, 8};
    FERRY_FAKE(driver, vkCmdPushConstants)(commands, layout, stages, 0, size, words.data());
  }

  void prepare(std::uint32_t push_bytes = 8) {
    FERRY_FAKE(driver, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bind({256});
    push(push_bytes);
  }

  void draw() const { FERRY_FAKE(driver, vkCmdDraw)(commands, 3, 1, 0, 0); }

  void draw_indirect(std::uint32_t count) const {
    FERRY_FAKE(driver, vkCmdDrawIndirect)
    (commands, buffer, 1024, count, sizeof(VkDrawIndirectCommand));
  }

  void copy(VkDeviceSize from, VkDeviceSize to) const {
    const VkBufferCopy region{from, to, 8};
    FERRY_FAKE(driver, vkCmdCopyBuffer)(commands, buffer, buffer, 1, &region);
  }

  void barrier(VkPipelineStageFlags to = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) const {
    const VkMemoryBarrier all{
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    const auto record = FERRY_FAKE(driver, vkCmdPipelineBarrier);
    record(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, to, 0, 1, &all, 0, nullptr, 0, nullptr);
  }

  void make_inline_pool(std::uint32_t bytes, std::uint32_t bindings) {
    const VkDescriptorPoolSize size{inline_block, bytes};
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, bindings};
    const VkDescriptorPoolCreateInfo info{
        .pNext = &blocks, .maxSets = 9, .poolSizeCount = 1, .pPoolSizes = &size};
    FERRY_FAKE(driver, vkCreateDescriptorPool)(device, &info, nullptr, &pool);
  }

  void write_inline(std::uint32_t offset, std::uint32_t count, std::uint32_t word) {
    const VkWriteDescriptorSetInlineUniformBlock data{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr, sizeof word, &word};
    const VkWriteDescriptorSet update{.pNext = &data,
                                      .dstSet = set,
                                      .dstArrayElement = offset,
                                      .descriptorCount = count,
                                      .descriptorType = inline_block};
    FERRY_FAKE(driver, vkUpdateDescriptorSets)(device, 1, &update, 0, nullptr);
  }

  VkDescriptorUpdateTemplate make_template(const VkDescriptorUpdateTemplateEntry& entry) {
    const VkDescriptorUpdateTemplateCreateInfo info{.descriptorUpdateEntryCount = 1,
                                                    .pDescriptorUpdateEntries = &entry,
                                                    .descriptorSetLayout = set_layout};
    VkDescriptorUpdateTemplate made = VK_NULL_HANDLE;
    FERRY_FAKE(driver, vkCreateDescriptorUpdateTemplate)(device, &info, nullptr, &made);
    return made;
  }

  Execution run() {
    prepare();
    draw();
    return driver.submit(commands);
  }

  Driver driver;
  VkDevice device = driver.device();
  VkCommandBuffer commands = driver.begin();
  std::vector<std::uint32_t> spirv = compile(Stage::vertex, shader);
  VkDescriptorSetLayout set_layout = make_set_layout(1);
  VkPipelineLayout layout = make_layout(set_layout, 8);
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  void* mapped = nullptr;
  VkDescriptorPool pool = VK_NULL_HANDLE;
  VkDescriptorSet set = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

}  // namespace ferry::test::fake
