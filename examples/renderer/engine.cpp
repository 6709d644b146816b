#include "engine.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "shaders.hpp"

namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkDeviceSize picture_bytes = Engine::side * Engine::side * 4;
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkRect2D whole_area{{0, 0}, {Engine::side, Engine::side}};
constexpr float palette[][4] = {{0.2F, 0.2F, 0.2F, 1}, {1, 1, 0, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}};

VkShaderModule create_module(VkDevice device, std::span<const std::uint32_t> words) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size_bytes(),
                                      .pCode = words.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  check(vkCreateShaderModule(device, &info, nullptr, &shader), "creating a shader");
  return shader;
}

/// Whether `enumerate` lists that extension, for the instance or for the physical device given.
template <class Enumerate, class... Device>
bool offers(std::string_view extension, Enumerate enumerate, Device... gpu) {
  std::uint32_t count = 0;
  check(enumerate(gpu..., nullptr, &count, nullptr), "counting extensions");
  std::vector<VkExtensionProperties> all(count);
  check(enumerate(gpu..., nullptr, &count, all.data()), "listing extensions");
  return std::ranges::any_of(all,
                             [&](const auto& each) { return each.extensionName == extension; });
}

}  // namespace

void check(VkResult result, const char* doing) {
  if (result >= VK_SUCCESS) return;
  std::fprintf(stderr, "Vulkan error %d while %s\n", result, doing);
  std::exit(1);
}

Engine::Engine(std::uint32_t frames) {
  create_device();
  create_frames();
  create_target();
  create_backdrop();
  film_ = create_buffer(frames * picture_bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

Engine::~Engine() {
  for (VkPipeline pipeline : pipelines_) vkDestroyPipeline(device, pipeline, nullptr);
  for (auto layout : pipeline_layouts_) vkDestroyPipelineLayout(device, layout, nullptr);
  for (auto pool : descriptor_pools_) vkDestroyDescriptorPool(device, pool, nullptr);
  for (auto layout : set_layouts_) vkDestroyDescriptorSetLayout(device, layout, nullptr);
  for (const Buffer& buffer : buffers_) vmaDestroyBuffer(vma, buffer.handle, buffer.allocation);
  vkDestroyImageView(device, view_, nullptr);
  vmaDestroyImage(vma, image_, image_memory_);
  vkDestroyCommandPool(device, command_pool_, nullptr);
  vkDestroySemaphore(device, timeline_, nullptr);
  vmaDestroyAllocator(vma);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Engine::create_device() {
  check(volkInitialize(), "loading Vulkan");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  // MoltenVK's device is listed only with this extension, and created only with the next.
  const char* const enumeration = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const char* const subset = "VK_KHR_portability_subset";
  if (offers(enumeration, vkEnumerateInstanceExtensionProperties)) {
    instance_info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    instance_info.enabledExtensionCount = 1;
    instance_info.ppEnabledExtensionNames = &enumeration;
  }
  check(vkCreateInstance(&instance_info, nullptr, &instance), "creating the instance");
  volkLoadInstance(instance);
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
  VkPhysicalDeviceVulkan13Features vulkan13{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  const VkPhysicalDeviceVulkan12Features vulkan12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &vulkan13,
      .timelineSemaphore = VK_TRUE};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &vulkan12,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = offers(subset, vkEnumerateDeviceExtensionProperties, gpu) ? 1U : 0U,
      .ppEnabledExtensionNames = &subset};
  check(vkCreateDevice(gpu, &info, nullptr, &device), "creating a Vulkan 1.3 device");
  volkLoadDevice(device);
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);

  const VmaVulkanFunctions functions{vkGetInstanceProcAddr, vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo allocator{.physicalDevice = gpu,
                                         .device = device,
                                         .pVulkanFunctions = &functions,
                                         .instance = instance,
                                         .vulkanApiVersion = VK_API_VERSION_1_3};
  check(vmaCreateAllocator(&allocator, &vma), "creating the allocator");
}

void Engine::create_frames() {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  check(vkCreateSemaphore(device, &semaphore, nullptr, &timeline_), "creating the timeline");
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = queue_family_};
  check(vkCreateCommandPool(device, &pool, nullptr, &command_pool_), "creating a command pool");
  const VkCommandBufferAllocateInfo buffers{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = command_pool_,
                                            .commandBufferCount = frames_in_flight};
  check(vkAllocateCommandBuffers(device, &buffers, commands_.data()), "allocating command buffers");
}

void Engine::create_target() {
  const VkImageCreateInfo image{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {side, side, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  const VmaAllocationCreateInfo place{.usage = VMA_MEMORY_USAGE_AUTO};
  check(vmaCreateImage(vma, &image, &place, &image_, &image_memory_, nullptr),
        "creating the image");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = whole_image};
  check(vkCreateImageView(device, &view, nullptr, &view_), "creating the image's view");
}

void Engine::create_backdrop() {
  const Buffer colours = create_buffer(sizeof palette, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  check(vmaCopyMemoryToAllocation(vma, palette, colours.allocation, 0, sizeof palette),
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
  check(vmaCreateBuffer(vma, &info, &place, &buffer.handle, &buffer.allocation, &made),
        "creating a buffer");
  buffer.bytes = static_cast<std::byte*>(made.pMappedData);
  return buffer;
}

VkDescriptorSetLayout Engine::create_set_layout(const VkDescriptorSetLayoutCreateInfo& info) {
  VkDescriptorSetLayout& layout = set_layouts_.emplace_back();
  check(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout), "creating a set layout");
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
  check(vkCreateDescriptorPool(device, &room, nullptr, &pool), "creating a descriptor pool");
  const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device, &one, &set), "allocating a descriptor set");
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
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "creating a pipeline layout");
  return layout;
}

VkGraphicsPipelineCreateInfo Engine::pipeline_info() {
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
  VkGraphicsPipelineCreateInfo info = pipeline_info();
  info.stageCount = stages.size();
  info.pStages = stages.data();
  info.layout = layout;
  VkPipeline& pipeline = pipelines_.emplace_back();
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "creating the pipeline");
  for (const auto& stage : stages) vkDestroyShaderModule(device, stage.module, nullptr);
  return pipeline;
}

void Engine::transition(VkCommandBuffer cmd, VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image_,
      .subresourceRange = whole_image};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       0, 0, nullptr, 0, nullptr, 1, &barrier);
}

Frame Engine::begin_frame() {
  const std::uint64_t number = submitted_ + 1;
  if (number > frames_in_flight) wait_for(number - frames_in_flight);
  VkCommandBuffer cmd = commands_.at(number % frames_in_flight);
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(cmd, &begin), "beginning a frame");
  transition(cmd, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view_,
                                         .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = whole_area,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
  vkCmdBeginRendering(cmd, &rendering);

  vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, backdrop_);
  vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, backdrop_layout_, 0, 1, &global_set,
                          0, nullptr);
  vkCmdDraw(cmd, 4, 1, 0, 0);
  return {number, cmd};
}

void Engine::submit(const Frame& frame) {
  vkCmdEndRendering(frame.cmd);
  transition(frame.cmd, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy copy{.bufferOffset = submitted_ * picture_bytes,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {side, side, 1}};
  vkCmdCopyImageToBuffer(frame.cmd, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, film_.handle, 1,
                         &copy);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(frame.cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(frame.cmd), "ending a frame");

  const VkTimelineSemaphoreSubmitInfo signal{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &frame.number};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &signal,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &frame.cmd,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submitting");
  submitted_ = frame.number;
}

std::uint64_t Engine::last_finished() const {
  std::uint64_t frame = 0;
  check(vkGetSemaphoreCounterValue(device, timeline_, &frame), "reading the timeline");
  return frame;
}

void Engine::wait_for(std::uint64_t frame) const {
  const VkSemaphoreWaitInfo wait{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_,
                                 .pValues = &frame};
  check(vkWaitSemaphores(device, &wait, UINT64_MAX), "waiting for a frame");
}

bool Engine::save(const char* path) const {
  wait_for(submitted_);
  check(vmaInvalidateAllocation(vma, film_.allocation, 0, VK_WHOLE_SIZE), "reading pixels");
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << side << ' ' << side * submitted_ << "\n255\n";
  for (VkDeviceSize at = 0; at < submitted_ * picture_bytes; at += 4) {
    file.write(reinterpret_cast<const char*>(film_.bytes + at), 3);
  }
  if (!file.flush()) std::perror(path);
  return file.good();
}
