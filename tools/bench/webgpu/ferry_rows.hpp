// ferry's rows, each with a context of its own.
#pragma once

#include <memory>

#include "bench/webgpu/rig.hpp"
#include "host/webgpu.hpp"

namespace ferry::tool::bench::on_webgpu {

/// The plain shader and the plain loop, with the objects on `route`.
std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route, host::VertexStorage storage);

/// The recipe's loop, with a BlockArray in place of its buffer, its copy and its offsets.
std::unique_ptr<Row> make_block_array_row(const Rig& rig);

}  // namespace ferry::tool::bench::on_webgpu
