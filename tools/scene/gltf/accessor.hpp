// Typed, bounds-checked reading of accessors: strided, quantized and sparse.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/gltf/document.hpp"

namespace ferry::tool::scene::gltf {

// `role` says what the accessor is used as, for messages. The caller checks the accessor's count
// against a limit first.

/// The elements of an accessor of one of `types` (TINYGLTF_TYPE_VEC2 to VEC4), all finite.
/// Components that it lacks are 1.
[[nodiscard]] std::vector<glm::vec4> read_vectors(const tinygltf::Model& model, int accessor,
                                                  std::string_view role,
                                                  std::initializer_list<int> types);

/// All the numbers of an accessor of `type` in a row, all finite.
[[nodiscard]] std::vector<float> read_reals(const tinygltf::Model& model, int accessor,
                                            std::string_view role, int type);

[[nodiscard]] std::vector<glm::mat4> read_matrices(const tinygltf::Model& model, int accessor,
                                                   std::string_view role);

[[nodiscard]] std::vector<std::uint32_t> read_indices(const tinygltf::Model& model, int accessor);

/// Refuses an accessor that has not `count` elements, as the others beside it have.
void require_count(const tinygltf::Model& model, int accessor, std::string_view role,
                   std::size_t count);

[[nodiscard]] std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int view);

}  // namespace ferry::tool::scene::gltf
