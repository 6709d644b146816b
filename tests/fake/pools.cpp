// Descriptor pools, and the allocating of sets.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

bool refuses(const State& state, Refusal call, VkDescriptorPoolCreateFlags pool) {
  return state.config.refuses_bindless == call &&
         (pool & VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT) != 0;
}

VkResult create_pool(State& state, const VkDescriptorPoolCreateInfo* info,
                     const VkAllocationCallbacks*, VkDescriptorPool* handle) {
  require(info->maxSets > 0, "maxSets is 0 (00301)");
  if (refuses(state, Refusal::pool, info->flags)) return VK_ERROR_FRAGMENTATION;
  PoolCounts capacity{.sets = info->maxSets};
  if (const auto* blocks = find_in_chain<VkDescriptorPoolInlineUniformBlockCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO)) {
    require(state.config.inline_uniform_block, "inlineUniformBlock is not enabled");
    capacity.inline_bindings = blocks->maxInlineUniformBlockBindings;
  }
  for (const VkDescriptorPoolSize& size : std::span(info->pPoolSizes, info->poolSizeCount)) {
    require(size.descriptorCount > 0, "a pool size is 0 (00302)");
    if (size.type == inline_block) {
      require(size.descriptorCount % 4 == 0, "the inline bytes are not a multiple of 4 (02218)");
      require(capacity.inline_bindings > 0, "there are inline bytes, but no bindings (09424)");
    }
    capacity.descriptors[size.type] += size.descriptorCount;
  }
  const auto pool = state.objects.create<DescriptorPool>();
  pool->flags = info->flags;
  pool->capacity = std::move(capacity);
  *handle = handle_of<VkDescriptorPool>(*pool);
  return VK_SUCCESS;
}

VkResult reset_pool(State& state, VkDescriptorPool handle, VkDescriptorPoolResetFlags) {
  const auto pool = state.objects.get<DescriptorPool>(handle);
  for (; !pool->sets.empty(); pool->sets.pop_back()) state.objects.destroy(*pool->sets.back());
  pool->used = {};
  return VK_SUCCESS;
}

void destroy_pool(State& state, VkDescriptorPool handle, const VkAllocationCallbacks*) {
  if (handle == VK_NULL_HANDLE) return;
  reset_pool(state, handle, 0);
  state.objects.destroy(*state.objects.get<DescriptorPool>(handle));
}

/// Adds one set to `used`, and returns whether the pool has room for that.
bool charge(DescriptorPool& pool, const SetLayout& layout, std::uint32_t variable_count,
            PoolCounts& used) {
  require(!layout.is_pushed(), "the layout is for push descriptors (00308)");
  require((layout.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) == 0 ||
              (pool.flags & VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT) != 0,
          "the layout needs an update-after-bind pool (03044)");
  bool fits = ++used.sets <= pool.capacity.sets;
  for (const auto& [number, binding] : layout.bindings) {
    used.descriptors[binding.type] += binding.variable_count ? variable_count : binding.count;
    if (binding.type == inline_block) ++used.inline_bindings;
    fits = fits && used.descriptors[binding.type] <= pool.capacity.descriptors[binding.type];
  }
  return fits && used.inline_bindings <= pool.capacity.inline_bindings;
}

VkResult allocate_sets(State& state, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* handles) {
  const auto pool = state.objects.get<DescriptorPool>(info->descriptorPool);
  const std::span layouts(info->pSetLayouts, info->descriptorSetCount);
  require(!layouts.empty(), "descriptorSetCount is 0");
  std::fill_n(handles, layouts.size(), VkDescriptorSet{});
  const auto* variable = find_in_chain<VkDescriptorSetVariableDescriptorCountAllocateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  require(variable == nullptr || variable->descriptorSetCount == layouts.size(),
          "there is not one variable count for each set (03045)");

  PoolCounts used = pool->used;
  bool fits = true;
  const auto length = [&](std::size_t i) {
    return variable != nullptr ? variable->pDescriptorCounts[i] : 0;
  };
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const SetLayout& layout = *state.objects.get<SetLayout>(layouts[i]);
    fits = charge(*pool, layout, length(i), used) && fits;
    for (const auto& [number, binding] : layout.bindings) {
      require(!binding.variable_count || length(i) <= binding.count,
              "the variable count exceeds the layout's (09380)");
      require(!binding.variable_count || length(i) == binding.count ||
                  !state.config.faults.reads_past_variable_counts,
              "this driver crashes on {} descriptors of {}", length(i), binding.count);
    }
  }
  if (refuses(state, Refusal::set, pool->flags)) return VK_ERROR_OUT_OF_POOL_MEMORY;
  if (!fits && state.config.pools == Pools::unforgiving) return VK_ERROR_OUT_OF_POOL_MEMORY;

  pool->used = std::move(used);
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const auto set = pool->sets.emplace_back(state.objects.create<DescriptorSet>());
    set->clear(state.objects.get<SetLayout>(layouts[i]), length(i));
    handles[i] = handle_of<VkDescriptorSet>(*set);
  }
  if (!fits) {
    state.violations.push_back(
        fmt::format("vkAllocateDescriptorSets: pool {} is used past its sizes", pool->id));
  }
  return VK_SUCCESS;
}

}  // namespace

void add_pool_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCreateDescriptorPool, create_pool),
      FERRY_FAKE_ENTRY(vkResetDescriptorPool, reset_pool),
      FERRY_FAKE_ENTRY(vkDestroyDescriptorPool, destroy_pool),
      FERRY_FAKE_ENTRY(vkAllocateDescriptorSets, allocate_sets),
  });
}

}  // namespace ferry::test::fake
