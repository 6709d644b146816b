// What `ferry reflect` prints.
#pragma once

#include <string>

#include <ferry/shader/contents.hpp>
#include <ferry/shader/shader.hpp>

namespace ferry::tool::shader {

/// The module as it is written, so that scripts can set it beside other tools' reflection.
[[nodiscard]] std::string json_report(const ModuleContents& contents);

/// One entry point's blocks and bindings, as ferry matches structs to them.
[[nodiscard]] std::string map_report(const Shader& shader);

}  // namespace ferry::tool::shader
