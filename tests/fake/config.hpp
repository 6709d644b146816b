// What kind of device the fake driver pretends to be. By default it has the extensions that
// ferry can use, and is otherwise the least forgiving.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::test::fake {

inline constexpr const char* portability_subset = "VK_KHR_portability_subset";

/// The worst that Vulkan 1.1 allows of each limit that the driver checks. The rest are 0.
inline constexpr VkPhysicalDeviceLimits minimum_limits{
    .maxUniformBufferRange = 16384,
    .maxStorageBufferRange = 1U << 27,
    .maxPushConstantsSize = 128,
    .maxMemoryAllocationCount = 4096,
    .maxBoundDescriptorSets = 4,
    .maxPerStageDescriptorSamplers = 16,
    .maxPerStageDescriptorUniformBuffers = 12,
    .maxPerStageDescriptorStorageBuffers = 4,
    .maxPerStageDescriptorSampledImages = 16,
    .maxPerStageDescriptorStorageImages = 4,
    .maxPerStageDescriptorInputAttachments = 4,
    .maxPerStageResources = 128,
    .maxDescriptorSetSamplers = 96,
    .maxDescriptorSetUniformBuffers = 72,
    .maxDescriptorSetUniformBuffersDynamic = 8,
    .maxDescriptorSetStorageBuffers = 24,
    .maxDescriptorSetStorageBuffersDynamic = 4,
    .maxDescriptorSetSampledImages = 96,
    .maxDescriptorSetStorageImages = 24,
    .maxDescriptorSetInputAttachments = 4,
    .maxVertexInputBindings = 16,
    .maxVertexOutputComponents = 64,
    .maxFragmentInputComponents = 64,
    .maxComputeWorkGroupCount = {65535, 65535, 65535},
    .maxDrawIndirectCount = 65535,  // with multiDrawIndirect
    .minUniformBufferOffsetAlignment = 256,
    .minStorageBufferOffsetAlignment = 256,
    .nonCoherentAtomSize = 256,
};

/// The defaults are the least that Vulkan allows.
struct InlineBlockLimits {
  std::uint32_t block_bytes = 256;
  std::uint32_t per_stage = 4;
  std::uint32_t per_layout = 4;
  /// Of one pipeline layout. A device before Vulkan 1.3 has no such limit.
  std::uint32_t total_bytes = 256;
};

struct Heap {
  VkDeviceSize size = VkDeviceSize{1} << 32;
  /// Allocations fail beyond this or the size, as when other programs hold the rest.
  VkDeviceSize available = VK_WHOLE_SIZE;
};

enum class Pools : std::uint8_t {
  unforgiving,  ///< Return VK_ERROR_OUT_OF_POOL_MEMORY at the first descriptor too many.
  bottomless,   ///< Always succeed, and report over-use as a violation.
};

/// What VkPhysicalDeviceDriverProperties says.
struct DriverIdentity {
  VkDriverId id = {};
  std::string info = {};
};

/// Faults of real drivers, which the fake one can imitate. A crash becomes a violation.
struct Faults {
  /// As RADV up to Mesa 25.0, it looks up a binding's variable count by number, not by position.
  bool indexes_flags_by_number = false;
  /// As SwiftShader, it crashes on a set whose array is shorter than its layout allows.
  bool reads_past_variable_counts = false;
  /// As SwiftShader, it misaligns what follows an inline block whose size is no multiple of 16.
  bool packs_inline_blocks = false;
  /// As lavapipe, it misplaces an inline block whose number is not below the count of bindings.
  bool misplaces_inline_after_gaps = false;
};

/// The call in which the driver refuses a bindless array that is within its limits.
enum class Refusal : std::uint8_t { none, support, layout, pool, set };

struct Config {
  DriverIdentity driver = {};
  std::uint32_t vendor = 0;
  Faults faults = {};
  std::uint32_t api_version = VK_API_VERSION_1_1;
  std::uint32_t instance_version = VK_API_VERSION_1_1;
  VkPhysicalDeviceLimits limits = minimum_limits;
  InlineBlockLimits inline_limits = {};
  std::uint32_t max_push_descriptors = 32;
  /// The device has these features and extensions, and was created with them all.
  VkPhysicalDeviceFeatures features = {};
  bool inline_uniform_block = true;
  std::vector<std::string> extensions = {VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME,
                                         VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  /// The limit of each kind of update-after-bind descriptor. With 0, it has no descriptor indexing.
  std::uint32_t max_bindless = 0;
  /// The size of set that it guarantees, and the longest variable-length array that it supports.
  std::uint32_t max_per_set_descriptors = 1024;
  std::uint32_t max_variable_count = UINT32_MAX;
  Refusal refuses_bindless = Refusal::none;
  /// Whether the instance was created with VK_EXT_debug_utils.
  bool debug_utils = false;
  std::uint32_t queue_families = 3;
  std::vector<Heap> heaps = {Heap{}};
  /// The GPU sees only the flushed bytes of a type that is not coherent.
  std::vector<VkMemoryType> memory_types = {{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 0}};
  /// The memory types that buffers can live in.
  std::uint32_t buffer_memory_types = UINT32_MAX;
  Pools pools = Pools::unforgiving;
  /// A function that the driver claims not to have.
  std::string missing_function = {};

  [[nodiscard]] bool has_extension(std::string_view name) const {
    return std::find(extensions.begin(), extensions.end(), name) != extensions.end();
  }
  /// What is core in a version of Vulkan needs that version of both the device and the instance.
  [[nodiscard]] bool has_vulkan_1_2() const {
    return std::min(api_version, instance_version) >= VK_API_VERSION_1_2;
  }
  [[nodiscard]] bool has_vulkan_1_3() const {
    return std::min(api_version, instance_version) >= VK_API_VERSION_1_3;
  }
};

/// Makes calls fail that return a VkResult.
struct Failure {
  /// Empty for calls of any function.
  std::string function = {};
  /// How many calls succeed first, and how many then fail.
  std::uint64_t after = 0;
  std::uint64_t times = 1;
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
};

}  // namespace ferry::test::fake
