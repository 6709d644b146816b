#include "vulkan/device/device.hpp"

#include <ferry/vulkan/context.hpp>

#include <algorithm>
#include <cstddef>

#include "message.hpp"

namespace ferry::vk {
namespace {

Limits planner_limits(const VkPhysicalDeviceLimits& device) {
  // Built-in variables such as the position and clip distances count against the same limits.
  constexpr std::uint32_t built_in_locations = 2;
  const std::uint32_t components =
      std::min(device.maxVertexOutputComponents, device.maxFragmentInputComponents);
  return {
      .uniform = {.alignment = static_cast<std::uint32_t>(device.minUniformBufferOffsetAlignment),
                  .max_range = device.maxUniformBufferRange,
                  .max_dynamic = device.maxDescriptorSetUniformBuffersDynamic,
                  .max_per_stage = device.maxPerStageDescriptorUniformBuffers},
      .storage = {.alignment = static_cast<std::uint32_t>(device.minStorageBufferOffsetAlignment),
                  .max_range = device.maxStorageBufferRange,
                  .max_dynamic = device.maxDescriptorSetStorageBuffersDynamic,
                  .max_per_stage = device.maxPerStageDescriptorStorageBuffers},
      .max_push_bytes = device.maxPushConstantsSize,
      .max_sets = device.maxBoundDescriptorSets,
      .varying_locations = components / 4 - built_in_locations,
  };
}

/// Has the driver fill in one of the structs that extend VkPhysicalDeviceProperties2.
template <class Properties>
Properties query(const Functions& functions, const DeviceInfo& info, Properties properties) {
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &properties};
  functions.vkGetPhysicalDeviceProperties2(info.physical_device, &all);
  return properties;
}

/// The id is 0 for a driver that is too old to tell it.
Result<VkPhysicalDeviceDriverProperties> identify_driver(const Functions& functions,
                                                         const DeviceInfo& info,
                                                         std::uint32_t device_version) {
  const VkPhysicalDeviceDriverProperties unknown{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  if (std::min(device_version, info.api_version) < VK_API_VERSION_1_2) {
    const auto extensions =
        supported_extensions(functions.vkEnumerateDeviceExtensionProperties, info.physical_device);
    if (!extensions) return extensions.error();
    if (!extensions->contains(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) return unknown;
  }
  return query(functions, info, unknown);
}

void add_feature_limits(const Functions& functions, const DeviceInfo& info,
                        std::uint32_t device_version, Limits& limits) {
  const auto ask = [&](auto properties) { return query(functions, info, properties); };
  if (info.enabled.push_descriptor) {
    limits.max_push_descriptors =
        ask(VkPhysicalDevicePushDescriptorPropertiesKHR{
                .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PUSH_DESCRIPTOR_PROPERTIES_KHR})
            .maxPushDescriptors;
  }
  if (!info.enabled.inline_uniform_block) return;
  const auto blocks = ask(VkPhysicalDeviceInlineUniformBlockProperties{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_PROPERTIES});
  // Vulkan 1.3 added a limit on the total, which only a 1.3 instance can ask for.
  std::uint32_t total = UINT32_MAX;
  if (device_version >= VK_API_VERSION_1_3) {
    total = info.api_version < VK_API_VERSION_1_3
                ? 256
                : ask(VkPhysicalDeviceVulkan13Properties{
                          .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES})
                      .maxInlineUniformTotalSize;
  }
  limits.inline_blocks = {.max_block_bytes = blocks.maxInlineUniformBlockSize,
                          .max_per_stage = blocks.maxPerStageDescriptorInlineUniformBlocks,
                          .max_blocks = blocks.maxDescriptorSetInlineUniformBlocks,
                          .max_total_bytes = total};
}

std::uint32_t bindless_limit(const Functions& functions, const DeviceInfo& info) {
  if (!info.enabled.descriptor_indexing) return 0;
  const auto indexing =
      query(functions, info,
            VkPhysicalDeviceDescriptorIndexingProperties{
                .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES});
  return std::min({indexing.maxPerStageUpdateAfterBindResources,
                   indexing.maxPerStageDescriptorUpdateAfterBindSamplers,
                   indexing.maxPerStageDescriptorUpdateAfterBindSampledImages,
                   indexing.maxDescriptorSetUpdateAfterBindSamplers,
                   indexing.maxDescriptorSetUpdateAfterBindSampledImages});
}

/// This is VkPhysicalDeviceMeshShaderPropertiesEXT, which the oldest headers that we support lack.
struct MeshShaderProperties {
  VkStructureType type = static_cast<VkStructureType>(1000328001);
  void* next = nullptr;
  WorkgroupLimits task_groups = {};
  std::array<std::uint32_t, 7> other_task_limits = {};
  WorkgroupLimits mesh_groups = {};
  std::array<std::uint32_t, 21> other_limits = {};
};
#ifdef VK_EXT_mesh_shader
static_assert(sizeof(MeshShaderProperties) == sizeof(VkPhysicalDeviceMeshShaderPropertiesEXT));
static_assert(offsetof(MeshShaderProperties, mesh_groups) ==
              offsetof(VkPhysicalDeviceMeshShaderPropertiesEXT, maxMeshWorkGroupTotalCount));
#endif

std::string describe(std::string_view kind, const BufferLimits& buffers) {
  return text(kind, " buffers: alignment ", buffers.alignment, ", range ", buffers.max_range, ", ",
              buffers.max_dynamic, " dynamic, ", buffers.max_per_stage, " a stage");
}

}  // namespace

Result<Device> Device::adopt(const DeviceInfo& info) {
  for (const auto& [given, name] :
       {std::pair(info.instance != nullptr, "instance"),
        {info.physical_device != nullptr, "physical_device"},
        {info.device != nullptr, "device"},
        {info.get_instance_proc_addr != nullptr, "get_instance_proc_addr"}}) {
    if (!given) return fail(ErrorCode::invalid_argument, "DeviceInfo::", name, " is null");
  }
  const auto functions = Functions::load(info);
  if (!functions) return functions.error();

  VkPhysicalDeviceProperties properties{};
  functions->vkGetPhysicalDeviceProperties(info.physical_device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1) {
    return fail(ErrorCode::unsupported, properties.deviceName,
                " has only Vulkan 1.0, and ferry needs 1.1");
  }
  const auto driver = identify_driver(*functions, info, properties.apiVersion);
  if (!driver) return driver.error();
  Device device{*functions,
                info.device,
                info.enabled,
                properties.limits,
                planner_limits(properties.limits),
                DriverFaults::of(*driver)};
  device.vkGetPhysicalDeviceMemoryProperties(info.physical_device, &device.memory);
  device.product = properties.deviceName;
  const bool has_1_3 = std::min(properties.apiVersion, info.api_version) >= VK_API_VERSION_1_3;
  // A device has the functions of an extension only if that is enabled.
  const auto find = [&](const char* name) { return device.vkGetDeviceProcAddr(info.device, name); };
  device.vkCmdSetCullMode = reinterpret_cast<PFN_vkCmdSetCullModeEXT>(
      find(has_1_3 ? "vkCmdSetCullMode" : "vkCmdSetCullModeEXT"));
  device.has_mesh_stages =
      device.vkCmdDrawMeshTasksEXT != nullptr || find("vkCmdDrawMeshTasksNV") != nullptr;
  if (device.vkCmdDrawMeshTasksEXT != nullptr) {
    const auto meshes = query(*functions, info, MeshShaderProperties{});
    device.task_groups = meshes.task_groups;
    device.mesh_groups = meshes.mesh_groups;
    // WorkgroupLimits::needed_by() gives UINT32_MAX for any greater total.
    for (WorkgroupLimits* groups : {&device.task_groups, &device.mesh_groups})
      groups->total = std::min(groups->total, UINT32_MAX - 1);
  }
  if (find("vkCmdBuildAccelerationStructuresKHR") != nullptr) {
    const auto structures = query(
        *functions, info,
        VkPhysicalDeviceAccelerationStructurePropertiesKHR{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR});
    device.acceleration_structures = {structures.maxPerStageDescriptorAccelerationStructures,
                                      structures.maxDescriptorSetAccelerationStructures};
  }
  if (driver->driverID != VkDriverId{})
    device.product += text(", driver ", driver->driverName, " ", driver->driverInfo);
  add_feature_limits(*functions, info, properties.apiVersion, device.limits);
  device.max_bindless = bindless_limit(*functions, info);
  if (device.faults.needs_every_sampler) {
    const auto placeholder = PlaceholderTexture::create(device, device.handle);
    if (!placeholder) return placeholder.error();
    device.placeholder = *placeholder;
    device.placeholder->for_each_object(
        [&](VkObjectType type, auto object) { device.name(type, object, "placeholder texture"); });
  }
  return device;
}

Error Device::refusal(std::string_view call, VkResult result) const {
  Error error = driver_error(call, result);
  if (result == VK_ERROR_DEVICE_LOST) loss->note(error);
  return error;
}

void Device::set_name(VkObjectType type, std::uint64_t object, std::string_view label) const {
  const std::string full = text("ferry: ", label);
  const VkDebugUtilsObjectNameInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = type,
      .objectHandle = object,
      .pObjectName = full.c_str()};
  // An object without its name works as well.
  if (const VkResult result = vkSetDebugUtilsObjectNameEXT(handle, &info); result != VK_SUCCESS)
    refusal("vkSetDebugUtilsObjectNameEXT", result);
}

std::vector<std::string> Device::report() const {
  const InlineLimits& blocks = limits.inline_blocks;
  std::vector<std::string> lines{
      text("device: ", product),
      describe("uniform", limits.uniform),
      describe("storage", limits.storage),
      text("push constants: ", limits.max_push_bytes, " bytes; descriptor sets: ", limits.max_sets),
      enabled.inline_uniform_block
          ? text("inline blocks: ", blocks.max_blocks, " of up to ", blocks.max_block_bytes,
                 " bytes, ", blocks.max_total_bytes, " bytes in all")
          : "inline blocks: not enabled",
      enabled.push_descriptor ? text("push descriptors: ", limits.max_push_descriptors)
                              : "push descriptors: not enabled",
      merges_meshes() ? text("multi-draw indirect: ", vk_limits.maxDrawIndirectCount, " draws")
                      : "multi-draw indirect: not enabled",
      enabled.descriptor_indexing ? text("descriptor indexing: ", max_bindless, " textures")
                                  : "descriptor indexing: not enabled"};
  for (const std::string_view fault : faults.descriptions())
    lines.push_back(text("known driver fault: ", fault));
  return lines;
}

}  // namespace ferry::vk
