#include "vulkan/binding/set_allocator.hpp"

#include <algorithm>

namespace ferry::vk {

FrameSetAllocator::FrameSetAllocator(const DescriptorSetLayout& layout, std::size_t contents_size,
                                     BufferMemory& memory, const PageAllocator& pages)
    : layout_(layout),
      keeps_sets_(!layout.shape().has_host_objects && !layout.is_hosts()),
      remembers_contents_(keeps_sets_ && layout.shape().inline_count == 0),
      pools_(layout, memory, &pages),
      index_(contents_size) {}

Result<VkDescriptorSet> FrameSetAllocator::take() {
  if (next_ == sets_.size()) {
    if (auto allocated = pools_.allocate(sets_); !allocated) return allocated.error();
  }
  return sets_[next_++];
}

Handle FrameSetAllocator::find(const GroupContents& contents, bool may_repeat, RecordCounts& counts,
                               std::optional<Error>& error) {
  const std::uint32_t hash = may_repeat ? index_.hash(contents.bytes()) : 0;
  if (may_repeat) {
    const std::uint32_t known = index_.find(contents.bytes(), hash);
    if (known != ContentIndex::absent) return erase_handle(indexed_[known]);
  }

  if (next_ == sets_.size()) {
    if (auto allocated = pools_.allocate(sets_); !allocated) {
      error = allocated.error();
      return 0;
    }
  }
  const std::span<const Descriptor> descriptors = contents.descriptors();
  const std::size_t first = next_ * descriptors.size();
  VkDescriptorSet set = sets_[next_++];
  if (may_repeat) {
    index_.add(contents.bytes(), hash);
    indexed_.push_back(set);
  }
  if (first < contents_.size() &&
      std::equal(descriptors.begin(), descriptors.end(), &contents_[first]))
    return erase_handle(set);
  writer_.write(layout_, set, contents);
  ++counts.set_writes;
  if (remembers_contents_) {
    contents_.resize(std::max(contents_.size(), first + descriptors.size()));
    std::ranges::copy(descriptors, contents_.data() + first);
  }
  return erase_handle(set);
}

void FrameSetAllocator::rewind(Tick now, Tick cutoff) {
  if (!pools_.is_oversized_for(next_)) last_well_used_ = now;
  next_ = 0;
  index_.clear();
  indexed_.clear();
  if (last_well_used_ < cutoff) {
    pools_.clear();
    sets_ = std::vector<VkDescriptorSet>();
    indexed_ = std::vector<VkDescriptorSet>();
    contents_ = std::vector<Descriptor>();
    index_.release();
  } else if (!keeps_sets_) {
    pools_.reset();
    sets_.clear();
  }
}

Result<std::shared_ptr<const LastingGroup>> LastingSetAllocator::allocate(
    const DescriptorSetLayout& layout, const std::weak_ptr<const void>* readers) {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = recyclers_.try_emplace(&layout, layout, memory_);
  Recycler& sets = place->second;
  if (is_new && readers != nullptr) sets.readers = *readers;
  if (sets.free.empty()) {
    if (auto allocated = sets.pools.allocate(sets.free); !allocated) return allocated.error();
  }
  const Handle set = erase_handle(sets.free.back());
  sets.free.pop_back();
  ++sets.in_use;
  return std::shared_ptr<const LastingGroup>(
      new LastingGroup{set}, [this, &sets](const LastingGroup* dropped) {
        const std::unique_ptr<const LastingGroup> owned(dropped);
        const std::lock_guard recycling(mutex_);
        sets.free.push_back(handle_as<VkDescriptorSet>(owned->handle));
        --sets.in_use;
        sets.last_freed = now_;
      });
}

void LastingSetAllocator::trim(Tick cutoff, FrameNumber newest, FrameNumber finished) {
  const std::lock_guard lock(mutex_);
  for (auto& [layout, sets] : recyclers_) {
    if (!sets.readers || !sets.readers->expired()) continue;
    sets.last_read = sets.last_read.value_or(newest);
    if (*sets.last_read > finished) continue;
    sets.pools.clear();
    sets.free = std::vector<VkDescriptorSet>();
  }
  std::erase_if(recyclers_, [&](const auto& entry) {
    const Recycler& sets = entry.second;
    // Once its layout has no other owner, nothing can ask for such a set again.
    return sets.in_use == 0 && (sets.last_freed < cutoff || sets.layout.use_count() == 1);
  });
}

}  // namespace ferry::vk
