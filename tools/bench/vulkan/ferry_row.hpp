// ferry's rows with one family of programs, each in a context of its own.
#pragma once

#include <memory>

#include "bench/ferry_table.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"

namespace ferry::tool::bench {

/// The rig's scene in the style and on the routes of `spec`. Throws Unavailable if ferry's planner
/// refuses a route that `spec` names.
std::unique_ptr<Row> make_ferry_row(const Rig& rig, const FerryRowSpec& spec);

/// For Kind::sparse: a table whose changed rows are set and uploaded.
std::unique_ptr<Row> make_ferry_table(const Rig& rig, TableDraws draws);

/// For Kind::dispatches: a dispatch() for each job, which is on `route`.
std::unique_ptr<Row> make_ferry_jobs(const Rig& rig, Route route);

}  // namespace ferry::tool::bench
