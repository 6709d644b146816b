// A family of programs as Vulkan has it.
#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/vulkan/program.hpp>

#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "plan/spirv_layout.hpp"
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
                                                      const FamilyOptions& options,
                                                      const RouteRules& rules,
                                                      Language if_stripped);

  using Family::Family;

  std::string name;
  HostPart host;
  /// What the device and the host leave to its layouts.
  SpirvTarget target;
};

struct VulkanProgram : ProgramState {
  static const VulkanProgram& of(const ProgramState& state) {
    return static_cast<const VulkanProgram&>(state);
  }

  std::vector<StageCode> stages;
};

/// The arguments of vkCmdBindShadersEXT.
struct ShaderBindings {
  friend bool operator<(const ShaderBindings& first, const ShaderBindings& second) {
    return std::tie(first.stages, first.handles) < std::tie(second.stages, second.handles);
  }

  std::vector<VkShaderStageFlagBits> stages;
  std::vector<VkShaderEXT> handles;
};

/// A pipeline layout, and how programs are rewritten for it.
class VulkanLayout final : public FamilyLayout {
 public:
  explicit VulkanLayout(const std::shared_ptr<Family>& of);

  /// Creates the Vulkan objects, once `spirv` has planned the layout, and publishes it.
  Result<std::shared_ptr<const FamilyLayout>> finish(
      std::span<const ObjectBinding> default_objects);

  /// Requires finish(). Safe on any thread.
  [[nodiscard]] std::shared_ptr<const ProgramState> add(SpirvProgram program) const;

  /// The address of an equal ShaderBindings that lives as long as the layout, which recorders and
  /// lists hold. It stands in for a pipeline's handle. Safe on any thread.
  [[nodiscard]] Handle keep(ShaderBindings shaders) const;

  static const VulkanLayout& of(const FamilyLayout& layout) {
    return static_cast<const VulkanLayout&>(layout);
  }

  [[nodiscard]] const VulkanFamily& options() const {
    return static_cast<const VulkanFamily&>(*family);
  }
  [[nodiscard]] const DescriptorSetLayout& set(std::uint32_t number) const {
    return *pipeline_layout->sets()[number];
  }

  SpirvLayout spirv;
  std::unique_ptr<PipelineLayout> pipeline_layout;

 private:
  void add_groups();

  mutable std::mutex shaders_mutex_;
  mutable std::set<ShaderBindings> shaders_;
};

}  // namespace ferry::vk
