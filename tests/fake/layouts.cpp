// Descriptor set layouts and pipeline layouts.
#include <array>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

/// Descriptor types that count against the same limits.
struct Quota {
  std::string_view what;
  std::set<VkDescriptorType> types;
  std::uint32_t per_stage;
  std::uint32_t per_layout;
};

std::vector<Quota> quotas(const Config& config) {
  const VkPhysicalDeviceLimits& limits = config.limits;
  return {
      {"inline blocks",
       {inline_block},
       config.inline_limits.per_stage,
       config.inline_limits.per_layout},
      {"uniform buffers",
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorUniformBuffers,
       limits.maxDescriptorSetUniformBuffers},
      {"storage buffers",
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorStorageBuffers,
       limits.maxDescriptorSetStorageBuffers},
      {"dynamic uniform buffers",
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
       UINT32_MAX,
       limits.maxDescriptorSetUniformBuffersDynamic},
      {"dynamic storage buffers",
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
       UINT32_MAX,
       limits.maxDescriptorSetStorageBuffersDynamic},
      {"samplers",
       {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
       limits.maxPerStageDescriptorSamplers,
       limits.maxDescriptorSetSamplers},
      {"sampled images",
       {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
       limits.maxPerStageDescriptorSampledImages,
       limits.maxDescriptorSetSampledImages},
      {"storage images",
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
       limits.maxPerStageDescriptorStorageImages,
       limits.maxDescriptorSetStorageImages},
      {"input attachments",
       {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
       limits.maxPerStageDescriptorInputAttachments,
       limits.maxDescriptorSetInputAttachments},
  };
}

void check_quota(const std::vector<std::shared_ptr<SetLayout>>& sets, const Quota& quota) {
  std::uint64_t total = 0;
  std::array<std::uint64_t, 32> per_stage{};
  for (const auto& set : sets) {
    for (const auto& [number, binding] : set->bindings) {
      if (!quota.types.contains(binding.type) || binding.bindless) continue;
      const std::uint32_t count = binding.type == inline_block ? 1 : binding.count;
      total += count;
      for (std::size_t bit = 0; bit < per_stage.size(); ++bit) {
        if ((binding.stages >> bit & 1U) != 0) per_stage[bit] += count;
      }
    }
  }
  const std::uint64_t most = *std::max_element(per_stage.begin(), per_stage.end());
  require(total <= quota.per_layout, "{} {} exceed the limit of {}", total, quota.what,
          quota.per_layout);
  require(most <= quota.per_stage, "{} {} in one stage exceed the limit of {}", most, quota.what,
          quota.per_stage);
}

void check_totals(const Config& config, const std::vector<std::shared_ptr<SetLayout>>& sets) {
  std::uint64_t inline_bytes = 0;
  int pushed = 0;
  for (const auto& set : sets) {
    pushed += set->is_pushed() ? 1 : 0;
    for (const auto& [number, binding] : set->bindings) {
      if (binding.type == inline_block) inline_bytes += binding.count;
    }
  }
  require(pushed <= 1, "{} sets are for push descriptors (00293)", pushed);
  require(
      config.api_version < VK_API_VERSION_1_3 || inline_bytes <= config.inline_limits.total_bytes,
      "{} inline bytes exceed the limit of {} (06531)", inline_bytes,
      config.inline_limits.total_bytes);
}

void check_inline_block(const Config& config, std::uint32_t bytes) {
  require(config.inline_uniform_block, "inlineUniformBlock is not enabled (04604)");
  require(bytes % 4 == 0, "an inline block of {} bytes is not a multiple of 4 (02209)", bytes);
  require(bytes <= config.inline_limits.block_bytes,
          "an inline block of {} bytes exceeds the limit of {} (08004)", bytes,
          config.inline_limits.block_bytes);
}

void check_pushed_set(const Config& config, const SetLayout& layout) {
  require(config.has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME),
          "VK_KHR_push_descriptor is not enabled");
  std::uint64_t total = 0;
  for (const auto& [number, binding] : layout.bindings) {
    require(!binding.is_dynamic() && binding.type != inline_block,
            "binding {} is dynamic or inline, and so can't be pushed (00280, 02208)", number);
    total += binding.count;
  }
  require(total <= config.max_push_descriptors, "{} descriptors exceed maxPushDescriptors (00281)",
          total);
}

std::vector<PushRange> check_push_ranges(std::span<const VkPushConstantRange> given,
                                         std::uint32_t limit) {
  std::vector<PushRange> ranges;
  VkShaderStageFlags seen = 0;
  for (const VkPushConstantRange& range : given) {
    require(range.offset % 4 == 0 && range.size % 4 == 0 && range.size > 0,
            "a push range is empty or not in multiples of 4 (00295 to 00297)");
    require(std::uint64_t{range.offset} + range.size <= limit,
            "a push range passes the limit of {} bytes (00298)", limit);
    require(range.stageFlags != 0 && (range.stageFlags & seen) == 0,
            "a push range has no stage, or one that another has (00292)");
    seen |= range.stageFlags;
    ranges.push_back({range.stageFlags, range.offset, range.offset + range.size});
  }
  return ranges;
}

void check_faults(const Faults& faults, const VkDescriptorSetLayoutCreateInfo& info) {
  for (const VkDescriptorSetLayoutBinding& given : std::span(info.pBindings, info.bindingCount)) {
    if (given.descriptorType != inline_block) continue;
    require(!faults.packs_inline_blocks || given.descriptorCount % 16 == 0,
            "this driver crashes after an inline block of {} bytes", given.descriptorCount);
    require(!faults.misplaces_inline_after_gaps || given.binding < info.bindingCount,
            "this driver misplaces the inline block at binding {}", given.binding);
  }
}

/// The layout as the driver understands it, without the bindings that only reserve a number.
std::map<std::uint32_t, Binding> read_bindings(const Config& config,
                                               const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  require(flags == nullptr || flags->bindingCount == 0 || flags->bindingCount == info.bindingCount,
          "there are not flags for each binding (03002)");
  const auto has = [&](std::uint32_t index, VkDescriptorBindingFlags wanted) {
    return flags != nullptr && index < flags->bindingCount &&
           (flags->pBindingFlags[index] & wanted) == wanted;
  };
  std::map<std::uint32_t, Binding> bindings;
  for (std::uint32_t i = 0; i < info.bindingCount; ++i) {
    const VkDescriptorSetLayoutBinding& given = info.pBindings[i];
    const Binding binding{given.descriptorType, given.descriptorCount, given.stageFlags,
                          has(config.faults.indexes_flags_by_number ? given.binding : i,
                              VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT),
                          has(i, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                     VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT)};
    require(bindings.emplace(given.binding, binding).second, "binding {} is given twice (00279)",
            given.binding);
  }
  std::erase_if(bindings, [](const auto& each) { return each.second.count == 0; });
  return bindings;
}

bool is_supported(const Config& config, const Binding& binding) {
  return !binding.bindless || (binding.count <= config.max_variable_count &&
                               config.refuses_bindless != Refusal::support);
}

void get_layout_support(State& state, const VkDescriptorSetLayoutCreateInfo* info,
                        VkDescriptorSetLayoutSupport* support) {
  support->supported = VK_TRUE;
  std::uint32_t longest = 0;
  for (const auto& [number, binding] : read_bindings(state.config, *info)) {
    if (!is_supported(state.config, binding)) support->supported = VK_FALSE;
    if (binding.variable_count) longest = state.config.max_variable_count;
  }
  if (support->pNext == nullptr) return;
  // The count is undefined for a layout that is not supported.
  static_cast<VkDescriptorSetVariableDescriptorCountLayoutSupport*>(support->pNext)
      ->maxVariableDescriptorCount = support->supported == VK_TRUE ? longest : 7;
}

VkResult create_set_layout(State& state, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks*, VkDescriptorSetLayout* handle) {
  const Config& config = state.config;
  SetLayout defined;
  defined.flags = info->flags;
  defined.bindings = read_bindings(config, *info);
  for (const auto& [number, binding] : defined.bindings) {
    require(!binding.bindless || binding.count <= config.max_bindless,
            "{} bindless descriptors exceed the limit of {}", binding.count, config.max_bindless);
    require(is_supported(config, binding), "binding {} is not supported (09582)", number);
    if (binding.type == inline_block) check_inline_block(config, binding.count);
    if (binding.bindless && config.refuses_bindless == Refusal::layout)
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  if (defined.is_pushed()) check_pushed_set(config, defined);
  check_faults(config.faults, *info);

  const auto layout = state.objects.create<SetLayout>();
  layout->flags = defined.flags;
  layout->bindings = std::move(defined.bindings);
  *handle = handle_of<VkDescriptorSetLayout>(*layout);
  return VK_SUCCESS;
}

VkResult create_pipeline_layout(State& state, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks*, VkPipelineLayout* handle) {
  const VkPhysicalDeviceLimits& limits = state.config.limits;
  require(info->setLayoutCount <= limits.maxBoundDescriptorSets,
          "{} sets exceed the limit of {} (00286)", info->setLayoutCount,
          limits.maxBoundDescriptorSets);
  std::vector<std::shared_ptr<SetLayout>> sets;
  for (VkDescriptorSetLayout set : std::span(info->pSetLayouts, info->setLayoutCount)) {
    sets.push_back(state.objects.get<SetLayout>(set));
  }
  for (const Quota& quota : quotas(state.config)) check_quota(sets, quota);
  check_totals(state.config, sets);
  auto ranges = check_push_ranges({info->pPushConstantRanges, info->pushConstantRangeCount},
                                  limits.maxPushConstantsSize);

  const auto layout = state.objects.create<PipelineLayout>();
  layout->sets = std::move(sets);
  layout->push_ranges = std::move(ranges);
  *handle = handle_of<VkPipelineLayout>(*layout);
  return VK_SUCCESS;
}

void destroy_pipeline_layout(State& state, VkPipelineLayout handle, const VkAllocationCallbacks*) {
  if (handle == VK_NULL_HANDLE) return;
  const auto layout = state.objects.get<PipelineLayout>(handle);
  require(layout->recording == 0, "a command buffer that is still recording uses it (02004)");
  state.objects.destroy(*layout);
}

}  // namespace

bool PipelineLayout::is_compatible(const PipelineLayout& other, std::uint32_t set) const {
  if (set >= sets.size() || set >= other.sets.size() || push_ranges != other.push_ranges) {
    return false;
  }
  return std::equal(sets.begin(), sets.begin() + set + 1, other.sets.begin(),
                    [](const auto& a, const auto& b) { return a->is_defined_as(*b); });
}

void add_layout_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkGetDescriptorSetLayoutSupport, get_layout_support),
      FERRY_FAKE_ENTRY(vkCreateDescriptorSetLayout, create_set_layout),
      FERRY_FAKE_ENTRY(vkDestroyDescriptorSetLayout, (destroy<SetLayout, VkDescriptorSetLayout>)),
      FERRY_FAKE_ENTRY(vkCreatePipelineLayout, create_pipeline_layout),
      FERRY_FAKE_ENTRY(vkDestroyPipelineLayout, destroy_pipeline_layout),
  });
}

}  // namespace ferry::test::fake
