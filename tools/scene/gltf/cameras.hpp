// glTF's cameras.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// The camera that `wanted` selects, as Selection says, among those of the `shown` nodes.
[[nodiscard]] std::optional<Lens> read_lens(const tinygltf::Model& model,
                                            std::span<const int> shown,
                                            const std::optional<std::string>& wanted);

}  // namespace ferry::tool::scene::gltf
