// Finding functions, and asking about the device.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

PFN_vkVoidFunction VKAPI_CALL find_device_function(VkDevice device, const char* name) {
  return find_function(reinterpret_cast<VkInstance>(device), name);
}

void get_properties(State& state, VkPhysicalDeviceProperties* properties) {
  *properties = {.apiVersion = state.config.api_version, .limits = state.config.limits};
  std::string_view("Fake GPU").copy(properties->deviceName, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE);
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
      FERRY_FAKE_ENTRY(vkGetPhysicalDeviceMemoryProperties, get_memory_properties),
  });
}

}  // namespace ferry::test::fake
