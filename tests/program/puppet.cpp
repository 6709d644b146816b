#include "program/puppet.hpp"

#include <cmath>
#include <numbers>

namespace ferry::test {
namespace {

using Numbers = std::vector<float>;

/// A quaternion for a turn about the X (0), Y (1) or Z (2) axis.
Numbers turn(std::size_t axis, float degrees) {
  const float half = degrees * std::numbers::pi_v<float> / 360;
  Numbers quaternion{0, 0, 0, std::cos(half)};
  quaternion[axis] = std::sin(half);
  return quaternion;
}

Numbers joined(std::initializer_list<Numbers> parts) {
  Numbers all;
  for (const Numbers& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class Puppet {
 public:
  explicit Puppet(bool animated) : animated_(animated) {
    add_stage();
    add_rigid_parts();
    add_morphs();
    add_skins();
    add_lights_and_camera();
  }

  Gltf gltf;

 private:
  /// `keys` are for 0 and 4 s, and `moment` is what they give at puppet_moment.
  void drive(int node, const std::string& path, const char* interpolation, const Numbers& keys,
             const Numbers& moment) {
    if (!animated_) {
      gltf.document["nodes"][static_cast<std::size_t>(node)][path] = moment;
      return;
    }
    const char* type = path == "weights" ? "SCALAR" : path == "rotation" ? "VEC4" : "VEC3";
    const Numbers times{0, interpolation == std::string("STEP") ? 1.0F : 4.0F};
    const json sampler{{"input", gltf.accessor("SCALAR", times)},
                       {"output", gltf.accessor(type, keys)},
                       {"interpolation", interpolation}};
    json& animation = gltf.document["animations"][0];
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back(sampler);
  }

  int place(const json& primitive, json node) {
    node["mesh"] = gltf.mesh(primitive);
    return gltf.add("nodes", node);
  }

  /// It shows its normals, tangents, UVs and colours.
  json painted_square() {
    json square = gltf.square();
    square["attributes"]["TANGENT"] = each_vertex("VEC4", {1, 0, 0, 1});
    square["attributes"]["TEXCOORD_1"] = square["attributes"]["TEXCOORD_0"];
    square["attributes"]["COLOR_0"] = each_vertex("VEC4", {1, 0.8F, 1, 1});
    square["material"] = 1;
    return square;
  }

  int each_vertex(const char* type, const Numbers& value) {
    return gltf.accessor(type, joined({value, value, value, value}));
  }

  /// A wall for the shadows. With a speck in front it encloses all that moves, so that the sun's
  /// view does not hang on how tight the bounds of a bent mesh are.
  void add_stage() {
    gltf.add("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
    json painted = gltf.document["materials"][0];
    painted["pbrMetallicRoughness"]["baseColorTexture"]["index"] =
        gltf.texture(2, {0xFF4040FF, 0x40FF40FF, 0x4040FFFF, 0xFFFFFFFF});
    painted["normalTexture"] = {{"index", gltf.texture(2, {0xD0B0D0FF, 0x4060D0FF})},
                                {"texCoord", 1}};
    gltf.add("materials", painted);
    painted["alphaMode"] = "BLEND";
    gltf.add("materials", painted);
    json wall = gltf.square();
    wall["material"] = 0;
    place(wall, {{"scale", {9, 9, 1}}, {"translation", {0, 0, -2}}});
    place(wall, {{"scale", {0.01, 0.01, 1}}, {"translation", {8, 8, 6}}});
  }

  void add_rigid_parts() {
    const json square = painted_square();
    const int arm = gltf.add("nodes", {{"children", {place(square, {{"scale", {1, 0.5, 1}}})}}});
    drive(arm, "translation", "LINEAR", {-5, 3, 0, -1, 3, 4}, {-4, 3, 1});
    drive(arm, "rotation", "LINEAR", joined({turn(2, 0), turn(2, 240)}), turn(2, -30));
    drive(place(square, {{"translation", {-1, 3, 0}}}), "scale", "STEP", {1, 1, 1, -1, 1, 1},
          {-1, 1, 1});
    drive(place(square, {{"translation", {4, 3, 0}}}), "scale", "STEP", {1, 1, 1, 0, 0, 0},
          {0, 0, 0});
    drive(place(square, {{"translation", {2, 3, 0}}, {"scale", {0, 0, 0}}}), "scale", "CUBICSPLINE",
          {9, 9, 9, 0, 0, 0, 1, 1, 1, 0, 0, 0, 2, 2, 2, 9, 9, 9}, {0.875F, 0.875F, 0.875F});
  }

  json with_targets(json square) {
    square["targets"][0] = {
        {"POSITION", gltf.accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0})},
        {"NORMAL", each_vertex("VEC3", {-1, 0, 0})},
        {"TANGENT", each_vertex("VEC3", {0, 3, 0})}};
    square["targets"][1] = {{"TEXCOORD_0", each_vertex("VEC2", {0.5F, 0})},
                            {"TEXCOORD_1", each_vertex("VEC2", {-0.4F, 0})},
                            {"COLOR_0", each_vertex("VEC4", {-0.8F, 0.8F, 0, -0.5F})}};
    return square;
  }

  void add_morphs() {
    json square = with_targets(painted_square());
    const int first = place(square, {{"translation", {-4, 0, 0}}});
    drive(first, "weights", "LINEAR", {0, 1, 2, 0}, {0.5F, 0.75F});
    const json mesh = gltf.document["nodes"].back()["mesh"];
    drive(gltf.add("nodes", {{"mesh", mesh}, {"translation", {-1, 0, 0}}}), "weights", "STEP",
          {0, 0, -0.25F, 0}, {-0.25F, 0});
    square["material"] = 2;
    drive(place(square, {{"translation", {2, 0, 0}}}), "weights", "LINEAR", {0, 0, 0, 4}, {0, 1});
  }

  /// A strip from (-1, -1) to (1, 1) that is longer than a workgroup, without normals.
  json faceted_strip() {
    Numbers positions;
    Numbers weights;
    std::vector<std::uint8_t> joints;
    for (int row = 0; row <= 32; ++row) {
      const float height = static_cast<float>(row) / 32;
      positions.insert(positions.end(), {-1, 2 * height - 1, 0, 1, 2 * height - 1, 0});
      weights.insert(weights.end(), {1 - height, height, 0, 0, 1 - height, height, 0, 0});
      joints.insert(joints.end(), {0, 1, 0, 0, 0, 1, 0, 0});
    }
    return {{"mode", 5},
            {"material", 0},
            {"attributes",
             {{"POSITION", gltf.accessor("VEC3", positions)},
              {"JOINTS_0", gltf.accessor("VEC4", joints)},
              {"WEIGHTS_0", gltf.accessor("VEC4", weights)}}}};
  }

  int add_skin(const json& root) {
    const int tip = gltf.add("nodes", {{"translation", {0, 1, 0}}, {"scale", {0.5, 1, 1}}});
    drive(tip, "rotation", "LINEAR", joined({turn(1, 0), turn(1, 160)}), turn(1, 40));
    json parent = root;
    parent["children"] = {tip};
    const int binds = gltf.accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                             1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    return gltf.add("skins",
                    {{"joints", {gltf.add("nodes", parent), tip}}, {"inverseBindMatrices", binds}});
  }

  void add_skins() {
    const int ignored =
        place(faceted_strip(), {{"skin", add_skin({{"translation", {-4, -3, 0}}})}});
    drive(ignored, "translation", "LINEAR", {50, 0, 0, 50, 0, 0}, {0, 0, 0});

    json square = with_targets(painted_square());
    json& attributes = square["attributes"];
    attributes["JOINTS_0"] = gltf.accessor("VEC4", std::vector<std::uint16_t>(16, 0));
    attributes["JOINTS_1"] = gltf.accessor("VEC4", std::vector<std::uint16_t>(16, 1));
    attributes["WEIGHTS_0"] = gltf.accessor<std::uint8_t>(
        "VEC4", {255, 0, 0, 0, 51, 51, 51, 51, 0, 0, 0, 0, 0, 0, 0, 51}, true);
    attributes["WEIGHTS_1"] = gltf.accessor<std::uint8_t>(
        "VEC4", {0, 0, 0, 0, 0, 51, 0, 0, 255, 0, 0, 0, 51, 51, 51, 51}, true);
    place(square, {{"skin", add_skin({{"translation", {-1, -3, 0}}})}, {"weights", {0.25, 0}}});
    const int mirrored = add_skin({{"translation", {3, -3, 0}}, {"scale", {-1, 1, 1}}});
    drive(place(square, {{"skin", mirrored}}), "weights", "LINEAR", {0, 0, 1, 2}, {0.25F, 0.5F});
  }

  int add_light(const json& light, json node) {
    json& lights = gltf.document["extensions"]["KHR_lights_punctual"]["lights"];
    node["extensions"]["KHR_lights_punctual"]["light"] = lights.size();
    lights.push_back(light);
    return gltf.add("nodes", node);
  }

  void add_lights_and_camera() {
    drive(add_light({{"type", "directional"}, {"intensity", 1.5}}, {}), "rotation", "LINEAR",
          joined({turn(1, 0), turn(1, -100)}), turn(1, -25));
    drive(add_light({{"type", "point"}, {"intensity", 6}, {"color", {1, 0.5, 0}}}, {}),
          "translation", "LINEAR", {-4, 0, 2, 12, 0, 2}, {0, 0, 2});
    drive(add_light({{"type", "spot"}, {"intensity", 30}, {"spot", {{"outerConeAngle", 0.4}}}},
                    {{"translation", {5, 0, 3}}}),
          "rotation", "LINEAR", joined({turn(0, 0), turn(0, -80)}), turn(0, -20));
    gltf.add("cameras", {{"type", "perspective"}, {"perspective", {{"yfov", 0.6}, {"znear", 1}}}});
    drive(gltf.add("nodes", {{"camera", 0}}), "translation", "LINEAR", {-1, 0, 16, 3, 0, 16},
          {0, 0, 16});
  }

  bool animated_;
};

}  // namespace

Gltf animated_puppet() { return Puppet(true).gltf; }
Gltf posed_puppet() { return Puppet(false).gltf; }

}  // namespace ferry::test
