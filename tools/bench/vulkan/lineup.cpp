#include "bench/vulkan/lineup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "bench/writers.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

/// Room for the target, the textures, the objects' buffers and the pages of ferry's rows.
constexpr std::uint32_t other_allocations = texture_count + 192;

/// Why the device can't run the row, if it can't.
std::optional<std::string> obstacle(const Needs& needs, const Capacity& capacity,
                                    const Workload& workload) {
  if (needs.inline_blocks && !capacity.inline_blocks) return "the device lacks inlineUniformBlock";
  if (needs.push_descriptors && !capacity.push_descriptors) {
    return "the device lacks VK_KHR_push_descriptor";
  }
  if (needs.one_mesh && workload.meshes.size() > 1) return "a span is of one mesh";
  if (needs.streaming_stores && !hand::has_streaming_stores) {
    return "streaming stores are written for x86 alone";
  }
  if (needs.bindless && workload.textures > capacity.bindless_textures) {
    return fmt::format("the device lacks descriptor indexing for an array of {} textures",
                       workload.textures);
  }
  const std::size_t materials = workload.materials.size();
  if (needs.allocation_per_material && materials + other_allocations > capacity.allocations) {
    return fmt::format(
        "its {} allocations, and {} for all else, are past the device's maxMemoryAllocationCount "
        "of {}",
        materials, other_allocations, capacity.allocations);
  }
  const std::uint64_t bytes = needs.joint_array
                                  ? workload.joints() * sizeof(glm::mat4)
                                  : std::uint64_t{workload.count()} * needs.storage_stride;
  if (bytes > capacity.storage_range) {
    return fmt::format("its array of {} bytes is past the device's maxStorageBufferRange of {}",
                       bytes, capacity.storage_range);
  }
  if (needs.merged_draws && workload.meshes.size() > 1 && !capacity.indirect) {
    return "the device lacks multiDrawIndirect or drawIndirectFirstInstance";
  }
  return std::nullopt;
}

/// From Vulkan 1.2 on, gpu::Device enables these features where they exist.
std::uint32_t bindless_textures_of(const gpu::Device& device) {
  if (device.api_version() < VK_API_VERSION_1_2) return 0;
  VkPhysicalDeviceDescriptorIndexingFeatures has{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                .pNext = &has};
  vkGetPhysicalDeviceFeatures2(device.physical(), &all);
  if (!has.runtimeDescriptorArray || !has.shaderSampledImageArrayNonUniformIndexing) return 0;
  return std::min(device.limits().maxPerStageDescriptorSamplers,
                  device.limits().maxPerStageDescriptorSampledImages);
}

/// See lavapipe_live_sets.
bool maps_each_set(const gpu::Device& device) {
  if (!device.name().starts_with("llvmpipe")) return false;
  const auto all = FERRY_GPU_LIST(VkExtensionProperties, vkEnumerateDeviceExtensionProperties,
                                  device.physical(), nullptr);
  return std::any_of(all.begin(), all.end(), [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME;
  });
}

}  // namespace

Capacity Capacity::of(const host::Device& host) {
  const gpu::Device& device = host.gpu();
  const vk::Features enabled = host.info().enabled;
  Capacity capacity{.storage_range = device.limits().maxStorageBufferRange,
                    .indirect = enabled.multi_draw_indirect && enabled.draw_indirect_first_instance,
                    .inline_blocks = enabled.inline_uniform_block,
                    .push_descriptors = enabled.push_descriptor,
                    .allocations = device.limits().maxMemoryAllocationCount,
                    .bindless_textures = bindless_textures_of(device)};
  if (maps_each_set(device)) capacity.live_sets = lavapipe_live_sets;
  return capacity;
}

std::vector<Candidate> candidates_of(const Capacity& capacity, const Workload& workload) {
  std::vector<Candidate> candidates;
  for (const Entry& row : entries_of(workload)) {
    candidates.push_back(
        {row.name, row.needs.live_sets, obstacle(row.needs, capacity, workload), row.in_matrix});
  }
  return candidates;
}

}  // namespace ferry::tool::bench
