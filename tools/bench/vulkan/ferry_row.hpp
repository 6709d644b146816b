// ferry's rows with one program, each in a context of its own.
#pragma once

#include <ferry/plan/route.hpp>

#include <memory>
#include <optional>
#include <string>

#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"

namespace ferry::tool::bench {

/// How a row gives ferry its draws.
enum class Calls {
  per_object,
  /// As a span or a draw list. A span needs a workload of one mesh.
  one,
};

/// The objects in `form`, on `route`.
std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route, Form form, Calls calls);
/// A draw() for each object, with its material.
std::unique_ptr<Row> make_ferry_lit(const Rig& rig, Route object, Route material);
/// Why those routes can't serve that row on the rig's device, if they can't.
std::optional<std::string> refusal_of_lit(const Rig& rig, Route object, Route material);
/// A table whose changed rows are set and uploaded.
std::unique_ptr<Row> make_ferry_table(const Rig& rig, Calls calls);

}  // namespace ferry::tool::bench
