#pragma once

#include <ferry/shader/record_layout.hpp>

#include "spirv/draw_index.hpp"

namespace ferry::spirv {

/// Makes the stage take the array's textures from it. Requires that none has an obstacle, and, if
/// the stage reads one, that `index` has its source.
void move_to_array(const Shader& shader, const TextureArray& array, DrawIndex& index,
                   StageEditor& editor);

}  // namespace ferry::spirv
