#pragma once

#include <map>

#include "spirv/record_array.hpp"

namespace ferry::spirv {

/// A second view of an array of records, in which each is a row of 16-byte vectors. NVIDIA's
/// compiler joins no loads, and a pixel pays the same for each whatever its width, so small members
/// that share a vector are read with one.
class RecordVectors {
 public:
  RecordVectors(const RecordArray& array, DrawIndex& index, StageEditor& editor)
      : array_(array), index_(index), editor_(editor) {}

  /// Whether that many 32-bit numbers at `offset` are a part of one vector, and not all of it.
  [[nodiscard]] bool is_part(std::uint64_t offset, std::uint32_t numbers) const;
  [[nodiscard]] bool is_loaded(std::uint64_t offset) const {
    return loaded_.contains(offset / vector_size);
  }

  /// The draw's own numbers there, as a `type`, before all else. Requires is_part().
  Id read(std::uint64_t offset, std::uint32_t numbers, Id type);

 private:
  static constexpr std::uint32_t vector_size = 16;

  Id load(std::uint32_t place);

  const RecordArray& array_;
  DrawIndex& index_;
  StageEditor& editor_;
  Id view_ = 0;
  /// The values of the vectors that were read, by their places in the record.
  std::map<std::uint64_t, Id> loaded_;
};

}  // namespace ferry::spirv
