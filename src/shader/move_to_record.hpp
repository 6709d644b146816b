#pragma once

#include <ferry/shader/record_layout.hpp>

#include "shader/stage_editor.hpp"

namespace ferry::spirv {

/// Makes the stage read the record's blocks from the record. With a `location`, the vertex stage
/// sends the index there and the fragment stage takes it. Requires that no block has an obstacle.
void move_to_record(const Shader& shader, const RecordLayout& record,
                    std::optional<std::uint32_t> location, StageEditor& editor);

}  // namespace ferry::spirv
