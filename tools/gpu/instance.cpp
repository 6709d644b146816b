#include "gpu/instance.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "gpu/handle.hpp"

namespace ferry::tool::gpu {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                          VkDebugUtilsMessageTypeFlagsEXT type,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data,
                                          void* log) {
  const std::string id = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
  // The loader reports on the machine's other drivers, and drivers remark on valid shaders.
  // NVIDIA's own layer asks for an instance function in the wrong way while the device is created.
  const bool chatter = id == "Loader Message" || id == "WARNING-vkGetDeviceProcAddr-device" ||
                       ((type & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT) == 0 &&
                        severity != VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
  if (!chatter) static_cast<ValidationLog*>(log)->add(id + ": " + data->pMessage);
  return VK_FALSE;
}

VkDebugUtilsMessengerCreateInfoEXT messenger_info(ValidationLog* log) {
  return {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
          .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
          .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
          .pfnUserCallback = on_message,
          .pUserData = log};
}

std::uint32_t loader_version() {
  std::uint32_t version = 0;
  check(vkEnumerateInstanceVersion(&version), "vkEnumerateInstanceVersion");
  return version;
}

template <class Function>
Function load(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

}  // namespace

bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(
      extensions, [&](const VkExtensionProperties& each) { return each.extensionName == name; });
}

void ValidationLog::add(std::string message) {
  const std::lock_guard lock(mutex_);
  messages_.push_back(std::move(message));
}

std::vector<std::string> ValidationLog::messages() const {
  const std::lock_guard lock(mutex_);
  return messages_;
}

std::vector<std::string> ValidationLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

void ValidationLog::throw_if_any() const {
  const std::lock_guard lock(mutex_);
  if (messages_.empty()) return;
  throw std::runtime_error("the validation layer reported " + std::to_string(messages_.size()) +
                           " message(s); the first: " + messages_.front());
}

Instance::Instance(std::shared_ptr<ValidationLog> log, std::uint32_t max_api_version,
                   std::vector<const char*> extensions)
    : log_(std::move(log)), api_version_(std::min(loader_version(), max_api_version)) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "ferry",
                                      .apiVersion = api_version_};
  // The loader lists a device that has only a subset of Vulkan, such as MoltenVK's, on request.
  VkInstanceCreateFlags flags = 0;
  if (lists(FERRY_GPU_LIST(VkExtensionProperties, vkEnumerateInstanceExtensionProperties, nullptr),
            VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .flags = flags,
                            .pApplicationInfo = &application,
                            .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                            .ppEnabledExtensionNames = extensions.data()};
  if (!log_) {
    check(vkCreateInstance(&info, nullptr, &instance_), "vkCreateInstance");
    return;
  }

  // Without this, current layers ignore what shaders read and write, and so miss absent barriers.
  setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1", 0);
  const auto messenger = messenger_info(log_.get());
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .pNext = &messenger,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronization};
  extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  info.pNext = &features;
  info.enabledLayerCount = 1;
  info.ppEnabledLayerNames = &validation_layer;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  const VkResult created = vkCreateInstance(&info, nullptr, &instance_);
  if (created == VK_ERROR_LAYER_NOT_PRESENT) {
    throw std::runtime_error(std::string("validation was asked for, but the layer ") +
                             validation_layer + " is not installed");
  }
  check(created, "vkCreateInstance");

  const char* call = "vkCreateDebugUtilsMessengerEXT";
  const VkResult listening = load<PFN_vkCreateDebugUtilsMessengerEXT>(instance_, call)(
      instance_, &messenger, nullptr, &messenger_);
  if (listening != VK_SUCCESS) vkDestroyInstance(instance_, nullptr);
  check(listening, call);
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    load<PFN_vkDestroyDebugUtilsMessengerEXT>(instance_, "vkDestroyDebugUtilsMessengerEXT")(
        instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
  return FERRY_GPU_LIST(VkPhysicalDevice, vkEnumeratePhysicalDevices, instance_);
}

}  // namespace ferry::tool::gpu
