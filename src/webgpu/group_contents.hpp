#pragma once

#include <span>
#include <vector>

#include "webgpu/family.hpp"

namespace ferry::webgpu {

/// What one entry of a bind group holds: part of one of ferry's pages, or one of the host's
/// objects.
struct Bound {
  /// Checks that `object` is of the kind that the family's resource at `index` takes.
  static Result<Bound> of(const HostObject& object, const Family& family, std::uint32_t index);
  static Bound of(const Placement& place) {
    return {.page = place.page->id,
            .page_buffer = buffer_of(*place.page),
            .offset = place.offset,
            .size = place.size};
  }

  [[nodiscard]] bool is_hosts() const { return buffer || view || sampler; }
  [[nodiscard]] bool is_given() const { return page != 0 || is_hosts(); }
  friend bool operator==(const Bound&, const Bound&) = default;

  /// Its id, which unlike a handle says that it is the same page.
  std::uint64_t page = 0;
  WGPUBuffer page_buffer = nullptr;
  Ref<WGPUBuffer> buffer = {};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  Ref<WGPUTextureView> view = {};
  Ref<WGPUSampler> sampler = {};
};

/// What a bind group is to hold, entry by entry, and the offsets to set it with.
struct GroupContents {
  void clear() {
    entries.clear();
    offsets.clear();
  }
  /// Adds a place in a page. With a dynamic offset, the group is the same for all of that page.
  void add(const GroupShape::Entry& entry, Placement place) {
    if (entry.layout.buffer.hasDynamicOffset) offsets.push_back(std::exchange(place.offset, 0));
    entries.push_back(Bound::of(place));
  }
  [[nodiscard]] Ref<WGPUBindGroup> create(const Family& family, const GroupShape& shape) const;

  std::vector<Bound> entries;
  std::vector<std::uint32_t> offsets;
};

}  // namespace ferry::webgpu
