#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::tool::gpu {

/// Whether one of `extensions` has that name.
bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name);

/// The warnings and errors of the validation layer. Read it after the device has been destroyed to
/// see leaks too. Safe to use from several threads.
class ValidationLog {
 public:
  void add(std::string message);
  /// The messages so far, oldest first.
  [[nodiscard]] std::vector<std::string> messages() const;
  /// Returns the messages so far and forgets them.
  std::vector<std::string> take();
  /// Throws std::runtime_error with the number of messages and the first, if there is any.
  void throw_if_any() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> messages_;
};

/// A Vulkan instance of the highest version that the loader has, from 1.1 up to a cap.
class Instance {
 public:
  /// A log turns on validation, synchronization included. Throws if the layer is then absent.
  explicit Instance(std::shared_ptr<ValidationLog> log,
                    std::uint32_t max_api_version = VK_API_VERSION_1_3,
                    std::vector<const char*> extensions = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] VkInstance handle() const { return instance_; }
  [[nodiscard]] std::uint32_t api_version() const { return api_version_; }
  [[nodiscard]] std::vector<VkPhysicalDevice> physical_devices() const;

 private:
  std::shared_ptr<ValidationLog> log_;
  std::uint32_t api_version_ = 0;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace ferry::tool::gpu
