#pragma once

#include <algorithm>
#include <vector>

#include "vulkan/command_writer.hpp"
#include "vulkan/set_ring.hpp"

namespace ferry::vk {

/// What one of a family's sets is to hold for the next draw, and what that will take: a bind, if
/// only offsets moved or the host bound its own, or another descriptor set as well.
class SetState {
 public:
  SetState(const PipelineLayout& layout, std::uint32_t number, Supply& supply);

  /// Empties it for a new recorder.
  void clear();
  void forget_binding() { needs_bind_ = true; }
  void rewind(Tick now, Tick cutoff) { ring_.rewind(now, cutoff); }

  [[nodiscard]] bool has(std::uint32_t descriptor) const { return descriptors_[descriptor].given; }
  [[nodiscard]] bool points_into(const Location& location, const Page& page) const {
    return descriptors_[location.descriptor].page == page.id;
  }
  /// Takes one of the host's objects. Returns whether that changed anything.
  bool give(std::uint32_t descriptor, const Descriptor& object);

  /// Points a descriptor at bytes in a page.
  void point(const Location& location, const Placement& place) {
    Descriptor& descriptor = descriptors_[location.descriptor];
    std::uint32_t base = place.offset;
    if (location.dynamic_offset) {
      std::uint32_t& offset = dynamic_offsets_[*location.dynamic_offset];
      needs_bind_ |= offset != place.offset;
      offset = place.offset;
      base = 0;
    }
    if (descriptor.page != place.page->id || descriptor.buffer.offset != base ||
        descriptor.buffer.range != place.size) {
      descriptor.buffer = {buffer_of(*place.page), base, place.size};
      descriptor.page = place.page->id;
      descriptor.given = true;
      set_ = VK_NULL_HANDLE;
    }
  }

  /// Binds what it holds, if that is not bound yet. `pages` serves blocks that have no value.
  Result<void> bind(CommandWriter& writer, PageChain& pages);

  /// A lane's short cut, after bind(): moves one descriptor within its page, and binds again.
  /// Returns false if a set must be written first, which bind() does.
  bool move_and_bind(const Location& location, std::uint32_t offset, CommandWriter& writer) {
    if (location.dynamic_offset) {
      dynamic_offsets_[*location.dynamic_offset] = offset;
    } else {
      descriptors_[location.descriptor].buffer.offset = offset;
      set_ = ring_.reuse(descriptors_);
      if (set_ == VK_NULL_HANDLE) return false;
    }
    record_bind(writer);
    return true;
  }

 private:
  Result<void> fill_unset_blocks(PageChain& pages);

  void record_bind(CommandWriter& writer) {
    bind_sets_(writer.flushed(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout_, number_, 1,
               &set_, static_cast<std::uint32_t>(dynamic_offsets_.size()), dynamic_offsets_.data());
    ++writer.counts.set_binds;
    needs_bind_ = false;
  }

  PFN_vkCmdBindDescriptorSets bind_sets_;
  VkPipelineLayout pipeline_layout_;
  std::uint32_t number_;
  const PipelineLayout& layout_;
  SetRing ring_;

  std::vector<Descriptor> descriptors_;
  std::vector<std::uint32_t> dynamic_offsets_;
  /// Holds `descriptors_`; null if no set does yet.
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  bool needs_bind_ = true;
};

}  // namespace ferry::vk
