// Creates the host's pipelines, with a program's stages and layout filled in.
#include <ferry/vulkan/draw_list.hpp>
#include <ferry/vulkan/program.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>

#include "message.hpp"
#include "plan/instance_rate.hpp"
#include "vulkan/binding/descriptor_limits.hpp"
#include "vulkan/program/vulkan_layout.hpp"

namespace ferry::vk {
namespace {

template <class Link>
const Link* link_in(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Link*>(link);
}

/// Pipelines are created rarely, so their functions are looked up on use.
#define FERRY_LOOK_UP(device, name) \
  reinterpret_cast<PFN_##name>((device).vkGetDeviceProcAddr((device).handle, #name))

/// The host's specialization constants for one stage, and then the program's.
class StageConstants {
 public:
  explicit StageConstants(const VkSpecializationInfo* host) {
    if (host == nullptr) return;
    entries_.assign(host->pMapEntries, host->pMapEntries + host->mapEntryCount);
    const auto* bytes = static_cast<const std::byte*>(host->pData);
    data_.assign(bytes, bytes + host->dataSize);
  }

  /// Fails if the host gave the constant another value, since blocks were laid out for this one.
  Result<void> add(const Specialization& constant) {
    static_assert(std::endian::native == std::endian::little);
    const std::uint64_t value = constant.value;
    const auto bytes = std::as_bytes(std::span(&value, 1)).first(constant.size);
    const auto given =
        std::ranges::find(entries_, constant.id, &VkSpecializationMapEntry::constantID);
    if (given == entries_.end()) {
      entries_.push_back({constant.id, static_cast<std::uint32_t>(data_.size()), bytes.size()});
      data_.insert(data_.end(), bytes.begin(), bytes.end());
      return {};
    }
    if (given->offset + given->size <= data_.size() &&
        std::ranges::equal(std::span(data_).subspan(given->offset, given->size), bytes))
      return {};
    return fail(ErrorCode::invalid_argument, "the program was made with ", constant.value,
                " for specialization constant ", constant.id,
                ", and the create info has another value; make a program for each");
  }

  /// Points into this object.
  const VkSpecializationInfo* info() {
    info_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(), data_.size(),
             data_.data()};
    return entries_.empty() ? nullptr : &info_;
  }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<std::byte> data_;
  VkSpecializationInfo info_{};
};

/// The stages of one pipeline, whose shader modules live as long as this object.
class PipelineStages {
 public:
  explicit PipelineStages(const Device& device) : device_(device) {}
  PipelineStages(const PipelineStages&) = delete;
  PipelineStages& operator=(const PipelineStages&) = delete;
  ~PipelineStages() {
    for (const VkPipelineShaderStageCreateInfo& stage : infos_)
      FERRY_LOOK_UP(device_, vkDestroyShaderModule)(device_.handle, stage.module, nullptr);
  }

  /// Adds those of the program's stages that are `wanted`, each with what `given` says of it.
  Result<void> add(std::span<const StageCode> program, VkShaderStageFlags wanted,
                   std::span<const VkPipelineShaderStageCreateInfo> given) {
    for (const StageCode& code : program) {
      const auto flag = stage_flag(code.stage);
      if ((wanted & stage_flags(mask_of(code.stage))) == 0) continue;
      const auto own = std::ranges::find(given, flag, &VkPipelineShaderStageCreateInfo::stage);
      const auto added =
          add(code, own != given.end() ? *own : VkPipelineShaderStageCreateInfo{.stage = flag});
      if (!added) return within(added.error(), to_string(code.stage), " stage");
    }
    constexpr auto stage_of = &VkPipelineShaderStageCreateInfo::stage;
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (std::ranges::count(infos_, given[i].stage, stage_of) == 0)
        return fail(ErrorCode::invalid_argument, "pStages[", i,
                    "] is for a stage that this pipeline of the program lacks");
      if (std::ranges::count(given, given[i].stage, stage_of) > 1)
        return fail(ErrorCode::invalid_argument, "pStages[", i,
                    "] is for the same stage as a later entry");
    }
    return {};
  }

  /// Adds all of the program's shaders. `given` is empty, or has an entry for each.
  Result<void> add_in_order(std::span<const StageCode> program,
                            std::span<const VkPipelineShaderStageCreateInfo> given) {
    if (!given.empty() && given.size() != program.size())
      return fail(ErrorCode::invalid_argument, "pStages has ", given.size(),
                  " entries, and the program has ", program.size(), " shaders");
    for (std::size_t i = 0; i < program.size(); ++i) {
      const VkShaderStageFlagBits flag = stage_flag(program[i].stage);
      if (!given.empty() && given[i].stage != flag)
        return fail(ErrorCode::invalid_argument, "pStages[", i, "] is not for the ",
                    to_string(program[i].stage), " stage, as the program's shader ", i, " is");
      const auto added = add(
          program[i], given.empty() ? VkPipelineShaderStageCreateInfo{.stage = flag} : given[i]);
      if (!added) return within(added.error(), "shader ", i);
    }
    return {};
  }

  [[nodiscard]] std::span<const VkPipelineShaderStageCreateInfo> infos() const { return infos_; }

 private:
  Result<void> add(const StageCode& code, VkPipelineShaderStageCreateInfo stage) {
    if (link_in<VkBaseInStructure>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO) !=
        nullptr)
      return fail(ErrorCode::invalid_argument,
                  "its pNext has SPIR-V, and a pipeline needs the program's; leave it out");
    StageConstants& constants = constants_.emplace_back(stage.pSpecializationInfo);
    for (const Specialization& constant : code.specializations) {
      if (auto added = constants.add(constant); !added) return added;
    }
    const auto create = FERRY_LOOK_UP(device_, vkCreateShaderModule);
    if (create == nullptr)
      return fail(ErrorCode::unsupported, "the driver has no vkCreateShaderModule");
    const VkShaderModuleCreateInfo module{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = std::span(code.words).size_bytes(),
                                          .pCode = code.words.data()};
    if (const VkResult result = create(device_.handle, &module, nullptr, &stage.module);
        result != VK_SUCCESS)
      return device_.refusal("vkCreateShaderModule", result);
    stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage.pName = code.entry_point.c_str();
    stage.pSpecializationInfo = constants.info();
    infos_.push_back(stage);
    return {};
  }

  const Device& device_;
  std::deque<StageConstants> constants_;
  std::vector<VkPipelineShaderStageCreateInfo> infos_;
};

/// What a create info describes itself. That is everything, unless it makes or links libraries.
struct PipelineParts {
  VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
  bool vertex_input = true;
  bool links_libraries = false;
  bool is_library = false;
};

PipelineParts parts_of(const VkGraphicsPipelineCreateInfo& info) {
  // These are from VK_KHR_maintenance5 and VK_EXT_graphics_pipeline_library, which the oldest
  // headers that we support lack.
  struct Flags2 {
    VkBaseInStructure head;
    std::uint64_t flags;
  };
  struct LibraryParts {
    VkBaseInStructure head;
    VkFlags flags;
  };
  constexpr VkFlags vertex_input = 1;
  constexpr VkFlags pre_rasterization = 2;
  constexpr VkFlags fragment_shader = 4;
  const auto* flags2 = link_in<Flags2>(info.pNext, static_cast<VkStructureType>(1000470005));
  const auto* own = link_in<LibraryParts>(info.pNext, static_cast<VkStructureType>(1000320002));
  const auto* linked = link_in<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);

  PipelineParts parts{.links_libraries = linked != nullptr && linked->libraryCount != 0,
                      .is_library = ((flags2 != nullptr ? flags2->flags : info.flags) &
                                     VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0};
  if (own == nullptr && !parts.links_libraries && !parts.is_library) return parts;
  const VkFlags flags = own != nullptr ? own->flags : 0;
  constexpr VkShaderStageFlags fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
  parts.stages = ((flags & pre_rasterization) != 0 ? ~fragment : 0) |
                 ((flags & fragment_shader) != 0 ? fragment : 0);
  parts.vertex_input = (flags & vertex_input) != 0;
  return parts;
}

bool has_dynamic_vertex_input(const VkGraphicsPipelineCreateInfo& info) {
  if (info.pDynamicState == nullptr) return false;
  const std::span states(info.pDynamicState->pDynamicStates, info.pDynamicState->dynamicStateCount);
  return std::ranges::count(states, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) != 0;
}

Error unseen_input_error(std::string_view why, std::string_view options) {
  return fail(
      ErrorCode::invalid_argument, "the vertex input ", why,
      ", so ferry can't check that no attribute has the instance rate, which would misplace "
      "objects of a DrawnBy::ferry program; set ",
      options, "::all_attributes_per_vertex, or make the program DrawnBy::host");
}

/// A divisor changes nothing: even with 0, an attribute is read at the first instance, which ferry
/// chooses. Every route is held to this, so that a program behaves alike on every device.
Result<void> check_no_instance_rate(const VkGraphicsPipelineCreateInfo& info,
                                    const PipelineParts& parts, const PipelineOptions& options) {
  const bool unseen = parts.vertex_input ? has_dynamic_vertex_input(info)
                                         : parts.links_libraries && !parts.is_library;
  if (unseen && !options.all_attributes_per_vertex) {
    return unseen_input_error(parts.vertex_input ? "is dynamic" : "comes from a library",
                              "PipelineOptions");
  }
  if (unseen || !parts.vertex_input || info.pVertexInputState == nullptr) return {};
  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  const std::span bindings(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount);
  for (const auto& attribute :
       std::span(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount)) {
    const auto binding =
        std::ranges::find(bindings, attribute.binding, &VkVertexInputBindingDescription::binding);
    if (binding != bindings.end() && binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE)
      return instance_rate_error(attribute.location, "binding", attribute.binding);
  }
  return {};
}

/// Fails, naming the call that suits the program, unless it is of the `wanted` kind.
Result<void> check_kind(const ProgramPlan& plan, PipelineKind wanted) {
  if ((is_graphics_pipeline(plan.kind) ? PipelineKind::graphics : plan.kind) == wanted) return {};
  return fail(ErrorCode::invalid_argument,
              plan.use.traces ? "it is a ray tracing program; call create_ray_tracing_pipeline()"
              : plan.use.computes ? "it is a compute program; call create_compute_pipeline()"
                                  : "it is a graphics program; call create_graphics_pipeline()");
}

/// Fails unless each shader that a group names is one of `shaders`, and of a stage for that place.
Result<void> check_groups(std::span<const VkRayTracingShaderGroupCreateInfoKHR> groups,
                          std::span<const StageCode> shaders) {
  using Group = VkRayTracingShaderGroupCreateInfoKHR;
  struct Place {
    const char* name;
    std::uint32_t Group::*index;
    StageMask stages;
  };
  constexpr std::array places{
      Place{"generalShader", &Group::generalShader,
            mask_of(Stage::ray_generation) | mask_of(Stage::miss) | mask_of(Stage::callable)},
      Place{"closestHitShader", &Group::closestHitShader, mask_of(Stage::closest_hit)},
      Place{"anyHitShader", &Group::anyHitShader, mask_of(Stage::any_hit)},
      Place{"intersectionShader", &Group::intersectionShader, mask_of(Stage::intersection)}};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Place& place : places) {
      const std::uint32_t index = groups[i].*place.index;
      const bool exists = index < shaders.size();
      if (index == VK_SHADER_UNUSED_KHR ||
          (exists && (mask_of(shaders[index].stage) & place.stages) != 0))
        continue;
      return fail(
          ErrorCode::invalid_argument, "pGroups[", i, "].", place.name, " is ", index,
          exists ? text(", which is the program's ", to_string(shaders[index].stage), " shader")
                 : text(", and the program has ", shaders.size(), " shaders"),
          "; number them in the order in which you gave them, or give VK_SHADER_UNUSED_KHR");
    }
  }
  return {};
}

template <class Create, class Info>
Result<VkPipeline> create_pipeline(const VulkanLayout& family, Create create, std::string_view call,
                                   Info info, const PipelineOptions& options) {
  const Device& device = family.pipeline_layout->device();
  if (create == nullptr) return fail(ErrorCode::unsupported, "the driver has no ", call);
  info.layout = family.pipeline_layout->handle();
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkResult result = VK_SUCCESS;
  if constexpr (std::is_same_v<Info, VkRayTracingPipelineCreateInfoKHR>) {
    result = create(device.handle, VK_NULL_HANDLE, options.cache, 1, &info, options.allocator,
                    &pipeline);
  } else {
    result = create(device.handle, options.cache, 1, &info, options.allocator, &pipeline);
  }
  if (result < VK_SUCCESS) return device.refusal(call, result);
  if (pipeline != VK_NULL_HANDLE)
    device.name(VK_OBJECT_TYPE_PIPELINE, pipeline, family.options().name);
  return pipeline;
}

}  // namespace

Result<VkPipeline> Program::create_graphics_pipeline(const VkGraphicsPipelineCreateInfo& info,
                                                     const PipelineOptions& options) const {
  const VulkanLayout& family = VulkanLayout::of(*family_);
  const ProgramUse& program = state_->plan->use;
  if (auto suits = check_kind(*state_->plan, PipelineKind::graphics); !suits) return suits.error();
  const PipelineParts parts = parts_of(info);
  if (program.drawn_by == DrawnBy::ferry && program.first_stage == FirstStage::vertex) {
    if (auto checked = check_no_instance_rate(info, parts, options); !checked)
      return checked.error();
  }
  const Device& device = family.pipeline_layout->device();
  PipelineStages stages(device);
  // Vulkan ignores the stages of a create info that has no part with shaders.
  if (parts.stages != 0) {
    if (auto added = stages.add(VulkanProgram::of(*state_).stages, parts.stages,
                                {info.pStages, info.stageCount});
        !added)
      return added.error();
  }
  VkGraphicsPipelineCreateInfo filled = info;
  filled.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
  filled.stageCount = static_cast<std::uint32_t>(stages.infos().size());
  filled.pStages = stages.infos().data();
  return create_pipeline(family, FERRY_LOOK_UP(device, vkCreateGraphicsPipelines),
                         "vkCreateGraphicsPipelines", filled, options);
}

Result<VkPipeline> Program::create_compute_pipeline(const VkComputePipelineCreateInfo& info,
                                                    const PipelineOptions& options) const {
  const VulkanLayout& family = VulkanLayout::of(*family_);
  if (auto suits = check_kind(*state_->plan, PipelineKind::compute); !suits) return suits.error();
  const Device& device = family.pipeline_layout->device();
  VkComputePipelineCreateInfo filled = info;
  filled.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
  filled.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  PipelineStages stages(device);
  if (auto added = stages.add(VulkanProgram::of(*state_).stages, VK_SHADER_STAGE_COMPUTE_BIT,
                              {&filled.stage, 1});
      !added)
    return added.error();
  filled.stage = stages.infos().front();
  return create_pipeline(family, FERRY_LOOK_UP(device, vkCreateComputePipelines),
                         "vkCreateComputePipelines", filled, options);
}

Result<VkPipeline> Program::create_ray_tracing_pipeline(
    const VkRayTracingPipelineCreateInfoKHR& info, const PipelineOptions& options) const {
  const VulkanLayout& family = VulkanLayout::of(*family_);
  if (auto suits = check_kind(*state_->plan, PipelineKind::ray_tracing); !suits)
    return suits.error();
  const Device& device = family.pipeline_layout->device();
  const auto create = FERRY_LOOK_UP(device, vkCreateRayTracingPipelinesKHR);
  if (create == nullptr)
    return fail(ErrorCode::unsupported, "VK_KHR_ray_tracing_pipeline is not enabled");
  if (auto checked =
          check_groups({info.pGroups, info.groupCount}, VulkanProgram::of(*state_).stages);
      !checked)
    return checked.error();
  PipelineStages stages(device);
  if (auto added =
          stages.add_in_order(VulkanProgram::of(*state_).stages, {info.pStages, info.stageCount});
      !added)
    return added.error();
  VkRayTracingPipelineCreateInfoKHR filled = info;
  filled.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR;
  filled.stageCount = static_cast<std::uint32_t>(stages.infos().size());
  filled.pStages = stages.infos().data();
  return create_pipeline(family, create, "vkCreateRayTracingPipelinesKHR", filled, options);
}

Result<ShaderObjects> Program::shader_objects(std::span<const VkShaderEXT> handles,
                                              const ShaderObjectOptions& options) const {
  const VulkanLayout& family = VulkanLayout::of(*family_);
  const Device& device = family.pipeline_layout->device();
  const std::vector<StageCode>& own = VulkanProgram::of(*state_).stages;
  ProgramUse use = state_->plan->use;
  if (use.traces)
    return fail(ErrorCode::invalid_argument, "a ray tracing program can't have shader objects");
  if (device.vkCmdBindShadersEXT == nullptr)
    return fail(ErrorCode::unsupported, "VK_EXT_shader_object is not enabled");
  if (handles.size() != own.size())
    return fail(ErrorCode::invalid_argument, "the program has ", own.size(),
                " shaders, and was given ", handles.size(), " shader objects");
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (handles[i] == VK_NULL_HANDLE)
      return fail(ErrorCode::invalid_argument, "the shader object for the ",
                  to_string(own[i].stage), " stage is null");
    if (std::ranges::count(handles, handles[i]) > 1)
      return fail(ErrorCode::invalid_argument, "the shader object for the ",
                  to_string(own[i].stage), " stage was given for another stage too");
  }
  if (use.drawn_by == DrawnBy::ferry && !options.all_attributes_per_vertex &&
      std::ranges::any_of(own, &StageCode::reads_attributes))
    return unseen_input_error("of shader objects is dynamic", "ShaderObjectOptions");
  // A draw needs every graphics stage of the device bound, if only to nothing.
  std::vector stages{Stage::vertex, Stage::tessellation_control, Stage::tessellation_evaluation,
                     Stage::geometry, Stage::fragment};
  if (device.has_mesh_stages) stages.insert(stages.end(), {Stage::task, Stage::mesh});
  if (use.computes) stages.assign(1, Stage::compute);
  ShaderBindings bindings;
  for (const Stage stage : stages) {
    const auto place = std::ranges::find(own, stage, &StageCode::stage);
    bindings.stages.push_back(stage_flag(stage));
    bindings.handles.push_back(place != own.end()
                                   ? handles[static_cast<std::size_t>(place - own.begin())]
                                   : VK_NULL_HANDLE);
  }
  use.has_shader_objects = true;
  ShaderObjects made;
  made.state_ = {family_, &family.plan_for(use, true), family.keep(std::move(bindings))};
  return made;
}

#undef FERRY_LOOK_UP

}  // namespace ferry::vk
