// A renderer as it was before it met ferry, and still is: volk, VMA, a timeline semaphore, a global
// descriptor set and no exceptions. It draws without a window, and ends the program if Vulkan
// fails.
#pragma once

#include <volk.h>

#include <vk_mem_alloc.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

void check(VkResult result, const char* doing);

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
class Engine {
 public:
  static constexpr std::uint32_t frames_in_flight = 2;
  static constexpr std::uint32_t side = 256;

  /// The film has room for `frames` pictures.
  explicit Engine(std::uint32_t frames);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  Buffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  VkDescriptorSetLayout create_set_layout(const VkDescriptorSetLayoutCreateInfo& info);
  VkDescriptorSet create_set(VkDescriptorSetLayout layout, VkDescriptorType type,
                             const VkDescriptorBufferInfo& buffer);
  VkPipelineLayout create_pipeline_layout(std::span<const VkDescriptorSetLayout> sets);
  /// Draws triangle strips, with no vertex buffer. It lacks only the stages and the layout.
  static VkGraphicsPipelineCreateInfo pipeline_info();
  /// Destroys `pipeline` along with the engine.
  VkPipeline own(VkPipeline pipeline) { return pipelines_.emplace_back(pipeline); }
  VkPipeline create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> vertex,
                             std::span<const std::uint32_t> fragment);

  /// Waits until a frame may start, begins its render pass and draws the backdrop.
  Frame begin_frame();
  void submit(const Frame& frame);
  /// The newest frame that the GPU has finished.
  [[nodiscard]] std::uint64_t last_finished() const;
  /// Waits for all frames, and writes them one below the other as a PPM file. Returns false, having
  /// said why, if it can't.
  [[nodiscard]] bool save(const char* path) const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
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
  void create_device();
  void create_frames();
  void create_target();
  void create_backdrop();
  void wait_for(std::uint64_t frame) const;
  void transition(VkCommandBuffer cmd, VkImageLayout from, VkImageLayout to) const;

  std::uint32_t queue_family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkSemaphore timeline_ = VK_NULL_HANDLE;
  std::uint64_t submitted_ = 0;
  VkCommandPool command_pool_ = VK_NULL_HANDLE;
  std::array<VkCommandBuffer, frames_in_flight> commands_{};

  VkImage image_ = VK_NULL_HANDLE;
  VmaAllocation image_memory_ = nullptr;
  VkImageView view_ = VK_NULL_HANDLE;
  Buffer film_;
  VkPipelineLayout backdrop_layout_ = VK_NULL_HANDLE;
  VkPipeline backdrop_ = VK_NULL_HANDLE;

  std::vector<Buffer> buffers_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  std::vector<VkDescriptorPool> descriptor_pools_;
  std::vector<VkPipelineLayout> pipeline_layouts_;
  std::vector<VkPipeline> pipelines_;
};
