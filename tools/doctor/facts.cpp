#include "doctor/facts.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "doctor/promoted.hpp"
#include "gpu/handle.hpp"

namespace ferry::tool::doctor {
namespace {

struct Use {
  const char* extension;
  std::string_view purpose;
};

constexpr std::array<Use, 7> uses{{
    {VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME, "the inline route"},
    {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, "the push-descriptor route"},
    {VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME, "merging draws across textures"},
    {VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME, "counts that a shader writes"},
    {VK_KHR_STORAGE_BUFFER_STORAGE_CLASS_EXTENSION_NAME, "the batch route's shaders"},
    {VK_KHR_DESCRIPTOR_UPDATE_TEMPLATE_EXTENSION_NAME, "writing descriptor sets"},
    {VK_KHR_MAINTENANCE_1_EXTENSION_NAME, "telling that a descriptor pool is full"},
}};

std::string_view name_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return "virtual";
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return "cpu";
    default:
      return "other";
  }
}

std::vector<Extension> extensions_of(VkPhysicalDevice device, std::uint32_t api_version) {
  const auto listed =
      FERRY_GPU_LIST(VkExtensionProperties, vkEnumerateDeviceExtensionProperties, device, nullptr);

  std::map<std::string, Extension> by_name;
  for (const Use& use : uses) {
    const std::string_view kind = kind_of(use.extension, api_version);
    by_name[use.extension] = {use.extension, kind, use.purpose, kind == "core"};
  }
  for (const VkExtensionProperties& properties : listed) {
    const std::string name = properties.extensionName;
    by_name[name] = {name, kind_of(name, api_version), by_name[name].use, true};
  }
  std::vector<Extension> extensions;
  extensions.reserve(by_name.size());
  for (const auto& entry : by_name) extensions.push_back(entry.second);
  return extensions;
}

/// The properties of one extension or version, which the device must have.
template <class Properties>
Properties query(VkPhysicalDevice device, VkStructureType type) {
  Properties properties{.sType = type};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &properties};
  vkGetPhysicalDeviceProperties2(device, &all);
  return properties;
}

#define FERRY_LIMIT(properties, name) (Limit{#name, (properties).name})

std::vector<Limit> core_limits(const VkPhysicalDeviceLimits& limits) {
  return {FERRY_LIMIT(limits, minUniformBufferOffsetAlignment),
          FERRY_LIMIT(limits, minStorageBufferOffsetAlignment),
          FERRY_LIMIT(limits, nonCoherentAtomSize),
          FERRY_LIMIT(limits, maxUniformBufferRange),
          FERRY_LIMIT(limits, maxStorageBufferRange),
          FERRY_LIMIT(limits, maxPushConstantsSize),
          FERRY_LIMIT(limits, maxBoundDescriptorSets),
          FERRY_LIMIT(limits, maxDescriptorSetUniformBuffersDynamic),
          FERRY_LIMIT(limits, maxDescriptorSetStorageBuffersDynamic),
          FERRY_LIMIT(limits, maxPerStageDescriptorUniformBuffers),
          FERRY_LIMIT(limits, maxPerStageDescriptorStorageBuffers),
          FERRY_LIMIT(limits, maxVertexOutputComponents),
          FERRY_LIMIT(limits, maxFragmentInputComponents),
          FERRY_LIMIT(limits, maxDrawIndirectCount),
          FERRY_LIMIT(limits, maxMemoryAllocationCount)};
}

/// `version` is the one that both the instance and the device have.
void add_optional_properties(Facts& facts, VkPhysicalDevice device, std::uint32_t version) {
  const auto has = [&](std::string_view name) {
    return std::any_of(facts.extensions.begin(), facts.extensions.end(),
                       [&](const Extension& e) { return e.name == name && e.present; });
  };
  if (has(VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME)) {
    const auto blocks = query<VkPhysicalDeviceInlineUniformBlockProperties>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_PROPERTIES);
    facts.limits.push_back(FERRY_LIMIT(blocks, maxInlineUniformBlockSize));
    facts.limits.push_back(FERRY_LIMIT(blocks, maxPerStageDescriptorInlineUniformBlocks));
    facts.limits.push_back(FERRY_LIMIT(blocks, maxDescriptorSetInlineUniformBlocks));
  }
  if (version >= VK_API_VERSION_1_3) {
    const auto core = query<VkPhysicalDeviceVulkan13Properties>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
    facts.limits.push_back(FERRY_LIMIT(core, maxInlineUniformTotalSize));
  }
  if (has(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) {
    const auto pushed = query<VkPhysicalDevicePushDescriptorPropertiesKHR>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PUSH_DESCRIPTOR_PROPERTIES_KHR);
    facts.limits.push_back(FERRY_LIMIT(pushed, maxPushDescriptors));
  }
  if (version >= VK_API_VERSION_1_2 || has(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    const auto driver = query<VkPhysicalDeviceDriverProperties>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    facts.driver = std::string(driver.driverName) + " " + driver.driverInfo;
  }
}

}  // namespace

std::string_view kind_of(std::string_view extension, std::uint32_t api_version) {
  const std::string word = std::string(extension) + " ";
  const std::size_t versions =
      std::min<std::size_t>(VK_API_VERSION_MINOR(api_version), promoted_extensions.size());
  for (std::size_t i = 0; i < versions; ++i) {
    if (promoted_extensions[i].find(word) != std::string_view::npos) return "core";
  }
  if (extension.starts_with("VK_KHR_")) return "KHR";
  return extension.starts_with("VK_EXT_") ? "EXT" : "vendor";
}

std::vector<Facts> describe_devices(const gpu::Instance& instance) {
  std::vector<Facts> devices;
  for (VkPhysicalDevice device : instance.physical_devices()) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    Facts facts{.index = devices.size(),
                .name = properties.deviceName,
                .type = name_of(properties.deviceType),
                .api_version = properties.apiVersion,
                .limits = core_limits(properties.limits),
                .extensions = extensions_of(device, properties.apiVersion)};
    const std::uint32_t version = std::min(instance.api_version(), properties.apiVersion);
    if (version >= VK_API_VERSION_1_1) add_optional_properties(facts, device, version);
    devices.push_back(std::move(facts));
  }
  return devices;
}

}  // namespace ferry::tool::doctor
