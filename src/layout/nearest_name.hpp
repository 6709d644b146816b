#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ferry {

/// For the end of a message: "; did you mean 'gloss'?" if `given` looks like a slip for one of
/// `names`, and else nothing.
std::string nearest_name(std::string_view given, std::span<const std::string_view> names);

}  // namespace ferry
