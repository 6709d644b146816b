#pragma once

#include "bench/bench.hpp"

namespace ferry::tool::bench::on_webgpu {

/// bench::run() on WebGPU. It also throws with any error that WebGPU reports, and cli::Unavailable
/// for the workload "materials".
void run(const Options& options, std::ostream& out, std::ostream& progress);

}  // namespace ferry::tool::bench::on_webgpu
