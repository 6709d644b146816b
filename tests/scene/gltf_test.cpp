// What the loader makes of good files.
#include "scene/loading.hpp"

namespace ferry::test::gltf_test {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;
using testing::ElementsAre;

constexpr float sin_45 = 0.70710678F;

vec3 world_position(const Scene& scene, std::size_t object, std::uint32_t vertex) {
  const Object& placed = scene.objects.at(object);
  const std::uint32_t first = scene.primitives.at(placed.primitive).first_vertex;
  return placed.transform * vec4(scene.vertices.at(first + vertex).position, 1);
}

TEST(Gltf, NodesComposeFromTheRootDownAndShareTheirMesh) {
  Gltf gltf = textured_square();
  gltf.document["nodes"] = R"([
    {"children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678]},
    {"mesh": 0, "scale": [2, 3, 1]},
    {"mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1]},
    {"mesh": 0, "name": "in no scene"}])"_json;
  const Scene scene = load(gltf);
  ASSERT_EQ(scene.objects.size(), 2U);
  EXPECT_EQ(scene.primitives.size(), 1U);
  EXPECT_THAT(world_position(scene, 0, 2), is_near(vec3(7, 2, 0)));
  EXPECT_THAT(world_position(scene, 1, 2), is_near(vec3(9, -1, 5)));
  EXPECT_FALSE(scene.objects[0].mirrored());
  EXPECT_TRUE(scene.objects[1].mirrored());
  EXPECT_THAT(scene.bounds.low, is_near(vec3(7, -2, 0)));
  EXPECT_THAT(scene.bounds.high, is_near(vec3(13, 2, 5)));
}

TEST(Gltf, ShowsTheDefaultSceneOrElseEveryNode) {
  Gltf gltf = textured_square();
  gltf.document["scene"] = gltf.add("scenes", {{"nodes", {1, 2}}});
  gltf.add("nodes", {{"mesh", 0}});
  gltf.add("nodes", {{"mesh", 0.0}});  // glTF allows an integer to be written so
  EXPECT_EQ(load(gltf).objects.size(), 2U);
  gltf.document.erase("scene");
  gltf.document.erase("scenes");
  EXPECT_EQ(load(gltf).objects.size(), 3U);
  EXPECT_TRUE(load(Gltf{}).objects.empty());
}

TEST(Gltf, AHierarchyMayBeVeryDeep) {
  Gltf gltf = textured_square();
  constexpr int depth = 50000;
  for (int i = 1; i <= depth; ++i) {
    gltf.add("nodes", {{"children", {i - 1}}, {"translation", {0, 0, 1}}});
  }
  gltf.document["nodes"][0]["scale"] = {depth, depth, 1};  // large enough to stay where it is
  gltf.document["scenes"][0]["nodes"] = {depth};
  EXPECT_EQ(load(gltf).bounds.low.z, depth);
}

TEST(Gltf, EveryModeBecomesAList) {
  const auto indices_of = [](int mode, Topology topology) {
    Gltf gltf = textured_square();
    primitive_of(gltf)["mode"] = mode;
    primitive_of(gltf).erase("indices");
    const Scene scene = load(gltf);
    EXPECT_EQ(scene.primitives.at(0).topology, topology);
    return scene.indices;
  };
  EXPECT_THAT(indices_of(0, Topology::points), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(indices_of(1, Topology::lines), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(indices_of(2, Topology::lines), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
  EXPECT_THAT(indices_of(3, Topology::lines), ElementsAre(0, 1, 1, 2, 2, 3));
  EXPECT_THAT(indices_of(5, Topology::triangles), ElementsAre(0, 1, 2, 1, 3, 2));
  EXPECT_THAT(indices_of(6, Topology::triangles), ElementsAre(1, 2, 0, 2, 3, 0));
}

TEST(Gltf, TrianglesWithoutNormalsAreFlat) {
  Gltf gltf = textured_square();
  primitive_of(gltf)["attributes"] = {
      {"POSITION", gltf.accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1})}};
  const Scene scene = load(gltf);
  const auto normal_at = [&](std::size_t i) {
    return scene.vertices.at(scene.primitives[0].first_vertex + scene.indices.at(i)).normal;
  };
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_THAT(normal_at(i), is_near(vec3(0, 0, 1)));
    EXPECT_THAT(normal_at(i + 3), is_near(vec3(1, 0, 0)));
  }
}

TEST(Gltf, PrimitivesShareVerticesAndThoseWithoutPositionsAreSkipped) {
  Gltf gltf = textured_square();
  json other = primitive_of(gltf);
  other["indices"] = gltf.accessor<std::uint8_t>("SCALAR", {3, 2, 1});
  gltf.document["meshes"][0]["primitives"].push_back(other);
  other["attributes"].erase("POSITION");
  gltf.document["meshes"][0]["primitives"].push_back(other);
  const Scene scene = load(gltf);
  EXPECT_EQ(scene.objects.size(), 2U);
  EXPECT_EQ(scene.vertices.size(), 4U);
  EXPECT_THAT(scene.indices, ElementsAre(0, 1, 2, 0, 2, 3, 3, 2, 1));
}

TEST(Gltf, ReadsQuantizedAndInterleavedAttributes) {
  Gltf gltf = textured_square();
  const int positions = gltf.accessor<std::int16_t>("VEC4", {9, -300, 2, 3, 9, 4, 5, 6});
  gltf.document["accessors"].back().update({{"type", "VEC3"}, {"byteOffset", 2}});
  gltf.document["bufferViews"].back()["byteStride"] = 8;
  primitive_of(gltf) = {{"mode", 0}};
  primitive_of(gltf)["attributes"] = {
      {"POSITION", positions},
      {"NORMAL", gltf.accessor<std::int8_t>("VEC3", {-128, 0, 0, 0, 127, 0}, true)},
      {"TEXCOORD_1", gltf.accessor<std::uint16_t>("VEC2", {0, 0, 65535, 13107}, true)},
      {"COLOR_0", gltf.accessor<std::uint8_t>("VEC3", {255, 51, 0, 0, 0, 0}, true)}};
  const Scene scene = load(gltf);
  EXPECT_THAT(scene.vertices.at(0).position, is_near(vec3(-300, 2, 3)));
  EXPECT_THAT(scene.vertices.at(1).position, is_near(vec3(4, 5, 6)));
  EXPECT_THAT(scene.vertices[0].normal, is_near(vec3(-1, 0, 0)));
  EXPECT_THAT(scene.vertices[1].uv1, is_near(vec2(1, 0.2F)));
  EXPECT_THAT(scene.vertices[0].color, is_near(vec4(1, 0.2F, 0, 1)));
}

TEST(Gltf, SparseValuesReplaceStoredOnesOrZeros) {
  Gltf gltf = textured_square();
  const int indices = gltf.view({"\2", 1});
  gltf.accessor("VEC3", {7, 8, 9});
  gltf.document["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
      {"values", {{"bufferView", indices + 1}}}};
  EXPECT_THAT(world_position(load(gltf), 0, 1), is_near(vec3(1, -1, 0)));
  EXPECT_THAT(world_position(load(gltf), 0, 2), is_near(vec3(7, 8, 9)));
  gltf.document["accessors"][0].erase("bufferView");
  EXPECT_THAT(load(gltf).vertices.at(1).position, is_near(vec3(0)));
  EXPECT_THAT(load(gltf).vertices.at(2).position, is_near(vec3(7, 8, 9)));
}

TEST(Gltf, IndicesMayBeSparseWithoutABufferView) {
  Gltf gltf = textured_square();
  const int view = gltf.view({"\1\2", 2});
  gltf.document["accessors"][3] = {{"componentType", 5121}, {"type", "SCALAR"}, {"count", 3}};
  gltf.document["accessors"][3]["sparse"] = {
      {"count", 2},
      {"indices", {{"bufferView", view}, {"componentType", 5121}}},
      {"values", {{"bufferView", view}}}};
  EXPECT_THAT(load(gltf).indices, ElementsAre(0, 1, 2));
}

TEST(Gltf, InstancesStandWithinTheirNode) {
  Gltf gltf = textured_square();
  gltf.document["nodes"][0]["translation"] = {0, 0, 100};
  gltf.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", gltf.accessor("VEC3", {0, 0, 0, 10, 0, 0})},
      {"ROTATION", gltf.accessor("VEC4", {0, 0, 0, 1, 0, 0, sin_45, sin_45})},
      {"SCALE", gltf.accessor("VEC3", {1, 1, 1, 2, 1, 1})}};
  const Scene scene = load(gltf);
  ASSERT_EQ(scene.objects.size(), 2U);
  EXPECT_THAT(world_position(scene, 0, 2), is_near(vec3(1, 1, 100)));
  EXPECT_THAT(world_position(scene, 1, 2), is_near(vec3(9, 2, 100)));
}

TEST(Gltf, ANodesMorphWeightsOverrideItsMeshes) {
  Gltf gltf = textured_square();
  primitive_of(gltf)["targets"][0]["POSITION"] =
      gltf.accessor("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  gltf.document["meshes"][0]["weights"] = {0.5};
  gltf.document["scenes"][0]["nodes"].push_back(gltf.add("nodes", {{"mesh", 0}, {"weights", {1}}}));
  const Scene scene = load(gltf);
  EXPECT_THAT(world_position(scene, 0, 0), is_near(vec3(-1, -1, 2)));
  EXPECT_THAT(world_position(scene, 1, 0), is_near(vec3(-1, -1, 4)));
}

TEST(Gltf, ASkinFollowsItsJointsAndNotItsNode) {
  Gltf gltf = textured_square();
  json& attributes = primitive_of(gltf)["attributes"];
  attributes["JOINTS_0"] =
      gltf.accessor<std::uint8_t>("VEC4", {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
  attributes["WEIGHTS_0"] =
      gltf.accessor("VEC4", {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0});
  const int inverse_binds =
      gltf.accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,
                             1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1});
  gltf.add("nodes", json::object());
  gltf.add("nodes", {{"translation", {0, 0, 10}}});
  gltf.document["nodes"][0]["translation"] = {50, 0, 0};
  gltf.document["nodes"][0]["skin"] =
      gltf.add("skins", {{"joints", {1, 2}}, {"inverseBindMatrices", inverse_binds}});
  const Scene scene = load(gltf);
  EXPECT_THAT(world_position(scene, 0, 0), is_near(vec3(-1, -1, 0)));
  EXPECT_THAT(world_position(scene, 0, 1), is_near(vec3(1, -1, 8)));
  EXPECT_THAT(world_position(scene, 0, 2), is_near(vec3(1, 1, 4)));
  gltf.document["skins"][0].erase("inverseBindMatrices");
  EXPECT_THAT(world_position(load(gltf), 0, 1), is_near(vec3(1, -1, 10)));
}

TEST(Gltf, AnImageIsColourOrDataByItsUse) {
  Gltf gltf = textured_square();
  gltf.document["materials"][0].update(R"({
    "normalTexture": {"index": 0, "scale": 2}, "emissiveTexture": {"index": 0}})"_json);
  gltf.add("images", {{"bufferView", 0}, {"name", "no image, but unused"}});
  const Scene scene = load(gltf);
  const Material& material = scene.materials.at(0);
  ASSERT_EQ(scene.images.size(), 2U);
  EXPECT_TRUE(scene.images[material.emissive_texture.value().image].srgb);
  EXPECT_FALSE(scene.images[material.normal_texture.value().image].srgb);
  EXPECT_THAT(scene.images[0].rgba, ElementsAre(0x10, 0x20, 0x30, 0x40));
  EXPECT_EQ(material.normal_scale, 2);
  EXPECT_EQ(scene.samplers.size(), 1U);
}

TEST(Gltf, ATextureWithoutASourceIsLeftOut) {
  Gltf gltf = textured_square();
  gltf.document["materials"][0]["occlusionTexture"]["index"] = gltf.add("textures", json::object());
  const Material material = load(gltf).materials.at(0);
  EXPECT_TRUE(material.base_color_texture);
  EXPECT_FALSE(material.occlusion_texture);
}

TEST(Gltf, EachMaterialGetsTheUvSetsThatItReads) {
  Gltf gltf = textured_square();
  for (int set = 0; set < 4; ++set) {
    primitive_of(gltf)["attributes"]["TEXCOORD_" + std::to_string(set)] =
        gltf.accessor("VEC2", std::vector(8, static_cast<float>(set)));
  }
  const std::vector<vec2> sets{{0, 0}, {1, 1}, {1, 0}, {2, 2}, {3, 1}, {2, 3}, {0, 3}};
  json primitives;
  for (const vec2& pair : sets) {
    json material{{"normalTexture", {{"index", 0}, {"texCoord", pair.x}}},
                  {"emissiveTexture", {{"index", 0}, {"texCoord", 9}}}};
    material["emissiveTexture"]["extensions"]["KHR_texture_transform"]["texCoord"] = pair.y;
    primitives.push_back(primitive_of(gltf));
    primitives.back()["material"] = gltf.add("materials", material);
  }
  gltf.document["meshes"][0]["primitives"] = primitives;
  const Scene scene = load(gltf);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const Object& object = scene.objects.at(i);
    const Vertex& vertex = scene.vertices.at(scene.primitives[object.primitive].first_vertex);
    const auto read_by = [&](const std::optional<Texture>& texture) {
      return texture.value().uv_set == UvSet::first ? vertex.uv0.x : vertex.uv1.x;
    };
    const Material& material = scene.materials[object.material];
    EXPECT_THAT(vec2(read_by(material.normal_texture), read_by(material.emissive_texture)),
                is_near(sets[i]));
  }
}

/// Binds the whole square to `joint`, and returns the skin.
int skin_to(Gltf& gltf, int joint) {
  json& attributes = primitive_of(gltf)["attributes"];
  attributes["JOINTS_0"] = gltf.accessor("VEC4", std::vector<std::uint8_t>(16, 0));
  attributes["WEIGHTS_0"] = gltf.accessor("VEC4", std::vector(16, 0.25F));
  return gltf.add("skins", {{"joints", {joint}}});
}

TEST(Gltf, WhatAScaleOfZeroHidesIsLeftOut) {
  const auto objects_with = [](const json& scale, json child, bool skinned = false) {
    Gltf gltf = textured_square();
    gltf.add("nodes", {{"scale", scale}, {"translation", {500, 0, 0}}, {"children", {2}}});
    child["mesh"] = 0;
    if (skinned) child["skin"] = skin_to(gltf, 1);
    gltf.add("nodes", child);
    gltf.document["scenes"][0]["nodes"].push_back(1);
    const Scene scene = load(gltf);
    EXPECT_EQ(scene.bounds.high.x == 1, scene.objects.size() == 1);
    return scene.objects.size();
  };
  EXPECT_EQ(objects_with({0, 0, 0}, {}), 1U);
  EXPECT_EQ(objects_with({0, 0, 0}, {}, true), 1U);
  EXPECT_EQ(objects_with({0, 1, 1}, {}), 1U);
  EXPECT_EQ(objects_with({1, 0, 0}, {{"rotation", {0.1, 0.2, 0.3, 0.9}}}), 1U);
  EXPECT_EQ(objects_with({1, 1, 0}, {}), 2U);
  EXPECT_EQ(objects_with({1e-9, 1e-9, 1e-9}, {}), 2U);
}

TEST(Gltf, AFarSceneKeepsItsShape) {
  for (const bool skinned : {false, true}) {
    Gltf gltf = textured_square();
    gltf.document["nodes"] = R"([
      {"translation": [4000000.01, 0, -5000000.02], "scale": [0.3, 0.3, 0.3], "children": [1, 2]},
      {"mesh": 0}, {"mesh": 0, "translation": [0.2, 0, 0.1]}])"_json;
    if (skinned) gltf.document["nodes"][2]["skin"] = skin_to(gltf, 2);
    const Scene scene = load(gltf);
    EXPECT_THAT(scene.bounds.centre(), is_near(vec3(0)));
    EXPECT_THAT(world_position(scene, 0, 0), is_near(vec3(-0.33F, -0.3F, -0.015F)));
    EXPECT_THAT(world_position(scene, 1, 2), is_near(vec3(0.33F, 0.3F, 0.015F)));
  }
}

}  // namespace
}  // namespace ferry::test::gltf_test
