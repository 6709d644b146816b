// What the tests of the loader share.
#pragma once

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "scene/glb.hpp"
#include "scene/gltf_writer.hpp"

namespace ferry::test {

using namespace tool::scene;

inline Scene load(const Gltf& gltf, const Selection& selection = {}) {
  return load_glb(gltf.glb(), selection);
}

/// One node with one textured square. Accessors 0 to 3 are its positions, normals, UVs and indices.
inline Gltf textured_square() {
  Gltf gltf;
  json square = gltf.square();
  json material;
  material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = gltf.texture(1, {0x10203040});
  square["material"] = gltf.add("materials", material);
  gltf.add("scenes", {{"nodes", {gltf.add("nodes", {{"mesh", gltf.mesh(square)}})}}});
  return gltf;
}

inline json& primitive_of(Gltf& gltf) { return gltf.document["meshes"][0]["primitives"][0]; }

/// Matches a GLM vector.
MATCHER_P(is_near, expected, "") {
  for (int i = 0; i < arg.length(); ++i) *result_listener << arg[i] << " ";
  return glm::distance(arg, expected) < 1e-4F;
}

}  // namespace ferry::test
