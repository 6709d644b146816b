// The ways in which a host can call ferry. Any of them draws any scene; see ferry_loop.hpp.
#pragma once

#include <array>

namespace ferry::tool::bench {

enum class Style { arguments, set, by_name, unbatched, host_draws, any_order, span };

struct StyleSpec {
  Style style;
  /// The name of ferry's row in that style, on the planner's routes.
  const char* row;
  const char* method;
  /// Whether the objects are stored before the first pass, and each draw takes a FrameValue.
  bool stored = false;
};

/// The styles that every scene of objects with shared materials, or with none, has a row for.
inline constexpr std::array<StyleSpec, 6> styles{{
    {Style::arguments, "auto", "one batch.draw() per object"},
    {Style::set, "set", "set() for the material and the object, then draw()"},
    {Style::by_name, "by-name", "set() and bind() by name, then draw()"},
    {Style::unbatched, "unbatched", "one draw() per object, outside a batch"},
    {Style::host_draws, "host-draws", "prepare(), then the host's own draw"},
    {Style::any_order, "any-order", "one batch.draw() per object, in a batch of Order::any"},
}};

/// Those scenes also have this row, which c_scene.hpp draws.
inline constexpr StyleSpec c_style{Style::arguments, "c", "one ferry_draw() per object, in C"};

/// A scene with shadow passes has these rows too.
inline constexpr std::array<StyleSpec, 2> stored_styles{{
    {Style::arguments, "stored", "one store_each(), then one batch.draw() per object and pass",
     true},
    {Style::any_order, "stored-any-order", "the same as stored, in batches of Order::any", true},
}};

/// This style needs a scene of one mesh and no materials.
inline constexpr StyleSpec span_style{Style::span, "span", "one batch.draw_each()"};

}  // namespace ferry::tool::bench
