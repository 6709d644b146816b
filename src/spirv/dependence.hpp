#pragma once

#include <ferry/shader/shader.hpp>

#include <unordered_set>

#include "spirv/entry_point.hpp"

namespace ferry::spirv {

/// Whether other invocations or stages can see memory of this class.
[[nodiscard]] bool is_shared(spv::StorageClass storage);

/// Whether the stage may write to a buffer or an image.
[[nodiscard]] bool writes_shared_memory(const Shader& shader);

/// Every id of the stage whose value may depend on `sources`, and some that don't. A pointer stands
/// for its address and its contents. Once any branch depends on them, so does every variable,
/// unless that branch only discards. What passes through shared memory is not followed.
[[nodiscard]] std::unordered_set<Id> dependents(const Shader& shader, std::vector<Id> sources);

}  // namespace ferry::spirv
