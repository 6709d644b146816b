// Turns a family's resources and routes into set layouts and a pipeline layout.
#pragma once

#include <ferry/plan/planner.hpp>

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "plan/program_layout.hpp"
#include "vulkan/binding/set_layout.hpp"

namespace ferry::vk {

/// The part of a pipeline layout that the host keeps for itself.
struct HostPart {
  std::map<std::uint32_t, std::shared_ptr<const DescriptorSetLayout>> sets;
  std::vector<VkPushConstantRange> push_ranges;

  [[nodiscard]] bool owns(Slot slot) const {
    return slot == push_slot ? !push_ranges.empty() : sets.contains(slot.set);
  }
};

class PipelineLayout {
 public:
  struct Plan {
    const ProgramLayout& layout;
    /// Of the material table's array, if there is one.
    std::uint32_t array_length;
    const HostPart& host;
    const std::string& name;
  };

  /// Checks every limit that applies.
  static Result<std::unique_ptr<PipelineLayout>> create(std::shared_ptr<const Device> device,
                                                        const Plan& plan);
  explicit PipelineLayout(std::shared_ptr<const Device> device) : device_(std::move(device)) {}
  PipelineLayout(const PipelineLayout&) = delete;
  PipelineLayout& operator=(const PipelineLayout&) = delete;
  ~PipelineLayout();

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] VkPipelineLayout handle() const { return handle_; }
  /// These two are indexed by set number.
  [[nodiscard]] std::span<const std::shared_ptr<const DescriptorSetLayout>> sets() const {
    return sets_;
  }
  [[nodiscard]] std::span<const VkDescriptorSetLayout> set_handles() const { return set_handles_; }
  /// Of size 0 if ferry pushes nothing.
  [[nodiscard]] const VkPushConstantRange& push_range() const { return push_range_; }
  /// How much of that range is a block's, and not for ProgramLayout::first_draw_offset.
  [[nodiscard]] std::uint32_t push_block_size() const { return push_block_size_; }
  /// The host's ranges, and then ferry's.
  [[nodiscard]] std::span<const VkPushConstantRange> push_ranges() const { return push_ranges_; }

 private:
  Result<void> create_handle(const Plan& plan);

  std::shared_ptr<const Device> device_;
  std::vector<std::shared_ptr<const DescriptorSetLayout>> sets_;
  std::vector<VkDescriptorSetLayout> set_handles_;
  VkPushConstantRange push_range_{};
  std::uint32_t push_block_size_ = 0;
  std::vector<VkPushConstantRange> push_ranges_;
  VkPipelineLayout handle_ = VK_NULL_HANDLE;
};

}  // namespace ferry::vk
