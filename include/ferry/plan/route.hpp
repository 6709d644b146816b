#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ferry {

/// One way to deliver a block. The same shader and the same host code work on each.
enum class Route : std::uint8_t {
  automatic,     ///< The planner chooses.
  uniform,       ///< A plain buffer descriptor, and so another set for each value.
  dynamic,       ///< One descriptor, and a dynamic offset for each value.
  push,          ///< Push constants.
  batch,         ///< An array of records that the instance index selects from, so that draws merge.
  inline_block,  ///< An inline uniform block: the bytes are in the descriptor set itself.
  push_descriptor,  ///< The block's whole set is written into the command buffer, from no pool.
};

/// How often a block's value changes. It guides the planner and forbids nothing.
enum class Frequency : std::uint8_t { per_frame, per_material, per_draw };

/// Who records a program's draws or dispatches. The pipeline depends on it, so it has no default.
enum class DrawnBy : std::uint8_t {
  /// ferry does, with or without instances. The pipeline has no instance-rate attributes, since
  /// ferry may use instancing to merge draws.
  ferry,
  /// The host does, with any instances it likes; ferry only binds. Such draws are never merged.
  host,
};

/// "auto", "uniform", "dynamic", "push", "batch", "inline" or "push-descriptor".
[[nodiscard]] std::string_view to_string(Route route);
/// The inverse of to_string(); nothing for any other text.
[[nodiscard]] std::optional<Route> parse_route(std::string_view name);

}  // namespace ferry
