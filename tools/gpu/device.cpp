#include "gpu/device.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace ferry::tool::gpu {
namespace {

int rank_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 4;
  if (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) return 3;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

std::vector<VkQueueFamilyProperties> queue_families(VkPhysicalDevice physical) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  return families;
}

VkPhysicalDeviceFeatures wanted(const VkPhysicalDeviceFeatures& has, const DeviceOptions& options) {
  return {.fullDrawIndexUint32 = has.fullDrawIndexUint32,
          .geometryShader = has.geometryShader,
          .tessellationShader = has.tessellationShader,
          .multiDrawIndirect = options.multi_draw_indirect ? has.multiDrawIndirect : VK_FALSE,
          .drawIndirectFirstInstance =
              options.draw_indirect_first_instance ? has.drawIndirectFirstInstance : VK_FALSE,
          .samplerAnisotropy = has.samplerAnisotropy,
          .vertexPipelineStoresAndAtomics = has.vertexPipelineStoresAndAtomics,
          .fragmentStoresAndAtomics = has.fragmentStoresAndAtomics,
          .shaderUniformBufferArrayDynamicIndexing = has.shaderUniformBufferArrayDynamicIndexing,
          .shaderSampledImageArrayDynamicIndexing = has.shaderSampledImageArrayDynamicIndexing,
          .shaderStorageBufferArrayDynamicIndexing = has.shaderStorageBufferArrayDynamicIndexing,
          .shaderStorageImageArrayDynamicIndexing = has.shaderStorageImageArrayDynamicIndexing,
          .shaderFloat64 = has.shaderFloat64,
          .shaderInt64 = has.shaderInt64};
}

}  // namespace

Device::Device(const DeviceOptions& options) : instance_(options.validation) {
  choose_physical_device();
  create_device(options);
  vkGetDeviceQueue(device_, queue_family_, 0, &queue_);
}

Device::~Device() {
  vkDeviceWaitIdle(device_);
  vkDestroyDevice(device_, nullptr);
}

std::uint32_t Device::api_version() const {
  return std::min(instance_.api_version(), properties_.apiVersion);
}

void Device::choose_physical_device() {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance(), &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> candidates(count);
  check(vkEnumeratePhysicalDevices(instance(), &count, candidates.data()),
        "vkEnumeratePhysicalDevices");

  int best = 0;
  for (VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const auto families = queue_families(candidate);
    const auto graphics = std::find_if(families.begin(), families.end(), [](const auto& family) {
      return (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
    });
    if (properties.apiVersion < VK_API_VERSION_1_1 || graphics == families.end()) continue;
    if (rank_of(properties.deviceType) <= best) continue;
    best = rank_of(properties.deviceType);
    physical_ = candidate;
    properties_ = properties;
    queue_family_ = static_cast<std::uint32_t>(graphics - families.begin());
    timestamp_bits_ = graphics->timestampValidBits;
  }
  if (best == 0) throw std::runtime_error("no device has Vulkan 1.1 and a graphics queue");
}

void Device::create_device(const DeviceOptions& options) {
  VkPhysicalDeviceScalarBlockLayoutFeatures scalar{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
  VkPhysicalDeviceShaderDrawParametersFeatures draw_parameters{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES,
      .pNext = api_version() >= VK_API_VERSION_1_2 ? &scalar : nullptr};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &draw_parameters};
  vkGetPhysicalDeviceFeatures2(physical_, &features);
  features.features = features_ = wanted(features.features, options);
  scalar_block_layout_ = scalar.scalarBlockLayout == VK_TRUE;
  shader_draw_parameters_ = draw_parameters.shaderDrawParameters == VK_TRUE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  check(vkCreateDevice(physical_, &info, nullptr, &device_), "vkCreateDevice");
}

Device::Allocation Device::allocate(const VkMemoryRequirements& needs,
                                    VkMemoryPropertyFlags required,
                                    VkMemoryPropertyFlags preferred) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  // Vulkan lists a type before any that has more properties, so the first match is the plainest.
  for (const VkMemoryPropertyFlags flags : {required | preferred, required}) {
    for (std::uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
      const VkMemoryType& type = memory.memoryTypes[index];
      if ((needs.memoryTypeBits >> index & 1U) == 0 || (type.propertyFlags & flags) != flags ||
          needs.size > memory.memoryHeaps[type.heapIndex].size) {
        continue;
      }
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = index};
      VkDeviceMemory handle = VK_NULL_HANDLE;
      result = vkAllocateMemory(device_, &info, nullptr, &handle);
      if (result == VK_SUCCESS) return {{device_, handle, vkFreeMemory}, type.propertyFlags};
    }
  }
  check(result, "vkAllocateMemory");
  return {};
}

void Device::wait_idle() const { check(vkDeviceWaitIdle(device_), "vkDeviceWaitIdle"); }

}  // namespace ferry::tool::gpu
