// Declares VkShaderEXT for Vulkan headers that are older than VK_EXT_shader_object.
#pragma once

#include <vulkan/vulkan_core.h>

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
#endif
