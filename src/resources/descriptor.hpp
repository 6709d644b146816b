// What descriptor sets and bind groups hold, in terms of no graphics API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "memory/page.hpp"
#include "memory/slab_pool.hpp"
#include "plan/program_layout.hpp"

namespace ferry {

/// What one array element of one binding holds. The words of a buffer are its handle, its offset
/// and its size; those of the other kinds are the back end's concern.
struct Descriptor {
  static Descriptor of(const Placement& place) {
    return {{place.page->buffer, place.offset, place.size}, place.page->id};
  }

  [[nodiscard]] bool is_given() const { return (words[0] | words[1]) != 0; }
  /// Equal handles of the host's are the same objects only within one frame, during which the host
  /// may destroy nothing that it has bound.
  friend bool operator==(const Descriptor& first, const Descriptor& second) {
    return ((first.words[0] ^ second.words[0]) | (first.words[1] ^ second.words[1]) |
            (first.words[2] ^ second.words[2]) | (first.page ^ second.page)) == 0;
  }

  /// Returns whether that changed it. It copies word by word, since `other` was often made so just
  /// now, and a wider load would wait for those stores.
  FERRY_DETAIL_INLINE bool replace(const Descriptor& other) {
    const auto [first, second, third] = other.words;
    const std::uint64_t fourth = other.page;
    return ((std::exchange(words[0], first) ^ first) | (std::exchange(words[1], second) ^ second) |
            (std::exchange(words[2], third) ^ third) | (std::exchange(page, fourth) ^ fourth)) != 0;
  }

  std::array<std::uint64_t, 3> words = {};
  /// The id of ferry's page, which unlike a handle is never reused; 0 for the host's objects.
  std::uint64_t page = 0;
};

static_assert(sizeof(Descriptor) == descriptor_size);

/// One of the host's objects as it was given: an alternative of its API's HostObject.
struct ErasedObject {
  friend bool operator==(const ErasedObject& first, const ErasedObject& second) {
    return ((first.words[0] ^ second.words[0]) | (first.words[1] ^ second.words[1]) |
            (first.words[2] ^ second.words[2]) | (first.alternative ^ second.alternative)) == 0;
  }

  std::uint64_t alternative = UINT64_MAX;
  std::array<std::uint64_t, 3> words = {};
};

/// What a group is to hold: its descriptors and then its inline bytes, in one piece, so that an
/// update template can read it and a hash can cover it. It is bound with `offsets`.
class GroupContents {
 public:
  static std::size_t size_for(const GroupLayout& group) {
    return (group.descriptor_count +
            (group.inline_bytes + sizeof(Descriptor) - 1) / sizeof(Descriptor)) *
           sizeof(Descriptor);
  }

  explicit GroupContents(const GroupLayout& group, SlabAllocator<std::byte> memory = {})
      : offsets(group.dynamic_count, memory),
        storage_(size_for(group) / sizeof(Descriptor), memory),
        descriptor_count_(group.descriptor_count) {}

  /// Becomes the contents of `group` that had those bytes().
  void assign(const GroupLayout& group, const std::byte* from) {
    storage_.resize(size_for(group) / sizeof(Descriptor));
    descriptor_count_ = group.descriptor_count;
    std::memcpy(static_cast<void*>(storage_.data()), from, size_for(group));
  }

  void clear() { std::ranges::fill(storage_, Descriptor{}); }

  [[nodiscard]] const std::byte* bytes() const {
    return reinterpret_cast<const std::byte*>(storage_.data());
  }
  [[nodiscard]] std::span<const Descriptor> descriptors() const {
    return std::span(storage_).first(descriptor_count_);
  }
  [[nodiscard]] Descriptor& operator[](std::uint32_t index) { return storage_[index]; }
  [[nodiscard]] std::byte* inline_bytes(const GroupBinding& binding) {
    return reinterpret_cast<std::byte*>(storage_.data() + descriptor_count_) + binding.first;
  }

  /// These two return whether that takes another group. Another dynamic offset does not.
  bool put(std::uint32_t index, const Descriptor& descriptor) {
    return storage_[index].replace(descriptor);
  }
  bool point(const GroupBinding& binding, const Placement& place) {
    if (binding.dynamic_offset == no_id) return put(binding.first, Descriptor::of(place));
    offsets[binding.dynamic_offset] = place.offset;
    return put(binding.first, Descriptor::of({place.page, 0, place.size}));
  }

  [[nodiscard]] bool holds_the_same(const GroupContents& other) const {
    return storage_ == other.storage_;
  }

  SlabVector<std::uint32_t> offsets;

 private:
  SlabVector<Descriptor> storage_;
  std::uint32_t descriptor_count_;
};

}  // namespace ferry
