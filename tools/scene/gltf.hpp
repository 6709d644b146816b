// Reads glTF 2.0.
#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace ferry::tool::scene {

/// Loads the default scene of a .gltf or .glb file, at rest: skins and morph targets are applied as
/// the nodes stand, and animations are ignored. Nothing is fetched from a network. Objects that a
/// scale of zero hides are left out, and images that no object shows are not read. A scene that is
/// far from the origin for its size is moved there.
///
/// Throws std::runtime_error, with one line of UTF-8 that names the file and the cause, if the file
/// or one that it needs is missing, truncated or inconsistent, if it requires an extension that is
/// not handled, or if it is past a limit in gltf/limits.hpp.
[[nodiscard]] Scene load_gltf(const std::filesystem::path& file);

}  // namespace ferry::tool::scene
