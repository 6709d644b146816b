#include "engine.hpp"

#include "shaders.hpp"

namespace {

constexpr float palette[][4] = {{0.2F, 0.2F, 0.2F, 1}, {1, 1, 0, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}};

VkShaderModule create_module(VkDevice device, std::span<const std::uint32_t> words) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size_bytes(),
                                      .pCode = words.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  host_check(vkCreateShaderModule(device, &info, nullptr, &shader), "creating a shader");
  return shader;
}

}  // namespace

Engine::Engine(std::uint32_t frames) : ScopedHost({.side = 256, .frames_saved = frames}) {
  const VmaVulkanFunctions functions{vkGetInstanceProcAddr, vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo allocator{.physicalDevice = gpu,
                                         .device = device,
                                         .pVulkanFunctions = &functions,
                                         .instance = instance,
                                         .vulkanApiVersion = VK_API_VERSION_1_3};
  host_check(vmaCreateAllocator(&allocator, &vma), "creating the allocator");
  create_backdrop();
}

Engine::~Engine() {
  for (auto layout : pipeline_layouts_) vkDestroyPipelineLayout(device, layout, nullptr);
  for (auto pool : descriptor_pools_) vkDestroyDescriptorPool(device, pool, nullptr);
  for (auto layout : set_layouts_) vkDestroyDescriptorSetLayout(device, layout, nullptr);
  for (const Buffer& buffer : buffers_) vmaDestroyBuffer(vma, buffer.handle, buffer.allocation);
  vmaDestroyAllocator(vma);
}

void Engine::create_backdrop() {
  const Buffer colours = create_buffer(sizeof palette, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  host_check(vmaCopyMemoryToAllocation(vma, palette, colours.allocation, 0, sizeof palette),
             "writing the palette");
  global_layout = create_set_layout(global_layout_info);
  global_set =
      create_set(global_layout, palette_binding.descriptorType, {colours.handle, 0, VK_WHOLE_SIZE});
  backdrop_layout_ = create_pipeline_layout({&global_layout, 1});
  backdrop_ = create_pipeline(backdrop_layout_, shaders::backdrop_vert, shaders::colour_frag);
}

Buffer Engine::create_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  const VmaAllocationCreateInfo place{
      .flags = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT,
      .usage = VMA_MEMORY_USAGE_AUTO};
  Buffer& buffer = buffers_.emplace_back();
  VmaAllocationInfo made{};
  host_check(vmaCreateBuffer(vma, &info, &place, &buffer.handle, &buffer.allocation, &made),
             "creating a buffer");
  buffer.bytes = static_cast<std::byte*>(made.pMappedData);
  return buffer;
}

VkDescriptorSetLayout Engine::create_set_layout(const VkDescriptorSetLayoutCreateInfo& info) {
  VkDescriptorSetLayout& layout = set_layouts_.emplace_back();
  host_check(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout), "creating a set layout");
  return layout;
}

VkDescriptorSet Engine::create_set(VkDescriptorSetLayout layout, VkDescriptorType type,
                                   const VkDescriptorBufferInfo& buffer) {
  const VkDescriptorPoolSize size{type, 1};
  const VkDescriptorPoolCreateInfo room{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &size};
  VkDescriptorPool& pool = descriptor_pools_.emplace_back();
  host_check(vkCreateDescriptorPool(device, &room, nullptr, &pool), "creating a descriptor pool");
  const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  host_check(vkAllocateDescriptorSets(device, &one, &set), "allocating a descriptor set");
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  return set;
}

VkPipelineLayout Engine::create_pipeline_layout(std::span<const VkDescriptorSetLayout> sets) {
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data()};
  VkPipelineLayout& layout = pipeline_layouts_.emplace_back();
  host_check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "creating a pipeline layout");
  return layout;
}

VkPipeline Engine::create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> vertex,
                                   std::span<const std::uint32_t> fragment) {
  const std::array<VkPipelineShaderStageCreateInfo, 2> stages{{
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
       .stage = VK_SHADER_STAGE_VERTEX_BIT,
       .module = create_module(device, vertex),
       .pName = "main"},
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
       .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
       .module = create_module(device, fragment),
       .pName = "main"},
  }};
  VkGraphicsPipelineCreateInfo info = host_pipeline_info(this);
  info.stageCount = stages.size();
  info.pStages = stages.data();
  info.layout = layout;
  VkPipeline pipeline = VK_NULL_HANDLE;
  host_check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
             "creating the pipeline");
  for (const auto& stage : stages) vkDestroyShaderModule(device, stage.module, nullptr);
  return host_own(this, pipeline);
}

Frame Engine::begin_frame() {
  VkCommandBuffer cmd = host_begin_pass(this);
  vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, backdrop_);
  vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, backdrop_layout_, 0, 1, &global_set,
                          0, nullptr);
  vkCmdDraw(cmd, 4, 1, 0, 0);
  return {submitted + 1, cmd};
}
