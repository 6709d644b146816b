// A renderer as it was before it met ferry, and still is. To the examples' host, which has the
// timeline semaphore, it adds volk, VMA and a global descriptor set. It uses no exceptions.
#pragma once

#include "../host/host.h"  // first, so that volk comes before any other Vulkan header

#include <vk_mem_alloc.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

/// Mapped for as long as it lives.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  VmaAllocation allocation = nullptr;
  std::byte* bytes = nullptr;
};

struct Frame {
  /// From 1. The timeline semaphore reaches it when the frame has finished.
  std::uint64_t number;
  VkCommandBuffer cmd;
};

/// It owns all that its create_*() functions return.
class Engine : public ScopedHost {
 public:
  /// host_save() will write `frames` pictures.
  explicit Engine(std::uint32_t frames);
  ~Engine();

  Buffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  VkDescriptorSetLayout create_set_layout(const VkDescriptorSetLayoutCreateInfo& info);
  VkDescriptorSet create_set(VkDescriptorSetLayout layout, VkDescriptorType type,
                             const VkDescriptorBufferInfo& buffer);
  VkPipelineLayout create_pipeline_layout(std::span<const VkDescriptorSetLayout> sets);
  VkPipeline create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> vertex,
                             std::span<const std::uint32_t> fragment);

  /// Waits until a frame may start, begins its render pass and draws the backdrop.
  Frame begin_frame();

  VmaAllocator vma = nullptr;

  /// Set 0 of every pipeline: the palette.
  static constexpr VkDescriptorSetLayoutBinding palette_binding{
      0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT, nullptr};
  static constexpr VkDescriptorSetLayoutCreateInfo global_layout_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 1,
      .pBindings = &palette_binding};
  VkDescriptorSetLayout global_layout = VK_NULL_HANDLE;
  VkDescriptorSet global_set = VK_NULL_HANDLE;

 private:
  void create_backdrop();

  VkPipelineLayout backdrop_layout_ = VK_NULL_HANDLE;
  VkPipeline backdrop_ = VK_NULL_HANDLE;

  std::vector<Buffer> buffers_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  std::vector<VkDescriptorPool> descriptor_pools_;
  std::vector<VkPipelineLayout> pipeline_layouts_;
};
