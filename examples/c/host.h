/* The least Vulkan 1.3 renderer that can draw one picture without a window. It knows nothing of
 * ferry, and has no descriptor code. It ends the program when Vulkan fails. */
#ifndef HOST_H
#define HOST_H

#include <vulkan/vulkan.h>

#include <stdbool.h>

typedef struct Host {
  VkInstance instance;
  VkPhysicalDevice gpu;
  VkDevice device;
  uint32_t queue_family;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkImage image;
  VkDeviceMemory image_memory;
  VkImageView view;
  VkBuffer readback;
  VkDeviceMemory readback_memory;
} Host;

Host host_create(void);
void host_destroy(const Host* host);

/* Draws triangle strips, with no vertex buffer. It lacks only the stages and the layout. */
const VkGraphicsPipelineCreateInfo* host_pipeline_info(void);

VkCommandBuffer host_begin_pass(const Host* host);

/* Waits for the picture, and writes it as a PPM file. Returns false, having said why, if it can't.
 */
bool host_submit_and_save(const Host* host, const char* path);

#endif
