// A block that a route can't serve, or would change, gets another route and still draws right.
#include <fmt/core.h>

#include "vulkan/objects.hpp"

namespace ferry::test::choice_test {
namespace {

using testing::HasSubstr;

void draw_numbered(vk::Batch& batch) {
  for (std::uint32_t i = 0; i < 5; ++i) batch.draw(triangle, numbered(i));
}

TEST(Choice, APlainPerDrawBlockIsBatched) {
  Rig rig;
  const Probe probe{object_block + surface_block, "object.row", {"object.value", "surface.tint"}};
  const vk::Program program =
      value_of(rig.program(probe, {per_frame<Surface>("Surface"), per_draw<Object>(Slot{1, 0})}));
  ASSERT_EQ(program.routes().size(), 2);
  EXPECT_EQ(program.routes()[0].name, "Surface");
  EXPECT_EQ(program.routes()[0].route, Route::uniform);
  EXPECT_EQ(program.routes()[1].name, "object");
  EXPECT_EQ(program.routes()[1].route, Route::batch);
}

struct Palette {
  int row;
  float colours[4];
};
FERRY_FIELDS(Palette, row, colours);

TEST(Choice, PushDeclinesADynamicallyIndexedArray) {
  Rig rig;
  const Probe probe{"layout(set = 0, binding = 0) uniform P { int row; float colours[4]; } p;",
                    "p.row", std::vector<std::string>(4, "vec4(p.colours[int(gl_FragCoord.x)])"),
                    ReadIn::fragment};
  expect_error(rig.program(probe, {per_draw<Palette>("p", Route::push)}),
               ErrorCode::route_unavailable, {"push", "'p'", "index"});

  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Palette>("p")}, DrawnBy::host));
  EXPECT_EQ(pipeline.program.routes()[0].route, Route::dynamic);
  EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr("not push"));
  const Picture picture = rig.batch(pipeline, [](auto& batch) {
    batch.draw(triangle, Palette{0, {1, 2, 3, 4}});
  });
  EXPECT_EQ(picture.row(0, 4), (Row{{1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}, {4, 4, 4, 4}}));
}

TEST(Choice, AShaderThatReadsItsInstanceOrDrawIndexKeepsItsMeaning) {
  Rig rig;
  for (const std::string index : {"gl_InstanceIndex", "gl_BaseInstance", "gl_DrawID"}) {
    if (index != "gl_InstanceIndex" && !rig.device().shader_draw_parameters())
      GTEST_SKIP() << "the device has no draw parameters";
    const Probe probe{object_block, "object.row", {"object.value + " + index}, ReadIn::vertex};
    const Pipeline pipeline = rig.pipeline(rig.program(probe, {per_draw<Object>("object")}));
    EXPECT_EQ(pipeline.program.routes()[0].route, Route::batch) << index;
    expect_numbered(rig.batch(pipeline, draw_numbered), 5);
  }
}

TEST(Choice, AGeometryStageKeepsAFragmentBlockOutOfTheBatch) {
  Rig rig;
  if (!rig.device().features().geometryShader) GTEST_SKIP() << "the device has no geometry stage";
  const Probe probe{object_block, "object.row", {"object.value"}, ReadIn::fragment};
  const auto geometry = compile(Stage::geometry, R"(#version 460
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
      for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
    })");
  const Pipeline pipeline =
      rig.pipeline(rig.context().program(DrawnBy::ferry,
                                         {compile(Stage::vertex, probe.vertex_source()), geometry,
                                          compile(Stage::fragment, probe.fragment_source())},
                                         {per_draw<Object>("object")}));
  EXPECT_EQ(pipeline.program.routes()[0].route, Route::push);
  EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr("geometry"));
  expect_numbered(rig.batch(pipeline, draw_numbered), 5);
}

// Along a triangle's edge, derivatives come from helper invocations, which read the block too.
TEST(Choice, DerivativesOfABlocksValuesAreRightAtEdges) {
  Rig rig;
  const auto vertex = compile(Stage::vertex, R"(#version 460
    void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 1 : -1, gl_VertexIndex == 2 ? 1 : -1, 0, 1); })");
  const auto fragment = compile(Stage::fragment, "#version 460\n" + object_block + R"(
    layout(location = 0) out vec4 pixel;
    void main() { pixel = dFdx(object.value * gl_FragCoord.x); })");
  const Pipeline pipeline = rig.pipeline(
      rig.context().program(DrawnBy::ferry, {vertex, fragment}, {per_draw<Object>("object")}));
  const Picture picture =
      rig.batch(pipeline, [](auto& batch) { batch.draw(triangle, numbered(2)); });
  EXPECT_THAT(picture.pixels, testing::Each(testing::AnyOf(numbered(2).value, undrawn)));
  EXPECT_EQ(picture.row(0), Row{numbered(2).value});
}

TEST(Choice, AProgramWithoutTheBlockDoesNotKeepItsFamilyFromBatching) {
  Rig rig;
  const Probe with{object_block, "object.row", {"object.value"}};
  const Probe without{"", "10 + gl_InstanceIndex", {"vec4(9)"}, ReadIn::vertex};
  const auto programs =
      value_of(rig.context().family({{DrawnBy::ferry,
                                      {compile(Stage::vertex, with.vertex_source()),
                                       compile(Stage::fragment, with.fragment_source())}},
                                     {DrawnBy::host,
                                      {compile(Stage::vertex, without.vertex_source()),
                                       compile(Stage::fragment, without.fragment_source())}}},
                                    {per_draw<Object>("object", Route::batch)}));
  const Pipeline batched = rig.pipeline(programs[0]);
  const Pipeline instanced = rig.pipeline(programs[1]);
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    batched.use_in(pass);
    pass.batch(draw_numbered);
    instanced.use_in(pass);
    if (pass.prepare()) vkCmdDraw(cmd, 3, 2, 0, 0);
  });
  EXPECT_EQ(picture.row(4), Row{numbered(4).value});
  EXPECT_EQ(picture.row(11), (Row{{9, 9, 9, 9}}));
}

TEST(Choice, TheHostDrawsItsOwnInstances) {
  Rig rig;
  const Probe probe{
      object_block, "object.row + gl_InstanceIndex", {"object.value"}, ReadIn::vertex};
  for (const Route route : every_route) {
    if (route == Route::batch || !rig.has(route)) continue;
    const Pipeline pipeline =
        rig.pipeline(rig.program(probe, {per_draw<Object>("object", route)}, DrawnBy::host));
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
      pipeline.use_in(pass);
      for (const std::uint32_t i : {0U, 10U}) {
        if (pass.prepare(numbered(i))) vkCmdDraw(cmd, 3, 2, 0, 1);
      }
    });
    EXPECT_EQ(picture.row(0), Row{undrawn});
    EXPECT_EQ(picture.row(2), Row{numbered(0).value});
    EXPECT_EQ(picture.row(11), Row{numbered(10).value});
    EXPECT_EQ(picture.row(12), Row{numbered(10).value});
  }
}

TEST(Choice, WhatTheHostDrawsIsNeverBatched) {
  Rig rig;
  const Probe probe{object_block, "object.row", {"object.value"}};
  expect_error(rig.program(probe, {per_draw<Object>("object", Route::batch)}, DrawnBy::host),
               ErrorCode::route_unavailable, {"the host draws"});
}

TEST(Choice, APushBlockOfTheShadersOwnIsPushedOrBatched) {
  Rig rig;
  const Probe probe{"layout(push_constant) uniform Object { int row; vec4 value; } object;",
                    "object.row",
                    {"object.value", "object.value"}};
  for (const Route route : {Route::push, Route::batch}) {
    const Pipeline pipeline =
        rig.pipeline(rig.program(probe, {per_draw<Object>(push_slot, route)}));
    expect_numbered(rig.batch(pipeline, draw_numbered), 5, 2);
  }
  expect_error(rig.program(probe, {per_draw<Object>("object", Route::dynamic)}),
               ErrorCode::route_unavailable, {"push constants"});
  expect_error(rig.program(probe, {}), ErrorCode::missing_value, {"'object'", "declare it"});
}

TEST(Choice, AWrongStructIsAnErrorThatNamesBothSides) {
  Rig rig;
  const Probe probe{object_block, "object.row", {"object.value"}};
  expect_error(rig.program(probe, {per_draw<Palette>("object")}), ErrorCode::missing_member,
               {"'object'", "vec4 Object.value", "Palette"});
  expect_error(rig.program(probe, {per_draw<Object>("objcet")}), ErrorCode::not_found,
               {"'objcet'", "'object'"});
  expect_error(rig.program(probe, {per_draw<Object>("object"), per_frame<Object>("Object")}),
               ErrorCode::invalid_argument, {"twice"});
}

/// Draws materials of `Count` vectors without naming a route, and returns the route that they got.
template <std::size_t Count>
Route draw_layers(Rig& rig) {
  const Probe probe{
      object_block +
          fmt::format("layout(set = 0, binding = 0) uniform L {{ vec4 layers[{}]; }} l;", Count),
      "object.row",
      {"l.layers[0]", fmt::format("l.layers[{} - object.row]", Count - 1)}};
  const Pipeline pipeline = rig.pipeline(
      rig.program(probe, {per_material<Layers<Count>>("l"), per_draw<Object>("object")}));
  std::vector<vk::Material> materials(160);
  for (std::uint32_t i = 0; i < 160; ++i) {
    materials[i] = value_of(rig.context().material(pipeline.program, {}, Layers<Count>::from(i)));
  }
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 16; ++i) batch.draw(triangle, materials[i * 10], numbered(i));
  });
  for (std::uint32_t i = 0; i < 16; ++i) {
    EXPECT_EQ(picture.row(i, 2), (Row{shade(i * 10), shade(i * 9 + Count - 1)}));
  }
  return pipeline.program.routes()[0].route;
}

TEST(Inline, ServesThroughVulkan13AndThroughTheExtension) {
  for (const DeviceKind kind : {DeviceKind::full, DeviceKind::vulkan_1_1}) {
    Rig rig({.route_rules = "-batch"}, kind);
    if (!rig.has(Route::inline_block)) GTEST_SKIP() << "the device has no inline uniform blocks";
    EXPECT_EQ(draw_layers<16>(rig), Route::inline_block);
  }
}

TEST(Inline, SeveralBlocksInTwoSetsChangeApartBesidePushConstants) {
  Rig rig;
  if (!rig.has(Route::inline_block)) GTEST_SKIP() << "the device has no inline uniform blocks";
  const Probe probe{object_block + R"(
    layout(set = 0, binding = 3) uniform A { vec4 tint; } a;
    layout(set = 0, binding = 1) uniform B { vec4 tint; } b;
    layout(set = 2, binding = 0) uniform C { vec4 tint; } c;
    layout(set = 3, binding = 0) uniform D { vec4 tint; } unread;)",
                    "object.row",
                    {"a.tint", "b.tint", "c.tint", "c.tint", "object.value"}};
  std::vector blocks{per_draw<Object>("object", Route::push)};
  for (const char* name : {"a", "b", "c", "unread"}) {
    blocks.push_back(per_material<Surface>(name, Route::inline_block));
  }
  const Picture picture = rig.batch(rig.pipeline(rig.program(probe, blocks)), [](auto& batch) {
    for (std::uint32_t i = 0; i < 8; ++i) {
      batch.set("a", Surface{shade(i / 4)});
      batch.set("b", Surface{shade(10 + i / 3)});
      batch.set("c", Surface{shade(20 + i / 2)});
      batch.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 8; ++i) {
    const Pixel c = shade(20 + i / 2);
    EXPECT_EQ(picture.row(i, 5), (Row{shade(i / 4), shade(10 + i / 3), c, c, numbered(i).value}));
  }
}

TEST(Inline, FallsBackWhereTheFeatureIsOff) {
  Rig rig({.route_rules = "-batch"}, DeviceKind::no_extensions);
  EXPECT_EQ(draw_layers<16>(rig), Route::dynamic);
  expect_error(rig.program({surface_block, "0", {"surface.tint"}},
                           {per_material<Surface>("surface", Route::inline_block)}),
               ErrorCode::route_unavailable, {"inline", "'surface'"});
}

TEST(Inline, FallsBackForALargeBlock) {
  // On 1.1, ferry assumes the least total, so the block is too large even for a generous device.
  Rig rig({}, DeviceKind::vulkan_1_1);
  const InlineLimits& limits = rig.context().limits().inline_blocks;
  if (std::min(limits.max_block_bytes, limits.max_total_bytes) >= sizeof(Layers<257>)) {
    GTEST_SKIP() << "the device takes a block of this size inline";
  }
  EXPECT_EQ(draw_layers<257>(rig), Route::dynamic);
}

}  // namespace
}  // namespace ferry::test::choice_test
