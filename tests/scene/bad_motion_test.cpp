// Why files with bad animations, cameras and lights are refused.
#include <cmath>
#include <random>

#include "scene/moving.hpp"
#include "support/files.hpp"

namespace ferry::test::bad_motion_test {
namespace {

using testing::HasSubstr;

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
}  // namespace ferry::test::bad_motion_test
