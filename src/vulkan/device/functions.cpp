#include "vulkan/device/functions.hpp"

#include <ferry/vulkan/context.hpp>

#include <vector>

#include "message.hpp"

namespace ferry::vk {
namespace {

std::string to_string(VkResult result) {
  switch (result) {
#define FERRY_CASE(name) \
  case name:             \
    return #name;
    FERRY_CASE(VK_ERROR_OUT_OF_HOST_MEMORY)
    FERRY_CASE(VK_ERROR_OUT_OF_DEVICE_MEMORY)
    FERRY_CASE(VK_ERROR_DEVICE_LOST)
    FERRY_CASE(VK_ERROR_MEMORY_MAP_FAILED)
    FERRY_CASE(VK_ERROR_TOO_MANY_OBJECTS)
    FERRY_CASE(VK_ERROR_FRAGMENTED_POOL)
    FERRY_CASE(VK_ERROR_OUT_OF_POOL_MEMORY)
    FERRY_CASE(VK_ERROR_FRAGMENTATION)
#undef FERRY_CASE
    default:
      return text("VkResult ", static_cast<int>(result));
  }
}

}  // namespace

Result<Functions> Functions::load(const DeviceInfo& info) {
  Functions table;
  const char* missing = nullptr;
  const auto check = [&](PFN_vkVoidFunction function, const char* name) {
    if (function == nullptr) missing = name;
    return function;
  };

#define FERRY_LOAD(name)                     \
  table.name = reinterpret_cast<PFN_##name>( \
      check(info.get_instance_proc_addr(info.instance, #name), #name));
  FERRY_VK_INSTANCE_FUNCTIONS(FERRY_LOAD)
#undef FERRY_LOAD
  if (missing == nullptr) {
#define FERRY_LOAD(name) \
  table.name =           \
      reinterpret_cast<PFN_##name>(check(table.vkGetDeviceProcAddr(info.device, #name), #name));
    FERRY_VK_DEVICE_FUNCTIONS(FERRY_LOAD)
    if (info.enabled.push_descriptor) FERRY_LOAD(vkCmdPushDescriptorSetKHR)
    if (info.enabled.draw_indirect_count) {
      // A device has only the name of whichever was enabled: the extension, or the core feature.
      table.vkCmdDrawIndirectCount = reinterpret_cast<PFN_vkCmdDrawIndirectCount>(
          table.vkGetDeviceProcAddr(info.device, "vkCmdDrawIndirectCountKHR"));
      table.vkCmdDrawIndexedIndirectCount = reinterpret_cast<PFN_vkCmdDrawIndexedIndirectCount>(
          table.vkGetDeviceProcAddr(info.device, "vkCmdDrawIndexedIndirectCountKHR"));
      if (table.vkCmdDrawIndirectCount == nullptr) FERRY_LOAD(vkCmdDrawIndirectCount)
      if (table.vkCmdDrawIndexedIndirectCount == nullptr) FERRY_LOAD(vkCmdDrawIndexedIndirectCount)
    }
#undef FERRY_LOAD
  }
  if (missing != nullptr) return fail(ErrorCode::unsupported, "the driver has no ", missing);
#define FERRY_LOAD(name) \
  table.name =           \
      reinterpret_cast<decltype(table.name)>(table.vkGetDeviceProcAddr(info.device, #name));
  FERRY_LOAD(vkCmdSetViewport)
  FERRY_LOAD(vkCmdSetDepthBias)
  FERRY_LOAD(vkCmdSetStencilReference)
  FERRY_LOAD(vkCmdBindShadersEXT)
  FERRY_LOAD(vkCmdSetViewportWithCountEXT)
  FERRY_LOAD(vkCmdSetScissorWithCountEXT)
  FERRY_LOAD(vkCmdDrawMeshTasksEXT)
  FERRY_LOAD(vkCmdDrawMeshTasksIndirectEXT)
  table.vkGetBufferDeviceAddress = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
      table.vkGetDeviceProcAddr(info.device, "vkGetBufferDeviceAddressKHR"));
  if (table.vkGetBufferDeviceAddress == nullptr) FERRY_LOAD(vkGetBufferDeviceAddress)
#undef FERRY_LOAD
  table.vkSetDebugUtilsObjectNameEXT = reinterpret_cast<PFN_vkSetDebugUtilsObjectNameEXT>(
      info.get_instance_proc_addr(info.instance, "vkSetDebugUtilsObjectNameEXT"));
  return table;
}

Result<ExtensionNames> supported_extensions(PFN_vkEnumerateDeviceExtensionProperties enumerate,
                                            VkPhysicalDevice physical_device) {
  std::uint32_t count = 0;
  VkResult result = enumerate(physical_device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(result == VK_SUCCESS ? count : 0);
  if (result == VK_SUCCESS) result = enumerate(physical_device, nullptr, &count, extensions.data());
  if (result < VK_SUCCESS) return driver_error("vkEnumerateDeviceExtensionProperties", result);
  ExtensionNames names;
  for (const VkExtensionProperties& each : extensions) names.emplace(each.extensionName);
  return names;
}

Error driver_error(std::string_view call, VkResult result) {
  return fail(ErrorCode::driver_failure, call, " failed with ", to_string(result));
}

}  // namespace ferry::vk
