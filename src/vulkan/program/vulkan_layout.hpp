// A family of programs as Vulkan has it.
#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/vulkan/program.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "resources/family.hpp"
#include "vulkan/binding/pipeline_layout.hpp"
#include "vulkan/memory/buffer_memory.hpp"

namespace ferry::vk {

/// The declarations and options that every reload of a family keeps.
class VulkanFamily final : public Family {
 public:
  /// Fails if the host's sets or push ranges can't be part of a pipeline layout.
  static Result<std::shared_ptr<VulkanFamily>> create(const std::shared_ptr<Backend>& backend,
                                                      const std::vector<BlockDeclaration>& blocks,
                                                      const FamilyOptions& options);

  using Family::Family;

  std::string name;
  HostPart host;
};

struct StageCode {
  Stage stage;
  std::string entry_point;
  std::vector<std::uint32_t> words;
  std::vector<Specialization> specializations;
};

/// Programs that share a pipeline layout, with their rewritten shaders.
class VulkanLayout final : public FamilyLayout {
 public:
  /// Makes the family's newest layout, or fails and changes nothing.
  static Result<std::shared_ptr<const FamilyLayout>> create(const std::shared_ptr<Family>& family,
                                                            const RouteRules& rules,
                                                            std::span<const ProgramCode> programs,
                                                            Language if_stripped);
  static const VulkanLayout& of(const FamilyLayout& layout) {
    return static_cast<const VulkanLayout&>(layout);
  }

  using FamilyLayout::FamilyLayout;

  [[nodiscard]] const VulkanFamily& options() const {
    return static_cast<const VulkanFamily&>(*family);
  }
  [[nodiscard]] const DescriptorSetLayout& set(std::uint32_t number) const {
    return *pipeline_layout->sets()[number];
  }

  std::unique_ptr<PipelineLayout> pipeline_layout;
  /// The stages of each program.
  std::vector<std::vector<StageCode>> code;

 private:
  void add_groups();
};

}  // namespace ferry::vk
