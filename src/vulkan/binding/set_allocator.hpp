// Hands out descriptor sets: for one frame, and for as long as their owner keeps them.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "memory/content_index.hpp"
#include "vulkan/binding/descriptor_pools.hpp"
#include "vulkan/binding/set_writer.hpp"

namespace ferry::vk {

/// One FrameContext's descriptor sets of one layout.
///
/// A set that holds only ferry's buffers outlives its frame. A loop that repeats from frame to
/// frame asks for the same places in the same order, so the next set usually needs no writing. Any
/// other set is found again only within its frame: ferry can't know if the host's objects live
/// longer.
class FrameSetAllocator final : public GroupAllocator {
 public:
  /// `contents_size` is 0 for a layout of the host's.
  FrameSetAllocator(const DescriptorSetLayout& layout, std::size_t contents_size,
                    BufferMemory& memory, const PageAllocator& pages);

  Handle find(const GroupContents& contents, bool may_repeat, RecordCounts& counts,
              std::optional<Error>& error) override;
  /// The next set, for the host to write.
  Result<VkDescriptorSet> take();

  void rewind(Tick now, Tick cutoff) override;

 private:
  const DescriptorSetLayout& layout_;
  bool keeps_sets_;
  /// Inline bytes are new each frame, so such sets are kept but always written.
  bool remembers_contents_;
  DescriptorPools pools_;
  SetWriter writer_;
  std::vector<VkDescriptorSet> sets_;
  std::size_t next_ = 0;
  /// What each set holds, one after the other, if it remembers that.
  std::vector<Descriptor> contents_;
  /// The contents of this frame's sets that may be asked for again, and those sets.
  ContentIndex index_;
  std::vector<VkDescriptorSet> indexed_;
  Tick last_well_used_ = 0;
};

/// The sets of materials, and the host's lasting sets. They are recycled and never freed one by
/// one, so their pools can't fragment. Safe on any thread.
class LastingSetAllocator {
 public:
  explicit LastingSetAllocator(BufferMemory& memory) : memory_(memory) {}

  /// A set that holds whatever it held before, and is recycled as soon as it is dropped. With
  /// `readers`, only their owners can bind it; once they are all gone, the layout's pools go too,
  /// whoever still has its sets.
  Result<std::shared_ptr<const LastingGroup>> allocate(const DescriptorSetLayout& layout,
                                                       const std::weak_ptr<const void>* readers);

  /// These are Backend's calls.
  void advance(Tick now) { now_ = now; }
  void trim(Tick cutoff, FrameNumber newest, FrameNumber finished);

 private:
  /// The sets of one layout.
  struct Recycler {
    Recycler(const DescriptorSetLayout& of, BufferMemory& memory)
        : layout(of.shared_from_this()), pools(of, memory, nullptr) {}

    std::shared_ptr<const DescriptorSetLayout> layout;
    DescriptorPools pools;
    std::vector<VkDescriptorSet> free;
    std::size_t in_use = 0;
    Tick last_freed = 0;
    /// Nothing for the host's sets.
    std::optional<std::weak_ptr<const void>> readers;
    /// The newest frame when the readers were found gone.
    std::optional<FrameNumber> last_read;
  };

  BufferMemory& memory_;
  std::atomic<Tick> now_ = 0;
  std::mutex mutex_;
  std::unordered_map<const DescriptorSetLayout*, Recycler> recyclers_;
};

}  // namespace ferry::vk
