// How much geometry a glTF file claims to have.
#pragma once

#include "scene/gltf/document.hpp"
#include "scene/gltf/nodes.hpp"

namespace ferry::tool::scene::gltf {

/// Refuses a scene whose meshes and objects would pass a limit. It goes by the accessors' counts
/// and reads no data. Geometry that Meshes shares is counted once.
void check_geometry_limits(const tinygltf::Model& model, const Nodes& nodes);

}  // namespace ferry::tool::scene::gltf
