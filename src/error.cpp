#include <cstdio>
#include <cstdlib>
#include <ferry/error.hpp>

namespace ferry {

std::string_view to_string(ErrorCode code) {
  switch (code) {
#define FERRY_CASE(name) \
  case ErrorCode::name:  \
    return #name;
    FERRY_ERROR_CODES(FERRY_CASE)
#undef FERRY_CASE
  }
  return "unknown";
}

void detail::abort_on_untested_result(const std::optional<Error>& error) {
  const std::string line = error ? "ferry: the value of a failed Result was used. The error: " +
                                       std::string(to_string(error->code)) + ": " + error->message +
                                       "\n"
                                 : "ferry: error() was called on a Result that succeeded\n";
  static_cast<void>(std::fputs(line.c_str(), stderr));
  std::abort();
}

}  // namespace ferry
