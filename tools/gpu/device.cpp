#include "gpu/device.hpp"

#include <vulkan/vulkan_beta.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

namespace ferry::tool::gpu {
namespace {

/// The headers name this type only where all provisional extensions are turned on.
constexpr auto portability_subset_features = static_cast<VkStructureType>(1000163000);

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

std::optional<Queue> find_second_queue(VkPhysicalDevice physical, const Queue& first) {
  const auto families = queue_families(physical);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    if (family != first.family && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
      return Queue{.family = family, .timestamp_bits = families[family].timestampValidBits};
    }
  }
  return families[first.family].queueCount > 1 ? std::optional(first) : std::nullopt;
}

std::vector<VkDeviceQueueCreateInfo> queue_infos(const Queue& first,
                                                 const std::optional<Queue>& second) {
  static constexpr std::array priorities{1.0F, 1.0F};
  const auto of_family = [](std::uint32_t family, std::uint32_t count) {
    return VkDeviceQueueCreateInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = family,
                                   .queueCount = count,
                                   .pQueuePriorities = priorities.data()};
  };
  if (!second) return {of_family(first.family, 1)};
  if (second->family == first.family) return {of_family(first.family, 2)};
  return {of_family(first.family, 1), of_family(second->family, 1)};
}

VkPhysicalDeviceFeatures wanted(const VkPhysicalDeviceFeatures& has) {
  return {.fullDrawIndexUint32 = has.fullDrawIndexUint32,
          .geometryShader = has.geometryShader,
          .tessellationShader = has.tessellationShader,
          .multiDrawIndirect = has.multiDrawIndirect,
          .drawIndirectFirstInstance = has.drawIndirectFirstInstance,
          .samplerAnisotropy = has.samplerAnisotropy,
          .vertexPipelineStoresAndAtomics = has.vertexPipelineStoresAndAtomics,
          .fragmentStoresAndAtomics = has.fragmentStoresAndAtomics,
          .shaderUniformBufferArrayDynamicIndexing = has.shaderUniformBufferArrayDynamicIndexing,
          .shaderSampledImageArrayDynamicIndexing = has.shaderSampledImageArrayDynamicIndexing,
          .shaderStorageBufferArrayDynamicIndexing = has.shaderStorageBufferArrayDynamicIndexing,
          .shaderStorageImageArrayDynamicIndexing = has.shaderStorageImageArrayDynamicIndexing,
          .shaderFloat64 = has.shaderFloat64,
          .shaderInt64 = has.shaderInt64,
          .shaderInt16 = has.shaderInt16};
}

/// What a bindless array of textures takes.
VkPhysicalDeviceDescriptorIndexingFeatures wanted(
    const VkPhysicalDeviceDescriptorIndexingFeatures& has) {
  return {
      .sType = has.sType,
      .pNext = has.pNext,
      .shaderSampledImageArrayNonUniformIndexing = has.shaderSampledImageArrayNonUniformIndexing,
      .descriptorBindingSampledImageUpdateAfterBind =
          has.descriptorBindingSampledImageUpdateAfterBind,
      .descriptorBindingUpdateUnusedWhilePending = has.descriptorBindingUpdateUnusedWhilePending,
      .descriptorBindingPartiallyBound = has.descriptorBindingPartiallyBound,
      .descriptorBindingVariableDescriptorCount = has.descriptorBindingVariableDescriptorCount,
      .runtimeDescriptorArray = has.runtimeDescriptorArray};
}

}  // namespace

Device::Device(const DeviceOptions& options)
    : instance_(options.validation, options.max_api_version,
                options.presentation.value_or(Presentation{}).instance_extensions) {
  choose_physical_device(options);
  if (options.second_queue) second_queue_ = find_second_queue(physical_, queue_);
  create_device(options);
  vkGetDeviceQueue(device_, queue_.family, 0, &queue_.handle);
  if (second_queue_) {
    const std::uint32_t index = second_queue_->family == queue_.family ? 1 : 0;
    vkGetDeviceQueue(device_, second_queue_->family, index, &second_queue_->handle);
  }
}

Device::~Device() {
  vkDeviceWaitIdle(device_);
  vkDestroyDevice(device_, nullptr);
}

std::uint32_t Device::api_version() const {
  return std::min(instance_.api_version(), properties_.apiVersion);
}

void Device::choose_physical_device(const DeviceOptions& options) {
  const std::optional<std::size_t>& index = options.physical_device;
  std::vector<VkPhysicalDevice> candidates = instance_.physical_devices();
  if (index) {
    if (*index >= candidates.size()) {
      throw std::runtime_error("there is no device " + std::to_string(*index));
    }
    candidates = {candidates[*index]};
  }

  int best = 0;
  for (VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const auto families = queue_families(candidate);
    const auto graphics = std::find_if(families.begin(), families.end(), [&](const auto& family) {
      const auto number = static_cast<std::uint32_t>(&family - families.data());
      return (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 &&
             (!options.presentation ||
              options.presentation->supported(instance(), candidate, number));
    });
    if (properties.apiVersion < VK_API_VERSION_1_1 || graphics == families.end()) continue;
    if (rank_of(properties.deviceType) <= best) continue;
    best = rank_of(properties.deviceType);
    physical_ = candidate;
    properties_ = properties;
    queue_ = {.family = static_cast<std::uint32_t>(graphics - families.begin()),
              .timestamp_bits = graphics->timestampValidBits};
  }
  if (best == 0 && options.presentation) {
    throw std::runtime_error("no device has Vulkan 1.1 and can present to this display");
  }
  if (best == 0) {
    throw std::runtime_error(index ? "the device lacks Vulkan 1.1 or a graphics queue"
                                   : "no device has Vulkan 1.1 and a graphics queue");
  }
}

void Device::create_device(const DeviceOptions& options) {
  VkPhysicalDeviceDescriptorIndexingFeatures indexing{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES};
  VkPhysicalDevice8BitStorageFeatures storage_8{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, .pNext = &indexing};
  VkPhysicalDevice16BitStorageFeatures storage_16{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, .pNext = &storage_8};
  VkPhysicalDeviceShaderFloat16Int8Features arithmetic{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
      .pNext = &storage_16};
  VkPhysicalDeviceScalarBlockLayoutFeatures scalar{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES,
      .pNext = &arithmetic};
  VkPhysicalDeviceShaderDrawParametersFeatures draw_parameters{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES,
      .pNext = api_version() >= VK_API_VERSION_1_2 ? &scalar : nullptr};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &draw_parameters};
  // A device that has only a subset of Vulkan, as MoltenVK's does, must be created with this
  // extension. What is optional in it, such as the comparing samplers of shadows, is then off
  // unless its feature is enabled.
  const bool is_subset =
      lists(FERRY_GPU_LIST(VkExtensionProperties, vkEnumerateDeviceExtensionProperties, physical_,
                           nullptr),
            VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
  VkPhysicalDevicePortabilitySubsetFeaturesKHR subset{.sType = portability_subset_features,
                                                      .pNext = features.pNext};
  if (is_subset) features.pNext = &subset;
  vkGetPhysicalDeviceFeatures2(physical_, &features);
  features.features = wanted(features.features);
  indexing = wanted(indexing);
  scalar_block_layout_ = scalar.scalarBlockLayout == VK_TRUE;
  small_numbers_ = storage_8.uniformAndStorageBuffer8BitAccess &&
                   storage_16.uniformAndStorageBuffer16BitAccess && arithmetic.shaderFloat16 &&
                   arithmetic.shaderInt8 && features.features.shaderInt16;
  shader_draw_parameters_ = draw_parameters.shaderDrawParameters == VK_TRUE;

  const auto queues = queue_infos(queue_, second_queue_);
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                          .pQueueCreateInfos = queues.data()};
  std::vector<const char*> extensions;
  if (options.presentation) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (is_subset) extensions.push_back(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  if (options.enable) options.enable(*this, info);
  if (options.extend) info = options.extend(*this, info);
  // Last, so that the hook can't turn them on again.
  if (!options.multi_draw_indirect) features.features.multiDrawIndirect = VK_FALSE;
  if (!options.draw_indirect_first_instance) features.features.drawIndirectFirstInstance = VK_FALSE;
  features_ = features.features;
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
