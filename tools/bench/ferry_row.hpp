#pragma once

#include <ferry/plan/route.hpp>

#include <memory>

#include "bench/rig.hpp"
#include "bench/row.hpp"

namespace ferry::tool::bench {

/// The plain shader and the plain loop, with a context of its own and the objects on `route`.
std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route);

}  // namespace ferry::tool::bench
