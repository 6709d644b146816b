// What the tests that play a Game have in common.
#pragma once

#include "strict/game.hpp"

namespace ferry::test {

inline constexpr std::array route_pairs{Routes{},
                                        Routes{Route::batch, Route::dynamic},
                                        Routes{Route::uniform, Route::inline_block},
                                        Routes{Route::dynamic, Route::push},
                                        Routes{Route::push, Route::push_descriptor},
                                        Routes{Route::inline_block, Route::uniform},
                                        Routes{Route::push_descriptor, Route::automatic}};

inline void expect_none(const std::vector<Error>& errors) {
  for (const Error& error : errors) ADD_FAILURE() << error.code << ": " << error.message;
}

/// Each error must name one of the `calls` that failed, and its `result`.
inline void expect_caused_by(const std::vector<Error>& errors,
                             const std::vector<std::string>& calls, VkResult result,
                             bool has_own_allocator) {
  for (const Error& error : errors) {
    // What could not be uploaded is not drawn.
    if (&error != &errors.front() && error.code == ErrorCode::upload_pending) continue;
    EXPECT_EQ(error.code, ErrorCode::driver_failure) << error.message;
    const std::string tail = result == VK_ERROR_DEVICE_LOST
                                 ? " failed with VK_ERROR_DEVICE_LOST"
                                 : " failed with VK_ERROR_OUT_OF_DEVICE_MEMORY";
    const auto is_named = [&](const std::string& call) {
      return error.message.ends_with(call + tail);
    };
    EXPECT_TRUE(std::ranges::any_of(calls, is_named) ||
                (has_own_allocator && is_named("Allocator::create")))
        << error.message;
  }
}

}  // namespace ferry::test
