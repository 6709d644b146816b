#pragma once

#include <string_view>
#include <vector>

namespace ferry::wgsl {

/// The words of `wgsl`, and its other characters one by one, without blanks and comments.
std::vector<std::string_view> tokens_of(std::string_view wgsl);

}  // namespace ferry::wgsl
