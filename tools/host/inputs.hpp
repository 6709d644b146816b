#pragma once

#include <filesystem>
#include <span>

#include "host/exits.hpp"
#include "shader/generator/text.hpp"

namespace ferry::tool {

/// Throws UsageError if writing `output` would replace one of `inputs`, by any of its names.
inline void require_no_input(const std::filesystem::path& output,
                             std::span<const std::filesystem::path> inputs) {
  for (const std::filesystem::path& input : inputs) {
    if (std::error_code absent; equivalent(input, output, absent)) {
      throw UsageError(shader::printable("--output: " + output.string() + " is one of the inputs"));
    }
  }
}

}  // namespace ferry::tool
