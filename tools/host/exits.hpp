// The failures that have exit codes of their own.
#pragma once

#include <stdexcept>

namespace ferry::tool {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The route or API that was asked for can't serve.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ferry::tool
