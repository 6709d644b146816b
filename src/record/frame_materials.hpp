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

  /// Where the caller puts a row together. What it leaves out stays as it was, and is not read.
  [[nodiscard]] std::byte* bytes() { return reinterpret_cast<std::byte*>(contents_.data()); }
  [[nodiscard]] Descriptor& texture(std::uint32_t index) {
    return contents_[first_texture_ + index];
  }
  /// Takes back what was put there, for a program that reads other parts.
  void clear() { std::ranges::fill(contents_, Descriptor{}); }

  /// The row in buffer() that holds those contents; no_id after an error.
  std::uint32_t find(std::optional<Error>& error) {
    const std::uint32_t hash = index_.hash(bytes());
    const std::uint32_t row = index_.find(bytes(), hash);
    return row != ContentIndex::absent ? row : add(hash, error);
  }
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

  std::uint32_t add(std::uint32_t hash, std::optional<Error>& error);

  const FamilyLayout& layout_;
  PageAllocator& pages_;
  std::uint32_t row_size_;
  /// The row's bytes, and from `first_texture_` on its textures.
  std::uint32_t first_texture_;
  std::vector<Descriptor> contents_;

  /// The frame started in `first_`, and has come to `current_`, whose rows `index_` has.
  std::vector<SizeClass> buffers_;
  std::uint32_t first_ = 0;
  std::uint32_t current_ = 0;
  ContentIndex index_;
  /// The most rows that the frame needed in one buffer, or would have to stay in one.
  std::uint32_t needed_ = 0;
};

}  // namespace ferry
