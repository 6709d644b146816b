// ferry's rows, each with a context of its own.
#pragma once

#include <memory>

#include "bench/ferry_table.hpp"
#include "bench/reloads.hpp"
#include "bench/webgpu/rig.hpp"

namespace ferry::tool::bench::on_webgpu {

/// The rig's scene in the style and on the routes of `spec`. Throws Unavailable if ferry's planner
/// refuses a route that `spec` names.
std::unique_ptr<Row> make_ferry_row(const Rig& rig, const FerryRowSpec& spec);

/// For Kind::sparse: a table whose changed rows are set and uploaded.
std::unique_ptr<Row> make_ferry_table(const Rig& rig, TableDraws draws);

/// For Kind::dispatches: a dispatch() for each job, which is on `route`.
std::unique_ptr<Row> make_ferry_jobs(const Rig& rig, Route route);

/// For Kind::materials: a Material for each of the workload's, with its block on `route`.
std::unique_ptr<Row> make_ferry_materials(const Rig& rig, Route route);
/// Loads, draws and drops those materials `loads` times in one context; see reload().
Reloads reload_materials(const Rig& rig, std::uint32_t loads);

/// The recipe's loop, with a BlockArray in place of its buffer, its copy and its offsets.
std::unique_ptr<Row> make_block_array_row(const Rig& rig);

}  // namespace ferry::tool::bench::on_webgpu
