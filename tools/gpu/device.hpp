#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/handle.hpp"
#include "gpu/instance.hpp"

namespace ferry::tool::gpu {

class Device;

/// What a window system needs of a device.
struct Presentation {
  std::vector<const char*> instance_extensions;
  /// Whether a queue family can present.
  std::function<bool(VkInstance, VkPhysicalDevice, std::uint32_t family)> supported;
};

struct DeviceOptions {
  /// Turns on validation, and receives its messages.
  std::shared_ptr<ValidationLog> validation;
  /// Each is enabled if it is true here and the device has it.
  bool multi_draw_indirect = true;
  bool draw_indirect_first_instance = true;
  /// Caps the instance's version, and so which of the device's features are core.
  std::uint32_t max_api_version = VK_API_VERSION_1_3;
  /// An index into Instance::physical_devices(). If empty, the best device is chosen.
  std::optional<std::size_t> physical_device;
  /// See Device::second_queue().
  bool second_queue = false;
  /// With it, the device has swap chains, and its first queue can present.
  std::optional<Presentation> presentation;
  /// Adds the caller's own extensions and features to `info`, before `extend` is called. What it
  /// points `info` at must last until the device is created.
  std::function<void(const Device& device, VkDeviceCreateInfo& info)> enable;
  /// Returns what to create the device with, in place of `info`; it may set flags in the chain.
  /// Of `device`, only the instance and the physical device exist yet.
  std::function<VkDeviceCreateInfo(const Device& device, const VkDeviceCreateInfo& info)> extend;
};

struct Queue {
  VkQueue handle = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  /// How many bits of its timestamps count; 0 if it has none.
  std::uint32_t timestamp_bits = 0;
};

/// An instance and its best device (discrete, then integrated, then any), with one graphics queue.
/// It must outlive everything made from it.
class Device {
 public:
  explicit Device(const DeviceOptions& options = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] VkInstance instance() const { return instance_.handle(); }
  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] VkDevice handle() const { return device_; }
  [[nodiscard]] VkQueue queue() const { return queue_.handle; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_.family; }
  /// A compute queue of another family, or else another queue of the first family. Empty if it was
  /// not asked for, or the device has neither.
  [[nodiscard]] const std::optional<Queue>& second_queue() const { return second_queue_; }
  [[nodiscard]] std::uint32_t instance_version() const { return instance_.api_version(); }
  /// The version that both the instance and the device have.
  [[nodiscard]] std::uint32_t api_version() const;

  [[nodiscard]] std::string name() const { return properties_.deviceName; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  /// The features that were enabled.
  [[nodiscard]] const VkPhysicalDeviceFeatures& features() const { return features_; }
  [[nodiscard]] bool scalar_block_layout() const { return scalar_block_layout_; }
  /// Whether shaders may have 8- and 16-bit numbers, in uniform and storage blocks too.
  [[nodiscard]] bool small_numbers() const { return small_numbers_; }
  [[nodiscard]] bool shader_draw_parameters() const { return shader_draw_parameters_; }
  /// How many bits of the queue's timestamps count; 0 if it has none.
  [[nodiscard]] std::uint32_t timestamp_bits() const { return queue_.timestamp_bits; }

  struct Allocation {
    Owned<VkDeviceMemory> memory;
    VkMemoryPropertyFlags flags = 0;
  };
  /// Memory with the `required` properties, and the `preferred` ones too if such a heap has room.
  [[nodiscard]] Allocation allocate(const VkMemoryRequirements& needs,
                                    VkMemoryPropertyFlags required,
                                    VkMemoryPropertyFlags preferred = 0) const;

  void wait_idle() const;

 private:
  void choose_physical_device(const DeviceOptions& options);
  void create_device(const DeviceOptions& options);

  Instance instance_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceFeatures features_{};
  bool scalar_block_layout_ = false;
  bool small_numbers_ = false;
  bool shader_draw_parameters_ = false;
  VkDevice device_ = VK_NULL_HANDLE;
  Queue queue_;
  std::optional<Queue> second_queue_;
};

}  // namespace ferry::tool::gpu
