#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "gpu/handle.hpp"
#include "gpu/instance.hpp"

namespace ferry::tool::gpu {

struct DeviceOptions {
  /// Turns on validation, and receives its messages.
  std::shared_ptr<ValidationLog> validation;
  /// Each is enabled if it is true here and the device has it.
  bool multi_draw_indirect = true;
  bool draw_indirect_first_instance = true;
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
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
  /// The version that both the instance and the device have.
  [[nodiscard]] std::uint32_t api_version() const;

  [[nodiscard]] std::string name() const { return properties_.deviceName; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  /// The features that were enabled.
  [[nodiscard]] const VkPhysicalDeviceFeatures& features() const { return features_; }
  [[nodiscard]] bool scalar_block_layout() const { return scalar_block_layout_; }
  [[nodiscard]] bool shader_draw_parameters() const { return shader_draw_parameters_; }
  /// How many bits of the queue's timestamps count; 0 if it has none.
  [[nodiscard]] std::uint32_t timestamp_bits() const { return timestamp_bits_; }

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
  void choose_physical_device();
  void create_device(const DeviceOptions& options);

  Instance instance_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceFeatures features_{};
  bool scalar_block_layout_ = false;
  bool shader_draw_parameters_ = false;
  std::uint32_t queue_family_ = 0;
  std::uint32_t timestamp_bits_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace ferry::tool::gpu
