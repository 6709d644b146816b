#pragma once

#include <string_view>

namespace ferry::tool::shader {

/// What every generated header starts with: the includes, and the types that members are made of.
extern const std::string_view prelude;

}  // namespace ferry::tool::shader
