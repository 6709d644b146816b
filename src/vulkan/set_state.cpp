#include "vulkan/set_state.hpp"

namespace ferry::vk {

SetState::SetState(const PipelineLayout& layout, std::uint32_t number, Supply& supply)
    : bind_sets_(layout.device().vkCmdBindDescriptorSets),
      pipeline_layout_(layout.handle()),
      number_(number),
      layout_(layout),
      ring_(layout.device(), supply, layout.set_layouts()[number], layout.sets()[number]),
      descriptors_(layout.sets()[number].descriptor_count),
      dynamic_offsets_(layout.sets()[number].dynamic_count) {}

void SetState::clear() {
  std::ranges::fill(descriptors_, Descriptor{});
  set_ = VK_NULL_HANDLE;
}

bool SetState::give(std::uint32_t descriptor, const Descriptor& object) {
  if (same_handles(descriptors_[descriptor], object)) return false;
  descriptors_[descriptor] = object;
  set_ = VK_NULL_HANDLE;
  return true;
}

Result<void> SetState::bind(CommandWriter& writer, PageChain& pages) {
  if (set_ == VK_NULL_HANDLE) {
    if (auto filled = fill_unset_blocks(pages); !filled) return filled;
    set_ = ring_.reuse(descriptors_);
    if (set_ == VK_NULL_HANDLE) {
      const auto written = ring_.write(descriptors_);
      if (!written) return written.error();
      set_ = *written;
      ++writer.counts.set_writes;
    }
    needs_bind_ = true;
  }
  if (needs_bind_) record_bind(writer);
  return {};
}

// The program does not read these blocks, but a dynamic offset must still be in range, and a
// lasting set must not keep pointing at a page that is gone.
Result<void> SetState::fill_unset_blocks(PageChain& pages) {
  const Limits& limits = layout_.device().limits;
  for (const SetBinding& binding : layout_.sets()[number_].bindings) {
    if (binding.page_range == 0 || has(binding.first_descriptor)) continue;
    const auto place = pages.allocate(binding.page_range,
                                      std::max(limits.uniform.alignment, limits.storage.alignment));
    if (!place) return place.error();
    point(*layout_.locate({number_, binding.layout.binding}), *place);
  }
  return {};
}

}  // namespace ferry::vk
