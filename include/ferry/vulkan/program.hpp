#pragma once

#include <ferry/plan/route.hpp>
#include <ferry/resources/layout.hpp>
#include <ferry/shader/shader.hpp>
#include <ferry/vulkan/descriptors.hpp>
#include <ferry/vulkan/material.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace ferry::vk {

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
  /// Every recorder starts with these objects, such as a white texture for "albedo". So does every
  /// new material, but for those that are per frame or per draw, by their declaration, by the
  /// blocks of their descriptor set, or because their set has none and comes before a material's.
  /// They must live for as long as they are used so.
  std::vector<Binding> defaults = {};
};

/// What programs that come later may read. A block needs its slot, from BlockDeclaration::at(),
/// unless one of `shaders` declares it.
struct LayoutInfo {
  std::vector<BlockDeclaration> blocks = {};
  std::vector<SlotDeclaration> resources = {};
  /// Stages of any programs, whose order decides that of the members. The layout has all that they
  /// declare too, and a block without a type takes its members from them, so give the permutation
  /// that has the most. Only they can tell that a type's `float[4]` or `float[16]` is a vector or a
  /// matrix.
  std::vector<ShaderCode> shaders = {};
  /// Those that may read anything, besides the stages of `shaders`.
  StageMask stages = mask_of(Stage::vertex) | mask_of(Stage::fragment) | mask_of(Stage::compute);
};

/// A pipeline layout and all that its programs share. Made by Context::layout(). AnyLayout has the
/// rest of its contract. It must be dropped before the VkDevice is destroyed.
class Layout : public AnyLayout {
 public:
  /// For binding your own sets, and for a pipeline that you create yourself. All programs of a
  /// layout or a family have the same.
  [[nodiscard]] VkPipelineLayout layout() const;

  /// Indexed by set number.
  [[nodiscard]] std::span<const VkDescriptorSetLayout> set_layouts() const;

 protected:
  friend class Context;
  Layout(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : AnyLayout(std::move(family), std::move(state)) {}
};

/// For Program::create_graphics_pipeline() and create_compute_pipeline().
struct PipelineOptions {
  VkPipelineCache cache = VK_NULL_HANDLE;
  /// Give vkDestroyPipeline the same.
  const VkAllocationCallbacks* allocator = nullptr;
  /// Your word that no attribute will have the instance rate, where ferry can't see the vertex
  /// input: it is dynamic state, or comes from a pipeline library. A DrawnBy::ferry program needs
  /// it then.
  bool all_attributes_per_vertex = false;
};

/// One pipeline's shaders, rewritten for their layout. It creates pipelines.
class Program : public Layout {
 public:
  /// Creates a pipeline from `info`, with the program's stages and layout in place of its own. The
  /// pipeline is yours to destroy, and the shader modules are gone when the call returns.
  ///
  /// `pStages` may be empty. An entry there gives its stage's flags, pNext and specialization
  /// constants, to which those of ShaderCode::specialized() are added; its module and name are not
  /// read. A pipeline library gets only the stages of its own parts. The result is VK_NULL_HANDLE
  /// if you asked to fail rather than compile, and the driver did.
  ///
  /// Fails with invalid_argument if a DrawnBy::ferry program would get an instance-rate attribute,
  /// since ferry chooses the instances; if `info` has a stage that the program lacks, or another
  /// value for one of its constants; and for a compute program. Fails with driver_failure if the
  /// driver refuses.
  Result<VkPipeline> create_graphics_pipeline(const VkGraphicsPipelineCreateInfo& info,
                                              const PipelineOptions& options = {}) const;
  /// The same for a compute program. Every member of `info` is optional, its sTypes too.
  Result<VkPipeline> create_compute_pipeline(const VkComputePipelineCreateInfo& info = {},
                                             const PipelineOptions& options = {}) const;

  /// The SPIR-V for a pipeline that you create yourself, rewritten for the routes chosen. The
  /// original will not do, and nothing then checks the vertex input. Empty if the program has no
  /// such stage.
  [[nodiscard]] std::span<const std::uint32_t> spirv(Stage stage) const;
  /// For VkPipelineShaderStageCreateInfo::pName. Null if the program has no such stage.
  [[nodiscard]] const char* entry_point(Stage stage) const;

 private:
  friend class Context;

  Program(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : Layout(std::move(family), std::move(state)) {}
};

}  // namespace ferry::vk
