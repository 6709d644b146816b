// Primitives that Draco compressed.
#pragma once

#include "scene/gltf/census.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// The buffer view with the primitive's Draco data, or -1.
[[nodiscard]] int draco_view_of(const tinygltf::Primitive& primitive);

/// Turns each compressed primitive of the census into a plain list of triangles. It adds all their
/// sizes to `decoded` before it decodes any, and refuses data that claims more vertices or
/// triangles than the census counted.
void decode_draco(tinygltf::Model& model, const Census& census, Tally& decoded);

}  // namespace ferry::tool::scene::gltf
