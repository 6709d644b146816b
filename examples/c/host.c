#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 256
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkRect2D whole_area = {{0, 0}, {SIDE, SIDE}};

static void check(VkResult result, const char* doing) {
  if (result >= VK_SUCCESS) return;
  fprintf(stderr, "Vulkan error %d while %s\n", result, doing);
  exit(1);
}

static bool has_extension(VkPhysicalDevice gpu, const char* name) {
  uint32_t count = 0;
  check(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, NULL), "counting extensions");
  VkExtensionProperties* offered = calloc(count + 1, sizeof *offered);
  if (offered == NULL) check(VK_ERROR_OUT_OF_HOST_MEMORY, "listing extensions");
  check(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, offered), "listing extensions");
  bool found = false;
  for (uint32_t i = 0; i < count; ++i) found = found || strcmp(offered[i].extensionName, name) == 0;
  free(offered);
  return found;
}

static void create_device(Host* host) {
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
    check(vkCreateInstance(&instance, NULL, &host->instance), "creating the instance");
  }
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(host->instance, &count, &host->gpu), "listing devices");
  if (count == 0) check(VK_ERROR_INITIALIZATION_FAILED, "looking for a device");

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(host->gpu, &count, families);
  while ((families[host->queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
    if (++host->queue_family == count) check(VK_ERROR_FEATURE_NOT_PRESENT, "looking for a queue");
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = host->queue_family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkPhysicalDeviceVulkan13Features features = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  /* MoltenVK's device has this extension, and must then be created with it. */
  const char* const subset = "VK_KHR_portability_subset";
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = has_extension(host->gpu, subset),
                                   .ppEnabledExtensionNames = &subset};
  check(vkCreateDevice(host->gpu, &info, NULL, &host->device), "creating a Vulkan 1.3 device");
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
  check(vkAllocateMemory(host->device, &info, NULL, &memory), "allocating memory");
  return memory;
}

static void create_target(Host* host) {
  VkDevice device = host->device;
  const VkImageCreateInfo image = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = FORMAT,
      .extent = {SIDE, SIDE, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  check(vkCreateImage(device, &image, NULL, &host->image), "creating the image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, host->image, &needs);
  host->image_memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device, host->image, host->image_memory, 0), "binding the image");
  const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = host->image,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = FORMAT,
                                      .subresourceRange = whole_image};
  check(vkCreateImageView(device, &view, NULL, &host->view), "creating the image's view");

  const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = SIDE * SIDE * 4,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check(vkCreateBuffer(device, &buffer, NULL, &host->readback), "creating the buffer");
  vkGetBufferMemoryRequirements(device, host->readback, &needs);
  host->readback_memory = allocate(
      host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, host->readback, host->readback_memory, 0), "binding the buffer");
}

Host host_create(void) {
  Host host = {.instance = VK_NULL_HANDLE};
  create_device(&host);
  create_target(&host);
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = host.queue_family};
  check(vkCreateCommandPool(host.device, &pool, NULL, &host.pool), "creating a command pool");
  const VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = host.pool,
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(host.device, &one, &host.commands), "allocating a command buffer");
  return host;
}

void host_destroy(const Host* host) {
  vkDestroyCommandPool(host->device, host->pool, NULL);
  vkDestroyBuffer(host->device, host->readback, NULL);
  vkFreeMemory(host->device, host->readback_memory, NULL);
  vkDestroyImageView(host->device, host->view, NULL);
  vkDestroyImage(host->device, host->image, NULL);
  vkFreeMemory(host->device, host->image_memory, NULL);
  vkDestroyDevice(host->device, NULL);
  vkDestroyInstance(host->instance, NULL);
}

const VkGraphicsPipelineCreateInfo* host_pipeline_info(void) {
  static const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  static const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  static const VkViewport viewport = {0, 0, SIDE, SIDE, 0, 1};
  static const VkPipelineViewportStateCreateInfo viewports = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &whole_area};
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
  static const VkFormat format = FORMAT;
  static const VkPipelineRenderingCreateInfo rendering = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format};
  static const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &rendering,
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewports,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pColorBlendState = &blend};
  return &info;
}

static void transition(const Host* host, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = host->image,
      .subresourceRange = whole_image};
  vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkCommandBuffer host_begin_pass(const Host* host) {
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(host->commands, &begin), "beginning the frame");
  transition(host, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                            .imageView = host->view,
                                            .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = whole_area,
                                     .layerCount = 1,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &colour};
  vkCmdBeginRendering(host->commands, &rendering);
  return host->commands;
}

bool host_submit_and_save(const Host* host, const char* path) {
  VkCommandBuffer commands = host->commands;
  vkCmdEndRendering(commands);
  transition(host, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {SIDE, SIDE, 1}};
  vkCmdCopyImageToBuffer(commands, host->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         host->readback, 1, &copy);
  const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, NULL, 0, NULL);
  check(vkEndCommandBuffer(commands), "ending the frame");
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(host->device, host->queue_family, 0, &queue);
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "submitting");
  check(vkQueueWaitIdle(queue), "waiting for the frame");

  void* pixels = NULL;
  check(vkMapMemory(host->device, host->readback_memory, 0, VK_WHOLE_SIZE, 0, &pixels), "reading");
  FILE* file = fopen(path, "wb");
  bool saved = file != NULL && fprintf(file, "P6\n%d %d\n255\n", SIDE, SIDE) > 0;
  for (size_t i = 0; saved && i < SIDE * SIDE; ++i)
    saved = fwrite((const char*)pixels + 4 * i, 3, 1, file) == 1;
  if (file != NULL && fclose(file) != 0) saved = false;
  if (!saved) perror(path);
  return saved;
}
