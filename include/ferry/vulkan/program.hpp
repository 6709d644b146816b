#pragma once

#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/shader/shader.hpp>
#include <ferry/vulkan/descriptors.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace ferry::vk {

class Family;

/// The stages of one graphics or compute pipeline, and who will draw with it.
struct ProgramCode {
  ProgramCode(DrawnBy drawer, std::vector<ShaderCode> code)
      : drawn_by(drawer), stages(std::move(code)) {}

  DrawnBy drawn_by;
  std::vector<ShaderCode> stages;
};

/// A descriptor set that the host allocates, writes and binds itself, with Program::layout().
struct HostSet {
  std::uint32_t set;
  /// Its handle must live as long as you create pipelines from the program.
  SetLayout layout;
};

struct FamilyOptions {
  /// For debug-utils names and the log.
  std::string name = "program";
  /// ferry puts these into the pipeline layout, and otherwise leaves them alone. They may hold what
  /// ferry can't bind, such as bindless arrays and acceleration structures.
  std::vector<HostSet> host_sets = {};
  /// Likewise. With any, the shaders' push constants are the host's, and no block is pushed.
  std::vector<VkPushConstantRange> host_push_ranges = {};
};

/// What you need to create a pipeline, and what a recorder needs to feed it.
///
/// A shared handle: cheap to copy, immutable, and safe on any thread. It may be dropped while its
/// frames are in flight, and must be dropped before the VkDevice is destroyed. The handles and
/// spans that it returns live as long as it does.
class Program {
 public:
  /// For the pipeline's create info. All programs of a family have the same.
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

  /// For "why is my value not arriving": `value` as the shader will read it, a line for each member
  /// with its offset. Fails as Commands::set() does.
  template <class T>
  [[nodiscard]] Result<std::string> dump(Address block, const T& value) const {
    const auto& canonical = ferry::detail::canonical(value);
    return dump_value(block, host_type<ferry::detail::Canonical<T>>, &canonical);
  }

 private:
  friend class Context;
  friend class Commands;
  Program(std::shared_ptr<const Family> family, std::uint32_t index)
      : family_(std::move(family)), index_(index) {}

  [[nodiscard]] Result<std::string> dump_value(const Address& block, const HostType& type,
                                               const void* value) const;

  std::shared_ptr<const Family> family_;
  std::uint32_t index_;
};

}  // namespace ferry::vk
