#pragma once

#include <array>

#include <ferry/plan/route.hpp>

namespace ferry::tool {

/// `automatic` is first. The viewer's keys 1 to 7 choose them in this order.
inline constexpr std::array all_routes{Route::automatic,      Route::uniform, Route::dynamic,
                                       Route::push,           Route::batch,   Route::inline_block,
                                       Route::push_descriptor};

}  // namespace ferry::tool
