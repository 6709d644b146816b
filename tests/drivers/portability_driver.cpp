// A driver that passes every call on to lavapipe, but is a portability subset as MoltenVK is: its
// manifest has the loader hide it, and it refuses a device without VK_KHR_portability_subset.
#define VK_ENABLE_BETA_EXTENSIONS
#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <dlfcn.h>

namespace {

constexpr std::string_view subset = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;

PFN_vkEnumerateDeviceExtensionProperties wrapped_enumerate = nullptr;
PFN_vkGetPhysicalDeviceProperties2 wrapped_properties = nullptr;
PFN_vkGetPhysicalDeviceFeatures2 wrapped_features = nullptr;
PFN_vkCreateDevice wrapped_create = nullptr;

template <class Function>
Function from_lavapipe(const char* name) {
  static void* const library = dlopen(FERRY_LAVAPIPE, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function>(dlsym(library, name));
}

VkResult VKAPI_CALL enumerate_extensions(VkPhysicalDevice gpu, const char* layer,
                                         std::uint32_t* count, VkExtensionProperties* listed) {
  std::uint32_t own = 0;
  wrapped_enumerate(gpu, layer, &own, nullptr);
  std::vector<VkExtensionProperties> all(own + 1, {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1});
  wrapped_enumerate(gpu, layer, &own, all.data());
  if (listed == nullptr || *count > own) *count = own + 1;
  if (listed != nullptr) std::copy_n(all.begin(), *count, listed);
  return *count > own ? VK_SUCCESS : VK_INCOMPLETE;
}

template <class Struct>
Struct* find_in(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

void VKAPI_CALL get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* all) {
  wrapped_properties(gpu, all);
  if (auto* own = find_in<VkPhysicalDevicePortabilitySubsetPropertiesKHR>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR))
    own->minVertexInputBindingStrideAlignment = 4;
}

// Of the subset's optional parts it has only one, so the validation layer reports any other's use.
void VKAPI_CALL get_features(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* all) {
  wrapped_features(gpu, all);
  if (auto* own = find_in<VkPhysicalDevicePortabilitySubsetFeaturesKHR>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR))
    *own = {.sType = own->sType, .pNext = own->pNext, .mutableComparisonSamplers = VK_TRUE};
}

VkResult VKAPI_CALL create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* given,
                                  const VkAllocationCallbacks* allocator, VkDevice* device) {
  std::vector names(given->ppEnabledExtensionNames,
                    given->ppEnabledExtensionNames + given->enabledExtensionCount);
  if (std::erase(names, subset) != 1) return VK_ERROR_INITIALIZATION_FAILED;
  VkDeviceCreateInfo info = *given;
  --info.enabledExtensionCount;
  info.ppEnabledExtensionNames = names.data();
  return wrapped_create(gpu, &info, allocator, device);
}

/// Keeps lavapipe's function in `wrapped`, and returns the one that stands in for it.
template <class Function>
PFN_vkVoidFunction wrap(PFN_vkVoidFunction own, Function& wrapped, Function replacement) {
  wrapped = reinterpret_cast<Function>(own);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks these names up.
extern "C" VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  *version = std::min(*version, 5U);
  return from_lavapipe<decltype(&vk_icdNegotiateLoaderICDInterfaceVersion)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char* name) {
  const PFN_vkVoidFunction own = from_lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
  const std::string_view wanted = own != nullptr ? name : "";
  if (wanted == "vkEnumerateDeviceExtensionProperties")
    return wrap(own, wrapped_enumerate, &enumerate_extensions);
  if (wanted == "vkGetPhysicalDeviceProperties2")
    return wrap(own, wrapped_properties, &get_properties);
  if (wanted == "vkGetPhysicalDeviceFeatures2") return wrap(own, wrapped_features, &get_features);
  return wanted == "vkCreateDevice" ? wrap(own, wrapped_create, &create_device) : own;
}
// NOLINTEND(readability-identifier-naming)
