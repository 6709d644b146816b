// Images, their views and samplers. None has contents.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

template <class T, class Info, class Handle>
VkResult create_plain(State& state, const Info*, const VkAllocationCallbacks*, Handle* handle) {
  *handle = handle_of<Handle>(*state.objects.create<T>());
  return VK_SUCCESS;
}

void get_image_requirements(State&, VkImage, VkMemoryRequirements* needs) {
  *needs = {.size = 256, .alignment = 256, .memoryTypeBits = 1};
}

VkResult bind_image(State& state, VkImage image, VkDeviceMemory memory, VkDeviceSize) {
  state.objects.get<Image>(image)->memory = state.objects.get<Memory>(memory);
  return VK_SUCCESS;
}

VkResult create_view(State& state, const VkImageViewCreateInfo* info,
                     const VkAllocationCallbacks* callbacks, VkImageView* handle) {
  require(state.objects.get<Image>(info->image)->memory != nullptr,
          "the image has no memory (01020)");
  return create_plain<ImageView>(state, info, callbacks, handle);
}

}  // namespace

void add_image_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCreateImage, (create_plain<Image, VkImageCreateInfo, VkImage>)),
      FERRY_FAKE_ENTRY(vkDestroyImage, (destroy<Image, VkImage>)),
      FERRY_FAKE_ENTRY(vkGetImageMemoryRequirements, get_image_requirements),
      FERRY_FAKE_ENTRY(vkBindImageMemory, bind_image),
      FERRY_FAKE_ENTRY(vkCreateImageView, create_view),
      FERRY_FAKE_ENTRY(vkDestroyImageView, (destroy<ImageView, VkImageView>)),
      FERRY_FAKE_ENTRY(vkCreateSampler, (create_plain<Sampler, VkSamplerCreateInfo, VkSampler>)),
      FERRY_FAKE_ENTRY(vkDestroySampler, (destroy<Sampler, VkSampler>)),
  });
}

}  // namespace ferry::test::fake
