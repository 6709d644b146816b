#pragma once

#include <ferry/shader/shader.hpp>

namespace ferry::test {

/// For modules of any origin, in a test that holds whatever their matrices mean.
inline ShaderCode glsl_if_ambiguous(ShaderCode code) {
  const auto read = Shader::read(code);
  if (!read && read.error().code == ErrorCode::ambiguous) code.language = Language::glsl;
  return code;
}

}  // namespace ferry::test
