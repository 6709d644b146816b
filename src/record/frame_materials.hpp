#pragma once

#include <memory>
#include <span>
#include <vector>

#include "memory/content_index.hpp"
#include "resources/family.hpp"

namespace ferry {

/// Rows of a material table that last one frame, for draws whose parts no one material has. Equal
/// contents share a row, so a loop that gives a few materials' parts by name writes each once.
class FrameMaterials {
 public:
  FrameMaterials(const FamilyLayout& layout, PageAllocator& pages);

  /// The row in buffer() that holds `contents`, which are laid out as ProgramLayout says; no_id if
  /// add() is to make one.
  [[nodiscard]] FERRY_DETAIL_INLINE std::uint32_t find(const Descriptor* contents,
                                                       std::uint32_t& hash) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(contents);
    hash = index_.hash(bytes);
    return index_.find(bytes, hash);
  }
  Result<std::uint32_t> add(const Descriptor* contents, std::uint32_t hash);
  [[nodiscard]] const MaterialBuffer& buffer() const { return *buffers_[current_].buffer; }

  /// Has the next `count` rows be in one buffer.
  Result<void> reserve(std::uint32_t count);
  /// Makes the rows visible to the GPU.
  Result<void> publish();
  /// As FrameResource::rewind().
  void rewind(Tick now, Tick cutoff);

 private:
  struct SizeClass {
    /// Null until it is needed.
    std::unique_ptr<MaterialBuffer> buffer;
    Tick last_used = 0;
  };

  const FamilyLayout& layout_;
  PageAllocator& pages_;
  std::uint32_t row_size_;

  /// The frame started in `first_`, and has come to `current_`, whose rows `index_` has.
  std::vector<SizeClass> buffers_;
  std::uint32_t first_ = 0;
  std::uint32_t current_ = 0;
  ContentIndex index_;
  /// The most rows that the frame needed in one buffer, or would have to stay in one.
  std::uint32_t needed_ = 0;
};

}  // namespace ferry
