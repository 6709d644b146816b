// What the physical device supports, and the rules for asking a device of it.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

constexpr auto features2_type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
constexpr auto vulkan12_type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
constexpr auto indexing_type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES;
constexpr std::string_view indexing_extension = VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME;
constexpr auto vulkan13_type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
constexpr auto inline_type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES;
constexpr std::string_view inline_extension = VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME;

void get_features2(State& state, VkPhysicalDeviceFeatures2* features) {
  const Config& config = state.config;
  const VkBool32 has_inline = config.inline_uniform_block ? VK_TRUE : VK_FALSE;
  features->features = config.features;
  for (auto* link = static_cast<VkBaseOutStructure*>(features->pNext); link != nullptr;
       link = link->pNext) {
    if (link->sType == inline_type) {
      require(config.has_vulkan_1_3() || config.has_extension(inline_extension),
              "the device does not know inline uniform blocks");
      reinterpret_cast<VkPhysicalDeviceInlineUniformBlockFeatures*>(link)->inlineUniformBlock =
          has_inline;
    } else if (link->sType == vulkan13_type) {
      require(config.has_vulkan_1_3(), "the device or the instance does not know Vulkan 1.3");
      reinterpret_cast<VkPhysicalDeviceVulkan13Features*>(link)->inlineUniformBlock = has_inline;
    } else if (link->sType == indexing_type) {
      require(config.has_vulkan_1_2() || config.has_extension(indexing_extension),
              "the device does not know descriptor indexing");
      auto& has = *reinterpret_cast<VkPhysicalDeviceDescriptorIndexingFeatures*>(link);
      has.shaderSampledImageArrayNonUniformIndexing = has.runtimeDescriptorArray =
          has.descriptorBindingSampledImageUpdateAfterBind =
              has.descriptorBindingUpdateUnusedWhilePending = has.descriptorBindingPartiallyBound =
                  has.descriptorBindingVariableDescriptorCount =
                      config.max_bindless != 0 ? VK_TRUE : VK_FALSE;
    }
  }
}

VkResult list_extensions(State& state, const char*, std::uint32_t* count,
                         VkExtensionProperties* listed) {
  const std::vector<std::string>& names = state.config.extensions;
  if (listed == nullptr || *count > names.size()) *count = static_cast<std::uint32_t>(names.size());
  for (std::uint32_t i = 0; listed != nullptr && i < *count; ++i) {
    listed[i] = {.specVersion = 1};
    names[i].copy(listed[i].extensionName, VK_MAX_EXTENSION_NAME_SIZE);
  }
  return *count < names.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

void require_unique_links(const void* chain) {
  std::set<VkStructureType> types;
  for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr;
       link = link->pNext) {
    require(types.insert(link->sType).second, "the chain has a struct twice (sType-unique)");
  }
}

bool supports(const Config& config, const VkPhysicalDeviceFeatures& wanted) {
  using Flags = std::array<VkBool32, sizeof wanted / sizeof(VkBool32)>;
  const auto asked = std::bit_cast<Flags>(wanted);
  const auto offered = std::bit_cast<Flags>(config.features);
  return std::equal(asked.begin(), asked.end(), offered.begin(), std::less_equal());
}

/// The rules for what Vulkan 1.2 took from extensions.
void check_vulkan_1_2(const Config& config, const void* chain,
                      const std::set<std::string_view>& extensions) {
  const auto* core = find_in_chain<VkPhysicalDeviceVulkan12Features>(chain, vulkan12_type);
  const bool has_indexing = find_in_chain<VkBaseInStructure>(chain, indexing_type) != nullptr;
  require(!has_indexing || config.has_vulkan_1_2() || extensions.contains(indexing_extension),
          "the descriptor indexing features are chained without their extension");
  if (core == nullptr) return;
  require(config.has_vulkan_1_2(), "Vulkan 1.2 is not there to ask of");
  require(!has_indexing, "the indexing features are chained beside those of Vulkan 1.2 (02830)");
  require(!extensions.contains(VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME) ||
              core->drawIndirectCount == VK_TRUE,
          "drawIndirectCount is not set beside its extension (02831)");
  require(!extensions.contains(indexing_extension) || core->descriptorIndexing == VK_TRUE,
          "descriptorIndexing is not set beside its extension (02833)");
}

/// Checks the request, and gives the one device that there is.
VkResult create_device(State& state, const VkDeviceCreateInfo* info, const VkAllocationCallbacks*,
                       VkDevice* device) {
  const Config& config = state.config;
  require_unique_links(info->pNext);
  std::set<std::string_view> extensions;
  for (const char* name : std::span(info->ppEnabledExtensionNames, info->enabledExtensionCount)) {
    require(extensions.insert(name).second, "{} is listed twice", name);
    if (!config.has_extension(name)) return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  require(!config.has_extension(portability_subset) || extensions.contains(portability_subset),
          "the device requires {} (04451)", portability_subset);
  check_vulkan_1_2(config, info->pNext, extensions);

  const auto* features2 = find_in_chain<VkPhysicalDeviceFeatures2>(info->pNext, features2_type);
  const auto* vulkan13 =
      find_in_chain<VkPhysicalDeviceVulkan13Features>(info->pNext, vulkan13_type);
  const auto* blocks =
      find_in_chain<VkPhysicalDeviceInlineUniformBlockFeatures>(info->pNext, inline_type);
  require(features2 == nullptr || info->pEnabledFeatures == nullptr,
          "pEnabledFeatures is given beside VkPhysicalDeviceFeatures2 (00373)");
  require(vulkan13 == nullptr || blocks == nullptr,
          "the inline block features are chained beside those of Vulkan 1.3 (06532)");
  require(vulkan13 == nullptr || config.has_vulkan_1_3(), "Vulkan 1.3 is not there to ask of");
  require(blocks == nullptr || config.has_vulkan_1_3() || extensions.contains(inline_extension),
          "the inline block features are chained without their extension");

  const auto* core = features2 != nullptr ? &features2->features : info->pEnabledFeatures;
  const bool wants_inline = (vulkan13 != nullptr && vulkan13->inlineUniformBlock == VK_TRUE) ||
                            (blocks != nullptr && blocks->inlineUniformBlock == VK_TRUE);
  if ((core != nullptr && !supports(config, *core)) ||
      (wants_inline && !config.inline_uniform_block)) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
  }
  *device = reinterpret_cast<VkDevice>(&state);
  return VK_SUCCESS;
}

}  // namespace

void add_feature_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkGetPhysicalDeviceFeatures2, get_features2),
      FERRY_FAKE_ENTRY(vkEnumerateDeviceExtensionProperties, list_extensions),
      FERRY_FAKE_ENTRY(vkCreateDevice, create_device),
  });
}

}  // namespace ferry::test::fake
