#pragma once

#include "webgpu/family.hpp"

namespace ferry::webgpu {

/// What `program` reads of each bind group, up to the last that it reads, once `family` has its
/// routes. Fails with limit_exceeded if a stage has more of a kind than the device allows.
Result<std::vector<std::vector<GroupShape::Entry>>> entries_of(const Family& family,
                                                               const ProgramSource& program);

}  // namespace ferry::webgpu
