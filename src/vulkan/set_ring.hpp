#pragma once

#include <span>
#include <vector>

#include "vulkan/pool_chain.hpp"
#include "vulkan/set_contents.hpp"

namespace ferry::vk {

/// Hands out one frame's descriptor sets of one layout.
///
/// A set that holds only ferry's data outlives its frame. A loop that repeats from frame to
/// frame asks for the same places in the same order, so the next set usually needs no writing.
/// Any other set is freed with its frame: ferry can't know if the host's objects still live.
class SetRing {
 public:
  SetRing(const Layout& layout, Supply& supply)
      : keeps_sets_(!layout.shape().has_host_objects && !layout.is_hosts()),
        remembers_contents_(keeps_sets_ && layout.shape().inline_count == 0),
        pools_(layout, supply) {}

  /// The next set if it already holds `descriptors`, which is the common case; else null.
  VkDescriptorSet reuse(std::span<const Descriptor> descriptors) {
    const std::size_t first = next_ * descriptors.size();
    if (first >= contents_.size()) return VK_NULL_HANDLE;
    for (std::size_t i = 0; i < descriptors.size(); ++i) {
      if (contents_[first + i] != content_of(descriptors[i])) return VK_NULL_HANDLE;
    }
    return sets_[next_++];
  }

  /// The next set, with `contents` written into it.
  Result<VkDescriptorSet> write(SetContents& contents);
  /// The next set, or null if one must be allocated first. Requires a layout with an inline block,
  /// whose contents the ring does not remember.
  VkDescriptorSet take_allocated() {
    return next_ < sets_.size() ? sets_[next_++] : VK_NULL_HANDLE;
  }
  /// The next set, for the host to write. Requires a layout of the host's.
  Result<VkDescriptorSet> take();

  /// Starts over, once the GPU has finished. Gives back pools that have been mostly empty since
  /// `cutoff`.
  void rewind(Tick now, Tick cutoff);

 private:
  struct Content {
    std::uint64_t page = 0;
    std::uint32_t offset = 0;
    std::uint32_t range = 0;

    friend bool operator==(const Content&, const Content&) = default;
  };

  static Content content_of(const Descriptor& descriptor) {
    return {descriptor.page, static_cast<std::uint32_t>(descriptor.buffer.offset),
            static_cast<std::uint32_t>(descriptor.buffer.range)};
  }

  bool keeps_sets_;
  /// Inline bytes are new each frame, so such sets are kept but always written.
  bool remembers_contents_;
  PoolChain pools_;
  std::vector<VkDescriptorSet> sets_;
  std::size_t next_ = 0;
  /// What each set holds, one after the other. Empty unless it remembers that.
  std::vector<Content> contents_;
  Tick last_well_used_ = 0;
};

}  // namespace ferry::vk
