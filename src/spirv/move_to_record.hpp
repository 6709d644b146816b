#pragma once

#include <ferry/shader/record_layout.hpp>

#include "spirv/draw_index.hpp"

namespace ferry::spirv {

/// An array of records, and how a draw finds its own.
struct RecordArray {
  const RecordLayout& layout;
  std::string_view name;
  Id (DrawIndex::*index)(const Instruction& at);
};

/// Makes the stage read the array's blocks from it. Requires that no block has an obstacle, and, if
/// the stage reads one, that `index` has its source.
void move_to_record(const Shader& shader, const RecordArray& array, DrawIndex& index,
                    StageEditor& editor);

}  // namespace ferry::spirv
