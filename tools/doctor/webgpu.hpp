#pragma once

#include "doctor/doctor.hpp"

namespace ferry::tool::doctor::on_webgpu {

/// doctor::run() for the one adapter that WebGPU chooses, with the device that `ferry render` and
/// `ferry bench` create on it.
void run(const Options& options, std::ostream& out);

}  // namespace ferry::tool::doctor::on_webgpu
