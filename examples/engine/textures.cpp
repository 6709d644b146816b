#include "textures.hpp"

Textures::Textures(Engine& engine) : engine_(engine) {
  const VkSamplerCreateInfo nearest{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  host_check(vkCreateSampler(engine.device, &nearest, nullptr, &sampler_), "creating a sampler");
}

Textures::~Textures() {
  for (const auto& [name, image] : images_) {
    vkDestroyImageView(engine_.device, image.view, nullptr);
    vmaDestroyImage(engine_.vma, image.handle, image.memory);
  }
  vkDestroySampler(engine_.device, sampler_, nullptr);
}

VkImageView Textures::add(const std::string& name, std::uint32_t side, const std::uint8_t* texels) {
  Image& image = images_.emplace(name, Image{})->second;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = VK_FORMAT_R8G8B8A8_UNORM,
      .extent = {side, side, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  const VmaAllocationCreateInfo place{.usage = VMA_MEMORY_USAGE_AUTO};
  host_check(vmaCreateImage(engine_.vma, &info, &place, &image.handle, &image.memory, nullptr),
             "creating a texture");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image.handle,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = info.format,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  host_check(vkCreateImageView(engine_.device, &view, nullptr, &image.view), "creating its view");
  upload(image.handle, info.extent, texels);
  return image.view;
}

VkImageView Textures::find(const std::string& name) const {
  const auto found = images_.find(name);
  return found != images_.end() ? found->second.view : VK_NULL_HANDLE;
}

void Textures::upload(VkImage image, VkExtent3D extent, const std::uint8_t* texels) {
  const VkDeviceSize size = VkDeviceSize{4} * extent.width * extent.height;
  const Buffer staging = engine_.create_buffer(size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  host_check(vmaCopyMemoryToAllocation(engine_.vma, texels, staging.allocation, 0, size),
             "staging");

  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = engine_.command_pool,
                                        .commandBufferCount = 1};
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  host_check(vkAllocateCommandBuffers(engine_.device, &one, &cmd), "allocating a command buffer");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  host_check(vkBeginCommandBuffer(cmd, &begin), "beginning an upload");
  constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  host_transition(cmd, image, VK_IMAGE_LAYOUT_UNDEFINED, written);
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = extent};
  vkCmdCopyBufferToImage(cmd, staging.handle, image, written, 1, &copy);
  host_transition(cmd, image, written, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  host_check(vkEndCommandBuffer(cmd), "ending an upload");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd};
  host_check(vkQueueSubmit(engine_.queue, 1, &submit, VK_NULL_HANDLE), "submitting an upload");
  host_check(vkQueueWaitIdle(engine_.queue), "waiting for an upload");
}
