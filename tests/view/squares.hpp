// The scene and the shaders of the viewer's tests.
#pragma once

#include <string>

#include "scene/gltf_writer.hpp"
#include "support/files.hpp"

namespace ferry::test {

/// Two lit squares side by side: material 0 is red and at x = -1, material 1 blue and at x = 1.
inline Gltf two_squares() {
  Gltf gltf;
  json square = gltf.square();
  for (const int side : {-1, 1}) {
    const json color = side < 0 ? json{1, 0, 0, 1} : json{0, 0, 1, 1};
    square["material"] =
        gltf.add("materials",
                 {{"pbrMetallicRoughness", {{"baseColorFactor", color}, {"metallicFactor", 0}}}});
    gltf.document["scenes"][0]["nodes"].push_back(
        gltf.add("nodes", {{"mesh", gltf.mesh(square)}, {"translation", {side, 0, 0}}}));
  }
  return gltf;
}

/// The same with two cameras, from the front and from the front but upside down; and with two
/// animations of 4 s. At 2 s, the first swaps the squares, and the second morphs each into the
/// other's place.
inline Gltf moving_squares() {
  Gltf gltf = two_squares();
  json& document = gltf.document;
  for (const int turns : {0, 1}) {
    const json lens{{"xmag", 2}, {"ymag", 1}, {"znear", 1}, {"zfar", 9}};
    const int camera = gltf.add("cameras", {{"type", "orthographic"}, {"orthographic", lens}});
    document["scenes"][0]["nodes"].push_back(
        gltf.add("nodes", {{"name", turns == 0 ? "upright" : "inverted"},
                           {"camera", camera},
                           {"translation", {0, 0, 5}},
                           {"rotation", {0, 0, turns, 1 - turns}}}));
  }
  document["animations"] = {{{"name", "swap"}}, {{"name", "morph"}}};
  const int times = gltf.accessor("SCALAR", {0, 2, 4});
  for (const std::size_t node : {0U, 1U}) {
    const float x = node == 0 ? -1 : 1;
    const auto drive = [&](std::size_t index, const char* path, int output) {
      json& animation = document["animations"][index];
      animation["samplers"].push_back(
          {{"input", times}, {"output", output}, {"interpolation", "STEP"}});
      animation["channels"].push_back(
          {{"sampler", node}, {"target", {{"node", node}, {"path", path}}}});
    };
    drive(0, "translation", gltf.accessor("VEC3", {x, 0, 0, -x, 0, 0, -x, 0, 0}));
    drive(1, "weights", gltf.accessor("SCALAR", {0, 1, 1}));
    const float by = -2 * x;
    const int moves = gltf.accessor("VEC3", {by, 0, 0, by, 0, 0, by, 0, 0, by, 0, 0});
    document["meshes"][node]["primitives"][0]["targets"][0]["POSITION"] = moves;
  }
  return gltf;
}

/// A mesh.frag that writes `color`, a vec3. It lacks the materials' textures.
inline std::string flat_fragment(const std::string& color, const std::string& includes = {}) {
  return "#version 450\n#include \"blocks.glsl\"\n#include \"unit.glsl\"\n#include "
         "\"lighting.glsl\"\n" +
         includes + "layout(location = 0) out vec4 result;\nvoid main() { result = vec4(" + color +
         ", 1); }\n";
}

/// As editors do that never write into the old file.
inline void save_by_rename(const std::filesystem::path& file, const std::string& text) {
  rename(write_file(file.string() + "~", text), file);
}

}  // namespace ferry::test
