#include "program/chart.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ferry::test {
namespace {

constexpr std::size_t columns = 7;
constexpr float pitch = 2.5F;
constexpr float half_width = pitch * columns / 2;
constexpr float front = 0.6F;  // the Z of what is nearest to the camera

constexpr std::uint32_t red_texel = 0xFF0000FF;
constexpr std::uint32_t green_texel = 0x00FF00FF;
constexpr std::uint32_t blue_texel = 0x0000FFFF;
constexpr std::uint32_t white_texel = 0xFFFFFFFF;
constexpr std::uint32_t black_texel = 0x000000FF;
constexpr int nearest = 9728;

std::array<float, 2> middle_of(std::size_t panel) {
  const std::size_t row = panel / columns;
  return {pitch * (static_cast<float>(panel % columns) + 0.5F) - half_width,
          half_width - pitch * (static_cast<float>(row) + 0.5F)};
}

json with(json base, const json& patch) {
  base.merge_patch(patch);
  return base;
}

json unlit(const json& color, const json& more = json::object()) {
  return with({{"pbrMetallicRoughness", {{"baseColorFactor", color}}},
               {"extensions", {{"KHR_materials_unlit", json::object()}}}},
              more);
}

json unlit_texture(int texture, const json& info = json::object()) {
  return unlit({1, 1, 1, 1}, {{"pbrMetallicRoughness",
                               {{"baseColorTexture", with(info, {{"index", texture}})}}}});
}

json transformed(const json& transform) {
  return {{"extensions", {{"KHR_texture_transform", transform}}}};
}

/// Grey and matt, so that it looks alike wherever it is in the picture.
json lit(const json& more = json::object()) {
  return with(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}})"_json,
      more);
}

json at_z(float z) { return {{"translation", {0, 0, z}}}; }
json turned_away() { return {{"rotation", {0, 1, 0, 0}}}; }
json mirrored() { return {{"scale", {-1, 1, 1}}}; }

}  // namespace

Chart::Chart() {
  gltf_.document["extensionsRequired"] = {"EXT_mesh_gpu_instancing",
                                          "KHR_materials_emissive_strength", "KHR_materials_unlit",
                                          "KHR_mesh_quantization", "KHR_texture_transform"};
  gltf_.add("nodes", square(unlit({0, 0, 0, 1}),
                            with(at_z(-0.05F), {{"scale", {half_width, half_width, 1}}})));
  add_color_panels();
  add_texture_panels();
  add_geometry_panels();
  add_lit_panels();
  add_normal_panels();
}

void Chart::add_color_panels() {
  panel("factor", {square(unlit({0.5, 0.2, 1, 1}))});
  json colored = gltf_.square();
  colored["attributes"]["COLOR_0"] = gltf_.accessor("VEC3", {1, 0, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1});
  panel("vertex colours", {shape(colored, unlit({1, 1, 0.5, 1}))});

  panel("opaque", {square(unlit({1, 0, 0, 0.1}))});
  const json fading =
      unlit_texture(gltf_.texture(2, {0xFF000090, 0xFF0000B0}, {{"magFilter", nearest}}));
  panel("mask", {square(with(fading, {{"alphaMode", "MASK"}, {"alphaCutoff", 0.6}}))});
  const json blend{{"alphaMode", "BLEND"}};
  panel("blend", {square(unlit({1, 0, 0, 0.5}, blend), at_z(0.04F)),
                  square(unlit({0, 1, 0, 0.5}, blend), at_z(0.02F)), square(unlit({0, 0, 1, 1}))});
}

void Chart::add_texture_panels() {
  panel("srgb", {square(unlit_texture(gltf_.texture(1, {0x4080C0FF})))});
  const int quarters =
      gltf_.texture(2, {red_texel, green_texel, blue_texel, white_texel}, {{"magFilter", nearest}});
  panel("upright", {square(unlit_texture(quarters))});
  panel("transform",
        {square(unlit_texture(
            quarters,
            transformed({{"offset", {0, 1}}, {"rotation", 1.5707963}, {"scale", {1, 2}}})))});
  json two_sets = gltf_.square();
  two_sets["attributes"]["TEXCOORD_1"] = gltf_.accessor("VEC2", {1, 1, 0, 1, 0, 0, 1, 0});
  panel("second set", {shape(two_sets, unlit_texture(quarters, {{"texCoord", 1}}))});
  panel("overridden set",
        {shape(two_sets, unlit_texture(quarters, transformed({{"texCoord", 1}})))});

  for (const auto& [name, wrap] :
       {std::pair{"repeat", 10497}, {"mirror", 33648}, {"clamp", 33071}}) {
    const int texture =
        gltf_.texture(2, {red_texel, green_texel}, {{"magFilter", nearest}, {"wrapS", wrap}});
    panel(name, {square(unlit_texture(texture, transformed({{"offset", {1, 0}}})))});
  }
  panel("linear", {square(unlit_texture(gltf_.texture(2, {black_texel, white_texel})))});
  for (const auto& [name, filter] : {std::pair{"mipmaps", 9987}, {"no mipmaps", nearest}}) {
    const int texture = gltf_.texture(2, {black_texel, white_texel, white_texel, black_texel},
                                      {{"minFilter", filter}});
    panel(name, {square(unlit_texture(texture, transformed({{"scale", {301, 301}}})))});
  }
}

void Chart::add_geometry_panels() {
  const json paint = unlit({0, 1, 0, 1});
  panel("back", {square(paint, turned_away())});
  panel("mirrored", {square(paint, mirrored())});
  panel("mirrored back", {square(paint, with(mirrored(), turned_away()))});

  json instanced;
  instanced["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", gltf_.accessor("VEC3", {-0.6F, 0.6F, 0, 0.6F, -0.6F, 0})},
      {"SCALE", gltf_.accessor("VEC3", {0.3F, 0.3F, 1, -0.3F, 0.3F, 1})}};
  panel("instances", {square(paint, instanced)});

  json quantized = gltf_.square();
  quantized["attributes"]["POSITION"] =
      gltf_.accessor<std::int8_t>("VEC3", {-100, -100, 0, 0, -100, 0, 0, 100, 0, -100, 100, 0});
  panel("quantized", {shape(quantized, paint, {{"scale", {0.01, 0.01, 1}}})});

  // Without normals, points and lines show their base colour although the material is lit.
  const json white_paint = R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1]}})"_json;
  const json corners{{"POSITION", gltf_.square()["attributes"]["POSITION"]}};
  for (const auto& [name, mode] :
       {std::pair{"points", 0}, {"lines", 1}, {"line loop", 2}, {"line strip", 3}}) {
    panel(name, {shape({{"attributes", corners}, {"mode", mode}}, white_paint)});
  }
  panel("fan", {shape({{"attributes", corners}, {"mode", 6}}, paint)});
  const int zigzag = gltf_.accessor<std::uint32_t>("SCALAR", {0, 1, 3, 2});
  panel("strip", {shape({{"attributes", corners}, {"mode", 5}, {"indices", zigzag}}, paint)});
}

void Chart::add_lit_panels() {
  panel("lit", {square(lit())});
  panel("double sided", {square(lit({{"doubleSided", true}}), turned_away())});
  const int halves = gltf_.texture(2, {0x00FFFFFF, red_texel}, {{"magFilter", nearest}});
  panel("occlusion", {square(lit({{"occlusionTexture", {{"index", halves}}}}))});
  panel("half occlusion",
        {square(lit({{"occlusionTexture", {{"index", halves}, {"strength", 0.5}}}}))});
  panel("metal", {square(lit({{"pbrMetallicRoughness", {{"metallicFactor", 1}}}}))});
  const int finishes = gltf_.texture(2, {green_texel, 0x00FFFFFF}, {{"magFilter", nearest}});
  panel("finish map", {square(lit({{"pbrMetallicRoughness",
                                    {{"metallicFactor", 1},
                                     {"metallicRoughnessTexture", {{"index", finishes}}}}}}))});
  panel("emissive", {square({{"pbrMetallicRoughness", {{"baseColorFactor", {0, 0, 0, 1}}}},
                             {"emissiveFactor", {1, 0.5, 0}},
                             {"emissiveTexture", {{"index", gltf_.texture(1, {0x80FFFFFF})}}}})});
  panel(
      "emissive strength",
      {square({{"pbrMetallicRoughness", {{"baseColorFactor", {0, 0, 0, 1}}}},
               {"emissiveFactor", {0.027, 0.0625, 0}},
               {"extensions", {{"KHR_materials_emissive_strength", {{"emissiveStrength", 8}}}}}})});

  const json above{{"translation", {-0.4, 0.6, front}}, {"scale", {0.35, 0.35, 1}}};
  panel("shadow", {square(lit()), square(lit(), above)});
  panel("cut out", {square(lit()), square(unlit({1, 1, 1, 0}, {{"alphaMode", "MASK"}}), above)});
}

void Chart::add_normal_panels() {
  // Both stand for the normal (-0.48, 0.6, 0.64), which leans up and to the left.
  const json mapped = lit({{"normalTexture", {{"index", gltf_.texture(1, {0x42CCD1FF})}}}});
  json leaning = gltf_.square();
  leaning["attributes"]["NORMAL"] = gltf_.accessor(
      "VEC3", {-0.48F, 0.6F, 0.64F, -0.48F, 0.6F, 0.64F, -0.48F, 0.6F, 0.64F, -0.48F, 0.6F, 0.64F});
  json with_tangents = gltf_.square();
  with_tangents["attributes"]["TANGENT"] =
      gltf_.accessor("VEC4", {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});

  panel("leaning", {shape(leaning, lit())});
  panel("tangents", {shape(with_tangents, mapped)});
  panel("derived tangents", {square(mapped)});
  panel("mirrored leaning", {shape(leaning, lit(), mirrored())});
  panel("mirrored tangents", {shape(with_tangents, mapped, mirrored())});
  panel("mirrored derived tangents", {square(mapped, mirrored())});
  panel("flattened map", {square(with(mapped, {{"normalTexture", {{"scale", 0}}}}))});
}

json Chart::shape(json primitive, const json& material, json node) {
  primitive["material"] = gltf_.add("materials", material);
  node["mesh"] = gltf_.mesh(primitive);
  return node;
}

json Chart::square(const json& material, const json& node) {
  return shape(gltf_.square(), material, node);
}

void Chart::panel(const std::string& name, const std::vector<json>& nodes) {
  if (panels_.size() == columns * columns) throw std::logic_error("the chart is full");
  const auto [x, y] = middle_of(panels_.size());
  json parent{{"translation", {x, y, 0}}};
  for (const json& node : nodes) parent["children"].push_back(gltf_.add("nodes", node));
  gltf_.add("nodes", parent);
  panels_.push_back(name);
}

Rgb Chart::at(const Picture& picture, const std::string& panel, float x, float y) const {
  const auto found = std::find(panels_.begin(), panels_.end(), panel);
  if (found == panels_.end()) throw std::logic_error("no panel is called " + panel);
  const auto [middle_x, middle_y] = middle_of(static_cast<std::size_t>(found - panels_.begin()));
  // A flat scene is seen head-on through 30 degrees, and its front fills nine tenths of them.
  const float half_seen = half_width / 0.9F + front * std::tan(0.2617994F);
  const auto pixel = [&](float world) {
    return static_cast<int>(static_cast<float>(picture.width) * (1 + world / half_seen) / 2);
  };
  return picture.at(pixel(middle_x + x), pixel(-middle_y - y));
}

}  // namespace ferry::test
