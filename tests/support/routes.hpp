#pragma once

#include <ferry/plan/route.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

namespace ferry::test {

inline constexpr std::array every_route{Route::uniform,      Route::dynamic,
                                        Route::push,         Route::batch,
                                        Route::inline_block, Route::push_descriptor};

/// Names a test after its route, for INSTANTIATE_TEST_SUITE_P.
inline std::string route_name(const testing::TestParamInfo<Route>& info) {
  std::string name(to_string(info.param));
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace ferry::test
