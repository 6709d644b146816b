// Typed, bounds-checked reading of accessors: strided, quantized and sparse.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/gltf/document.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {

/// Calls `visit` with a zero of the C++ type for a componentType. A refusal blames `owner`.
template <class Visit>
auto with_component_type(int type, std::string_view owner, const Visit& visit) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return visit(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return visit(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return visit(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return visit(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return visit(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return visit(float{});
    default:
      refuse("{} has the unknown componentType {}", owner, type);
  }
}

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
