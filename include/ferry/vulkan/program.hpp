#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/shader/shader.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace ferry::vk {

class Family;

/// The stages of one pipeline, and who will draw with it.
struct ProgramCode {
  ProgramCode(DrawnBy drawer, std::vector<ShaderCode> code)
      : drawn_by(drawer), stages(std::move(code)) {}

  DrawnBy drawn_by;
  std::vector<ShaderCode> stages;
};

/// What you need to create a pipeline, and what a recorder needs to feed it.
///
/// A shared handle: cheap to copy, immutable, and safe on any thread. It may be dropped while its
/// frames are in flight, and must be dropped before the VkDevice is destroyed. The handles and
/// spans that it returns live as long as it does.
class Program {
 public:
  /// For VkGraphicsPipelineCreateInfo::layout. All programs of a family have the same.
  [[nodiscard]] VkPipelineLayout layout() const;
  /// Indexed by set number.
  [[nodiscard]] std::span<const VkDescriptorSetLayout> set_layouts() const;

  /// The SPIR-V to create the pipeline from, rewritten for the routes chosen. The original will not
  /// do. Empty if the program has no such stage.
  [[nodiscard]] std::span<const std::uint32_t> spirv(Stage stage) const;
  /// For VkPipelineShaderStageCreateInfo::pName. Null if the program has no such stage.
  [[nodiscard]] const char* entry_point(Stage stage) const;

  /// The route of each declared block and the reason for it, in the order of declaration.
  [[nodiscard]] std::span<const BlockRoute> routes() const;

 private:
  friend class Context;
  friend class Commands;
  Program(std::shared_ptr<const Family> family, std::uint32_t index)
      : family_(std::move(family)), index_(index) {}

  std::shared_ptr<const Family> family_;
  std::uint32_t index_;
};

}  // namespace ferry::vk
