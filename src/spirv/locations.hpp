#pragma once

#include <ferry/shader/shader.hpp>

namespace ferry::spirv {

/// The lowest location below `limit` of which no vertex or mesh output and no fragment input takes
/// any part. Where built-in variables take more than two locations, the limit is that much lower.
[[nodiscard]] std::optional<std::uint32_t> free_location(std::span<const Shader> stages,
                                                         std::uint32_t limit);

/// At most how much of a device's output memory a mesh stage takes, with one more location that has
/// `added_elements`.
[[nodiscard]] std::uint64_t mesh_output_bytes(const Shader& mesh, std::uint32_t added_elements);

}  // namespace ferry::spirv
