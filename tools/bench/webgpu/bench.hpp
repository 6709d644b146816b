#pragma once

#include "bench/bench.hpp"

namespace ferry::tool::bench::on_webgpu {

/// bench::run() on WebGPU. It also throws with any error that WebGPU reports, and Unavailable
/// for any workload but "objects" and "meshes", and for several threads.
void run(const Options& options, std::ostream& out, std::ostream& progress);

}  // namespace ferry::tool::bench::on_webgpu
