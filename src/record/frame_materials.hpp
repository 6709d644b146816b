#pragma once

#include <memory>
#include <vector>

#include "memory/linear_allocator.hpp"
#include "record/word_index.hpp"
#include "resources/family.hpp"

namespace ferry {

/// Rows of a material table that last one frame, for draws whose parts no one material has.
///
/// Each change takes a new row, since writing one is several times as fast as finding an equal one
/// among thousands. Only textures are looked up, as a frame has few, and each is written once.
class FrameMaterials {
 public:
  /// The rows come from `memory`.
  FrameMaterials(const FamilyLayout& layout, PageAllocator& pages, LinearAllocator& memory);

  [[nodiscard]] bool has_room() const {
    return next_row_ != end_row_ && elements_.size() + row_textures_ <= capacity_;
  }

  /// Has the next `count` rows be in one buffer, and their textures in one array.
  Result<void> reserve(std::uint32_t count);

  /// Writes a row with what `plan` reads of `contents`, which are laid out as ProgramLayout says,
  /// and returns its index in rows(). Requires room.
  FERRY_DETAIL_INLINE std::uint32_t add(const Descriptor* contents, const ProgramPlan& plan) {
    const std::uint32_t index = next_row_++;
    std::byte* const row = first_row_ + std::size_t{index} * stride_;
    std::byte* const elements = row + elements_offset_;
    const Descriptor* const textures = contents + first_texture_;
    const std::span<const std::uint32_t> places = plan.texture_places;
    const std::uint32_t elements_size = elements_size_;
    detail::copy_vectors(row, reinterpret_cast<const std::byte*>(contents), row_size_);
    // A hole would keep the processor from writing mapped memory in whole lines.
    for (std::uint32_t at = 0; at != elements_size; at += 16) std::memset(elements + at, 0, 16);
    for (const std::uint32_t place : places) {
      const std::uint32_t element = element_of(textures, place);
      std::memcpy(elements + place * sizeof element, &element, sizeof element);
    }
    return index;
  }

  /// What the shader's descriptors are to span. The second is 0 without an array.
  [[nodiscard]] const Placement& rows() const { return rows_; }
  [[nodiscard]] Handle textures() const { return textures_; }

  /// Ends a recorder, and sends its textures.
  void publish();

  /// As FrameResource::rewind().
  void rewind(Tick now, Tick cutoff);

 private:
  struct SizeClass {
    /// Null until it is needed.
    std::unique_ptr<BindlessArray> array;
    Tick last_used = 0;
  };

  FERRY_DETAIL_INLINE std::uint32_t element_of(const Descriptor* textures, std::uint32_t place) {
    const auto& [sampler, view, layout] = textures[place].words;
    const std::uint32_t element = elements_.find(sampler, view, layout);
    return element != WordIndex::absent ? element : add_texture(textures, place);
  }
  std::uint32_t add_texture(const Descriptor* textures, std::uint32_t place);
  Result<void> reserve_rows(std::uint32_t count);
  Result<void> reserve_textures(std::uint32_t count);
  [[nodiscard]] std::uint32_t capacity_of(std::uint32_t size_class) const;

  const FamilyLayout& layout_;
  PageAllocator& pages_;
  LinearAllocator& memory_;
  std::uint32_t stride_;
  std::uint32_t row_size_;
  std::uint32_t row_textures_;
  std::uint32_t first_texture_;
  std::uint32_t elements_size_;
  std::uint32_t elements_offset_;

  /// The rows from `next_row_` up to `end_row_` are free. A recorder takes twice as many each time.
  Placement rows_;
  std::byte* first_row_ = nullptr;
  std::uint32_t next_row_ = 0;
  std::uint32_t end_row_ = 0;
  std::uint32_t rows_to_take_ = 1;

  /// The frame started in `first_`, and has come to `current_`, whose textures `elements_` numbers.
  std::vector<SizeClass> arrays_;
  std::uint32_t first_ = 0;
  std::uint32_t current_ = 0;
  Handle textures_ = 0;
  std::uint32_t capacity_ = 0;
  WordIndex elements_;
  /// The elements that the frame has left behind in full arrays, and the most that it asked for.
  std::uint32_t outgrown_ = 0;
  std::uint32_t reserved_ = 0;
};

}  // namespace ferry
