// Every Vulkan function that ferry calls. Each context has its own table.
#pragma once

#include <ferry/error.hpp>
#include <ferry/vulkan/shader_handle.hpp>

#include <vulkan/vulkan_core.h>

#include <set>
#include <string>
#include <string_view>

namespace ferry::vk {

struct DeviceInfo;

#define FERRY_VK_INSTANCE_FUNCTIONS(X)    \
  X(vkEnumerateDeviceExtensionProperties) \
  X(vkGetDeviceProcAddr)                  \
  X(vkGetPhysicalDeviceProperties)        \
  X(vkGetPhysicalDeviceProperties2)       \
  X(vkGetPhysicalDeviceMemoryProperties)

#define FERRY_VK_DEVICE_FUNCTIONS(X)   \
  X(vkCreateBuffer)                    \
  X(vkDestroyBuffer)                   \
  X(vkGetBufferMemoryRequirements)     \
  X(vkAllocateMemory)                  \
  X(vkFreeMemory)                      \
  X(vkBindBufferMemory)                \
  X(vkMapMemory)                       \
  X(vkFlushMappedMemoryRanges)         \
  X(vkGetDescriptorSetLayoutSupport)   \
  X(vkCreateDescriptorSetLayout)       \
  X(vkDestroyDescriptorSetLayout)      \
  X(vkCreatePipelineLayout)            \
  X(vkDestroyPipelineLayout)           \
  X(vkCreateDescriptorPool)            \
  X(vkDestroyDescriptorPool)           \
  X(vkResetDescriptorPool)             \
  X(vkAllocateDescriptorSets)          \
  X(vkUpdateDescriptorSets)            \
  X(vkCreateDescriptorUpdateTemplate)  \
  X(vkDestroyDescriptorUpdateTemplate) \
  X(vkUpdateDescriptorSetWithTemplate) \
  X(vkCmdCopyBuffer)                   \
  X(vkCmdFillBuffer)                   \
  X(vkCmdPipelineBarrier)              \
  X(vkCmdDispatch)                     \
  X(vkCmdBindPipeline)                 \
  X(vkCmdBindDescriptorSets)           \
  X(vkCmdPushConstants)                \
  X(vkCmdBindVertexBuffers)            \
  X(vkCmdBindIndexBuffer)              \
  X(vkCmdSetScissor)                   \
  X(vkCmdDraw)                         \
  X(vkCmdDrawIndexed)                  \
  X(vkCmdDrawIndirect)                 \
  X(vkCmdDrawIndexedIndirect)

struct Functions {
#define FERRY_MEMBER(name) PFN_##name name = nullptr;
  FERRY_VK_INSTANCE_FUNCTIONS(FERRY_MEMBER)
  FERRY_VK_DEVICE_FUNCTIONS(FERRY_MEMBER)
#undef FERRY_MEMBER
  /// These are null unless their extension is enabled.
  PFN_vkCmdPushDescriptorSetKHR vkCmdPushDescriptorSetKHR = nullptr;
  PFN_vkCmdDrawIndirectCount vkCmdDrawIndirectCount = nullptr;
  PFN_vkCmdDrawIndexedIndirectCount vkCmdDrawIndexedIndirectCount = nullptr;
  PFN_vkSetDebugUtilsObjectNameEXT vkSetDebugUtilsObjectNameEXT = nullptr;
  /// Only a host that sets these states needs them, so the recorder's call checks for its own.
  PFN_vkCmdSetViewport vkCmdSetViewport = nullptr;
  PFN_vkCmdSetDepthBias vkCmdSetDepthBias = nullptr;
  PFN_vkCmdSetStencilReference vkCmdSetStencilReference = nullptr;
  PFN_vkCmdSetCullModeEXT vkCmdSetCullMode = nullptr;
  /// It is null without Vulkan 1.2 or VK_KHR_buffer_device_address.
  PFN_vkGetBufferDeviceAddress vkGetBufferDeviceAddress = nullptr;
  /// These three come with VK_EXT_shader_object, which the oldest headers that we support lack.
  using BindShaders = void(VKAPI_PTR*)(VkCommandBuffer, std::uint32_t, const VkShaderStageFlagBits*,
                                       const VkShaderEXT*);
  BindShaders vkCmdBindShadersEXT = nullptr;
  PFN_vkCmdSetViewportWithCountEXT vkCmdSetViewportWithCountEXT = nullptr;
  PFN_vkCmdSetScissorWithCountEXT vkCmdSetScissorWithCountEXT = nullptr;
  /// These two come with VK_EXT_mesh_shader, which those headers lack too. They take the same
  /// arguments as the commands whose types they borrow.
  PFN_vkCmdDispatch vkCmdDrawMeshTasksEXT = nullptr;
  PFN_vkCmdDrawIndirect vkCmdDrawMeshTasksIndirectEXT = nullptr;

  /// Fails with unsupported, naming a function that is missing.
  static Result<Functions> load(const DeviceInfo& info);
};

using ExtensionNames = std::set<std::string, std::less<>>;

/// The extensions that a physical device supports.
Result<ExtensionNames> supported_extensions(PFN_vkEnumerateDeviceExtensionProperties enumerate,
                                            VkPhysicalDevice physical_device);

/// A driver_failure that names the call and its result.
Error driver_error(std::string_view call, VkResult result);

}  // namespace ferry::vk
