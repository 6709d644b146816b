// KHR_lights_punctual.
#pragma once

#include <span>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// If the `shown` nodes have lights, they replace the studio's sun, and its surroundings are
/// dimmed. The brightest directional one becomes the sun. The scene must have its motion and its
/// bounds.
void read_lights(const tinygltf::Model& model, std::span<const int> shown, Scene& scene);

}  // namespace ferry::tool::scene::gltf
