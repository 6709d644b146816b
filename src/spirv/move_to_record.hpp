#pragma once

#include "spirv/record_array.hpp"

namespace ferry::spirv {

/// An integer of ferry's own in each record.
struct RecordWord {
  std::string name;
  std::uint32_t offset = 0;
};

/// Makes the stage read the array's blocks from it, and returns a private variable that holds each
/// of `words`. Requires that no block has an obstacle, and, if
/// the stage reads one, that `index` has its source.
std::vector<Id> move_to_record(const Shader& shader, const RecordArray& array, DrawIndex& index,
                               StageEditor& editor, std::span<const RecordWord> words = {});

}  // namespace ferry::spirv
