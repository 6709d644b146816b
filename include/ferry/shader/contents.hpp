// A whole SPIR-V module as it is written, for tools. Programs use Shader.
#pragma once

#include <ferry/error.hpp>
#include <ferry/shader/interface.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ferry {

struct ModuleContents {
  struct EntryPoint {
    std::string name;
    Stage stage = Stage::vertex;
  };

  std::vector<EntryPoint> entry_points;
  /// One for each variable of any entry point, by rising slot; several may share one. Unlike in
  /// Shader::resources(), nothing that a compiler did is undone: types keep their decorated names,
  /// Slang's wrappers are structures, matrices are SPIR-V's, and members are in the order declared.
  /// A buffer reference has the stride of its pointer type, if any.
  std::vector<Resource> variables;
};

/// Fails as Shader::read does, and with limit_exceeded past 256 entry points.
Result<ModuleContents> read_contents(std::span<const std::uint32_t> words);

}  // namespace ferry
