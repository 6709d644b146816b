// Animations, cameras and lights: the poses that good files give.
#include <cmath>
#include <random>

#include <glm/trigonometric.hpp>

#include "scene/draw_list.hpp"
#include "scene/moving.hpp"

namespace ferry::test::motion_test {
namespace {

using glm::vec3;
using glm::vec4;
using testing::ElementsAre;
using testing::FloatNear;

constexpr float half_root_2 = 0.70710678F;

template <class T = float>
Scene square_with(const std::string& path, const char* interpolation, const Numbers& times,
                  const std::vector<T>& values) {
  Gltf gltf = textured_square();
  animate(gltf, 0, path.c_str(), interpolation, times,
          gltf.accessor(path == "rotation" ? "VEC4" : "VEC3", values, std::is_integral_v<T>));
  return load(gltf);
}

/// Where a point of the first object is.
vec3 at(const Scene& scene, double seconds, const vec3& point = vec3(0)) {
  return Pose(scene, seconds).objects()[0].transform * vec4(point, 1);
}

vec3 at_degrees(float angle) {
  return {std::cos(glm::radians(angle)), std::sin(glm::radians(angle)), 0};
}

TEST(Tracks, StepAndLinearHoldOutsideTheirKeys) {
  const Numbers times{0.1F, 0.3F, 1.3F, 1.3F};
  const Numbers values{1, 0, 0, 3, 0, 0, 3, 10, 0, 0, 0, 7};
  const Scene step = square_with("translation", "STEP", times, values);
  const Scene linear = square_with("translation", "LINEAR", times, values);
  EXPECT_EQ(linear.motion.duration, 1.3F);
  EXPECT_EQ(at(step, 0.299), vec3(1, 0, 0));
  EXPECT_EQ(at(step, 0.3), vec3(3, 0, 0));
  EXPECT_THAT(at(linear, 0.15), is_near(vec3(1.5F, 0, 0)));
  EXPECT_THAT(at(linear, 1.2), is_near(vec3(3, 9, 0)));
  for (const Scene* scene : {&step, &linear}) {
    for (const double early : {-1e300, 0.0, 0.1}) EXPECT_EQ(at(*scene, early), vec3(1, 0, 0));
    for (const double late : {1.3, 2.0, 1e300}) EXPECT_EQ(at(*scene, late), vec3(0, 0, 7));
  }
  EXPECT_EQ(at(square_with("translation", "LINEAR", {2}, Numbers{1, 2, 3}), 0), vec3(1, 2, 3));
}

TEST(Tracks, RotationsTurnEvenlyByTheShortestWay) {
  const vec3 x(1, 0, 0);
  const Scene quarter = square_with("rotation", "LINEAR", {0, 1},
                                    Numbers{0, 0, 0, 1, 0, 0, -half_root_2, -half_root_2});
  EXPECT_THAT(at(quarter, 0.25, x), is_near(at_degrees(22.5F)));
  const Scene bytes =
      square_with<std::int8_t>("rotation", "LINEAR", {0, 1}, {0, 0, 0, -128, 0, 0, 90, -90});
  EXPECT_THAT(at(bytes, 0.25, x), is_near(at_degrees(-22.5F)));
  const Scene still = square_with("rotation", "LINEAR", {0, 1}, Numbers{0, 0, 1, 0, 0, 0, -1, 0});
  EXPECT_THAT(at(still, 0.5, x), is_near(-x));
}

TEST(Tracks, CubicTangentsAreScaledByTheIntervalAndRotationsNormalised) {
  // x is t^3, y is t and z is 5. The first and last tangents are unused.
  const Scene curve = square_with("translation", "CUBICSPLINE", {1, 3},
                                  Numbers{9, 9, 9, 1, 1, 5, 3, 1, 0, 27, 1, 0, 27, 3, 5, 9, 9, 9});
  EXPECT_THAT(at(curve, 1.5), is_near(vec3(3.375F, 1.5F, 5)));
  EXPECT_EQ(at(curve, 0), vec3(1, 1, 5));
  EXPECT_EQ(at(curve, 4), vec3(27, 3, 5));
  Numbers turn(24);
  turn[7] = turn[18] = 1;  // from no turn to half of one about Z
  EXPECT_THAT(at(square_with("rotation", "CUBICSPLINE", {0, 1}, turn), 0.5, {1, 0, 0}),
              is_near(vec3(0, 1, 0)));
}

TEST(Poses, AScaleMayHideShowAndMirror) {
  Gltf gltf = textured_square();
  gltf.document["nodes"][0]["scale"] = {0, 0, 0};
  animate(gltf, 0, "scale", "LINEAR", {0, 2}, gltf.accessor("VEC3", {1, 1, 1, -1, 1, 1}));
  const Scene scene = load(gltf);
  Pose pose(scene);
  EXPECT_FALSE(draw_list(pose, {}).at(0).state.mirrored);
  pose.seek(1);
  EXPECT_TRUE(draw_list(pose, {}).empty());
  pose.seek(2);
  EXPECT_TRUE(draw_list(pose, {}).at(0).state.mirrored);
}

TEST(Poses, ChildrenAndInstancesFollowAndTheBoundsHoldTheWholeWay) {
  Gltf gltf = textured_square();
  gltf.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", gltf.accessor("VEC3", {0, 0, 0, 0, 5, 0})}};
  const int parent = gltf.add("nodes", {{"children", {0}}, {"scale", {2, 2, 2}}});
  gltf.document["scenes"][0]["nodes"] = {gltf.add("nodes", {{"children", {parent}}})};
  gltf.document["nodes"][2]["translation"] = {4e6 + 0.01, 0, 0};
  animate(gltf, parent, "translation", "LINEAR", {0, 0.001F, 0.002F, 9},
          gltf.accessor("VEC3", {0, 0, 0, 0.1F, 0, 30, 0, 0, 0, 0, 0, 0}));
  const Scene scene = load(gltf);  // so far out that it is moved to the origin
  const Pose pose(scene, 0.001);
  EXPECT_THAT(vec3(pose.objects()[1].transform[3]), is_near(vec3(0.1F, 5, 30)));
  EXPECT_THAT(pose.bounds().low, is_near(vec3(-1.9F, -7, 30)));
  EXPECT_THAT(scene.bounds.low, is_near(vec3(-2, -7, 0)));
  EXPECT_THAT(scene.bounds.high, is_near(vec3(2.1F, 7, 30)));
}

TEST(Poses, WeightsComeFromTheTrackTheNodeOrTheMesh) {
  Gltf gltf = textured_square();
  const int sparse = gltf.accessor("VEC3", {0, 0, 8});
  gltf.document["accessors"].back() = {
      {"componentType", 5126},
      {"type", "VEC3"},
      {"count", 4},
      {"sparse",
       {{"count", 1},
        {"values", {{"bufferView", gltf.document["accessors"].back()["bufferView"]}}},
        {"indices", {{"bufferView", gltf.view("\2")}, {"componentType", 5121}}}}}};
  primitive_of(gltf)["targets"] = {{{"POSITION", sparse}}, {{"NORMAL", sparse}}};
  gltf.document["meshes"][0]["weights"] = {0.5, 0.25};
  animate(gltf, 0, "weights", "LINEAR", {0, 2},
          gltf.accessor<std::uint8_t>("SCALAR", {0, 255, 255, 51}, true));
  Scene scene = load(gltf);
  const Pose pose(scene, 1);
  EXPECT_THAT(Numbers(pose.weights().begin(), pose.weights().end()),
              ElementsAre(0.5F, FloatNear(0.6F, 1e-6F)));
  EXPECT_THAT(pose.bounds().high, is_near(vec3(1, 1, 4)));
  EXPECT_EQ(scene.motion.displacements.size(), 2U);

  // Weights that no track drives, on a mesh that its skin keeps moving.
  gltf.document.erase("animations");
  primitive_of(gltf)["attributes"]["JOINTS_0"] =
      gltf.accessor("VEC4", std::vector<std::uint8_t>(16));
  primitive_of(gltf)["attributes"]["WEIGHTS_0"] = gltf.accessor("VEC4", Numbers(16, 0.25F));
  gltf.document["nodes"][0]["skin"] = gltf.add("skins", {{"joints", {0}}});
  gltf.document["scenes"][0]["nodes"].push_back(
      gltf.add("nodes", {{"mesh", 0}, {"skin", 0}, {"weights", {1, 2}}}));
  EXPECT_TRUE(load(gltf).motion.deformations.empty());
  animate(gltf, 0, "scale", "STEP", {0}, gltf.accessor("VEC3", {1, 1, 1}));
  scene = load(gltf);
  EXPECT_THAT(scene.motion.weights, ElementsAre(0.5F, 0.25F, 1, 2));
  EXPECT_EQ(scene.motion.shapes.size(), 1U);
}

TEST(Poses, JointsTakeASkinToTheWorldAndMayMirrorIt) {
  Gltf gltf = rigged_square();
  for (const float mirror : {1.0F, -1.0F}) {
    gltf.document["nodes"][1]["scale"] = {1, mirror, 1};
    const Scene scene = load(gltf);
    const Pose pose(scene, 0.5);
    const Object& object = pose.objects()[0];
    EXPECT_THAT(object.transform * pose.joints()[0] * vec4(1), is_near(vec4(4, mirror, 1, 1)));
    EXPECT_THAT(object.transform * pose.joints()[1] * vec4(1), is_near(vec4(4, mirror, 5, 1)));
    EXPECT_THAT(pose.bounds().high, is_near(vec3(4, 1, 4)));
    EXPECT_EQ(object.mirrored(), mirror < 0);
  }
}

TEST(Poses, TheBoundsOfABentMeshHoldItsVertices) {
  std::mt19937 random(7);
  const auto any = [&] { return std::uniform_real_distribution<float>(-2, 2)(random); };
  for (int round = 0; round < 30; ++round) {
    Gltf gltf = rigged_square();
    gltf.document["nodes"][0]["weights"] = {any(), any()};
    gltf.document["nodes"][2]["rotation"] = {any(), any(), any(), any()};
    gltf.document["nodes"][2]["translation"] = {0, 0, 2};
    gltf.document["animations"].erase(1);
    const Scene scene = load(gltf);
    const Pose pose(scene);
    const Bounds& bounds = pose.own_bounds(pose.objects()[0]);
    for (const Vertex& vertex : scene.vertices) {
      EXPECT_THAT(clamp(vertex.position, bounds.low, bounds.high), is_near(vertex.position));
    }
  }
}

TEST(Selection, AnimationsOfDifferentThingsPlayTogether) {
  Gltf gltf = textured_square();
  for (const auto& [path, value] :
       {std::pair{"translation", 1.0F}, {"translation", 2}, {"scale", 4}}) {
    animate(gltf, 0, path, "STEP", {value}, gltf.accessor("VEC3", Numbers(3, value)));
  }
  gltf.document["animations"][1]["name"] = "Läuft";
  gltf.document["animations"][0]["channels"].push_back(
      {{"sampler", 0}, {"target", {{"path", "pointer"}}}});
  const auto corner = [&](const Selection& selection) {
    return at(load(gltf, selection), 0, vec3(1)).x;
  };
  EXPECT_EQ(corner({}), 5);
  EXPECT_EQ(load(gltf).motion.duration, 4);
  EXPECT_EQ(corner({"Läuft"}), 3);
  EXPECT_EQ(corner({"2"}), 4);
  EXPECT_EQ(corner({"none"}), 1);
  EXPECT_THAT([&] { corner({"3"}); }, is_refused(R"(no animation "3" (it has 0, 1 "Läuft", 2))"));
  EXPECT_THAT([&] { corner({""}); }, is_refused("no animation"));
}

TEST(Cameras, ProjectAsTheFileSaysAndNeverCrop) {
  Gltf gltf = filmed_square();
  const auto seen = [&](const Selection& selection, float aspect, const vec3& point) {
    const Scene scene = load(gltf, selection);
    const vec4 clip = camera_of(Pose(scene, 1), aspect).view_projection * vec4(point, 1);
    return vec3(clip.x / clip.w, clip.y / clip.w, clip.z >= 0 && clip.z <= clip.w);
  };
  EXPECT_THAT(seen({}, 2, {4, 1, 2}), is_near(vec3(-0.25F, 0.25F, 1)));
  EXPECT_THAT(seen({.camera = "Side"}, 0.5F, {4, 1, 2}), is_near(vec3(-1, 0.25F, 1)));
  EXPECT_THAT(seen({.camera = "Plan"}, 4, {4, 1, 3}), is_near(vec3(0.125F, 0.5F, 1)));
  EXPECT_THAT(seen({.camera = "1"}, 1, {4, 1, 1}), is_near(vec3(0.25F, 0.25F, 0)));  // past zfar
  gltf.document["cameras"][0]["perspective"].update({{"aspectRatio", 1}, {"znear", 4.5}});
  EXPECT_THAT(seen({}, 0.5F, {4, 1, 2}), is_near(vec3(-0.5F, 0.125F, 0)));
  EXPECT_THAT(seen({}, 2, {3, 1, 2}), is_near(vec3(-0.2F, 0.2F, 1)));
  EXPECT_FALSE(load(gltf, {.camera = "fit"}).lens);
  EXPECT_THAT([&] { load(gltf, {.camera = "2"}); }, is_refused(R"((it has 0 "Side", 1 "Plan"))"));
}

TEST(Lights, ReplaceTheSunAndAreStoppedDownTogether) {
  Gltf gltf = filmed_square();
  Scene scene = load(gltf);
  const Pose pose(scene);
  EXPECT_THAT(pose.lighting().to_sun, is_near(vec3(0, 1, 0)));
  EXPECT_EQ(pose.lighting().sun, vec3(2));
  EXPECT_LT(length(vec3(sun_view_projection(pose) * vec4(3, 0, 0, 1))),
            1);  // with the sun overhead
  EXPECT_EQ(scene.lamps.at(0).light.color, vec3(1));
  gltf.document["extensions"]["KHR_lights_punctual"]["lights"][1]["intensity"] = 1e5;
  scene = load(gltf);
  EXPECT_THAT(scene.lighting.sun, is_near(vec3(6.283185F)));
  EXPECT_THAT(scene.lamps.at(0).light.color * 1e5F, is_near(vec3(6.283185F)));
}

}  // namespace
}  // namespace ferry::test::motion_test
