// Lets device tests run on a driver that compiles and checks everything but draws nothing, as RADV
// does over Mesa's drm-shim. FERRY_NO_PIXELS says that the driver is such a one.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

namespace ferry::test {

/// Ask before judging a pixel. If the answer is no, the test goes on with its other checks, and is
/// reported as skipped unless one of those fails.
inline bool pixels_are_drawn() {
  static const bool drawn = std::getenv("FERRY_NO_PIXELS") == nullptr;
  const auto skip = [] {
    GTEST_SKIP() << "its pixels were not judged, since this driver draws none";
  };
  if (!drawn && !testing::Test::IsSkipped()) skip();
  return drawn;
}

}  // namespace ferry::test
