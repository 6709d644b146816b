#pragma once

#include "scene/gltf/census.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/nodes.hpp"

namespace ferry::tool::scene::gltf {

/// Adds an object for each primitive of each instance of each shown node, with its geometry and
/// its material, and chooses the scene's origin. Requires that the motion has its moving nodes.
void add_objects(const tinygltf::Model& model, const Nodes& nodes, const Census& census,
                 Materials& materials, Scene& scene);

}  // namespace ferry::tool::scene::gltf
