// Structs arrive right through the WGSL that ferry writes for them.
#include <gmock/gmock.h>
#include <glm/matrix.hpp>

#include "random/carrier.hpp"
#include "random/random_type.hpp"
#include "random/wgsl_bits.hpp"
#include "webgpu/rig.hpp"

namespace ferry::test::structs_test {
namespace {

using testing::HasSubstr;

/// One random struct, in a record beside another block where the route has records.
void try_seed(std::uint64_t seed, Way way) {
  Rig rig(way);
  Dice dice(seed);
  const bool stored = seed % 8 == 3;
  if (stored && (way.route == Route::batch || way.chunks)) return;
  TypeOptions options{
      .numbers = dice.pick({6U, 16U, 32U, 60U}),
      .halves = wgpuDeviceHasFeature(rig.device.handle(), WGPUFeatureName_ShaderF16) &&
                dice.one_in(4) && !stored,
      .sequence = stored};
  if (seed % 4 == 0) options.padded_for = Packing::wgsl_uniform;
  const RandomType type(dice, options);
  std::vector<RandomValue> values;
  while (values.size() < 6) {
    RandomValue value(dice, type.host());
    if (!stored || value.length == longest_sequence) values.push_back(std::move(value));
  }
  Probe probe{"object(draw).row"};
  for (const auto& [path, bits] : values[0].numbers)
    probe.values.push_back(
        bits_of((stored ? "b" : "b(draw)") + path, scalar_at(type.host(), path)));

  with_carrier(type.host(), [&]<class C>(Tag<C>) {
    const auto program =
        rig.context.program(DrawnBy::ferry, probe.wgsl(),
                            {per_draw<C>("b", way.route), per_draw<Object>("object", way.route)});
    SCOPED_TRACE("\n" + describe(type.host()) + value_of(program).wgsl());
    const Pipeline pipeline = rig.pipeline(program);
    Shot shot(rig);
    shot.batch(pipeline, [&](webgpu::Batch& batch) {
      // Three draws that differ in the struct alone, so that a lane takes it, and then three more.
      for (std::uint32_t i = 0; i < 6; ++i)
        batch.draw(points(probe.values.size()), C(values[i]), Object{i < 3 ? 0 : i});
    });
    const Picture picture = shot.submit();
    for (std::uint32_t i = 2; i < 6; ++i) {
      Words expected;
      for (const auto& [path, bits] : values[i].numbers)
        expected.push_back(static_cast<std::uint32_t>(bits));
      EXPECT_EQ(picture.row(i < 3 ? 0 : i, expected.size()), expected) << "draw " << i;
    }
  });
}

class Structs : public testing::TestWithParam<Way> {
 protected:
  Rig rig{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(On, Structs, testing::ValuesIn(every_way), way_name);

TEST_P(Structs, EveryNumberOfARandomStructArrives) {
  for (const std::uint64_t seed : seeds(8)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    try_seed(seed, GetParam());
    if (HasFailure()) return;
  }
}

struct Matrices {
  glm::mat3 square;
  float x;
  glm::mat3x2 wide;
  float y;
  int id;
  glm::mat4 large;
};
FERRY_FIELDS(Matrices, square, x, wide, y, id, large);

TEST_P(Structs, TwoRowMatricesAreNotPaddedAsInStd140) {
  const std::vector<std::string> reads{
      "square[0][0]", "square[1][0]", "square[2][2]", "x", "wide[1][0]", "wide[2][1]", "y",
      "large[3][3]"};
  Probe probe{"0"};
  for (const std::string& read : reads) probe.values.push_back("u32(b(draw)." + read + ")");
  const Pipeline pipeline = rig.pipeline(probe, {per_draw<Matrices>("b", GetParam().route)});
  const Matrices value{
      {1, 2, 3, 4, 5, 6, 7, 8, 9}, 10, {11, 12, 13, 14, 15, 16}, 17, 18, glm::mat4(19)};
  Shot shot(rig);
  value_of(shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.set(value);
    pass.draw(points(reads.size()));
    // The float follows the matrix, which starts at 56, after 24 bytes and not 48.
    EXPECT_THAT(value_of(pass.dump("b")),
                testing::AllOf(HasSubstr("48 float x"), HasSubstr("80 float y"),
                               HasSubstr("96 mat4 large")));
  }));
  EXPECT_EQ(shot.submit().row(0, reads.size()), (Words{1, 4, 9, 10, 13, 16, 17, 19}));
}

template <std::size_t N>
struct Awkward {
  std::uint32_t type;
  std::uint32_t spaced;
  bool flags[N];
};
FERRY_FIELDS(Awkward<2>, type, (spaced, "a b }"), flags);

TEST_P(Structs, NamesThatWgslRefusesAreMadeSafeAndBareValuesServe) {
  const Probe probe{
      "0",
      {"b(draw).type_", "b(draw).a_b", "select(5u, 6u, flag(b(draw)))", "list(draw)[2]"},
      "\xEF\xBB\xBF/* /* fn */ @compute */ // list(0)\r\n"
      "fn flag(a: Awkward_2) -> bool { return a.flags[1]; }"};
  using List = std::array<std::uint32_t, 3>;
  const Pipeline pipeline = rig.pipeline(probe, {per_draw<Awkward<2>>("b", GetParam().route),
                                                 per_material<List>("list", GetParam().route)});
  Shot shot(rig);
  shot.batch(pipeline, [&](auto& batch) {
    batch.draw(points(4), Awkward<2>{3, 4, {false, true}}, List{7, 8, 9});
  });
  EXPECT_EQ(shot.submit().row(0, 4), (Words{3, 4, 6, 9}));
}

struct Skin {
  std::array<std::uint32_t, 900> joints;
  bool on;
};
FERRY_FIELDS(Skin, joints, on);

TEST_P(Structs, MembersOfALargeBlockAreReadWithoutCopyingIt) {
  using Flags = std::array<bool, 2>;
  const Probe probe{"0",
                    {"skin_joints(draw, 897 + x)", "u32(skin_on(draw))", "u32(flags_at(x - 1))"}};
  const Pipeline pipeline =
      rig.pipeline(probe, {per_draw<Skin>("skin", GetParam().route), per_frame<Flags>("flags")});
  EXPECT_THAT(pipeline.program.wgsl(), testing::Not(HasSubstr("ferry_load")));
  Skin skin{{}, true};
  skin.joints[897] = 7;
  Shot shot(rig);
  shot.batch(pipeline, [&](auto& batch) { batch.draw(points(3), skin, Flags{false, true}); });
  EXPECT_EQ(shot.submit().row(0, 3), (Words{7, 1, 1}));
}

TEST(Declarations, ALocalHidesANameOnlyInItsScope) {
  Rig rig;
  const auto needs_map = [&](const std::string& function) {
    const Pipeline pipeline =
        rig.pipeline({"0", {"f(1)"}, function}, {},
                     {webgpu::texture("map", Frequency::per_frame, WGPUTextureSampleType_Uint)});
    return !Shot(rig).pass([&](auto& pass) {
      pipeline.use_in(pass);
      pass.draw(points(1));
    });
  };
  const std::string read = "textureDimensions(map).x";
  EXPECT_FALSE(needs_map("fn f(map: u32) -> u32 { return map; }"));
  EXPECT_FALSE(needs_map("fn f(n: u32) -> u32 { var map: u32 = n; { return map; } }"));
  EXPECT_TRUE(needs_map("fn f(n: u32) -> u32 { let function = " + read + "; return n; }"));
  EXPECT_TRUE(needs_map("fn f(n: u32) -> u32 { let map = " + read + "; return map; }"));
  EXPECT_TRUE(needs_map("fn f(n: u32) -> u32 { for (var map = 0u; map < n; map++) {} return " +
                        read + "; }"));
}

TEST(Declarations, OnlyAnAssignmentOrAnAddressMakesAnArrayWritable) {
  const Rig rig;
  const auto writes = [&](const std::string& body) {
    const auto program = rig.context.program(
        DrawnBy::ferry, "@compute @workgroup_size(1) fn main() { " + body + " }", {},
        {webgpu::storage_array<std::uint32_t>("ids", Frequency::per_frame,
                                              webgpu::Access::read_write)});
    return rig.pipeline(program).program.wgsl().find("read_write") != std::string::npos;
  };
  EXPECT_FALSE(writes("let a = 1u & ids[0]; let b = true && ids[0] < arrayLength(&ids);"));
  EXPECT_TRUE(writes("ids[0] += 1u;"));
  EXPECT_TRUE(writes("let p = &ids[0]; *p = 1u;"));
}

struct Shadowed {
  std::uint32_t shadow_id;
};
FERRY_FIELDS(Shadowed, shadow_id);

TEST(Declarations, AnAccessorThatTwoMembersClaimIsRefused) {
  const Rig rig;
  const auto program = [&](const std::string& read) {
    return rig.context.program(DrawnBy::ferry, Probe{"0", {read}}.wgsl(),
                               {per_frame<Shadowed>("light"), per_frame<Object>("light_shadow")});
  };
  expect_error(program("light_shadow_id()"), ErrorCode::ambiguous, {"'light'", "'light_shadow'"});
  EXPECT_NO_THROW(std::ignore = rig.pipeline(program("light_shadow().id")));
}

TEST(Declarations, TwoBlockArraysShareAShader) {
  const Rig rig;
  const auto array = value_of(rig.context.block_array<Awkward<2>>({.count = 1}));
  EXPECT_NO_THROW(std::ignore = rig.device.shader(value_of(array.wgsl("first", 0)) +
                                                  value_of(array.wgsl("second", 1))));
}

TEST(Declarations, WhatWebGpuCannotExpressIsNamed) {
  const Rig rig;
  const auto program = [&](const std::vector<BlockDeclaration>& blocks,
                           const std::string& more = "") {
    return rig.context.program(DrawnBy::ferry, object_probe.wgsl() + more, blocks);
  };
  using enum ErrorCode;
  for (const Route route : {Route::push, Route::inline_block, Route::push_descriptor}) {
    if (route == Route::push && rig.context.limits().max_push_bytes != 0) continue;
    expect_error(program({per_draw<Object>("object", route)}), route_unavailable,
                 {to_string(route), "'object'", "unavailable"});
  }
  expect_error(program({per_frame<Object>("object", Route::batch)}), route_unavailable, {"index"});
  expect_error(program({per_draw<double>("mass")}), unsupported, {"'mass'", "64-bit"});
  for (const char* name : {"target", "sampler", "mat2x2"})
    expect_error(program({per_draw<Object>(name)}), invalid_argument, {name});
  expect_error(program({per_draw<Object>("a() {} fn b")}), invalid_argument, {"identifier"});
  expect_error(program({per_draw<Object>(Slot{0, 0})}), invalid_argument, {"name"});
  expect_error(program({per_draw<Object>("a"), per_frame<Object>("a")}), invalid_argument,
               {"twice"});
  expect_error(program({}, "@vertex fn other() {}"), ambiguous, {"'other'"});
  expect_error(rig.context.program(DrawnBy::ferry, "/* unclosed", {}), invalid_argument,
               {"vertex"});
  expect_error(program({per_frame<std::array<glm::vec4, 5000>>("large")}), limit_exceeded,
               {"'large'", std::to_string(rig.device.limits().maxUniformBufferBindingSize)});
}

TEST(Declarations, WhatMergingWouldChangeTakesAnotherRoute) {
  const Rig rig;
  const auto route_of = [&](DrawnBy drawn_by, const Probe& probe) {
    return value_of(rig.context.program(drawn_by, probe.wgsl(), {per_draw<Object>("object")}))
        .routes()[0]
        .route;
  };
  EXPECT_EQ(route_of(DrawnBy::ferry, object_probe), Route::batch);
  EXPECT_EQ(route_of(DrawnBy::host, object_probe), Route::dynamic);
  EXPECT_EQ(route_of(DrawnBy::ferry, {"0", {"subgroupAdd(object(draw).id)"}}), Route::dynamic);
}

TEST(Declarations, OnlyRecordsWaiveTheUniformityRuleAndNoLineMoves) {
  const Rig rig;
  const auto first_line = [&](Route route, const std::string& start) {
    const Probe probe{"0", {"object(draw).id"}, start};
    const auto pipeline = rig.pipeline(probe, {per_draw<Object>("object", route)});
    return pipeline.program.wgsl().substr(0, pipeline.program.wgsl().find('\n'));
  };
  const std::string own = "diagnostic(warning, derivative_uniformity);";
  EXPECT_EQ(first_line(Route::dynamic, "// 1"), "// 1");
  EXPECT_EQ(first_line(Route::batch, "// 1"), "diagnostic(off, derivative_uniformity); // 1");
  EXPECT_EQ(first_line(Route::batch, own), own);
}

}  // namespace
}  // namespace ferry::test::structs_test
