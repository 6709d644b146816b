// What each compiler does to matrices and names on the way to SPIR-V, and how to undo it.
#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/module.hpp"

namespace ferry::spirv {

struct Dialect {
  /// Each SPIR-V matrix is the transpose of the source's.
  bool transposed = false;
  bool slang = false;
  /// Neither the module nor the caller named a language, so GLSL is only assumed.
  bool assumed = false;
  /// Whether a structure without a name may be one in which Slang stores a matrix.
  bool may_wrap_matrices = false;
  /// Whether such a structure holds rows, if the caller said.
  std::optional<bool> wraps_rows = {};
  /// Nothing is undone, for ModuleContents.
  bool as_written = false;

  /// A structure's name without what DXC or Slang added to it.
  [[nodiscard]] std::string source_name(std::string_view name) const;
};

/// `language` overrules what the module says, and `if_stripped` tells what the module does not.
[[nodiscard]] Dialect dialect_of(const Module& module, Language language, Language if_stripped);

/// The matrix or array that one of Slang's wrapper structures stands for; any other as it is. Fails
/// with ambiguous on one that may hold either the rows or the columns of a matrix.
Result<ShaderType> unwrapped(ShaderType structure, const Dialect& dialect);

/// The ambiguous error for a block that `doubt` keeps ferry from orienting.
[[nodiscard]] Error ask_for_language(std::string_view doubt, std::string_view choices);

}  // namespace ferry::spirv
