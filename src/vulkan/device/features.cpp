#include <ferry/vulkan/features.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "message.hpp"
#include "vulkan/device/chain.hpp"
#include "vulkan/device/functions.hpp"

namespace ferry::vk {
namespace {

const VkPhysicalDeviceFeatures* core_features_in_chain(const VkDeviceCreateInfo& info) {
  const auto* all = find_in_chain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  return all != nullptr ? &all->features : nullptr;
}

/// A chain may have the flag in one of two structs, never in both.
const VkBool32* inline_flag_in_chain(const VkDeviceCreateInfo& info) {
  if (const auto* core = find_in_chain<VkPhysicalDeviceVulkan13Features>(
          info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)) {
    return &core->inlineUniformBlock;
  }
  const auto* alone = find_in_chain<VkPhysicalDeviceInlineUniformBlockFeatures>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES);
  return alone != nullptr ? &alone->inlineUniformBlock : nullptr;
}

template <class Struct>
bool has_flag(const VkDeviceCreateInfo& info, VkStructureType type, VkBool32 Struct::*flag) {
  const auto* found = find_in_chain<Struct>(info.pNext, type);
  return found != nullptr && found->*flag == VK_TRUE;
}

bool has_8_bit_storage(const VkDeviceCreateInfo& info) {
  return has_flag(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                  &VkPhysicalDeviceVulkan12Features::storageBuffer8BitAccess) ||
         has_flag(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
                  &VkPhysicalDevice8BitStorageFeatures::storageBuffer8BitAccess);
}

bool has_16_bit_storage(const VkDeviceCreateInfo& info) {
  return has_flag(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                  &VkPhysicalDeviceVulkan11Features::storageBuffer16BitAccess) ||
         has_flag(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
                  &VkPhysicalDevice16BitStorageFeatures::storageBuffer16BitAccess);
}

const VkPhysicalDeviceVulkan12Features* vulkan_1_2_in_chain(const VkDeviceCreateInfo& info) {
  return find_in_chain<VkPhysicalDeviceVulkan12Features>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
}

template <class Struct>
std::array<const VkBool32*, 6> indexing_flags(const Struct& features) {
  return {&features.shaderSampledImageArrayNonUniformIndexing,
          &features.runtimeDescriptorArray,
          &features.descriptorBindingSampledImageUpdateAfterBind,
          &features.descriptorBindingUpdateUnusedWhilePending,
          &features.descriptorBindingPartiallyBound,
          &features.descriptorBindingVariableDescriptorCount};
}

/// These too are in one of two structs.
std::optional<std::array<const VkBool32*, 6>> indexing_flags_in_chain(
    const VkDeviceCreateInfo& info) {
  if (const auto* core = vulkan_1_2_in_chain(info)) return indexing_flags(*core);
  const auto* alone = find_in_chain<VkPhysicalDeviceDescriptorIndexingFeatures>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES);
  return alone != nullptr ? std::optional(indexing_flags(*alone)) : std::nullopt;
}

bool has_indexing(const VkPhysicalDeviceFeatures& core, std::span<const VkBool32* const> flags) {
  return core.shaderSampledImageArrayDynamicIndexing == VK_TRUE &&
         std::ranges::all_of(flags, [](const VkBool32* flag) { return *flag == VK_TRUE; });
}

bool lists(std::span<const char* const> names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

/// What a physical device could enable.
struct Support {
  Features features;
  bool inline_needs_extension = false;
  bool indexing_needs_extension = false;
  bool is_portability_subset = false;
};

/// The headers declare this name only beside Vulkan's provisional extensions.
constexpr const char* portability_subset = "VK_KHR_portability_subset";

/// A host that chains the features of a version of Vulkan has an instance of that version, even if
/// it left PhysicalDeviceInfo::api_version at its default.
std::uint32_t version_implied_by(const VkDeviceCreateInfo& info) {
  if (find_in_chain<VkBaseInStructure>(
          info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES) != nullptr)
    return VK_API_VERSION_1_3;
  return vulkan_1_2_in_chain(info) != nullptr ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1;
}

Result<Support> ask(const PhysicalDeviceInfo& device, std::uint32_t instance_version) {
  const auto find = [&](const char* name) {
    return device.get_instance_proc_addr(device.instance, name);
  };
  const auto get_properties =
      reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(find("vkGetPhysicalDeviceProperties"));
  const auto get_features =
      reinterpret_cast<PFN_vkGetPhysicalDeviceFeatures2>(find("vkGetPhysicalDeviceFeatures2"));
  const auto list_extensions = reinterpret_cast<PFN_vkEnumerateDeviceExtensionProperties>(
      find("vkEnumerateDeviceExtensionProperties"));
  if (get_properties == nullptr || get_features == nullptr || list_extensions == nullptr) {
    return fail(ErrorCode::unsupported, "the instance lacks the functions of Vulkan 1.1");
  }

  const auto extensions = supported_extensions(list_extensions, device.physical_device);
  if (!extensions) return extensions.error();
  const auto has = [&](std::string_view name) { return extensions->contains(name); };

  VkPhysicalDeviceProperties properties{};
  get_properties(device.physical_device, &properties);
  const std::uint32_t version = std::min(properties.apiVersion, instance_version);
  const bool inline_is_core = version >= VK_API_VERSION_1_3;
  const bool indexing_is_core = version >= VK_API_VERSION_1_2;
  VkPhysicalDeviceInlineUniformBlockFeatures blocks{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  if (inline_is_core || has(VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME)) all.pNext = &blocks;
  VkPhysicalDeviceDescriptorIndexingFeatures indexing{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES, .pNext = all.pNext};
  if (indexing_is_core || has(VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME)) all.pNext = &indexing;
  get_features(device.physical_device, &all);
  return Support{{.multi_draw_indirect = all.features.multiDrawIndirect == VK_TRUE,
                  .draw_indirect_first_instance = all.features.drawIndirectFirstInstance == VK_TRUE,
                  .inline_uniform_block = blocks.inlineUniformBlock == VK_TRUE,
                  .push_descriptor = has(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME),
                  .descriptor_indexing = has_indexing(all.features, indexing_flags(indexing)),
                  .draw_indirect_count = has(VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME)},
                 !inline_is_core,
                 !indexing_is_core,
                 has(portability_subset)};
}

}  // namespace

Features Features::of(const VkDeviceCreateInfo& info) {
  const VkPhysicalDeviceFeatures* core = core_features_in_chain(info);
  if (core == nullptr) core = info.pEnabledFeatures;
  const VkBool32* inline_flag = inline_flag_in_chain(info);
  const auto indexing = indexing_flags_in_chain(info);
  const auto* vulkan_1_2 = vulkan_1_2_in_chain(info);
  const std::span extensions(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  return {
      .multi_draw_indirect = core != nullptr && core->multiDrawIndirect == VK_TRUE,
      .draw_indirect_first_instance = core != nullptr && core->drawIndirectFirstInstance == VK_TRUE,
      .inline_uniform_block = inline_flag != nullptr && *inline_flag == VK_TRUE,
      .push_descriptor = lists(extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME),
      .storage_8_bit = has_8_bit_storage(info),
      .storage_16_bit = has_16_bit_storage(info),
      .descriptor_indexing = core != nullptr && indexing && has_indexing(*core, *indexing),
      .draw_indirect_count = lists(extensions, VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME) ||
                             (vulkan_1_2 != nullptr && vulkan_1_2->drawIndirectCount == VK_TRUE)};
}

/// What the extended create info points at. It never moves.
struct DeviceRequest::Storage {
  VkDeviceCreateInfo info{};
  VkPhysicalDeviceFeatures core{};
  VkPhysicalDeviceInlineUniformBlockFeatures blocks{};
  VkPhysicalDeviceDescriptorIndexingFeatures indexing{};
  std::vector<const char*> extensions;
  Features enabled;

  void add_extension(const char* name) {
    if (!lists(extensions, name)) extensions.push_back(name);
  }

  void add_core_features(const Features& wanted) {
    auto* features = const_cast<VkPhysicalDeviceFeatures*>(core_features_in_chain(info));
    if (features == nullptr) {
      if (info.pEnabledFeatures != nullptr) core = *info.pEnabledFeatures;
      info.pEnabledFeatures = features = &core;
    }
    if (wanted.multi_draw_indirect) features->multiDrawIndirect = VK_TRUE;
    if (wanted.draw_indirect_first_instance) features->drawIndirectFirstInstance = VK_TRUE;
    if (wanted.descriptor_indexing) features->shaderSampledImageArrayDynamicIndexing = VK_TRUE;
  }

  void add_descriptor_indexing() {
    if (!indexing_flags_in_chain(info)) {
      indexing = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES,
                  .pNext = const_cast<void*>(info.pNext)};
      info.pNext = &indexing;
    }
    const auto flags = indexing_flags_in_chain(info);
    for (const VkBool32* flag : *flags) *const_cast<VkBool32*>(flag) = VK_TRUE;
  }

  // Where the host chains Vulkan 1.2's features, the extension needs its flag there.
  void add_indirect_count() {
    add_extension(VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME);
    if (const auto* features = vulkan_1_2_in_chain(info))
      const_cast<VkPhysicalDeviceVulkan12Features*>(features)->drawIndirectCount = VK_TRUE;
  }

  // Where the host chains Vulkan 1.4's features, the extension needs its flag there. Older headers
  // lack that struct, whose last flag it is.
  void add_push_descriptors() {
    struct Vulkan14Features {
      VkBaseInStructure base;
      VkBool32 others[20];
      VkBool32 push_descriptor;
    };
    constexpr auto type = static_cast<VkStructureType>(55);
    add_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    if (const auto* features = find_in_chain<Vulkan14Features>(info.pNext, type))
      const_cast<Vulkan14Features*>(features)->push_descriptor = VK_TRUE;
  }

  void add_inline_blocks() {
    if (const VkBool32* flag = inline_flag_in_chain(info)) {
      *const_cast<VkBool32*>(flag) = VK_TRUE;
      return;
    }
    blocks = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES,
              .pNext = const_cast<void*>(info.pNext),
              .inlineUniformBlock = VK_TRUE};
    info.pNext = &blocks;
  }
};

Result<DeviceRequest> DeviceRequest::extend(const PhysicalDeviceInfo& device,
                                            const VkDeviceCreateInfo& info) {
  if (device.instance == nullptr || device.physical_device == nullptr ||
      device.get_instance_proc_addr == nullptr) {
    return fail(ErrorCode::invalid_argument, "PhysicalDeviceInfo has a null handle or function");
  }
  const auto support = ask(device, std::max(device.api_version, version_implied_by(info)));
  if (!support) return support.error();

  auto storage = std::make_shared<Storage>();
  storage->info = info;
  storage->extensions.assign(info.ppEnabledExtensionNames,
                             info.ppEnabledExtensionNames + info.enabledExtensionCount);
  storage->add_core_features(support->features);
  if (support->features.inline_uniform_block) {
    storage->add_inline_blocks();
    if (support->inline_needs_extension)
      storage->add_extension(VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME);
  }
  if (support->features.push_descriptor) storage->add_push_descriptors();
  if (support->features.descriptor_indexing) {
    storage->add_descriptor_indexing();
    if (support->indexing_needs_extension)
      storage->add_extension(VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME);
  }
  if (support->features.draw_indirect_count) storage->add_indirect_count();
  if (support->is_portability_subset) storage->add_extension(portability_subset);
  storage->info.enabledExtensionCount = static_cast<std::uint32_t>(storage->extensions.size());
  storage->info.ppEnabledExtensionNames = storage->extensions.data();
  storage->enabled = Features::of(storage->info);
  return DeviceRequest(std::move(storage));
}

const VkDeviceCreateInfo& DeviceRequest::create_info() const { return storage_->info; }

Features DeviceRequest::features() const { return storage_->enabled; }

}  // namespace ferry::vk
