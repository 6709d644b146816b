// Turns a family's resources and routes into set layouts and a pipeline layout.
#pragma once

#include <ferry/shader/record_layout.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "plan/schema.hpp"
#include "vulkan/device.hpp"

namespace ferry::vk {

struct SetBinding {
  VkDescriptorSetLayoutBinding layout{};
  /// Its first element, among all the descriptors of its set.
  std::uint32_t first_descriptor = 0;
  /// If it points into ferry's pages, the least range that it can have; 0 for the host's objects.
  std::uint32_t page_range = 0;
};

struct SetShape {
  /// By rising binding number.
  std::vector<SetBinding> bindings;
  std::uint32_t descriptor_count = 0;
  std::uint32_t dynamic_count = 0;
  bool has_host_objects = false;
};

/// Where a resource's first descriptor is.
struct Location {
  std::uint32_t set = 0;
  std::uint32_t descriptor = 0;
  /// Its place among the set's dynamic offsets, if it has one.
  std::optional<std::uint32_t> dynamic_offset = {};
};

class PipelineLayout {
 public:
  /// `routes` has one entry for each of the schema's blocks. Checks every limit that applies.
  static Result<std::unique_ptr<PipelineLayout>> create(std::shared_ptr<const Device> device,
                                                        const Schema& schema,
                                                        std::span<const BlockRoute> routes,
                                                        const std::optional<RecordLayout>& record);
  PipelineLayout(const PipelineLayout&) = delete;
  PipelineLayout& operator=(const PipelineLayout&) = delete;
  ~PipelineLayout();

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] VkPipelineLayout handle() const { return handle_; }
  /// These two are indexed by set number.
  [[nodiscard]] std::span<const VkDescriptorSetLayout> set_layouts() const { return set_layouts_; }
  [[nodiscard]] std::span<const SetShape> sets() const { return sets_; }
  /// Of size 0 if nothing is pushed.
  [[nodiscard]] const VkPushConstantRange& push_range() const { return push_range_; }

  /// Nothing for a slot that has no descriptor.
  [[nodiscard]] std::optional<Location> locate(Slot slot) const;

 private:
  explicit PipelineLayout(std::shared_ptr<const Device> device) : device_(std::move(device)) {}

  Result<void> add(Slot slot, const SetBinding& binding);
  Result<void> add(const Resource& resource, std::optional<Route> route);
  void number_descriptors();
  Result<void> create_handles();

  std::shared_ptr<const Device> device_;
  std::vector<SetShape> sets_;
  VkPushConstantRange push_range_{};
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout handle_ = VK_NULL_HANDLE;
};

}  // namespace ferry::vk
