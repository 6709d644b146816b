// Animations, cameras and lights: the poses that good files give, and why bad ones are refused.
#include <cmath>
#include <random>

#include <glm/trigonometric.hpp>

#include "scene/draw_list.hpp"
#include "scene/loading.hpp"
#include "support/files.hpp"

namespace ferry::test::motion_test {
namespace {

using glm::vec3;
using glm::vec4;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Numbers = std::vector<float>;

constexpr float half_root_2 = 0.70710678F;

/// Adds an animation of one channel. `output` is an accessor.
void animate(Gltf& gltf, int node, const char* path, const char* interpolation,
             const Numbers& times, int output) {
  const json sampler{{"input", gltf.accessor("SCALAR", times)},
                     {"output", output},
                     {"interpolation", interpolation}};
  const json channel{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
  gltf.add("animations",
           {{"samplers", json::array({sampler})}, {"channels", json::array({channel})}});
}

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

json& primitive_of(Gltf& gltf) { return gltf.document["meshes"][0]["primitives"][0]; }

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

/// Node 0 is a square that nodes 1 and 2 bend, with two morph targets. The animations drive node
/// 2's translation and then the weights.
Gltf rigged_square() {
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

auto is_refused(const std::string& cause) {
  return testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause));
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

/// The rigged square, with cameras at nodes 3 and 4, and lights at nodes 5 and 6.
Gltf filmed_square() {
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

/// Each case is a JSON pointer into filmed_square(), a value for it and part of the message.
/// Accessors 4 to 6 are joints, weights and inverse binds; 7 and 8 the first track's values and
/// times; 11 holds 1 and 0, and 12 a NaN; 13 to 15 are large, and hold nothing.
constexpr const char* bad_motion = R"case([
  ["/animations/0/channels/0/sampler", 1, "animations[0] uses sampler 1, but has 1"],
  ["/animations/0/channels/0/target/node", 9, "target.node is 9, but the file has 7 nodes"],
  ["/animations/0/channels/0/target/path", "colour", "unknown path \"colour\""],
  ["/animations/0/channels/0/target/path", "rotation", "output) has the wrong type"],
  ["/animations/0/channels/0/target/path", "weights", "nodes[2], which has no morph targets"],
  ["/animations/0/channels/1", {"sampler": 0, "target": {"node": 2, "path": "translation"}}, "twice"],
  ["/animations/0/channels/0", {"sampler": 0}, "channels[0].target is missing"],
  ["/animations/0/samplers/0/interpolation", "linear", "unknown interpolation"],
  ["/animations/0/samplers/0/interpolation", "CUBICSPLINE", "has 2 elements, where 6 are needed"],
  ["/animations/0/samplers/0/input", 11, "are out of order: 0 s follows 1 s"],
  ["/animations/0/samplers/0/input", 12, "input) is not a finite number"],
  ["/animations/0/samplers/0/input", 13, "numbers in animation keys, and the limit is"],
  ["/animations/0/samplers/0/input", 7, "input) has the wrong type"],
  ["/animations/1/samplers/0/output", 11, "has 2 elements, where 4 are needed"],
  ["/accessors/8/count", 0, "animations[0].samplers[0] has no keys"],
  ["/nodes/2/matrix", [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], "nodes[2], which has a matrix"],
  ["/nodes/1/scale", [1, 1, 2e14], "s, nodes[0] reaches more than 1e+15 from the origin"],
  ["/nodes/0/weights", [1], "2 morph targets but 1 weights"],
  ["/meshes/0/primitives/1", {"attributes": {}, "targets": [{}]}, "with 2 and with 1 morph targets"],
  ["/meshes/0/primitives/0/targets/0/POSITION", 7, "has 2 elements, where 4"],
  ["/meshes/0/primitives/0/targets/0/POSITION", 14, "has 2000000000 elements, where 4"],
  ["/meshes/0/primitives/0/attributes/WEIGHTS_0", 16, "negative weight -1"],
  ["/skins/0/joints", [], "skins[0] has no joints"],
  ["/skins/0/joints", [2], "uses joint 1, but its skin has 1"],
  ["/skins/0/joints", [1, 2, 3], "3 joints but 2 inverseBindMatrices"],
  ["/skins/0/joints/0", 7, "joints[0] is 7, but the file has 7 nodes"],
  ["/skins/0/inverseBindMatrices", 15, "2000000000 joints, and the limit is"],
  ["/nodes/3/camera", 2, "the file has 2 cameras"],
  ["/nodes/4/translation", [1e30, 0, 0], "nodes[4] reaches more than"],
  ["/cameras/0/type", "fisheye", "fisheye"],
  ["/cameras/0/perspective", {"znear": 1}, "perspective.yfov is missing"],
  ["/cameras/0/perspective/yfov", 45, "must be in radians"],
  ["/cameras/0/perspective/znear", 0, "cameras[0].perspective.znear is 0, and must be positive"],
  ["/cameras/0/perspective/zfar", 0.25, "must be beyond znear"],
  ["/cameras/0/perspective/aspectRatio", -1, "aspectRatio is -1"],
  ["/cameras/0", {"type": "orthographic",
     "orthographic": {"xmag": 0, "ymag": 1, "znear": 0, "zfar": 1}}, "xmag is 0"],
  ["/nodes/5/extensions/KHR_lights_punctual/light", 2, "is 2, but the file has 2 lights"],
  ["/nodes/5/translation", [1e30, 0, 0], "nodes[5] reaches more than"],
  ["/extensions", 1, "the file has 0 lights"],
  ["/extensions/KHR_lights_punctual/lights/0", {"type": "spot"}, "pot"],
  ["/extensions/KHR_lights_punctual/lights/0/type", "area", "lights[0] has the unknown type"],
  ["/extensions/KHR_lights_punctual/lights/0/intensity", -1, "lights[0].intensity is -1"],
  ["/extensions/KHR_lights_punctual/lights/0/range", -1, "lights[0].range is -1"],
  ["/extensions/KHR_lights_punctual/lights/0/color", [1, 1], "has 2 elements, and must have 3"],
  ["/extensions/KHR_lights_punctual/lights/0/spot/innerConeAngle", 1, "cone angles of 1 and 0.78"]
])case";

TEST(Refusals, NameTheCause) {
  Gltf good = filmed_square();
  good.accessor("SCALAR", {1, 0});
  good.accessor("SCALAR", {0, std::nanf("")});
  for (const char* type : {"SCALAR", "VEC3", "MAT4"}) {
    good.add("accessors", {{"componentType", 5126}, {"type", type}, {"count", 2000000000}});
  }
  good.accessor("VEC4", Numbers(16, -1));
  EXPECT_EQ(load(good).objects.size(), 1U);
  for (const json& row : json::parse(bad_motion)) {
    Gltf gltf = good;
    gltf.document[json::json_pointer(row[0].get<std::string>())] = row[1];
    EXPECT_THAT([&] { load(gltf); }, is_refused(row[2])) << row;
  }
}

TEST(Refusals, LimitsHoldForTheWholeScene) {
  Gltf lit = filmed_square();
  const json lamp = lit.document["nodes"][5];
  for (int i = 0; i < 1023; ++i) lit.add("nodes", lamp);
  EXPECT_THAT([&] { load(lit); }, is_refused("1025 lights, and the limit is 1024"));

  // Refused by their counts, before they are read.
  Gltf large = rigged_square();
  const auto blank = [&](const char* type, int count) {
    return large.add("accessors", {{"componentType", 5126}, {"type", type}, {"count", count}});
  };
  primitive_of(large)["attributes"]["POSITION"] = blank("VEC3", 1 << 23);
  EXPECT_THAT([&] { load(large); }, is_refused("8388608 vertices that the animation deforms"));
  primitive_of(large)["attributes"]["POSITION"] = blank("VEC3", 1 << 22);
  large.document["animations"].erase(1);
  primitive_of(large)["targets"] = std::vector<json>(65, {{"POSITION", 0}});
  EXPECT_THAT([&] { load(large); }, is_refused("morph target displacements, and the limit is"));
  primitive_of(large).erase("targets");
  for (int set = 1; set < 9; ++set)
    primitive_of(large)["attributes"]["JOINTS_" + std::to_string(set)] = 4;
  EXPECT_THAT([&] { load(large); }, is_refused("joint influences, and the limit is"));
}

TEST(Refusals, DamageIsRefusedOrLeavesEveryIndexInRange) {
  std::mt19937 random(1);
  const std::string whole = filmed_square().glb();
  const ScratchFolder folder;
  int loaded = 0;
  for (int round = 0; round < 400; ++round) {
    std::string glb = whole;
    const std::size_t digit = glb.find_first_of("0123456789", random() % glb.size());
    glb[round % 2 == 0 && digit != std::string::npos ? digit : random() % glb.size()] =
        static_cast<char>('0' + random() % 10);
    try {
      const Scene scene = load_gltf(write_file(folder / "a.glb", glb));
      const Motion& motion = scene.motion;
      for (const Deformation& bent : motion.deformations) {
        for (const ShapeVertex& vertex :
             motion.shapes.at(bent.shape).vertices.of(motion.vertices)) {
          for (const Influence& pull : vertex.influences.of(motion.influences)) {
            ASSERT_LT(pull.joint, bent.joints.count);
          }
          for (const Displacement& move : vertex.displacements.of(motion.displacements)) {
            ASSERT_LT(move.target(), bent.weights.count);
          }
        }
      }
      ++loaded;
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), HasSubstr("a.glb: "));
    }
  }
  EXPECT_THAT(loaded, testing::AllOf(testing::Gt(40), testing::Lt(360)));
}

}  // namespace
}  // namespace ferry::test::motion_test
