// Finding functions, asking about the device, and naming objects.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

PFN_vkVoidFunction VKAPI_CALL find_device_function(VkDevice device, const char* name) {
  // A loader need not give the functions of an instance's extensions here.
  if (std::string_view(name) == "vkSetDebugUtilsObjectNameEXT") return nullptr;
  return find_function(reinterpret_cast<VkInstance>(device), name);
}

void get_properties(State& state, VkPhysicalDeviceProperties* properties) {
  *properties = {.apiVersion = state.config.api_version,
                 .driverVersion = 1,  // as lavapipe's was, whatever its release
                 .vendorID = state.config.vendor,
                 .limits = state.config.limits};
  std::string_view("Fake GPU").copy(properties->deviceName, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE);
}

template <class Properties>
void fill_inline_limits(const InlineBlockLimits& limits, Properties& properties) {
  properties.maxInlineUniformBlockSize = limits.block_bytes;
  properties.maxPerStageDescriptorInlineUniformBlocks = limits.per_stage;
  properties.maxDescriptorSetInlineUniformBlocks = limits.per_layout;
}

void fill_properties(const Config& config, VkBaseOutStructure* link) {
  if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_PROPERTIES) {
    require(
        config.has_vulkan_1_3() || config.has_extension(VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME),
        "the device does not know inline uniform blocks");
    fill_inline_limits(config.inline_limits,
                       *reinterpret_cast<VkPhysicalDeviceInlineUniformBlockProperties*>(link));
  } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES) {
    require(config.has_vulkan_1_3(), "the device or the instance does not know Vulkan 1.3");
    auto& properties = *reinterpret_cast<VkPhysicalDeviceVulkan13Properties*>(link);
    fill_inline_limits(config.inline_limits, properties);
    properties.maxInlineUniformTotalSize = config.inline_limits.total_bytes;
  } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PUSH_DESCRIPTOR_PROPERTIES_KHR) {
    require(config.has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME),
            "the device does not know push descriptors");
    reinterpret_cast<VkPhysicalDevicePushDescriptorPropertiesKHR*>(link)->maxPushDescriptors =
        config.max_push_descriptors;
  } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
    reinterpret_cast<VkPhysicalDeviceMaintenance3Properties*>(link)->maxPerSetDescriptors =
        config.max_per_set_descriptors;
  } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
    require(
        config.has_vulkan_1_2() || config.has_extension(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME),
        "the device does not know driver properties");
    auto& driver = *reinterpret_cast<VkPhysicalDeviceDriverProperties*>(link);
    driver = {.sType = driver.sType, .pNext = driver.pNext, .driverID = config.driver.id};
    config.driver.info.copy(driver.driverInfo, VK_MAX_DRIVER_INFO_SIZE - 1);
  } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES) {
    require(config.max_bindless != 0, "the device does not know descriptor indexing");
    auto& limits = *reinterpret_cast<VkPhysicalDeviceDescriptorIndexingProperties*>(link);
    limits.maxPerStageUpdateAfterBindResources =
        limits.maxPerStageDescriptorUpdateAfterBindSamplers =
            limits.maxPerStageDescriptorUpdateAfterBindSampledImages =
                limits.maxDescriptorSetUpdateAfterBindSamplers =
                    limits.maxDescriptorSetUpdateAfterBindSampledImages = config.max_bindless;
  }
}

void get_properties2(State& state, VkPhysicalDeviceProperties2* properties) {
  get_properties(state, &properties->properties);
  for (auto* link = static_cast<VkBaseOutStructure*>(properties->pNext); link != nullptr;
       link = link->pNext) {
    fill_properties(state.config, link);
  }
}

VkResult set_name(State& state, const VkDebugUtilsObjectNameInfoEXT* info) {
  const auto object = state.objects.find(info->objectHandle);
  require(object != nullptr && object->type == info->objectType,
          "the handle is of no live object of that type (02590)");
  object->name = info->pObjectName != nullptr ? info->pObjectName : "";
  return VK_SUCCESS;
}

void get_memory_properties(State& state, VkPhysicalDeviceMemoryProperties* memory) {
  *memory = {};
  for (const Heap& heap : state.config.heaps) {
    memory->memoryHeaps[memory->memoryHeapCount++].size = heap.size;
  }
  for (const VkMemoryType& type : state.config.memory_types) {
    memory->memoryTypes[memory->memoryTypeCount++] = type;
    if ((type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) {
      memory->memoryHeaps[type.heapIndex].flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
    }
  }
}

}  // namespace

PFN_vkVoidFunction VKAPI_CALL find_function(VkInstance instance, const char* name) {
  const FunctionTable& functions = reinterpret_cast<const State*>(instance)->functions;
  const auto found = functions.find(name);
  return found != functions.end() ? found->second : nullptr;
}

VkResult State::injected_result(std::string_view function) {
  if (function == "vkResetDescriptorPool") return VK_SUCCESS;  // it has no failure codes
  if (failure.times == 0 || (!failure.function.empty() && failure.function != function)) {
    return VK_SUCCESS;
  }
  if (failure.after > 0) {
    --failure.after;
    return VK_SUCCESS;
  }
  --failure.times;
  failed_calls.emplace_back(function);
  return failure.result;
}

void add_device_functions(FunctionTable& table) {
  table.insert({
      {"vkGetDeviceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(&find_device_function)},
      FERRY_FAKE_ENTRY(vkGetPhysicalDeviceProperties, get_properties),
      FERRY_FAKE_ENTRY(vkGetPhysicalDeviceProperties2, get_properties2),
      FERRY_FAKE_ENTRY(vkSetDebugUtilsObjectNameEXT, set_name),
      FERRY_FAKE_ENTRY(vkGetPhysicalDeviceMemoryProperties, get_memory_properties),
  });
}

}  // namespace ferry::test::fake
