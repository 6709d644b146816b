// Reads glTF 2.0.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scene/scene.hpp"

namespace ferry::tool::scene {

/// Each is a number in the file's list, a name, or one of these two words.
struct Selection {
  static constexpr const char* no_animation = "none";
  static constexpr const char* no_camera = "fit";

  /// By default, each animation in turn that drives nothing that one already taken drives.
  std::optional<std::string> animation;
  /// By default, the first that is in the scene. The name may be its node's too.
  std::optional<std::string> camera;
};

/// Loads the default scene of a .gltf or .glb file. Skins and morph targets that the animation
/// leaves alone are applied to the vertices. Nothing is fetched from a network. Objects that a
/// scale of zero hides for good are left out, and images that no object shows are not read. A scene
/// that is far from the origin for its size is moved there.
///
/// Throws std::runtime_error, with one line of UTF-8 that names the file and the cause, if the file
/// or one that it needs is missing, truncated or inconsistent, if it requires an extension that is
/// not handled, if it lacks what is selected, or if it is past a limit in gltf/limits.hpp.
[[nodiscard]] Scene load_gltf(const std::filesystem::path& file, const Selection& selection = {});

}  // namespace ferry::tool::scene
