#pragma once

#include <ferry/plan/declaration.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/resources/layout.hpp>
#include <ferry/shader/shader.hpp>
#include <ferry/vulkan/descriptors.hpp>
#include <ferry/vulkan/material.hpp>
#include <ferry/vulkan/shader_handle.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace ferry::vk {

class ShaderObjects;

/// The stages of one pipeline, and who will draw with it. A ray tracing program is DrawnBy::host,
/// and has every shader of its pipeline and of that one's libraries, with any number of each stage.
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
  /// ferry can't bind, such as an array that you update after it is bound. ferry fills no block in
  /// them.
  std::vector<HostSet> host_sets = {};
  /// Likewise. With any, the shaders' push constants are the host's, and no block is pushed.
  std::vector<VkPushConstantRange> host_push_ranges = {};
  /// Every recorder starts with these objects, such as a white texture for "albedo". So does every
  /// new material, but for those that are per frame or per draw, by their declaration, by the
  /// blocks of their descriptor set, or because their set has none and comes before a material's.
  /// They must live for as long as they are used so.
  std::vector<Binding> defaults = {};
  /// Each descriptor array of unknown length that a shader reads needs one, unless it is in a host
  /// set or a SlotDeclaration gives its count. A draw needs element 0. The array's default stands
  /// in for every element that was not bound, or without a default, element 0 does. An array to
  /// which the shaders give a length keeps that. Fails with invalid_argument on two lengths for one
  /// array, and, except in a reload, with not_found or type_mismatch if there is no such array.
  std::vector<ArrayLength> array_lengths = {};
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
  /// Those that may read anything, besides the stages of `shaders`. Add ray_tracing_stages for ray
  /// tracing programs, and mesh_stages for task and mesh shaders.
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
  /// The push constant ranges of layout(), yours among them. Shader objects are created with these
  /// and set_layouts().
  [[nodiscard]] std::span<const VkPushConstantRange> push_ranges() const;

 protected:
  friend class Context;
  Layout(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : AnyLayout(std::move(family), std::move(state)) {}
};

/// One shader of a program, as the driver is to get it. It points into the program.
struct ProgramShader {
  VkShaderStageFlagBits stage;
  std::span<const std::uint32_t> spirv;
  const char* entry_point;
};

/// For the calls of a Program that create pipelines.
struct PipelineOptions {
  VkPipelineCache cache = VK_NULL_HANDLE;
  /// Give vkDestroyPipeline the same.
  const VkAllocationCallbacks* allocator = nullptr;
  /// Your word that no attribute will have the instance rate, where ferry can't see the vertex
  /// input: it is dynamic state, or comes from a pipeline library. A DrawnBy::ferry program needs
  /// it then.
  bool all_attributes_per_vertex = false;
};

/// For Program::shader_objects().
struct ShaderObjectOptions {
  /// Your word that no attribute will have the instance rate, since ferry can't see the vertex
  /// input. A DrawnBy::ferry program needs it, unless its vertex shader reads no attribute.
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
  /// value for one of its constants; and for a program of another kind. Fails with driver_failure
  /// if the driver refuses.
  Result<VkPipeline> create_graphics_pipeline(const VkGraphicsPipelineCreateInfo& info,
                                              const PipelineOptions& options = {}) const;
  /// The same for a compute program. Every member of `info` is optional, its sTypes too.
  Result<VkPipeline> create_compute_pipeline(const VkComputePipelineCreateInfo& info = {},
                                             const PipelineOptions& options = {}) const;
  /// The same for a ray tracing program. `info.pGroups` number its shaders in the order in which
  /// you gave them. `pStages` is empty, or has an entry for each of them in that order. Fails with
  /// unsupported without VK_KHR_ray_tracing_pipeline, and with invalid_argument if a group names a
  /// shader of the wrong stage.
  Result<VkPipeline> create_ray_tracing_pipeline(const VkRayTracingPipelineCreateInfoKHR& info,
                                                 const PipelineOptions& options = {}) const;

  /// Pairs the program with your shader objects, one for each of shaders() in that order, so that a
  /// recorder can bind them in place of a pipeline. They stay yours. Safe on any thread; it takes a
  /// lock, so keep the result. Fails with unsupported without VK_EXT_shader_object, and with
  /// invalid_argument on a null or repeated handle, another number of handles, a ray tracing
  /// program, or a promise that `options` lacks.
  [[nodiscard]] Result<ShaderObjects> shader_objects(std::span<const VkShaderEXT> handles,
                                                     const ShaderObjectOptions& options = {}) const;

  /// All its shaders, rewritten, in the order in which you gave them.
  [[nodiscard]] std::vector<ProgramShader> shaders() const;
  /// The SPIR-V for a pipeline that you create yourself, rewritten for the routes chosen. The
  /// original will not do, and nothing then checks the vertex input. Empty if the program has no
  /// such stage, and the first shader's if it has several.
  [[nodiscard]] std::span<const std::uint32_t> spirv(Stage stage) const;
  /// For VkPipelineShaderStageCreateInfo::pName. Null if the program has no such stage.
  [[nodiscard]] const char* entry_point(Stage stage) const;

 private:
  friend class Context;

  Program(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : Layout(std::move(family), std::move(state)) {}
};

}  // namespace ferry::vk
