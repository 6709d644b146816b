#pragma once

#include "bench/bench.hpp"

namespace ferry::tool::bench::on_webgpu {

/// bench::run() on WebGPU. It also throws with any error that WebGPU reports, and Unavailable
/// for several threads and for a workload that WebGPU has no rows for.
void run(const Options& options, std::ostream& out, std::ostream& progress);

}  // namespace ferry::tool::bench::on_webgpu
