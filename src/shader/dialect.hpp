// What each compiler does to matrices and names on the way to SPIR-V, and how to undo it.
#pragma once

#include <ferry/shader/shader.hpp>

#include "shader/module.hpp"

namespace ferry::spirv {

struct Dialect {
  /// Each SPIR-V matrix is the transpose of the source's.
  bool transposed = false;
  bool slang = false;
  /// Neither the module nor the caller named a language, so GLSL is only assumed.
  bool assumed = false;
  /// Nothing is undone, for ModuleContents.
  bool as_written = false;

  /// A structure's name without what DXC or Slang added to it.
  [[nodiscard]] std::string source_name(std::string_view name) const;
};

[[nodiscard]] Dialect dialect_of(const Module& module, Language language);

/// The matrix or array that one of Slang's wrapper structures stands for; any other as it is.
[[nodiscard]] ShaderType unwrapped(ShaderType structure);

}  // namespace ferry::spirv
