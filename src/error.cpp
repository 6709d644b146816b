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

}  // namespace ferry
