/* The Vulkan 1.3 set-up that the examples share, in C99 so that the C example can use it too. It
 * stands in for your renderer: it has a device, one image to draw to and two frames in flight, and
 * needs no window. It knows nothing of ferry, has no descriptor code, and ends the program when
 * Vulkan fails. Define HOST_USES_VOLK to call Vulkan through volk. */
#ifndef HOST_H
#define HOST_H

#ifdef HOST_USES_VOLK
#include <volk.h>
#else
#include <vulkan/vulkan.h>
#endif

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HOST_FRAMES_IN_FLIGHT 2
#define HOST_MAX_EXTENSIONS 16
#define HOST_MAX_PIPELINES 16
/* The program exits with this status if no device has the extensions and features it asked for. */
#define HOST_EXIT_UNSUPPORTED 77

struct Host;

/* Every field may be left zero. */
struct HostOptions {
  /* The width and height of the image. The default is 512. */
  uint32_t side;
  /* How many frames host_save() writes, one below the other. The default is the last one alone. */
  uint32_t frames_saved;

  /* Device extensions to enable. The host takes the first device that has them all. */
  const char* extensions[HOST_MAX_EXTENSIONS];
  /* Core features to enable. The host fills in sType and pNext. */
  VkPhysicalDeviceFeatures vulkan10;
  VkPhysicalDeviceVulkan12Features vulkan12;
  VkPhysicalDeviceVulkan13Features vulkan13;
  /* A pNext chain of further feature structs, such as VkPhysicalDeviceMeshShaderFeaturesEXT. */
  void* features;

  /* Has the last word on how the device is created. `host` has its instance and gpu by then. */
  VkDeviceCreateInfo (*extend)(const struct Host* host, const VkDeviceCreateInfo* info, void* user);
  void* user;
};

/* Once created, a host must stay at its address. */
struct Host {
  VkInstance instance;
  VkPhysicalDevice gpu;
  VkDevice device;
  VkQueue queue;
  VkCommandPool command_pool;
  /* The number of frames submitted. The timeline semaphore counts those that have finished. */
  uint64_t submitted;

  /* The rest is for host.c alone. */
  uint32_t queue_family;
  VkSemaphore timeline;
  VkCommandBuffer commands[HOST_FRAMES_IN_FLIGHT];
  uint32_t side;
  uint32_t frames_saved;
  VkImage image;
  VkDeviceMemory image_memory;
  VkImageView view;
  VkBuffer readback;
  VkDeviceMemory readback_memory;
  VkViewport viewport;
  VkRect2D area;
  VkPipelineViewportStateCreateInfo viewports;
  VkPipeline pipelines[HOST_MAX_PIPELINES];
  uint32_t pipeline_count;
};

void host_create(struct Host* host, const struct HostOptions* options);
/* The GPU must have finished every frame. */
void host_destroy(const struct Host* host);

/* Ends the program if `result` is an error. `doing` completes "Vulkan error N while ...". */
void host_check(VkResult result, const char* doing);

/* Describes a pipeline that draws triangle strips, with no vertex buffer. It lacks only the stages
 * and the layout. */
VkGraphicsPipelineCreateInfo host_pipeline_info(const struct Host* host);
/* Returns `pipeline`, which is then destroyed along with the host. */
VkPipeline host_own(struct Host* host, VkPipeline pipeline);
/* Changes the layout of a colour image, behind a barrier that waits for all earlier work. */
void host_transition(VkCommandBuffer cmd, VkImage image, VkImageLayout from, VkImageLayout to);

/* Waits until another frame may be in flight, and begins its command buffer. */
VkCommandBuffer host_begin_commands(const struct Host* host);
/* Begins the frame's render pass, which clears the image. */
void host_begin_rendering(const struct Host* host);
/* Does both of the above. */
VkCommandBuffer host_begin_pass(const struct Host* host);
/* Ends the render pass and submits the frame. */
void host_submit(struct Host* host);
void host_submit_and_wait(struct Host* host);
/* Returns the number of frames that the GPU has finished. */
uint64_t host_finished(const struct Host* host);

/* Waits for all frames, and writes a PPM file. Returns false, having said why, if it can't. */
bool host_save(const struct Host* host, const char* path);

#ifdef __cplusplus
}

/// Declare it before the ferry context, so that the device outlives the context.
struct ScopedHost : Host {
  explicit ScopedHost(const HostOptions& options = {}) { host_create(this, &options); }
  ScopedHost(const ScopedHost&) = delete;
  ScopedHost& operator=(const ScopedHost&) = delete;
  ~ScopedHost() { host_destroy(this); }
};
#endif

#endif
