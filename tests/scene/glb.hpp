#pragma once

#include <string_view>

#include "scene/gltf.hpp"
#include "support/files.hpp"

namespace ferry::test {

/// The scene in the bytes of a .glb file.
inline tool::scene::Scene load_glb(std::string_view bytes,
                                   const tool::scene::Selection& selection = {}) {
  const ScratchFolder folder;
  return tool::scene::load_gltf(write_file(folder / "scene.glb", bytes), selection);
}

}  // namespace ferry::test
