// Compressed geometry loads as the plain geometry does, and bad compressed data is refused.
#include "scene/compression.hpp"

#include <array>
#include <random>

#include <meshoptimizer.h>

#include "scene/loading.hpp"

namespace ferry::test::compression_test {
namespace {

using testing::HasSubstr;

/// Each corner's position, normal and UV, sorted, since both encoders may reorder the corners.
std::vector<std::array<float, 8>> corners_of(const Scene& scene) {
  std::vector<std::array<float, 8>> corners;
  for (const Primitive& primitive : scene.primitives) {
    for (std::uint32_t i = 0; i < primitive.index_count; ++i) {
      const Vertex& v =
          scene.vertices.at(primitive.first_vertex + scene.indices.at(primitive.first_index + i));
      corners.push_back({v.position.x, v.position.y, v.position.z, v.normal.x, v.normal.y,
                         v.normal.z, v.uv0.x, v.uv0.y});
    }
  }
  std::ranges::sort(corners);
  return corners;
}

void expect_refused(const Gltf& gltf, const std::string& cause) {
  EXPECT_THAT([&] { (void)load(gltf); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
}

/// Each case is a JSON pointer, a value for it and part of the message.
void expect_each_refused(const Gltf& intact, const std::string& prefix, const char* cases) {
  for (const json& row : json::parse(cases)) {
    SCOPED_TRACE(row.dump());
    Gltf gltf = intact;
    const std::string where = row[0];
    gltf.document[json::json_pointer(where.starts_with('/') ? where : prefix + where)] = row[1];
    expect_refused(gltf, row[2]);
  }
}

TEST(Compression, GivesTheSameCornersAndSharesThemAlike) {
  Gltf plain = textured_square();
  plain.document["scenes"][0]["nodes"].push_back(plain.add("nodes", {{"mesh", 0}}));
  const auto expected = corners_of(load(plain));
  for (Gltf gltf : {with_meshopt(plain), with_draco(plain)}) {
    EXPECT_EQ(corners_of(load(gltf)), expected);
    gltf.document["meshes"][0]["primitives"].push_back(primitive_of(gltf));
    const Scene twice = load(gltf);
    EXPECT_EQ(twice.vertices.size(), 4U);
    EXPECT_EQ(twice.objects.size(), 4U);
  }
}

TEST(Compression, DracoStreamsThatShareAccessorsKeepTheirOwnVertices) {
  Gltf plain = textured_square();
  json other = primitive_of(plain);
  other["attributes"]["POSITION"] = plain.accessor("VEC3", {0, 0, 5, 1, 0, 5, 1, 1, 5, 0, 1, 5});
  plain.document["meshes"][0]["primitives"].push_back(other);
  Gltf gltf = with_draco(plain);
  gltf.document["meshes"][0]["primitives"][1]["attributes"] = primitive_of(gltf)["attributes"];
  EXPECT_EQ(corners_of(load(gltf)), corners_of(load(plain)));
}

TEST(Compression, MeshoptFiltersAndIndexSequences) {
  Gltf gltf = textured_square();
  const auto filtered = [&](int accessor, std::size_t stride, const char* filter,
                            const std::string& bytes) {
    const int view = gltf.document["accessors"][static_cast<std::size_t>(accessor)]["bufferView"];
    gltf.document["bufferViews"][static_cast<std::size_t>(view)]["byteStride"] = stride;
    set_meshopt(gltf, view, meshopt_vertices(bytes, stride),
                {{"mode", "ATTRIBUTES"},
                 {"filter", filter},
                 {"count", bytes.size() / stride},
                 {"byteStride", stride}});
  };
  primitive_of(gltf)["mode"] = 1;
  gltf = with_meshopt(gltf);

  std::string bytes(48, '\0');
  const std::array<float, 12> positions{-1.5F, 2, 0.25F};
  meshopt_encodeFilterExp(bytes.data(), 4, 12, 15, positions.data());
  filtered(0, 12, "EXPONENTIAL", bytes);

  const std::array<float, 16> normals{0.6F, 0, -0.8F, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
  bytes.resize(32);
  meshopt_encodeFilterOct(bytes.data(), 4, 8, 16, normals.data());
  const int normal = gltf.accessor("VEC4", std::vector<std::int16_t>(16), true);
  gltf.document["accessors"].back()["type"] = "VEC3";
  primitive_of(gltf)["attributes"]["NORMAL"] = normal;
  filtered(normal, 8, "OCTAHEDRAL", bytes);

  const std::array<float, 4> turn{0, 0, 0.6F, 0.8F};
  bytes.resize(8);
  meshopt_encodeFilterQuat(bytes.data(), 1, 8, 16, turn.data());
  const int rotation = gltf.accessor("VEC4", std::vector<std::int16_t>(4), true);
  gltf.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["ROTATION"] =
      rotation;
  filtered(rotation, 8, "QUATERNION", bytes);

  const Scene scene = load(gltf);
  EXPECT_THAT(scene.indices, testing::ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(scene.vertices.at(0).position, is_near(glm::vec3(-1.5F, 2, 0.25F)));
  EXPECT_THAT(scene.vertices.at(0).normal, is_near(glm::vec3(0.6F, 0, -0.8F)));
  EXPECT_THAT(scene.objects.at(0).transform[0], is_near(glm::vec4(0.28F, 0.96F, 0, 0)));
}

TEST(Compression, AMeshoptFallbackFileNeedNotExist) {
  Gltf gltf = with_meshopt(textured_square());
  gltf.document["buffers"][1]["uri"] = "absent.bin";
  EXPECT_EQ(corners_of(load(gltf)), corners_of(load(textured_square())));
}

TEST(Compression, InconsistentMeshopt) {
  expect_each_refused(with_meshopt(textured_square()),
                      "/bufferViews/0/extensions/EXT_meshopt_compression/", R"case([
    ["byteLength", 20, "the meshopt data of bufferViews[0] is truncated or corrupt"],
    ["byteOffset", 0, "the meshopt data of bufferViews[0] is truncated or corrupt"],
    ["byteOffset", 100000, "the meshopt data of bufferViews[0] ends at byte"],
    ["buffer", 2, "buffer is 2, but the file has 2 buffers"],
    ["buffer", 1, "buffers[1] has no uri"],
    ["count", 5, "has 48 bytes, but its meshopt data has 5 elements of 12"],
    ["mode", "POINTS", "unknown meshopt mode"],
    ["mode", "INDICES", "a byteStride of 12, which meshopt's INDICES can't have"],
    ["filter", "QUATERNION", "a byteStride of 12, which meshopt's QUATERNION can't have"],
    ["filter", "BLUR", "unknown meshopt filter"],
    ["/bufferViews/3/extensions/EXT_meshopt_compression/filter", "EXPONENTIAL",
     "a meshopt filter, which TRIANGLES can't have"],
    ["/bufferViews/3/byteLength", 2147483647, "bytes of decompressed data, and the limit is"],
    ["/accessors/0/count", 2000000000, "2000000000 vertices, and the limit is"]])case");
}

// Accessors 4 to 7 are the indices, normals, positions and UVs, and view 5 has the Draco data.
TEST(Compression, InconsistentDraco) {
  expect_each_refused(with_draco(textured_square()),
                      "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/", R"case([
    ["bufferView", 0, "the Draco data of bufferViews[0] is truncated or corrupt"],
    ["bufferView", 6, "bufferView is 6, but the file has 6 bufferViews"],
    ["attributes/NORMAL", 7, "has no attribute 7"],
    ["attributes/NORMAL", 2, "has 4 elements of 2 numbers for accessors[5], which needs 4 of 3"],
    ["/bufferViews/5/byteLength", 40, "the Draco data of bufferViews[5] is truncated or corrupt"],
    ["/meshes/0/primitives/0/mode", 0, "a primitive of mode 0"],
    ["/accessors/4/count", 3, "has 2 triangles and at least 4 vertices, but its primitive has 1 and 4"],
    ["/accessors/6/count", 3, "but its primitive has 2 and 3"],
    ["/accessors/6/count", 2000000000, "2000000000 vertices, and the limit is"],
    ["/accessors/7/count", 2000000000, "bytes of decompressed data, and the limit is"]])case");
}

TEST(Compression, DamageIsRefusedOrLeavesIndicesWithinTheVertices) {
  std::mt19937 random(1);
  const std::size_t first = textured_square().buffer.size();
  for (const Gltf& intact : {with_meshopt(textured_square()), with_draco(textured_square())}) {
    int refused = 0;
    for (int round = 0; round < 200; ++round) {
      Gltf gltf = intact;
      gltf.buffer[first + random() % (gltf.buffer.size() - first)] = static_cast<char>(random());
      try {
        EXPECT_EQ(corners_of(load(gltf)).size(), 6U);
      } catch (const std::runtime_error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 10);
  }
}

}  // namespace
}  // namespace ferry::test::compression_test
