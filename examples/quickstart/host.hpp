// The least Vulkan 1.3 renderer that can draw a picture without a window. It knows nothing of
// ferry, and has no descriptor code. It ends the program when Vulkan fails.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

class Host {
 public:
  /// Gives what to create the device with, from what the host would.
  using Extend = std::function<VkDeviceCreateInfo(const Host&, const VkDeviceCreateInfo&)>;

  explicit Host(const Extend& extend = {});
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Draws triangle strips, with no vertex buffer. It lacks only the stages and the layout.
  static VkGraphicsPipelineCreateInfo pipeline_info();
  /// Destroys `pipeline` along with the host.
  VkPipeline own(VkPipeline pipeline) { return pipelines_.emplace_back(pipeline); }
  /// For shaders and a layout of your own. The host owns the result.
  VkPipeline create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> vertex,
                             std::span<const std::uint32_t> fragment);
  VkPipeline create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> compute);
  VkCommandBuffer begin_commands();
  void begin_rendering();
  /// Both of these.
  VkCommandBuffer begin_pass();
  void submit_and_wait();
  /// Writes the last frame as a PPM file. Returns false, having said why, if it can't.
  [[nodiscard]] bool save(const char* path) const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;

 private:
  void create_device(const Extend& extend);
  void create_target();
  [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs,
                                        VkMemoryPropertyFlags flags) const;
  void transition(VkImageLayout from, VkImageLayout to) const;

  std::uint32_t queue_family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer cmd_ = VK_NULL_HANDLE;
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory image_memory_ = VK_NULL_HANDLE;
  VkImageView view_ = VK_NULL_HANDLE;
  VkBuffer readback_ = VK_NULL_HANDLE;
  VkDeviceMemory readback_memory_ = VK_NULL_HANDLE;
  std::vector<VkPipeline> pipelines_;
};
