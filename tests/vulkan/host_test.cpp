// The host's own layouts, sets and push constants: beside ferry's, and with no program at all.
#include <glm/matrix.hpp>

#include "vulkan/host_objects.hpp"

namespace ferry::test::host_test {
namespace {

/// Not Object, since lay_out() keeps an array an array.
struct Marker {
  int row;
  glm::vec4 value;

  static Marker of(std::uint32_t row, const Pixel& p) {
    return {static_cast<int>(row), {p[0], p[1], p[2], p[3]}};
  }
};
FERRY_FIELDS(Marker, row, value);

class BlockArrays : public testing::Test {
 protected:
  static constexpr std::uint32_t count = 20;

  /// Draws every block of one copy.
  void draw_all(VkCommandBuffer cmd, VkDescriptorSet set, std::optional<std::uint32_t> copy) const {
    for (std::uint32_t i = 0; i < count; ++i)
      pipeline.draw(cmd, set, value_of(array.offset(i, copy)));
  }

  /// Changes all blocks in the first frame and a fifth of them in each other, and publishes.
  void edit(const Shot& shot, std::uint32_t frame) {
    expected.push_back(frame == 0 ? Row(count) : expected.back());
    for (std::uint32_t i = 0; i < count; ++i) {
      if (frame != 0 && i % 5 != frame % 5) continue;
      expected.back()[i] = shade(frame * 100 + i);
      value_of(array.update(i, Marker::of(i, expected.back()[i])));
    }
    value_of(array.publish(shot.frame()));
  }

  void expect_edits(const std::vector<Picture>& pictures) const {
    ASSERT_EQ(pictures.size(), expected.size());
    for (std::size_t frame = 0; frame < pictures.size(); ++frame) {
      for (std::size_t i = 0; i < count; ++i) {
        EXPECT_EQ(pictures[frame].row(i), Row{expected[frame][i]}) << frame << ", " << i;
      }
    }
  }

  Rig rig;
  OneBuffer uniform{rig, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};
  HostPipeline pipeline{
      rig,
      {"layout(binding = 0) uniform M { int row; vec4 value; } m;", "m.row", {"m.value"}},
      uniform};
  vk::BlockArray<Marker> array =
      value_of(rig.context().block_array<Marker>({count, Rig::frames_in_flight}));
  std::vector<Row> expected;
};

TEST_F(BlockArrays, FeedTheHostsPipelineThroughSetsOfTheFrame) {
  expect_edits(rig.frames(8, [&](Shot& shot, std::uint32_t frame) {
    edit(shot, frame);
    vk::Stream stream = shot.frame().stream();
    VkDescriptorSet set = value_of(stream.allocate_set(uniform.layout()));
    uniform.write(set, array.descriptor());
    value_of(stream.finish());
    shot.render([&] { draw_all(shot.cmd(), set, std::nullopt); });
  }));
}

TEST_F(BlockArrays, FeedLastingSetsThatAreDroppedInFlight) {
  expect_edits(rig.frames(8, [&](Shot& shot, std::uint32_t frame) {
    edit(shot, frame);
    const vk::LastingSet set = uniform.lasting(array.descriptor());
    shot.render([&] { draw_all(shot.cmd(), set.handle(), std::nullopt); });
  }));
}

TEST_F(BlockArrays, GiveFreshDataToCommandsThatWereRecordedOnce) {
  const vk::LastingSet set = uniform.lasting(array.descriptor());
  Secondaries pool(rig);
  std::vector<VkCommandBuffer> recorded(array.copies());
  for (std::uint32_t copy = 0; copy < array.copies(); ++copy) {
    recorded[copy] = pool.record([&](auto cmd) { draw_all(cmd, set.handle(), copy); });
  }
  expect_edits(rig.frames(10, [&](Shot& shot, std::uint32_t frame) {
    edit(shot, frame);
    shot.execute({&recorded[frame % array.copies()], 1});
  }));
}

struct Lamp {
  float power;
  glm::vec2 cone;
};
FERRY_FIELDS(Lamp, power, cone);

struct Mixed {
  float first;
  glm::vec3 a, b;
  bool on;
  glm::mat3 turn;
  float weights[3];
  std::array<Lamp, 2> lamps;
  glm::mat2 flat;
  std::int8_t narrow;
  Lamp lamp;
  glm::vec3 corners[2];
  float last;
};
FERRY_FIELDS(Mixed, first, a, b, on, turn, weights, lamps, (flat, "flat_"), narrow, lamp, corners,
             last);

/// What GLSL reads of `value` in the second block of an array, where the first is left alone.
Row received(const Mixed& value, Packing packing) {
  const bool storage = packing == Packing::std430;
  const Probe probe{
      std::string("struct Lamp { float power; vec2 cone; };\n") +
          (storage ? "layout(binding = 0, std430) readonly buffer"
                   : "layout(binding = 0) uniform") +
          R"( M { float first; vec3 a, b; bool on; mat3 turn; float weights[3]; Lamp lamps[2];
                  mat2 flat_; int narrow; Lamp lamp; vec3 corners[2]; float last; } m;)",
      "m.on ? 0 : 1",
      {"vec4(m.first, m.a)", "vec4(m.b, m.on)", "vec4(m.turn[0], m.weights[0])",
       "vec4(m.turn[1], m.weights[1])", "vec4(m.turn[2], m.weights[2])",
       "vec4(m.lamps[0].power, m.lamps[0].cone, 0)", "vec4(m.lamps[1].power, m.lamps[1].cone, 0)",
       "vec4(m.flat_[0], m.flat_[1])", "vec4(m.narrow, m.lamp.power, m.lamp.cone)",
       "vec4(m.corners[0], 0)", "vec4(m.corners[1], m.last)"}};
  Rig rig;
  const OneBuffer layout(rig, storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC
                                      : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
  const HostPipeline pipeline(rig, probe, layout);
  auto array = value_of(rig.context().block_array<Mixed>({.count = 2, .packing = packing}));
  value_of(array.update(1, value));
  const vk::LastingSet set = layout.lasting(array.descriptor());
  const auto pictures = rig.shoot([&](Shot& shot) {
    value_of(array.publish(shot.frame()));
    shot.render([&] {
      for (const auto i : {0U, 1U})
        pipeline.draw(shot.cmd(), set.handle(), value_of(array.offset(i)));
    });
  });
  EXPECT_EQ(pictures[0].row(1, probe.values.size()), Row(probe.values.size()));
  return pictures[0].row(0, probe.values.size());
}

TEST(Packings, AgreeWithGlsl) {
  const Mixed value{1,
                    {2, 3, 4},
                    {5, 6, 7},
                    true,
                    {10, 11, 12, 13, 14, 15, 16, 17, 18},
                    {20, 21, 22},
                    {{{30, {31, 32}}, {33, {34, 35}}}},
                    {40, 41, 42, 43},
                    -50,
                    {51, {52, 53}},
                    {{60, 61, 62}, {63, 64, 65}},
                    66};
  const Row expected{{1, 2, 3, 4},      {5, 6, 7, 1},    {10, 11, 12, 20}, {13, 14, 15, 21},
                     {16, 17, 18, 22},  {30, 31, 32, 0}, {33, 34, 35, 0},  {40, 41, 42, 43},
                     {-50, 51, 52, 53}, {60, 61, 62, 0}, {63, 64, 65, 66}};
  EXPECT_EQ(received(value, Packing::std140), expected);
  EXPECT_EQ(received(value, Packing::std430), expected);
}

TEST(Packings, AnArrayOfBlocksRefusesARuntimeArray) {
  const Rig rig;
  expect_error(
      rig.context().block_array<std::span<float>>({.count = 1, .packing = Packing::std430}),
      ErrorCode::unsupported, {"fixed size"});
}

class Beside : public RouteTest {
 protected:
  Rig rig;
  OneBuffer uniform{rig, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};
  gpu::Buffer buffer = gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(green)),
                                              VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  vk::LastingSet green_set = uniform.lasting({buffer.handle(), 0, sizeof green});
};

INSTANTIATE_TEST_SUITE_P(On, Beside, testing::ValuesIn(every_route), route_name);

TEST_P(Beside, TheHostsSetsAndPushConstantsAreLeftAlone) {
  const Probe probe{object_block + surface_block + R"(
    layout(set = 2, binding = 0) uniform After { vec4 tint; } after;
    layout(push_constant) uniform Pushed { vec4 tint; } pushed;)",
                    "object.row",
                    {"object.value", "surface.tint", "after.tint", "pushed.tint"}};
  const auto programs = rig.family({probe}, {per_draw<Object>("object", GetParam())},
                                   {.host_sets = {{0, uniform.layout()}, {2, uniform.layout()}},
                                    .host_push_ranges = {{both_stages, 0, sizeof(Pixel)}}});
  if (GetParam() == Route::push) {
    expect_error(programs, ErrorCode::route_unavailable, {"push", "host"});
    return;
  }
  const Pipeline pipeline = rig.pipeline(value_of(programs).front());
  VkPipelineLayout layout = pipeline.program.layout();
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    bind_set(cmd, layout, 0, green_set.handle(), 0);
    bind_set(cmd, layout, 2, green_set.handle(), 0);
    pipeline.use_in(pass);
    for (std::uint32_t i = 0; i < 6; ++i) {
      if (i % 3 == 0)
        vkCmdPushConstants(cmd, layout, both_stages, 0, sizeof(Pixel), shade(i).data());
      pass.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 6; ++i) {
    EXPECT_EQ(picture.row(i, 4), (Row{numbered(i).value, green, green, shade(i / 3 * 3)}));
  }
}

TEST_P(Beside, AllIsBoundAgainAfterTheHostsOwnDraw) {
  const HostPipeline own(rig, {surface_block, "63", {"surface.tint"}}, uniform);
  const Probe probe{object_block + surface_block, "object.row", {"object.value", "surface.tint"}};
  const Pipeline pipeline = rig.pipeline(rig.program(
      probe, {per_material<Surface>("surface"), per_draw<Object>("object", GetParam())}));
  const vk::Material material =
      value_of(rig.context().material(pipeline.program, {}, Surface{red}));
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    pipeline.use_in(pass);
    pass.set(material);
    pass.set(numbered(0));
    // The draws differ only in their column, so nothing but forget_bindings() makes ferry bind.
    for (int x = 0; x < 2; ++x) {
      pass.scissor({{x, 0}, {1, Picture::height}});
      pass.draw(triangle);
      own.draw(cmd, green_set.handle(), 0);
      pass.forget_bindings();
      pipeline.use_in(pass);
    }
    pass.scissor({{0, 0}, {2, Picture::height}});
    pass.draw(triangle, numbered(1));
  });
  EXPECT_EQ(picture.row(0, 2), (Row{numbered(0).value, red}));
  EXPECT_EQ(picture.row(1, 2), (Row{numbered(1).value, red}));
  EXPECT_EQ(picture.row(63), Row{green});
}

}  // namespace
}  // namespace ferry::test::host_test
