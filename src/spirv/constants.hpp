#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/module.hpp"

namespace ferry::spirv {

/// Ids of specialization constants, rising, each once.
using SpecIds = std::vector<std::uint32_t>;

[[nodiscard]] SpecIds union_of(const SpecIds& first, const SpecIds& second);

struct KnownValue {
  /// Its bits, with zeros above the width of its type.
  std::uint64_t value = 0;
  /// The specialization constants whose defaults went into it.
  SpecIds assumed;
};

using Constants = std::unordered_map<Id, KnownValue>;

/// The integer and boolean constants, with specialization constants
/// as `given` or else at their defaults. Those that ferry can't compute are absent.
Result<Constants> evaluate_constants(const Module& module,
                                     std::span<const ShaderCode::Constant> given);

/// Those of `given` that the module declares, each with the size of its type.
[[nodiscard]] std::vector<Specialization> specializations_of(
    const Module& module, std::span<const ShaderCode::Constant> given);

}  // namespace ferry::spirv
