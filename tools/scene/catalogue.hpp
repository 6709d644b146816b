// What a glTF file calls its parts, for a user to choose among.
#pragma once

#include <string>
#include <vector>

#include "scene/gltf.hpp"

namespace ferry::tool::scene {

struct Listed {
  int number = 0;    ///< In the file's list, as a Selection takes it; -1 for the default material.
  std::string name;  ///< One line of UTF-8, which may be empty.

  bool operator==(const Listed&) const = default;
};

struct Catalogue {
  std::vector<Listed> animations;
  std::vector<Listed> cameras;    ///< Those that are in the scene.
  std::vector<Listed> materials;  ///< In the order of Scene::materials.
};

struct Catalogued {
  Scene scene;
  Catalogue catalogue = {};
  /// The file itself, and those of its buffers and images, shown or not.
  std::vector<std::filesystem::path> files = {};
};

/// As load_gltf().
[[nodiscard]] Catalogued load_catalogued(const std::filesystem::path& file,
                                         const Selection& selection = {});

}  // namespace ferry::tool::scene
