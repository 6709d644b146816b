// The built-in inputs whose values change when draws merge.
#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/entry_point.hpp"

namespace ferry::spirv {

/// A variable that holds the instance index, the base instance or the draw index.
struct DrawParameter {
  const Variable* variable;
  spv::BuiltIn built_in;
  /// Each load and copy of it.
  std::vector<const Instruction*> reads = {};
};

struct DrawParameters {
  std::vector<DrawParameter> read;
  /// Set if the stage gets at one in any other way. It follows the words "the vertex stage".
  std::optional<std::string> obstacle;
};

[[nodiscard]] DrawParameters find_draw_parameters(const Shader& shader);

}  // namespace ferry::spirv
