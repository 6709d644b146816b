// "Report" is a gpuinfo.org report as KhronosGroup/Vulkan-Profiles keeps it, in the folders
// profiles/LunarG/VP_LUNARG_desktop_baseline_*. Those reports list no memory, so each profile has
// the memory types that are usual for its kind of GPU, with the fake driver's heap sizes.
#include "fake/profiles.hpp"

#include <ostream>
#include <stdexcept>

namespace ferry::test::fake {
namespace {

constexpr std::uint32_t unlimited = UINT32_MAX;

enum class MemoryKind : std::uint8_t { unified, discrete };

/// A device of Vulkan 1.3 or later, with every feature and extension that ferry can use.
Config current_device(DriverIdentity driver, std::uint32_t vendor, MemoryKind memory) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  Config config{.driver = std::move(driver),
                .vendor = vendor,
                .api_version = VK_API_VERSION_1_3,
                .instance_version = VK_API_VERSION_1_3,
                .features = {.multiDrawIndirect = VK_TRUE,
                             .drawIndirectFirstInstance = VK_TRUE,
                             .shaderSampledImageArrayDynamicIndexing = VK_TRUE},
                .extensions = {VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME,
                               VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME,
                               VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME,
                               VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,
                               VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME},
                .memory_types = {{local | mapped, 0}}};
  if (memory == MemoryKind::discrete) {
    // Without a resizable BAR, the host can map only 256 MiB of the GPU's memory.
    config.heaps = {{}, {}, {.size = 256 << 20}};
    config.memory_types = {{local, 0}, {mapped, 1}, {local | mapped, 2}};
  }
  return config;
}

/// MoltenVK is a portability subset, and can't read a draw count from a buffer.
void make_portable(Config& config) {
  std::erase(config.extensions, VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME);
  config.extensions.emplace_back(portability_subset);
}

/// Report: Radeon RX 9070 XT, driver 2.0.395 on Windows 10.
Config amd_windows() {
  Config config =
      current_device({VK_DRIVER_ID_AMD_PROPRIETARY, "26.6.1 (LLPC)"}, 0x1002, MemoryKind::discrete);
  config.limits = {.maxUniformBufferRange = unlimited,
                   .maxStorageBufferRange = unlimited,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = unlimited,
                   .maxBoundDescriptorSets = 32,
                   .maxPerStageDescriptorSamplers = unlimited,
                   .maxPerStageDescriptorUniformBuffers = unlimited,
                   .maxPerStageDescriptorStorageBuffers = unlimited,
                   .maxPerStageDescriptorSampledImages = unlimited,
                   .maxPerStageDescriptorStorageImages = unlimited,
                   .maxPerStageDescriptorInputAttachments = unlimited,
                   .maxPerStageResources = unlimited,
                   .maxDescriptorSetSamplers = unlimited,
                   .maxDescriptorSetUniformBuffers = unlimited,
                   .maxDescriptorSetUniformBuffersDynamic = 8,
                   .maxDescriptorSetStorageBuffers = unlimited,
                   .maxDescriptorSetStorageBuffersDynamic = 8,
                   .maxDescriptorSetSampledImages = unlimited,
                   .maxDescriptorSetStorageImages = unlimited,
                   .maxDescriptorSetInputAttachments = unlimited,
                   .maxVertexInputBindings = 32,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 128,
                   .maxComputeWorkGroupCount = {unlimited, 65535, 65535},
                   .maxDrawIndirectCount = unlimited,
                   .minUniformBufferOffsetAlignment = 16,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 128};
  config.inline_limits = {65536, 16, 16, unlimited};
  config.max_bindless = unlimited;
  config.max_per_set_descriptors = unlimited;
  return config;
}

/// Report: Radeon RX 570, RADV of Mesa 26.0.6. The fault and the longest array are those of Mesa
/// 25.0.7, from its radv_descriptor_set.c.
Config amd_radv() {
  Config config =
      current_device({VK_DRIVER_ID_MESA_RADV, "Mesa 25.0.7"}, 0x1002, MemoryKind::discrete);
  config.limits = {.maxUniformBufferRange = unlimited,
                   .maxStorageBufferRange = unlimited,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = unlimited,
                   .maxBoundDescriptorSets = 32,
                   .maxPerStageDescriptorSamplers = 8388606,
                   .maxPerStageDescriptorUniformBuffers = 8388606,
                   .maxPerStageDescriptorStorageBuffers = 8388606,
                   .maxPerStageDescriptorSampledImages = 8388606,
                   .maxPerStageDescriptorStorageImages = 8388606,
                   .maxPerStageDescriptorInputAttachments = 8388606,
                   .maxPerStageResources = 8388606,
                   .maxDescriptorSetSamplers = 8388606,
                   .maxDescriptorSetUniformBuffers = 8388606,
                   .maxDescriptorSetUniformBuffersDynamic = 16,
                   .maxDescriptorSetStorageBuffers = 8388606,
                   .maxDescriptorSetStorageBuffersDynamic = 8,
                   .maxDescriptorSetSampledImages = 8388606,
                   .maxDescriptorSetStorageImages = 8388606,
                   .maxDescriptorSetInputAttachments = 8388606,
                   .maxVertexInputBindings = 32,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 128,
                   .maxComputeWorkGroupCount = {unlimited, 65535, 65535},
                   .maxDrawIndirectCount = unlimited,
                   .minUniformBufferOffsetAlignment = 4,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 64};
  config.inline_limits = {4194304, 134217728, 64, 65535};
  config.max_bindless = 8388606;
  config.max_per_set_descriptors = 22369621;
  config.max_variable_count = 22369621;
  config.faults.indexes_flags_by_number = true;
  return config;
}

/// Report: UHD Graphics 750, driver 101.7079 on Windows 11.
Config intel_windows() {
  Config config = current_device({VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS, "101.7079"}, 0x8086,
                                 MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = 134217724,
                   .maxStorageBufferRange = 1073741820,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = 8371042,
                   .maxBoundDescriptorSets = 32,
                   .maxPerStageDescriptorSamplers = 64,
                   .maxPerStageDescriptorUniformBuffers = 200,
                   .maxPerStageDescriptorStorageBuffers = 200,
                   .maxPerStageDescriptorSampledImages = 200,
                   .maxPerStageDescriptorStorageImages = 16,
                   .maxPerStageDescriptorInputAttachments = 7,
                   .maxPerStageResources = 200,
                   .maxDescriptorSetSamplers = 576,
                   .maxDescriptorSetUniformBuffers = 1800,
                   .maxDescriptorSetUniformBuffersDynamic = 16,
                   .maxDescriptorSetStorageBuffers = 1800,
                   .maxDescriptorSetStorageBuffersDynamic = 16,
                   .maxDescriptorSetSampledImages = 1800,
                   .maxDescriptorSetStorageImages = 144,
                   .maxDescriptorSetInputAttachments = 7,
                   .maxVertexInputBindings = 32,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 128,
                   .maxComputeWorkGroupCount = {65536, 65536, 65536},
                   .maxDrawIndirectCount = unlimited,
                   .minUniformBufferOffsetAlignment = 64,
                   .minStorageBufferOffsetAlignment = 64,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 1};
  config.inline_limits = {256, 4, 4, 9216};
  config.max_bindless = 1048576;
  config.max_per_set_descriptors = 6159;
  return config;
}

/// Report: Iris Xe (TGL GT2), Mesa 26.1.3. The longest array is from anv_descriptor_set.c of Mesa
/// 25.0.7.
Config intel_mesa() {
  Config config = current_device({VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, "Mesa 26.1.3"}, 0x8086,
                                 MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = 1U << 30,
                   .maxStorageBufferRange = unlimited,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = unlimited,
                   .maxBoundDescriptorSets = 32,
                   .maxPerStageDescriptorSamplers = 402653184,
                   .maxPerStageDescriptorUniformBuffers = 201326592,
                   .maxPerStageDescriptorStorageBuffers = 201326592,
                   .maxPerStageDescriptorSampledImages = 201326592,
                   .maxPerStageDescriptorStorageImages = 201326592,
                   .maxPerStageDescriptorInputAttachments = 64,
                   .maxPerStageResources = 201326592,
                   .maxDescriptorSetSamplers = 402653184,
                   .maxDescriptorSetUniformBuffers = 201326592,
                   .maxDescriptorSetUniformBuffersDynamic = 8,
                   .maxDescriptorSetStorageBuffers = 201326592,
                   .maxDescriptorSetStorageBuffersDynamic = 8,
                   .maxDescriptorSetSampledImages = 201326592,
                   .maxDescriptorSetStorageImages = 201326592,
                   .maxDescriptorSetInputAttachments = 256,
                   .maxVertexInputBindings = 33,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 116,
                   .maxComputeWorkGroupCount = {2147483647, 65535, 65535},
                   .maxDrawIndirectCount = unlimited,
                   .minUniformBufferOffsetAlignment = 64,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 64};
  config.inline_limits = {4096, 32, 32, 65535};
  config.max_bindless = 201326592;
  config.max_per_set_descriptors = 1024;
  config.max_variable_count = 65535;
  return config;
}

/// Turnip on an Adreno 6xx, from tu_device.cc and tu_descriptor_set.cc of Mesa 25.0.7. The count of
/// sets depends on the chip, and is taken as Vulkan's least.
Config adreno_turnip() {
  Config config =
      current_device({VK_DRIVER_ID_MESA_TURNIP, "Mesa 25.0.7"}, 0x5143, MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = 65536,
                   .maxStorageBufferRange = 1U << 27,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = unlimited,
                   .maxBoundDescriptorSets = 4,
                   .maxPerStageDescriptorSamplers = 1U << 24,
                   .maxPerStageDescriptorUniformBuffers = 1U << 24,
                   .maxPerStageDescriptorStorageBuffers = 1U << 24,
                   .maxPerStageDescriptorSampledImages = 1U << 24,
                   .maxPerStageDescriptorStorageImages = 1U << 24,
                   .maxPerStageDescriptorInputAttachments = 8,
                   .maxPerStageResources = 1U << 24,
                   .maxDescriptorSetSamplers = 1U << 24,
                   .maxDescriptorSetUniformBuffers = 1U << 24,
                   .maxDescriptorSetUniformBuffersDynamic = 16,
                   .maxDescriptorSetStorageBuffers = 1U << 24,
                   .maxDescriptorSetStorageBuffersDynamic = 8,
                   .maxDescriptorSetSampledImages = 1U << 24,
                   .maxDescriptorSetStorageImages = 1U << 24,
                   .maxDescriptorSetInputAttachments = 8,
                   .maxVertexInputBindings = 32,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 124,
                   .maxComputeWorkGroupCount = {65535, 65535, 65535},
                   .maxDrawIndirectCount = unlimited,
                   .minUniformBufferOffsetAlignment = 64,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 64};
  config.inline_limits = {256, 4, 4, 1024};
  config.max_bindless = 1U << 24;
  config.max_per_set_descriptors = 1U << 23;
  config.max_variable_count = 1U << 23;
  config.faults.indexes_flags_by_number = true;
  return config;
}

/// PanVK on a Mali-G610, from panvk_physical_device.c of Mesa 25.0.7. It has Vulkan 1.1, and no
/// multi-draw, inline blocks or descriptor indexing.
Config mali_panvk() {
  Config config =
      current_device({VK_DRIVER_ID_MESA_PANVK, "Mesa 25.0.7"}, 0x13B5, MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = 1U << 20,
                   .maxStorageBufferRange = unlimited,
                   .maxPushConstantsSize = 128,
                   .maxMemoryAllocationCount = unlimited,
                   .maxBoundDescriptorSets = 15,
                   .maxPerStageDescriptorSamplers = 128,
                   .maxPerStageDescriptorUniformBuffers = 64,
                   .maxPerStageDescriptorStorageBuffers = 64,
                   .maxPerStageDescriptorSampledImages = 256,
                   .maxPerStageDescriptorStorageImages = 32,
                   .maxPerStageDescriptorInputAttachments = 9,
                   .maxPerStageResources = 553,
                   .maxDescriptorSetSamplers = 65535,
                   .maxDescriptorSetUniformBuffers = 223,
                   .maxDescriptorSetUniformBuffersDynamic = 16,
                   .maxDescriptorSetStorageBuffers = 4096,
                   .maxDescriptorSetStorageBuffersDynamic = 8,
                   .maxDescriptorSetSampledImages = 65535,
                   .maxDescriptorSetStorageImages = 256,
                   .maxDescriptorSetInputAttachments = 9,
                   .maxVertexInputBindings = 16,
                   .maxVertexOutputComponents = 128,
                   .maxFragmentInputComponents = 128,
                   .maxComputeWorkGroupCount = {65535, 65535, 65535},
                   .maxDrawIndirectCount = 1,
                   .minUniformBufferOffsetAlignment = 16,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 64};
  config.max_per_set_descriptors = 65535;
  config.api_version = VK_API_VERSION_1_1;
  config.features.multiDrawIndirect = VK_FALSE;
  config.inline_uniform_block = false;
  config.extensions = {VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,
                       VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  return config;
}

/// Report: Apple M1, MoltenVK 1.4.1 on macOS 26.5.
Config moltenvk_apple() {
  Config config = current_device({VK_DRIVER_ID_MOLTENVK, "1.4.1"}, 0x106B, MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = unlimited,
                   .maxStorageBufferRange = unlimited,
                   .maxPushConstantsSize = 4096,
                   .maxMemoryAllocationCount = 1U << 30,
                   .maxBoundDescriptorSets = 8,
                   .maxPerStageDescriptorSamplers = 16,
                   .maxPerStageDescriptorUniformBuffers = 31,
                   .maxPerStageDescriptorStorageBuffers = 31,
                   .maxPerStageDescriptorSampledImages = 256,
                   .maxPerStageDescriptorStorageImages = 256,
                   .maxPerStageDescriptorInputAttachments = 256,
                   .maxPerStageResources = 287,
                   .maxDescriptorSetSamplers = 80,
                   .maxDescriptorSetUniformBuffers = 155,
                   .maxDescriptorSetUniformBuffersDynamic = 155,
                   .maxDescriptorSetStorageBuffers = 155,
                   .maxDescriptorSetStorageBuffersDynamic = 155,
                   .maxDescriptorSetSampledImages = 1280,
                   .maxDescriptorSetStorageImages = 1280,
                   .maxDescriptorSetInputAttachments = 1280,
                   .maxVertexInputBindings = 31,
                   .maxVertexOutputComponents = 124,
                   .maxFragmentInputComponents = 124,
                   .maxComputeWorkGroupCount = {1U << 30, 1U << 30, 1U << 30},
                   .maxDrawIndirectCount = 1U << 30,
                   .minUniformBufferOffsetAlignment = 16,
                   .minStorageBufferOffsetAlignment = 16,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 16};
  config.inline_limits = {4096, 30, 120, 1U << 30};
  config.max_push_descriptors = 287;
  config.max_bindless = 1024;
  config.max_per_set_descriptors = 1212;
  make_portable(config);
  return config;
}

/// Report: UHD Graphics 630, MoltenVK 1.2.1 on macOS 13.2. It has Vulkan 1.2.
Config moltenvk_intel() {
  Config config = current_device({VK_DRIVER_ID_MOLTENVK, "1.2.1"}, 0x8086, MemoryKind::unified);
  config.limits = {.maxUniformBufferRange = 65536,
                   .maxStorageBufferRange = 1U << 31,
                   .maxPushConstantsSize = 4096,
                   .maxMemoryAllocationCount = 1U << 30,
                   .maxBoundDescriptorSets = 8,
                   .maxPerStageDescriptorSamplers = 16,
                   .maxPerStageDescriptorUniformBuffers = 31,
                   .maxPerStageDescriptorStorageBuffers = 31,
                   .maxPerStageDescriptorSampledImages = 128,
                   .maxPerStageDescriptorStorageImages = 8,
                   .maxPerStageDescriptorInputAttachments = 128,
                   .maxPerStageResources = 159,
                   .maxDescriptorSetSamplers = 80,
                   .maxDescriptorSetUniformBuffers = 155,
                   .maxDescriptorSetUniformBuffersDynamic = 155,
                   .maxDescriptorSetStorageBuffers = 155,
                   .maxDescriptorSetStorageBuffersDynamic = 155,
                   .maxDescriptorSetSampledImages = 640,
                   .maxDescriptorSetStorageImages = 40,
                   .maxDescriptorSetInputAttachments = 640,
                   .maxVertexInputBindings = 31,
                   .maxVertexOutputComponents = 124,
                   .maxFragmentInputComponents = 124,
                   .maxComputeWorkGroupCount = {1U << 30, 1U << 30, 1U << 30},
                   .maxDrawIndirectCount = 1U << 30,
                   .minUniformBufferOffsetAlignment = 256,
                   .minStorageBufferOffsetAlignment = 16,
                   .maxColorAttachments = 8,
                   .nonCoherentAtomSize = 256};
  config.inline_limits = {4096, 13, 52};
  config.max_push_descriptors = 159;
  config.max_bindless = 16;
  config.max_per_set_descriptors = 700;
  config.api_version = VK_API_VERSION_1_2;
  make_portable(config);
  return config;
}

/// SwiftShader of Chromium 156, with the limits that `ferry doctor` prints. The others are Vulkan's
/// least.
Config swiftshader() {
  Config config = current_device({VK_DRIVER_ID_GOOGLE_SWIFTSHADER}, 0x1AE0, MemoryKind::unified);
  config.limits.maxUniformBufferRange = 65536;
  config.limits.maxStorageBufferRange = 1U << 30;
  config.limits.maxPerStageDescriptorUniformBuffers = 15;
  config.limits.maxPerStageDescriptorStorageBuffers = 30;
  config.limits.maxVertexOutputComponents = config.limits.maxFragmentInputComponents = 128;
  config.limits.maxDrawIndirectCount = unlimited;
  config.inline_limits.total_bytes = 1024;
  config.max_bindless = 500'000;
  std::erase(config.extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
  std::erase(config.extensions, VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME);
  config.faults = {.reads_past_variable_counts = true, .packs_inline_blocks = true};
  return config;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Profile& profile) { return out << profile.name; }

std::span<const Profile> profiles() {
  static const std::vector<Profile> all{
      {"amd_windows", amd_windows()},       {"amd_radv", amd_radv()},
      {"intel_windows", intel_windows()},   {"intel_mesa", intel_mesa()},
      {"adreno_turnip", adreno_turnip()},   {"mali_panvk", mali_panvk()},
      {"moltenvk_apple", moltenvk_apple()}, {"moltenvk_intel", moltenvk_intel()},
      {"swiftshader", swiftshader()}};
  return all;
}

const Config& profile(std::string_view name) {
  for (const Profile& each : profiles()) {
    if (each.name == name) return each.config;
  }
  throw std::invalid_argument("there is no profile " + std::string(name));
}

}  // namespace ferry::test::fake
