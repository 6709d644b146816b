// Runs the Khronos tools, so that a test can keep its shaders beside its assertions.
//
// Compiled modules are cached in the folder that FERRY_SHADER_CACHE names, or else in
// ferry-shader-cache under the system's temporary folder. A hit needs no tool, and an entry depends
// only on the source and the options, so the folder can be carried to another machine. Delete it
// after changing compilers.
#pragma once

#include <ferry/shader/interface.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::test {

enum class DebugInfo : std::uint8_t {
  names,         ///< The compiler's default.
  stripped,      ///< -g0
  lines,         ///< -g
  non_semantic,  ///< -gV
};

struct CompileOptions {
  bool hlsl = false;
  DebugInfo debug = DebugInfo::names;
  /// "vulkan1.0" to "vulkan1.3", or "spirv1.0" to "spirv1.6".
  std::string_view target = "vulkan1.1";
  /// Runs spirv-opt -O on the result.
  bool optimize = false;
};

/// Compiles GLSL or HLSL whose entry point is `main`. Throws std::runtime_error with the
/// compiler's log. Safe to call from several threads and processes at once.
std::vector<std::uint32_t> compile(Stage stage, std::string_view source,
                                   const CompileOptions& options = {});

/// The same for SPIR-V assembly, which is not validated. Numeric ids keep their numbers.
std::vector<std::uint32_t> assemble(std::string_view source, std::string_view target = "vulkan1.1");

/// What spirv-val holds against the module, under the rules of the first Vulkan from 1.1 that takes
/// its SPIR-V version; empty if it is valid. It is cached only if FERRY_KEEP_VERDICTS is set.
std::string spirv_val(std::span<const std::uint32_t> words);

}  // namespace ferry::test
