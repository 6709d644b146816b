// The writing of descriptors, one by one and by templates.
#include <cstring>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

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

void write_inline_block(Bytes& block, const VkWriteDescriptorSet& write) {
  const auto* given = find_in_chain<VkWriteDescriptorSetInlineUniformBlock>(
      write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
  require(write.dstArrayElement % 4 == 0 && write.descriptorCount % 4 == 0,
          "the inline offset or size is not a multiple of 4 (02219, 02220)");
  require(given != nullptr && given->dataSize == write.descriptorCount,
          "descriptorCount is not the size of the chained inline data (02221)");
  std::memcpy(block.data() + write.dstArrayElement, given->pData, given->dataSize);
}

const Binding& target_of(const SetLayout& layout, std::uint32_t number, VkDescriptorType type) {
  const auto binding = layout.bindings.find(number);
  require(binding != layout.bindings.end(), "there is no binding {} (00315)", number);
  require(binding->second.type == type, "binding {} has another type (00319)", number);
  return binding->second;
}

std::shared_ptr<DescriptorSet> writable_set(const State& state, VkDescriptorSet handle) {
  auto set = state.objects.get<DescriptorSet>(handle);
  const auto& bindings = set->layout->bindings;
  if (bindings.size() != 1 || !bindings.begin()->second.bindless) {
    require(set->pending == 0, "set {} is bound in a pending command buffer (03047)", set->id);
    require(set->recording == 0, "set {} is bound in a recording command buffer", set->id);
  }
  require(set->layout->alive, "the layout of set {} was destroyed", set->id);
  return set;
}

void replace(Descriptor& held, Descriptor by) {
  require(!held.reads || held.reads->pending == 0, "a pending submit reads the descriptor (03047)");
  held = std::move(by);
  held.reads = nullptr;
}

// What the descriptors name need not be alive.
void copy_descriptors(const State& state, const VkCopyDescriptorSet& copy) {
  const auto& from = state.objects.get<DescriptorSet>(copy.srcSet)->descriptors.at(copy.srcBinding);
  auto& to = writable_set(state, copy.dstSet)->descriptors.at(copy.dstBinding);
  require(copy.srcArrayElement + copy.descriptorCount <= from.size() &&
              copy.dstArrayElement + copy.descriptorCount <= to.size(),
          "the copy passes the end of a binding (00346, 00348)");
  for (std::uint32_t i = 0; i < copy.descriptorCount; ++i)
    replace(to[copy.dstArrayElement + i], from[copy.srcArrayElement + i]);
}

void update_sets(State& state, std::uint32_t count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
    write_descriptors(state, *writable_set(state, write.dstSet), write);
  }
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count))
    copy_descriptors(state, copy);
}

VkResult create_template(State& state, const VkDescriptorUpdateTemplateCreateInfo* info,
                         const VkAllocationCallbacks*, VkDescriptorUpdateTemplate* handle) {
  require(info->templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
          "this driver has no templates for push descriptors");
  const auto layout = state.objects.get<SetLayout>(info->descriptorSetLayout);
  const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
  require(!entries.empty(), "the template has no entries");
  for (const VkDescriptorUpdateTemplateEntry& entry : entries) {
    const Binding& binding = target_of(*layout, entry.dstBinding, entry.descriptorType);
    require(std::uint64_t{entry.dstArrayElement} + entry.descriptorCount <= binding.count,
            "an entry passes the end of binding {} (00355)", entry.dstBinding);
    require(
        binding.type != inline_block || (entry.dstArrayElement | entry.descriptorCount) % 4 == 0,
        "the inline offset or size is not a multiple of 4 (02226, 02227)");
  }
  const auto made = state.objects.create<UpdateTemplate>();
  made->layout = layout;
  made->entries.assign(entries.begin(), entries.end());
  *handle = handle_of<VkDescriptorUpdateTemplate>(*made);
  return VK_SUCCESS;
}

void apply_entry(const State& state, DescriptorSet& set,
                 const VkDescriptorUpdateTemplateEntry& entry, const std::byte* data) {
  if (entry.descriptorType == inline_block) {  // whose stride is ignored
    std::copy_n(data, entry.descriptorCount,
                set.inline_blocks.at(entry.dstBinding).data() + entry.dstArrayElement);
    return;
  }
  for (std::uint32_t i = 0; i < entry.descriptorCount; ++i, data += entry.stride) {
    require(reinterpret_cast<std::uintptr_t>(data) % alignof(VkDescriptorBufferInfo) == 0,
            "the data for binding {} is misaligned (01685)", entry.dstBinding);
    write_descriptors(state, set,
                      {.dstBinding = entry.dstBinding,
                       .dstArrayElement = entry.dstArrayElement + i,
                       .descriptorCount = 1,
                       .descriptorType = entry.descriptorType,
                       .pImageInfo = reinterpret_cast<const VkDescriptorImageInfo*>(data),
                       .pBufferInfo = reinterpret_cast<const VkDescriptorBufferInfo*>(data),
                       .pTexelBufferView = reinterpret_cast<const VkBufferView*>(data)});
  }
}

void update_with_template(State& state, VkDescriptorSet set_handle,
                          VkDescriptorUpdateTemplate handle, const void* data) {
  const auto set = writable_set(state, set_handle);
  const auto update = state.objects.get<UpdateTemplate>(handle);
  require(update->layout->is_defined_as(*set->layout), "the template is for another layout");
  for (const VkDescriptorUpdateTemplateEntry& entry : update->entries) {
    apply_entry(state, *set, entry, static_cast<const std::byte*>(data) + entry.offset);
  }
}

}  // namespace

void DescriptorSet::clear(std::shared_ptr<SetLayout> to, std::uint32_t variable_count) {
  layout = std::move(to);
  for (const auto& [number, binding] : layout->bindings) {
    if (binding.type == inline_block) {
      inline_blocks[number].assign(binding.count, poison);
    } else {
      descriptors[number].assign(binding.variable_count ? variable_count : binding.count, {});
    }
  }
}

void write_descriptors(const State& state, DescriptorSet& set, const VkWriteDescriptorSet& write) {
  const std::uint32_t number = write.dstBinding;
  const Binding& binding = target_of(*set.layout, number, write.descriptorType);
  const std::size_t room =
      binding.type == inline_block ? binding.count : set.descriptors[number].size();
  // Vulkan lets a write run on into a like binding; here that is taken for a mistake.
  require(write.descriptorCount > 0 &&
              std::uint64_t{write.dstArrayElement} + write.descriptorCount <= room,
          "the write is empty, or passes the end of binding {} (00321)", number);
  if (binding.type == inline_block) return write_inline_block(set.inline_blocks[number], write);
  for (std::uint32_t i = 0; i < write.descriptorCount; ++i) {
    replace(set.descriptors[number][write.dstArrayElement + i], descriptor_at(state, write, i));
  }
}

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

void add_write_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCreateDescriptorUpdateTemplate, create_template),
      FERRY_FAKE_ENTRY(vkDestroyDescriptorUpdateTemplate,
                       (destroy<UpdateTemplate, VkDescriptorUpdateTemplate>)),
      FERRY_FAKE_ENTRY(vkUpdateDescriptorSetWithTemplate, update_with_template),
      FERRY_FAKE_ENTRY(vkUpdateDescriptorSets, update_sets),
  });
}

}  // namespace ferry::test::fake
