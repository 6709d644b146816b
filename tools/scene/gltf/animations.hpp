// glTF's animations as the scene's tracks.
#pragma once

#include <optional>
#include <string>

#include "scene/gltf/document.hpp"
#include "scene/motion.hpp"

namespace ferry::tool::scene::gltf {

/// Fills in the motion's tracks and duration from the animations that `wanted` selects, as
/// Selection says. The others are not read.
void read_animations(const tinygltf::Model& model, const std::optional<std::string>& wanted,
                     Motion& motion);

/// How many morph targets a node's mesh has, if it has a mesh.
[[nodiscard]] std::size_t target_count_of(const tinygltf::Model& model, const tinygltf::Node& node);

}  // namespace ferry::tool::scene::gltf
