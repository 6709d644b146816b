// Stands between the test's program and WebGPU, to count references and to make calls fail.
#pragma once

#include <cstdint>

namespace ferry::test::calls {

/// How many references the program holds to objects of the kinds that ferry creates.
std::int64_t references();

/// A call that makes an object on this thread returns null while `is_armed`, once `successes_left`
/// are used up.
struct Faults {
  bool is_armed = false;
  std::int64_t successes_left = INT64_MAX;
  /// The name of the last call that failed.
  const char* failed = nullptr;
};
Faults& faults();

}  // namespace ferry::test::calls
