// A scene is the same however its files were saved and named, and one that is bad is refused.
#include <random>

#include "scene/loading.hpp"
#include "support/files.hpp"

namespace ferry::test::files_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Files : public testing::Test {
 protected:
  /// The square, with its image at `uri`.
  static Gltf with_image(const std::string& uri) {
    Gltf gltf = textured_square();
    gltf.document["images"][0] = {{"uri", uri}};
    return gltf;
  }

  static void expect_square(const fs::path& file) {
    const Scene scene = load_gltf(file);
    EXPECT_THAT(scene.indices, ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_THAT(scene.images.at(0).rgba, ElementsAre(0x10, 0x20, 0x30, 0x40));
  }

  static void expect_refused(const fs::path& file, const std::string& cause) {
    EXPECT_THAT([&] { (void)load_gltf(file); },
                testing::ThrowsMessage<std::runtime_error>(AllOf(
                    StartsWith(file.string() + ": "), HasSubstr(cause), Not(HasSubstr("\n")))));
  }

  fs::path save(const fs::path& name, const std::string& bytes) {
    return write_file(folder / name, bytes);
  }

  ScratchFolder folder;
  const Gltf square = textured_square();
  const std::string png = png_of(1, {0x10203040});
};

TEST_F(Files, ByteOrderMarkAndCrlf) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : square.text("a.bin")) text += c == '\n' ? "\r\n" : std::string(1, c);
  save("a.bin", square.buffer);
  expect_square(save("a.gltf", text));
}

TEST_F(Files, TheContentsTellTheFormat) {
  save("a.bin", square.buffer + "more than the buffer needs");
  expect_square(save("A.GLB", square.glb()));
  expect_square(save("A.GLTF", square.text("a.bin")));
  expect_square(save("binary.gltf", square.glb()));
  expect_square(save("text", square.text("a.bin")));
}

TEST_F(Files, NamesAreText) {
  const std::vector<std::pair<std::string, std::string>> uris_and_names{
      {"a b", "a b"},           {"c%20d", "c d"},       {"e+f", "e+f"},
      {"%C3%A9t%c3%a9", "été"}, {"模型", "模型"},       {"100%", "100%"},
      {"sub\\g", "sub/g"},      {"../up", "../up"},     {"~$HOME `x` $(y) *", "~$HOME `x` $(y) *"},
      {"h%20i", "h%20i"},       {"at12:30", "at12:30"}, {"Maps/Wood", "maps/WOOD"}};
  for (const auto& [uri, name] : uris_and_names) {
    SCOPED_TRACE(uri);
    const fs::path place = "föl der+%41";
    save(place / (name + ".bin"), square.buffer);
    save(place / (name + ".PNG"), png);
    expect_square(save(place / "ä.gltf", with_image(uri + ".PNG").text(uri + ".bin")));
  }
}

TEST_F(Files, OfSimilarNamesOnlyTheExactOneIsRead) {
  for (const char* other : {"A B.png", "a b.PNG", "a%20b.png"}) save(other, png_of(1, {0}));
  if (exists(folder / "a b.png")) GTEST_SKIP() << "this file system does not mind case";
  expect_refused(save("a.glb", with_image("a b.png").glb()), "(a b.png) can't be read");
  save("a b.png", png);
  expect_square(save("a.glb", with_image("a%20b.png").glb()));
}

TEST_F(Files, DataUrisOfAnyMediaType) {
  Gltf gltf;
  gltf.accessor("VEC3", {0, 0, 0});
  gltf.add("nodes", {{"mesh", gltf.mesh({{"mode", 0}, {"attributes", {{"POSITION", 0}}}})}});
  for (const std::string type : {"application/gltf-buffer", "application/x-unheard-of", ""}) {
    const auto file = save("a.gltf", gltf.text("data:" + type + ";base64,AACAPwAAAEAAAEBA"));
    EXPECT_THAT(load_gltf(file).vertices.at(0).position, is_near(glm::vec3(1, 2, 3)));
  }
  expect_refused(save("a.gltf", gltf.text("data:,text")), "buffers[0] has a data URI that is not");
}

TEST_F(Files, TheWorkingFolderIsNotSearched) {
  save("a.bin", square.buffer);
  save("a.gltf", square.text("a.bin"));
  save("elsewhere/a.gltf", square.text("a.bin"));
  const fs::path before = fs::current_path();
  fs::current_path(folder / ".");
  expect_square("a.gltf");
  expect_refused("elsewhere/a.gltf", "buffers[0] (a.bin) can't be read: No such file");
  fs::current_path(before);
}

TEST_F(Files, MissingOrNotGltf) {
  expect_refused(folder / "absent.glb", "No such file");
  expect_refused(folder / ".", "Is a directory");
  expect_refused(save("a.gltf", ""), "it is empty");
  expect_refused(save("a.gltf", png), "neither GLB nor whole, valid JSON");
  expect_refused(save("a.gltf", "[1, 2]"), "it is JSON, but not glTF");
  expect_refused(save("a.gltf", std::string(200000, '[') + std::string(200000, ']')),
                 "levels of nested JSON, and the limit is 64");
  expect_refused(save("a.glb", with_image("gone.png").glb()), "images[0] (gone.png) can't be read");
}

TEST_F(Files, ImagesThatNothingShowsAreNotRead) {
  Gltf gltf = square;
  const int texture = gltf.add("textures", {{"source", gltf.add("images", {{"uri", "gone.png"}})}});
  gltf.add("materials", {{"emissiveTexture", {{"index", texture}}}});
  gltf.add("images", {{"uri", "data:,text"}});
  expect_square(save("a.glb", gltf.glb()));
}

TEST_F(Files, MessagesAreUtf8WhateverTheFileHolds) {
  expect_refused(save("a.gltf", {"\xFF\xFE{\0}\0", 6}), "last read: '\uFFFD'");
  expect_refused(save("a.gltf", "[\"été W\xFCrfel\"]"), "last read: '\"été W\uFFFD'");
  EXPECT_THAT([&] { (void)load_gltf(folder / "W\xFCrfel.glb"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("W\uFFFDrfel.glb: ")));
}

TEST_F(Files, UrlsAreNotFollowed) {
  expect_refused(save("a.gltf", square.text("https://example.invalid/a.bin")), "is a URL");
  for (const std::string slashes : {"//", "\\\\", "/\\", "%2F%2f"}) {
    expect_refused(save("a.glb", with_image(slashes + "example.invalid/a.png").glb()), "is a URL");
  }
}

TEST_F(Files, Truncated) {
  const std::string glb = square.glb();
  for (std::size_t size = 4; size < glb.size(); size += 7) {
    expect_refused(save("a.glb", glb.substr(0, size)), "truncated");
  }
  expect_refused(save("a.gltf", square.text("a.bin").substr(0, 99)), "unexpected end of input");
  save("a.bin", square.buffer.substr(0, 10));
  expect_refused(save("a.gltf", square.text("a.bin")), "buffers[0] (a.bin) is truncated: 10 of");
  save("a.png", png.substr(0, 45));
  expect_refused(save("a.glb", with_image("a.png").glb()), "images[0] (a.png) is truncated");
}

TEST_F(Files, WrongGlbHeaders) {
  std::string glb = square.glb();
  glb[glb.size() - square.buffer.size() - 8] += 4;
  expect_refused(save("a.glb", glb), "runs past the file's end");
  glb[4] = 1;
  expect_refused(save("a.glb", glb), "GLB version 1");
}

TEST_F(Files, AnImageThatClaimsAnAbsurdSize) {
  std::string wide = png;
  wide[17] = 1;  // adds 65,536 to the width
  save("a.png", wide);
  expect_refused(save("a.glb", with_image("a.png").glb()), "65537 pixels along one side");
}

// The first primitive can't be read, so each limit must have been met before any data was.
TEST_F(Files, GeometryIsCountedBeforeAnyOfItIsRead) {
  const auto expect_limit = [&](int vertices, int mode, int primitives, const std::string& cause) {
    Gltf gltf = square;
    gltf.document["accessors"][0]["byteOffset"] = 4;
    const json blank = {{"componentType", 5126}, {"type", "VEC3"}, {"count", vertices}};
    const json large = {{"attributes", {{"POSITION", gltf.add("accessors", blank)}}},
                        {"mode", mode}};
    json& listed = gltf.document["meshes"][0]["primitives"];
    listed.insert(listed.end(), static_cast<std::size_t>(primitives), large);
    expect_refused(save("a.glb", gltf.glb()), cause);
  };
  constexpr int points = 0;
  constexpr int line_loop = 2;
  constexpr int triangles = 4;
  constexpr int triangle_strip = 5;
  // The square has 4 vertices and 6 indices. Without normals, each index needs a vertex too.
  expect_limit(9'000'000, triangles, 1, "18000004 vertices, and the limit is");
  expect_limit(5'000'000, triangle_strip, 1, "19999998 vertices, and the limit is");
  // These share their vertices.
  expect_limit(10'000'000, points, 14, "140000006 indices, and the limit is");
  expect_limit(10'000'000, line_loop, 7, "140000006 indices, and the limit is");
  expect_limit(10'000'000, points, 13, "ends at byte 52");
}

TEST_F(Files, InstancesThatClaimAnAbsurdAmountOfDrawing) {
  Gltf gltf = square;
  json& indices = gltf.document["accessors"][3];
  indices.erase("bufferView");
  indices["count"] = 300000;
  gltf.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      gltf.add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 20000}});
  expect_refused(save("a.glb", gltf.glb()), "6000000000 indices over all objects");
}

TEST_F(Files, DamageIsRefusedOrLeavesASceneThatIsSafeToDraw) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string glb = square.glb();
    glb[random() % glb.size()] = static_cast<char>(round % 2 ? random() : '0' + random() % 10);
    try {
      const Scene scene = load_gltf(save("a.glb", glb));
      for (const Object& object : scene.objects) {
        const Primitive& primitive = scene.primitives.at(object.primitive);
        ASSERT_LT(object.material, scene.materials.size());
        for (std::uint32_t i = 0; i < primitive.index_count; ++i) {
          ASSERT_LT(primitive.first_vertex + scene.indices.at(primitive.first_index + i),
                    scene.vertices.size());
        }
      }
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_THAT(refused, AllOf(testing::Gt(300), testing::Lt(950)));
}

/// Each case is a JSON pointer into the square's document, a value for it (null removes it) and
/// part of the message.
constexpr const char* inconsistencies = R"case([
  ["/asset", null, "asset is missing"],
  ["/asset/version", "1.0", "it is glTF 1.0"],
  ["/extensionsRequired", ["KHR_texture_basisu"], "extension KHR_texture_basisu"],
  ["/extensionsRequired", ["two\nlines"], "extension two?lines"],
  ["/scene", 1, "scene is 1, but the file has 1 scenes"],
  ["/scenes/0/nodes", [0, 0], "lists nodes[0] twice"],
  ["/nodes", {}, "nodes must be an array"],
  ["/nodes/0/mesh", 3, "nodes[0].mesh is 3, but the file has 1 meshes"],
  ["/nodes/0/mesh", -1, "nodes[0].mesh must be a whole number"],
  ["/nodes/0/mesh", "0", "nodes[0].mesh must be a whole number"],
  ["/nodes/0/mesh", 4294967296, "nodes[0].mesh must be a whole number"],
  ["/nodes/0/skin", 0, "the file has 0 skins"],
  ["/nodes/0/scale", [1, 1], "nodes[0].scale has 2 elements, and must have 3"],
  ["/nodes/0/scale", [1, 1, 1e300], "nodes[0].scale[2] must be a number that fits"],
  ["/nodes/0/scale", [1, 1e30, 1], "from the origin"],
  ["/nodes/0/children", [0], "cycle"],
  ["/nodes", [{"children": [1]}, {"children": [2]}, {"children": [1]}], "cycle"],
  ["/nodes/1", {"children": [0]}, "as a root, but it is a child of nodes[1]"],
  ["/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", {}, "has no attributes"],
  ["/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", {"SCALE": 0, "TRANSLATION": 3},
   "(TRANSLATION) has 6 elements, where 4"],
  ["/meshes/0/primitives/0/attributes", null, "primitives[0].attributes is missing"],
  ["/meshes/0/primitives/0/attributes/NORMAL", 9, "NORMAL is 9, but the file has 4 accessors"],
  ["/meshes/0/primitives/0/attributes/NORMAL", 2, "accessors[2] (NORMAL) has the wrong type"],
  ["/meshes/0/primitives/0/mode", 7, "unknown mode 7"],
  ["/meshes/0", {"weights": [1, 1], "primitives": [
     {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}, "1 morph targets but 2"],
  ["/accessors/0/count", 5, "ends at byte 60, but bufferViews[0] has 48"],
  ["/accessors/0/byteOffset", 4, "ends at byte 52"],
  ["/accessors/0/type", "VEC9", "VEC9"],
  ["/accessors/0/componentType", 5124, "unknown componentType 5124"],
  ["/accessors/0", {"componentType": 5126, "type": "VEC3", "count": 2000000000},
   "2000000000 vertices, and the limit is"],
  ["/accessors/0/sparse", {"count": 1, "values": {"bufferView": 0},
     "indices": {"bufferView": 0, "componentType": 5125}}, "replaces element"],
  ["/accessors/1/count", 3, "(NORMAL) has 3 elements, where 4"],
  ["/accessors/3/count", 5, "not a multiple of 3"],
  ["/accessors/3/count", 2000000000, "2000000000 indices, and the limit is"],
  ["/accessors/3/componentType", 5122, "must hold unsigned integers"],
  ["/accessors/3/bufferView", 0, "holds 49024, but its primitive has 4 vertices"],
  ["/bufferViews/0/byteStride", 8, "has a stride of 8"],
  ["/bufferViews/4/byteOffset", 1000000, "bufferViews[4] ends at byte"],
  ["/buffers/0/byteLength", 2000000000, "buffers[0] is truncated"],
  ["/buffers/1", {"byteLength": 4}, "buffers[1] has no uri"],
  ["/images/0", {}, "either a uri or a bufferView"],
  ["/images/0/bufferView", 0, "images[0] is not a PNG or JPEG"],
  ["/samplers/0/wrapS", 1, "unknown wrap mode 1"],
  ["/samplers/0/minFilter", 1, "unknown filter 1"],
  ["/materials/0/alphaMode", "blend", "unknown alphaMode"],
  ["/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", -1,
   "materials[0] has an emissiveStrength of -1"],
  ["/materials/0/doubleSided", 1, "doubleSided must be true or false"],
  ["/materials/0/normalTexture", {"index": 1}, "the file has 1 textures"],
  ["/materials/0", {"normalTexture": {"index": 0, "texCoord": 2}, "emissiveTexture": {"index": 0},
     "occlusionTexture": {"index": 0, "texCoord": 1}},
   "materials[0] reads TEXCOORD_0, TEXCOORD_1, TEXCOORD_2, and the limit is two sets"]
])case";

TEST_F(Files, Inconsistent) {
  for (const json& row : json::parse(inconsistencies)) {
    SCOPED_TRACE(row.dump());
    Gltf gltf = square;
    const json::json_pointer where(row[0].get<std::string>());
    gltf.document[where] = row[1];
    if (row[1].is_null()) gltf.document[where.parent_pointer()].erase(where.back());
    expect_refused(save("a.glb", gltf.glb()), row[2]);
  }
}

TEST_F(Files, InconsistentVertexData) {
  Gltf gltf = square;
  json& attributes = gltf.document["meshes"][0]["primitives"][0]["attributes"];
  gltf.document["nodes"][0]["skin"] = gltf.add("skins", {{"joints", {0}}});
  expect_refused(save("a.glb", gltf.glb()), "lacks JOINTS_0 or WEIGHTS_0");
  attributes["JOINTS_0"] = gltf.accessor("VEC4", std::vector<std::uint8_t>(16, 1));
  attributes["WEIGHTS_0"] = gltf.accessor("VEC4", std::vector(16, 0.25F));
  expect_refused(save("a.glb", gltf.glb()), "uses joint 1, but its skin has 1");
  attributes["POSITION"] = gltf.accessor("VEC3", std::vector(12, std::nanf("")));
  expect_refused(save("a.glb", gltf.glb()), "(POSITION) is not a finite number");
}

}  // namespace
}  // namespace ferry::test::files_test
