// What the tests of animations, cameras and lights share.
#pragma once

#include "scene/loading.hpp"

namespace ferry::test {

using Numbers = std::vector<float>;

/// Adds an animation of one channel. `output` is an accessor.
inline void animate(Gltf& gltf, int node, const char* path, const char* interpolation,
                    const Numbers& times, int output) {
  const json sampler{{"input", gltf.accessor("SCALAR", times)},
                     {"output", output},
                     {"interpolation", interpolation}};
  const json channel{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
  gltf.add("animations",
           {{"samplers", json::array({sampler})}, {"channels", json::array({channel})}});
}

/// Node 0 is a square that nodes 1 and 2 bend, with two morph targets. The animations drive node
/// 2's translation and then the weights.
inline Gltf rigged_square() {
  Gltf gltf = textured_square();
  json& primitive = primitive_of(gltf);
  primitive["attributes"]["JOINTS_0"] =
      gltf.accessor<std::uint8_t>("VEC4", {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
  primitive["attributes"]["WEIGHTS_0"] =
      gltf.accessor("VEC4", {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0});
  primitive["targets"] = {{{"POSITION", 0}}, {{"POSITION", 1}}};
  const int binds = gltf.accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,
                                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1});
  gltf.add("nodes", {{"children", {2}}, {"translation", {3, 0, 0}}});
  gltf.add("nodes", json::object());
  gltf.document["nodes"][0]["translation"] = {50, 0, 0};
  gltf.document["nodes"][0]["skin"] =
      gltf.add("skins", {{"joints", {1, 2}}, {"inverseBindMatrices", binds}});
  animate(gltf, 2, "translation", "LINEAR", {0, 1}, gltf.accessor("VEC3", {0, 0, 2, 0, 0, 10}));
  animate(gltf, 0, "weights", "LINEAR", {0, 1}, gltf.accessor("SCALAR", {0, 0, 0, 0}));
  return gltf;
}

/// The rigged square, with cameras at nodes 3 and 4, and lights at nodes 5 and 6.
inline Gltf filmed_square() {
  Gltf gltf = rigged_square();
  gltf.document.erase("scenes");
  gltf.document.update(R"({
    "cameras": [
      {"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 0.5}},
      {"type": "orthographic", "name": "Plan",
       "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 18}}],
    "extensions": {"KHR_lights_punctual": {"lights": [
      {"type": "spot", "spot": {}}, {"type": "directional", "intensity": 2}]}}})"_json);
  for (const json& node : R"([
      {"camera": 1, "translation": [3, 0, 20]},
      {"camera": 0, "name": "Side", "translation": [8, 0, 0], "scale": [2, 3, 4],
       "rotation": [0, 0.70710678, 0, 0.70710678]},
      {"extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": [3, 0, 20]},
      {"extensions": {"KHR_lights_punctual": {"light": 1}},
       "rotation": [-0.70710678, 0, 0, 0.70710678]}])"_json) {
    gltf.add("nodes", node);
  }
  return gltf;
}

inline auto is_refused(const std::string& cause) {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(cause));
}

}  // namespace ferry::test
