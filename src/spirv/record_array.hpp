#pragma once

#include <ferry/shader/record_layout.hpp>

#include "spirv/draw_index.hpp"

namespace ferry::spirv {

/// An array of records, and how a draw finds its own.
struct RecordArray {
  const RecordLayout& layout;
  std::string_view name;
  Id (DrawIndex::*index)(const Instruction& at);
  /// Whether the stage may also view it as RecordVectors.
  bool loads_vectors;
};

}  // namespace ferry::spirv
