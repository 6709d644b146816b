// The command line, as plain structs.
#pragma once

#include <string>
#include <variant>

#include "bench/bench.hpp"
#include "cli/render_command.hpp"
#include "doctor/doctor.hpp"
#include "shader/commands.hpp"
#include "view/view.hpp"

namespace ferry::tool::cli {

struct Help {
  std::string text;
};

using Command = std::variant<Help, RenderOptions, view::Options, bench::Options, doctor::Options,
                             shader::ReflectOptions, shader::HeaderOptions, shader::RewriteOptions>;

/// Throws UsageError for a wrong command line.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv);

}  // namespace ferry::tool::cli
