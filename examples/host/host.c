#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Host Host;
typedef struct HostOptions HostOptions;

static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void host_check(VkResult result, const char* doing) {
  if (result >= VK_SUCCESS) return;
  fprintf(stderr, "Vulkan error %d while %s\n", result, doing);
  exit(result == VK_ERROR_FEATURE_NOT_PRESENT ? HOST_EXIT_UNSUPPORTED : 1);
}

static bool has_extension(VkPhysicalDevice gpu, const char* name) {
  uint32_t count = 0;
  host_check(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, NULL), "counting extensions");
  VkExtensionProperties* offered = calloc(count + 1, sizeof *offered);
  if (offered == NULL) host_check(VK_ERROR_OUT_OF_HOST_MEMORY, "listing extensions");
  host_check(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, offered),
             "listing extensions");
  bool found = false;
  for (uint32_t i = 0; i < count; ++i) found = found || strcmp(offered[i].extensionName, name) == 0;
  free(offered);
  return found;
}

static void create_instance(Host* host) {
#ifdef HOST_USES_VOLK
  host_check(volkInitialize(), "loading Vulkan");
#endif
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  /* The loader lists MoltenVK's device only on request. An old loader refuses that request. */
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                   .pApplicationInfo = &application,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &portability};
  if (vkCreateInstance(&instance, NULL, &host->instance) != VK_SUCCESS) {
    instance.flags = instance.enabledExtensionCount = 0;
    host_check(vkCreateInstance(&instance, NULL, &host->instance), "creating the instance");
  }
#ifdef HOST_USES_VOLK
  volkLoadInstance(host->instance);
#endif
}

static VkPhysicalDevice choose_gpu(VkInstance instance, const char* const* extensions,
                                   uint32_t extension_count) {
  VkPhysicalDevice gpus[16];
  uint32_t count = 16;
  host_check(vkEnumeratePhysicalDevices(instance, &count, gpus), "listing devices");
  if (count == 0) host_check(VK_ERROR_INITIALIZATION_FAILED, "looking for a device");
  uint32_t found = 0;
  for (uint32_t i = 0; i < count; ++i) {
    found = 0;
    while (found < extension_count && has_extension(gpus[i], extensions[found])) ++found;
    if (found == extension_count) return gpus[i];
  }
  fprintf(stderr, "This example needs a device with %s\n", extensions[found]);
  exit(HOST_EXIT_UNSUPPORTED);
}

static uint32_t graphics_family(VkPhysicalDevice gpu) {
  VkQueueFamilyProperties families[16];
  uint32_t count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
  uint32_t family = 0;
  while ((families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
    if (++family == count) host_check(VK_ERROR_INITIALIZATION_FAILED, "looking for a queue");
  }
  return family;
}

static void create_device(Host* host, const HostOptions* options) {
  const char* extensions[HOST_MAX_EXTENSIONS + 1] = {NULL};
  uint32_t count = 0;
  for (; count < HOST_MAX_EXTENSIONS && options->extensions[count] != NULL; ++count)
    extensions[count] = options->extensions[count];
  host->gpu = choose_gpu(host->instance, extensions, count);
  /* MoltenVK's device has this extension, and must then be created with it. */
  const char* const subset = "VK_KHR_portability_subset";
  if (has_extension(host->gpu, subset)) extensions[count++] = subset;

  VkPhysicalDeviceVulkan13Features vulkan13 = options->vulkan13;
  vulkan13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
  vulkan13.pNext = options->features;
  vulkan13.dynamicRendering = VK_TRUE;
  VkPhysicalDeviceVulkan12Features vulkan12 = options->vulkan12;
  vulkan12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  vulkan12.pNext = &vulkan13;
  vulkan12.timelineSemaphore = VK_TRUE;

  host->queue_family = graphics_family(host->gpu);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = host->queue_family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &vulkan12,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = count,
                             .ppEnabledExtensionNames = extensions,
                             .pEnabledFeatures = &options->vulkan10};
  if (options->extend != NULL) info = options->extend(host, &info, options->user);
  host_check(vkCreateDevice(host->gpu, &info, NULL, &host->device), "creating a Vulkan 1.3 device");
#ifdef HOST_USES_VOLK
  volkLoadDevice(host->device);
#endif
  vkGetDeviceQueue(host->device, host->queue_family, 0, &host->queue);
}

static VkDeviceSize picture_bytes(const Host* host) {
  return (VkDeviceSize)host->side * host->side * 4;
}

static VkDeviceMemory allocate(const Host* host, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(host->gpu, &types);
  /* Vulkan guarantees a type for both of the uses in this file. */
  uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1U) == 0 ||
         (types.memoryTypes[type].propertyFlags & flags) != flags)
    ++type;
  const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  host_check(vkAllocateMemory(host->device, &info, NULL, &memory), "allocating memory");
  return memory;
}

static void create_target(Host* host) {
  VkDevice device = host->device;
  const VkImageCreateInfo image = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {host->side, host->side, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  host_check(vkCreateImage(device, &image, NULL, &host->image), "creating the image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, host->image, &needs);
  host->image_memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  host_check(vkBindImageMemory(device, host->image, host->image_memory, 0), "binding the image");
  const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = host->image,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = format,
                                      .subresourceRange = whole_image};
  host_check(vkCreateImageView(device, &view, NULL, &host->view), "creating the image's view");

  const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = picture_bytes(host) * host->frames_saved,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  host_check(vkCreateBuffer(device, &buffer, NULL, &host->readback), "creating the buffer");
  vkGetBufferMemoryRequirements(device, host->readback, &needs);
  host->readback_memory = allocate(
      host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  host_check(vkBindBufferMemory(device, host->readback, host->readback_memory, 0),
             "binding the buffer");
}

static void create_frames(Host* host) {
  const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                           .pNext = &type};
  host_check(vkCreateSemaphore(host->device, &semaphore, NULL, &host->timeline),
             "creating the timeline");
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = host->queue_family};
  host_check(vkCreateCommandPool(host->device, &pool, NULL, &host->command_pool),
             "creating a command pool");
  const VkCommandBufferAllocateInfo buffers = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = host->command_pool,
      .commandBufferCount = HOST_FRAMES_IN_FLIGHT};
  host_check(vkAllocateCommandBuffers(host->device, &buffers, host->commands),
             "allocating command buffers");
}

void host_create(Host* host, const HostOptions* options) {
  const uint32_t side = options->side != 0 ? options->side : 512;
  *host = (Host){.side = side,
                 .frames_saved = options->frames_saved != 0 ? options->frames_saved : 1,
                 .viewport = {0, 0, (float)side, (float)side, 0, 1},
                 .area = {{0, 0}, {side, side}},
                 .viewports = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               .viewportCount = 1,
                               .pViewports = &host->viewport,
                               .scissorCount = 1,
                               .pScissors = &host->area}};
  create_instance(host);
  create_device(host, options);
  create_target(host);
  create_frames(host);
}

void host_destroy(const Host* host) {
  for (uint32_t i = 0; i < host->pipeline_count; ++i)
    vkDestroyPipeline(host->device, host->pipelines[i], NULL);
  vkDestroyCommandPool(host->device, host->command_pool, NULL);
  vkDestroySemaphore(host->device, host->timeline, NULL);
  vkDestroyBuffer(host->device, host->readback, NULL);
  vkFreeMemory(host->device, host->readback_memory, NULL);
  vkDestroyImageView(host->device, host->view, NULL);
  vkDestroyImage(host->device, host->image, NULL);
  vkFreeMemory(host->device, host->image_memory, NULL);
  vkDestroyDevice(host->device, NULL);
  vkDestroyInstance(host->instance, NULL);
}

VkGraphicsPipelineCreateInfo host_pipeline_info(const Host* host) {
  static const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  static const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  static const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  static const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  static const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xF};
  static const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &opaque};
  static const VkPipelineRenderingCreateInfo rendering = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format};
  return (VkGraphicsPipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                        .pNext = &rendering,
                                        .pVertexInputState = &input,
                                        .pInputAssemblyState = &assembly,
                                        .pViewportState = &host->viewports,
                                        .pRasterizationState = &raster,
                                        .pMultisampleState = &samples,
                                        .pColorBlendState = &blend};
}

VkPipeline host_own(Host* host, VkPipeline pipeline) {
  if (host->pipeline_count == HOST_MAX_PIPELINES)
    host_check(VK_ERROR_TOO_MANY_OBJECTS, "keeping a pipeline");
  host->pipelines[host->pipeline_count++] = pipeline;
  return pipeline;
}

void host_transition(VkCommandBuffer cmd, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = whole_image};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkCommandBuffer current_commands(const Host* host) {
  return host->commands[host->submitted % HOST_FRAMES_IN_FLIGHT];
}

static void wait_for(const Host* host, uint64_t frames) {
  const VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                    .semaphoreCount = 1,
                                    .pSemaphores = &host->timeline,
                                    .pValues = &frames};
  host_check(vkWaitSemaphores(host->device, &wait, UINT64_MAX), "waiting for a frame");
}

VkCommandBuffer host_begin_commands(const Host* host) {
  if (host->submitted >= HOST_FRAMES_IN_FLIGHT)
    wait_for(host, host->submitted + 1 - HOST_FRAMES_IN_FLIGHT);
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  host_check(vkBeginCommandBuffer(current_commands(host), &begin), "beginning a frame");
  return current_commands(host);
}

void host_begin_rendering(const Host* host) {
  VkCommandBuffer cmd = current_commands(host);
  host_transition(cmd, host->image, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                            .imageView = host->view,
                                            .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = host->area,
                                     .layerCount = 1,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &colour};
  vkCmdBeginRendering(cmd, &rendering);
}

VkCommandBuffer host_begin_pass(const Host* host) {
  VkCommandBuffer cmd = host_begin_commands(host);
  host_begin_rendering(host);
  return cmd;
}

void host_submit(Host* host) {
  VkCommandBuffer cmd = current_commands(host);
  vkCmdEndRendering(cmd);
  host_transition(cmd, host->image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy copy = {
      .bufferOffset = host->submitted % host->frames_saved * picture_bytes(host),
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      .imageExtent = {host->side, host->side, 1}};
  vkCmdCopyImageToBuffer(cmd, host->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, host->readback, 1,
                         &copy);
  /* The CPU reads the copy, or else a later frame's copy replaces it. */
  const VkMemoryBarrier copied = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &copied,
                       0, NULL, 0, NULL);
  host_check(vkEndCommandBuffer(cmd), "ending a frame");

  ++host->submitted;
  const VkTimelineSemaphoreSubmitInfo signal = {
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &host->submitted};
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .pNext = &signal,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &cmd,
                               .signalSemaphoreCount = 1,
                               .pSignalSemaphores = &host->timeline};
  host_check(vkQueueSubmit(host->queue, 1, &submit, VK_NULL_HANDLE), "submitting");
}

void host_submit_and_wait(Host* host) {
  host_submit(host);
  host_check(vkQueueWaitIdle(host->queue), "waiting for a frame");
}

uint64_t host_finished(const Host* host) {
  uint64_t frames = 0;
  host_check(vkGetSemaphoreCounterValue(host->device, host->timeline, &frames),
             "reading the timeline");
  return frames;
}

bool host_save(const Host* host, const char* path) {
  host_check(vkQueueWaitIdle(host->queue), "waiting for the frames");
  void* pixels = NULL;
  host_check(vkMapMemory(host->device, host->readback_memory, 0, VK_WHOLE_SIZE, 0, &pixels),
             "reading pixels");
  const uint32_t height = host->side * host->frames_saved;
  FILE* file = fopen(path, "wb");
  bool saved = file != NULL && fprintf(file, "P6\n%u %u\n255\n", host->side, height) > 0;
  for (size_t i = 0; saved && i < (size_t)host->side * height; ++i)
    saved = fwrite((const char*)pixels + 4 * i, 3, 1, file) == 1;
  if (file != NULL && fclose(file) != 0) saved = false;
  if (!saved) perror(path);
  vkUnmapMemory(host->device, host->readback_memory);
  return saved;
}
