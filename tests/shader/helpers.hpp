#pragma once

#include <ferry/shader/rewrite.hpp>

#include "support/results.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test {

using Words = std::vector<std::uint32_t>;

/// "code: message", or "no error".
template <class T>
std::string error_of(const Result<T>& result) {
  if (result) return "no error";
  return std::string(to_string(result.error().code)) + ": " + result.error().message;
}

/// Compiles and reads. GLSL gets its #version line here.
Shader shader(Stage stage, const std::string& source, const CompileOptions& options = {});
Shader vertex(const std::string& source, const CompileOptions& options = {});
Shader fragment(const std::string& source, const CompileOptions& options = {});

/// A vertex shader in assembly with a uniform block %block of type %Block {vec4; vec4} at set 0,
/// binding 0. Each part goes in its section; `code` may use %position and a local %copy of %Block.
struct Assembly {
  std::string entry_points;
  std::string decorations;
  std::string declarations;
  std::string code;
  std::string functions;

  [[nodiscard]] Words words() const;
};

Interface merged(std::span<const Shader> stages);

/// A layout on one line: "{a@0 float, b@16 mat3/16}". Strides follow the slash; r is row-major.
std::string spell(const ShaderType& type);
std::string block_at(const Interface& all, Slot slot);

}  // namespace ferry::test
