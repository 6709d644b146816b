// Descriptor pools, and the allocating and writing of sets.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

VkResult create_pool(State& state, const VkDescriptorPoolCreateInfo* info,
                     const VkAllocationCallbacks*, VkDescriptorPool* handle) {
  require(info->maxSets > 0, "maxSets is 0 (00301)");
  std::map<VkDescriptorType, std::uint64_t> capacity;
  for (const VkDescriptorPoolSize& size : std::span(info->pPoolSizes, info->poolSizeCount)) {
    require(size.descriptorCount > 0, "a pool size is 0 (00302)");
    capacity[size.type] += size.descriptorCount;
  }
  const auto pool = state.objects.create<DescriptorPool>();
  pool->max_sets = info->maxSets;
  pool->capacity = std::move(capacity);
  *handle = handle_of<VkDescriptorPool>(*pool);
  return VK_SUCCESS;
}

VkResult reset_pool(State& state, VkDescriptorPool handle, VkDescriptorPoolResetFlags) {
  const auto pool = state.objects.get<DescriptorPool>(handle);
  for (; !pool->sets.empty(); pool->sets.pop_back()) state.objects.destroy(*pool->sets.back());
  pool->used.clear();
  return VK_SUCCESS;
}

void destroy_pool(State& state, VkDescriptorPool handle, const VkAllocationCallbacks*) {
  if (handle == VK_NULL_HANDLE) return;
  reset_pool(state, handle, 0);
  state.objects.destroy(*state.objects.get<DescriptorPool>(handle));
}

VkResult allocate_sets(State& state, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* handles) {
  const auto pool = state.objects.get<DescriptorPool>(info->descriptorPool);
  const std::span layouts(info->pSetLayouts, info->descriptorSetCount);
  require(!layouts.empty(), "descriptorSetCount is 0");
  std::fill_n(handles, layouts.size(), VkDescriptorSet{});

  auto used = pool->used;
  bool fits = pool->sets.size() + layouts.size() <= pool->max_sets;
  for (VkDescriptorSetLayout layout : layouts) {
    for (const auto& [number, binding] : state.objects.get<SetLayout>(layout)->bindings) {
      used[binding.type] += binding.count;
      fits = fits && used[binding.type] <= pool->capacity[binding.type];
    }
  }
  if (!fits && state.config.pools == Pools::unforgiving) return VK_ERROR_OUT_OF_POOL_MEMORY;

  pool->used = std::move(used);
  for (VkDescriptorSetLayout layout : layouts) {
    const auto set = pool->sets.emplace_back(state.objects.create<DescriptorSet>());
    set->can_leak = false;
    set->layout = state.objects.get<SetLayout>(layout);
    for (const auto& [number, binding] : set->layout->bindings) {
      set->descriptors[number].resize(binding.count);
    }
    *handles++ = handle_of<VkDescriptorSet>(*set);
  }
  if (!fits) {
    state.violations.push_back(
        fmt::format("vkAllocateDescriptorSets: pool {} is used past its sizes", pool->id));
  }
  return VK_SUCCESS;
}

Descriptor buffer_descriptor(const State& state, const BufferRules& rules,
                             const VkDescriptorBufferInfo& info) {
  const auto buffer = state.objects.get<Buffer>(info.buffer);
  buffer->require_usable_as(rules.usage);
  require(info.offset % rules.alignment == 0, "offset {} is not a multiple of {} (00327, 00328)",
          info.offset, rules.alignment);
  require(info.offset < buffer->size, "offset {} is past the buffer's end (00340)", info.offset);
  const VkDeviceSize rest = buffer->size - info.offset;
  const VkDeviceSize range = info.range == VK_WHOLE_SIZE ? rest : info.range;
  require(range > 0 && range <= rest, "a range of {} is empty or passes the buffer's end (00342)",
          range);
  require(range <= rules.max_range, "a range of {} exceeds the limit of {} (00332, 00333)", range,
          rules.max_range);
  return {.buffer = buffer, .offset = info.offset, .range = range};
}

Descriptor image_descriptor(const State& state, VkDescriptorType type,
                            const VkDescriptorImageInfo& info) {
  Descriptor descriptor;
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    descriptor.sampler = state.objects.get<Sampler>(info.sampler);
  }
  if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
    descriptor.view = state.objects.get<ImageView>(info.imageView);
    descriptor.layout = info.imageLayout;
    require(type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                ? info.imageLayout == VK_IMAGE_LAYOUT_GENERAL
                : info.imageLayout != VK_IMAGE_LAYOUT_UNDEFINED,
            "shaders can't use the image in that layout (04149 to 04152)");
  }
  return descriptor;
}

Descriptor descriptor_at(const State& state, const VkWriteDescriptorSet& write,
                         std::uint32_t index) {
  const VkDescriptorType type = write.descriptorType;
  if (const auto rules = buffer_rules(state.config.limits, type)) {
    return buffer_descriptor(state, *rules, write.pBufferInfo[index]);
  }
  if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
      type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
    return {.view = state.objects.get<BufferView>(write.pTexelBufferView[index])};
  }
  return image_descriptor(state, type, write.pImageInfo[index]);
}

void write_set(State& state, const VkWriteDescriptorSet& write) {
  const auto set = state.objects.get<DescriptorSet>(write.dstSet);
  require(set->pending == 0, "set {} is bound in a pending command buffer (03047)", set->id);
  require(set->recording == 0, "set {} is bound in a recording command buffer", set->id);
  require(set->layout->alive, "the layout of set {} was destroyed", set->id);
  const auto binding = set->layout->bindings.find(write.dstBinding);
  require(binding != set->layout->bindings.end(), "there is no binding {} (00315)",
          write.dstBinding);
  require(binding->second.type == write.descriptorType, "binding {} has another type (00319)",
          write.dstBinding);
  // Vulkan lets a write run on into a like binding; here that is taken for a mistake.
  require(write.descriptorCount > 0 &&
              std::uint64_t{write.dstArrayElement} + write.descriptorCount <= binding->second.count,
          "the write is empty, or passes the end of binding {} (00321)", write.dstBinding);
  for (std::uint32_t i = 0; i < write.descriptorCount; ++i) {
    set->descriptors[write.dstBinding][write.dstArrayElement + i] = descriptor_at(state, write, i);
  }
}

void update_sets(State& state, std::uint32_t count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet*) {
  require(copy_count == 0, "this driver does not copy descriptors");
  for (const VkWriteDescriptorSet& write : std::span(writes, count)) write_set(state, write);
}

}  // namespace

std::optional<BufferRules> buffer_rules(const VkPhysicalDeviceLimits& limits,
                                        VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
      return BufferRules{VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, limits.minUniformBufferOffsetAlignment,
                         limits.maxUniformBufferRange};
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return BufferRules{VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, limits.minStorageBufferOffsetAlignment,
                         limits.maxStorageBufferRange};
    default:
      return std::nullopt;
  }
}

void add_descriptor_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCreateDescriptorPool, create_pool),
      FERRY_FAKE_ENTRY(vkResetDescriptorPool, reset_pool),
      FERRY_FAKE_ENTRY(vkDestroyDescriptorPool, destroy_pool),
      FERRY_FAKE_ENTRY(vkAllocateDescriptorSets, allocate_sets),
      FERRY_FAKE_ENTRY(vkUpdateDescriptorSets, update_sets),
  });
}

}  // namespace ferry::test::fake
