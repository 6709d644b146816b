#pragma once

#include "message.hpp"

namespace ferry {

/// Refuses an attribute of a DrawnBy::ferry program. `source` is the API's word for what has the
/// rate.
inline Error instance_rate_error(std::uint32_t location, std::string_view source,
                                 std::size_t number) {
  return fail(ErrorCode::invalid_argument, "the attribute at location ", location,
              " has the instance rate of vertex ", source, " ", number,
              ", but ferry chooses the instances of a DrawnBy::ferry program, so objects would get "
              "each other's values; "
              "move the attribute into the per-draw block, or make the program DrawnBy::host");
}

}  // namespace ferry
