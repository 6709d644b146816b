#pragma once

#include "shader/module.hpp"

namespace ferry::spirv {

using Constants = std::unordered_map<Id, std::uint32_t>;

/// The integer and boolean constants that could be an array's length, with specialization constants
/// at their defaults. Those that ferry can't compute are absent.
[[nodiscard]] Constants default_values(const Module& module);

}  // namespace ferry::spirv
