#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "vulkan/binding/set_shape.hpp"
#include "vulkan/device/device.hpp"

namespace ferry::vk {

/// A descriptor set layout: one of ferry's, with the template that writes its sets, or the host's.
class DescriptorSetLayout : public std::enable_shared_from_this<DescriptorSetLayout> {
 public:
  struct Support {
    bool supported = false;
    /// The longest that a supported layout's variable-length array could be.
    std::uint32_t max_variable_count = 0;
  };
  /// What the driver says of the layout that create() would make of `shape`.
  static Support support(const Device& device, const SetShape& shape);

  static Result<std::shared_ptr<const DescriptorSetLayout>> create(
      std::shared_ptr<const Device> device, SetShape shape, std::string name);
  static Result<std::shared_ptr<const DescriptorSetLayout>> adopt(
      std::shared_ptr<const Device> device, VkDescriptorSetLayout handle,
      const VkDescriptorSetLayoutCreateInfo& info);

  DescriptorSetLayout(std::shared_ptr<const Device> device, SetShape shape, std::string name)
      : device_(std::move(device)), shape_(std::move(shape)), name_(std::move(name)) {}
  DescriptorSetLayout(const DescriptorSetLayout&) = delete;
  DescriptorSetLayout& operator=(const DescriptorSetLayout&) = delete;
  ~DescriptorSetLayout();

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const SetShape& shape() const { return shape_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] VkDescriptorSetLayout handle() const { return handle_; }
  [[nodiscard]] bool is_hosts() const { return is_hosts_; }
  /// Writes a whole set from GroupContents. Null for a pushed, an empty or a bindless set, and the
  /// host's.
  [[nodiscard]] VkDescriptorUpdateTemplate update_template() const { return template_; }

  static constexpr std::uint32_t most_sets_per_call = 64;
  /// Allocates and names `sets`. A variable-sized binding gets `variable_count`, or its full count.
  VkResult allocate(VkDescriptorPool pool, std::span<VkDescriptorSet> sets,
                    std::optional<std::uint32_t> variable_count = {}) const;

 private:
  Result<void> create_handle();
  Result<void> create_template();

  std::shared_ptr<const Device> device_;
  SetShape shape_;
  std::string name_;
  VkDescriptorSetLayout handle_ = VK_NULL_HANDLE;
  VkDescriptorUpdateTemplate template_ = VK_NULL_HANDLE;
  bool is_hosts_ = false;
};

}  // namespace ferry::vk
