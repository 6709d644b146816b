#pragma once

#include "spirv/move_to_record.hpp"

namespace ferry::spirv {

/// The numbers in a material's row that say where in `array` the stage's textures are.
std::vector<RecordWord> texture_elements(const Shader& shader, const TextureArray& array);

/// Makes the stage take the array's textures from it. `elements` are the variables that hold its
/// texture_elements() from `start` on. Requires that none has an obstacle.
void move_to_array(const Shader& shader, const TextureArray& array, std::span<const Id> elements,
                   const Instruction& start, StageEditor& editor);

}  // namespace ferry::spirv
