#include "host.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

namespace {

constexpr std::uint32_t side = 512;
constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkRect2D whole_area{{0, 0}, {side, side}};

void check(VkResult result, const char* doing) {
  if (result >= VK_SUCCESS) return;
  std::fprintf(stderr, "Vulkan error %d while %s\n", result, doing);
  std::exit(1);
}

VkShaderModule create_module(VkDevice device, std::span<const std::uint32_t> words) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size_bytes(),
                                      .pCode = words.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  check(vkCreateShaderModule(device, &info, nullptr, &shader), "creating a shader");
  return shader;
}

}  // namespace

Host::Host(const Extend& extend) {
  create_device(extend);
  create_target();
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = queue_family_};
  check(vkCreateCommandPool(device, &pool, nullptr, &pool_), "creating a command pool");
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &buffer, &cmd_), "allocating a command buffer");
}

Host::~Host() {
  vkDestroyCommandPool(device, pool_, nullptr);
  for (VkPipeline pipeline : pipelines_) vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyBuffer(device, readback_, nullptr);
  vkFreeMemory(device, readback_memory_, nullptr);
  vkDestroyImageView(device, view_, nullptr);
  vkDestroyImage(device, image_, nullptr);
  vkFreeMemory(device, image_memory_, nullptr);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Host::create_device(const Extend& extend) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  // The loader lists MoltenVK's device only on request. An old loader refuses that request.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                     .pApplicationInfo = &application,
                                     .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &portability};
  if (vkCreateInstance(&instance_info, nullptr, &instance) != VK_SUCCESS) {
    instance_info.flags = instance_info.enabledExtensionCount = 0;
    check(vkCreateInstance(&instance_info, nullptr, &instance), "creating the instance");
  }
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &gpu), "listing devices");
  if (count == 0) check(VK_ERROR_INITIALIZATION_FAILED, "looking for a device");

  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families.data());
  while ((families.at(queue_family_).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) ++queue_family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  VkPhysicalDeviceVulkan13Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue};
  // MoltenVK's device has this extension, and must then be created with it.
  const char* const subset = "VK_KHR_portability_subset";
  check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, nullptr), "counting extensions");
  std::vector<VkExtensionProperties> offered(count);
  check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, offered.data()), "listing them");
  for (const VkExtensionProperties& each : offered)
    if (std::strcmp(each.extensionName, subset) == 0) info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &subset;
  if (extend) info = extend(*this, info);
  check(vkCreateDevice(gpu, &info, nullptr, &device), "creating a Vulkan 1.3 device");
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);
}

VkDeviceMemory Host::allocate(const VkMemoryRequirements& needs,
                              VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties types{};
  vkGetPhysicalDeviceMemoryProperties(gpu, &types);
  // Vulkan guarantees a type for both of the uses in this file.
  std::uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1U) == 0 ||
         (types.memoryTypes[type].propertyFlags & flags) != flags)
    ++type;
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(vkAllocateMemory(device, &info, nullptr, &memory), "allocating memory");
  return memory;
}

void Host::create_target() {
  const VkImageCreateInfo image{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {side, side, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  check(vkCreateImage(device, &image, nullptr, &image_), "creating the image");
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, image_, &needs);
  image_memory_ = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device, image_, image_memory_, 0), "binding the image's memory");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = whole_image};
  check(vkCreateImageView(device, &view, nullptr, &view_), "creating the image's view");

  const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = side * side * 4,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check(vkCreateBuffer(device, &buffer, nullptr, &readback_), "creating the buffer");
  vkGetBufferMemoryRequirements(device, readback_, &needs);
  readback_memory_ =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, readback_, readback_memory_, 0), "binding the buffer's memory");
}

VkGraphicsPipelineCreateInfo Host::pipeline_info() {
  static constexpr VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  static constexpr VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  static constexpr VkViewport viewport{0, 0, side, side, 0, 1};
  static constexpr VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &whole_area};
  static constexpr VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  static constexpr VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  static constexpr VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  static constexpr VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &opaque};
  static constexpr VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format};
  return {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .pNext = &rendering,
          .pVertexInputState = &input,
          .pInputAssemblyState = &assembly,
          .pViewportState = &viewports,
          .pRasterizationState = &raster,
          .pMultisampleState = &samples,
          .pColorBlendState = &blend};
}

VkPipeline Host::create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> vertex,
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
  VkGraphicsPipelineCreateInfo info = pipeline_info();
  info.stageCount = stages.size();
  info.pStages = stages.data();
  info.layout = layout;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr,
                                  &pipelines_.emplace_back()),
        "creating the pipeline");
  for (const auto& stage : stages) vkDestroyShaderModule(device, stage.module, nullptr);
  return pipelines_.back();
}

VkPipeline Host::create_pipeline(VkPipelineLayout layout, std::span<const std::uint32_t> compute) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = create_module(device, compute),
                .pName = "main"},
      .layout = layout};
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr,
                                 &pipelines_.emplace_back()),
        "creating the compute pipeline");
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  return pipelines_.back();
}

void Host::transition(VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image_,
      .subresourceRange = whole_image};
  vkCmdPipelineBarrier(cmd_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       0, 0, nullptr, 0, nullptr, 1, &barrier);
}

VkCommandBuffer Host::begin_pass() {
  begin_commands();
  begin_rendering();
  return cmd_;
}

VkCommandBuffer Host::begin_commands() {
  check(vkResetCommandPool(device, pool_, 0), "resetting the command pool");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(cmd_, &begin), "beginning a frame");
  return cmd_;
}

void Host::begin_rendering() {
  transition(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view_,
                                         .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = whole_area,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
  vkCmdBeginRendering(cmd_, &rendering);
}

void Host::submit_and_wait() {
  vkCmdEndRendering(cmd_);
  transition(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {side, side, 1}};
  vkCmdCopyImageToBuffer(cmd_, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback_, 1, &copy);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(cmd_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(cmd_), "ending a frame");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd_};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submitting");
  check(vkQueueWaitIdle(queue_), "waiting for a frame");
}

bool Host::save(const char* path) const {
  void* mapped = nullptr;
  check(vkMapMemory(device, readback_memory_, 0, VK_WHOLE_SIZE, 0, &mapped), "reading pixels");
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << side << ' ' << side << "\n255\n";
  for (std::uint32_t i = 0; i < side * side; ++i) file.write(static_cast<char*>(mapped) + i * 4, 3);
  vkUnmapMemory(device, readback_memory_);
  if (!file.flush()) std::perror(path);
  return file.good();
}
