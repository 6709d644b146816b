// A draw reads its material as it was when the draw was recorded, on every route.
#include <fmt/core.h>

#include "vulkan/objects.hpp"

namespace ferry::test::materials_test {
namespace {

using testing::HasSubstr;

const Probe textured{
    object_block + surface_block + albedo_sampler, "object.row", {"surface.tint", sample_albedo}};

class Materials : public MaterialTest<RouteTest> {
 protected:
  static std::vector<BlockDeclaration> blocks() {
    return {per_material<Surface>("surface", GetParam()), per_draw<Object>("object")};
  }

  /// What `textured` draws with material(index).
  static Row look(std::uint32_t index) { return {shade(index), alternate_colour(index)}; }
};

INSTANTIATE_TEST_SUITE_P(On, Materials, testing::ValuesIn(every_route), route_name);

TEST_P(Materials, EachDrawReadsItsOwn) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks()));
  std::vector<vk::Material> materials(300);
  for (std::uint32_t i = 0; i < 300; ++i) materials[i] = material(pipeline, i);
  const auto of_draw = [](std::uint32_t i) { return i / 3 * 13; };

  const Picture as_argument = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 64; ++i) batch.draw(triangle, materials[of_draw(i)], numbered(i));
  });
  const Picture by_set = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 64; ++i) {
      batch.set(materials[of_draw(i)]);
      batch.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 64; ++i) EXPECT_EQ(as_argument.row(i, 2), look(of_draw(i))) << i;
  EXPECT_EQ(by_set.pixels, as_argument.pixels);
}

TEST_P(Materials, AnEditOrAnUndoReachesOnlyLaterDraws) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks()));
  vk::Material edited = material(pipeline, 0);
  const vk::Material snapshot = edited;
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    batch.draw(triangle, edited, numbered(0));
    batch.draw(triangle, edited, numbered(1));
    value_of(edited.set(Surface{shade(1)}));
    batch.draw(triangle, edited, numbered(2));
    value_of(edited.bind("albedo", textures.alternate(1)));
    batch.draw(triangle, edited, numbered(3));
    EXPECT_EQ(value_of(edited.get<Surface>()).tint, shade(1));
    batch.draw(triangle, snapshot, numbered(4));
    edited = snapshot;
    batch.draw(triangle, edited, numbered(5));
  });
  for (const std::size_t y : {0U, 1U, 4U, 5U}) EXPECT_EQ(picture.row(y, 2), look(0)) << y;
  EXPECT_EQ(picture.row(2, 2), (Row{shade(1), red}));
  EXPECT_EQ(picture.row(3, 2), look(1));
  EXPECT_EQ(value_of(edited.get<Surface>()).tint, shade(0));
}

TEST_P(Materials, AreEditedAndDestroyedWhileRecordedAndInFlight) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks()));
  vk::Material kept = material(pipeline, 0);
  const auto pictures = rig.frames(8, [&](Shot& shot, std::uint32_t frame) {
    value_of(kept.set(Surface{shade(frame)}));
    shot.batch(pipeline, [&](auto& batch) {
      batch.draw(triangle, kept, numbered(0));
      for (std::uint32_t i = 1; i < 10; ++i) {
        batch.draw(triangle, material(pipeline, frame * 100 + i), numbered(i));
      }
      batch.set(material(pipeline, frame * 100 + 10));
      const vk::Material takes_its_place = material(pipeline, 999);
      batch.draw(triangle, numbered(10));
    });
  });
  for (std::uint32_t frame = 0; frame < 8; ++frame) {
    EXPECT_EQ(pictures[frame].row(0, 2), (Row{shade(frame), red}));
    for (std::uint32_t i = 1; i <= 10; ++i) {
      EXPECT_EQ(pictures[frame].row(i, 2), look(frame * 100 + i)) << frame << ", " << i;
    }
  }
}

TEST_P(Materials, AWriteChangesOnlyItsBytesAndNotTheNextBinding) {
  Probe probe{object_block + R"(
    layout(set = 0, binding = 0) uniform Six { vec4 layers[6]; } six;
    layout(set = 0, binding = 1) uniform Next { vec4 colour; } next;)",
              "object.row",
              {"next.colour"}};
  for (int i = 0; i < 6; ++i) probe.values.push_back(fmt::format("six.layers[{}]", i));
  const Pipeline pipeline = rig.pipeline(
      rig.program(probe, {per_material<Layers<6>>("six", GetParam()), per_draw<Object>("object")}));
  const gpu::Buffer next = gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(green)),
                                                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  std::vector<vk::Material> materials(16);
  for (std::uint32_t i = 0; i < 16; ++i) {
    materials[i] = value_of(rig.context().material(
        pipeline.program, {{"next", vk::Buffer{next.handle()}}}, Layers<6>::from(i * 6)));
  }

  const auto pictures = rig.frames(2, [&](Shot& shot, std::uint32_t) {
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 16; ++i) {
        batch.draw(triangle, materials[i], numbered(i));
        value_of(materials[i].write("six", 32, std::as_bytes(std::span(white))));
      }
    });
  });
  for (std::uint32_t i = 0; i < 16; ++i) {
    Row expected{green};
    for (const Pixel& layer : Layers<6>::from(i * 6).layers) expected.push_back(layer);
    EXPECT_EQ(pictures[0].row(i, 7), expected);
    expected[3] = white;
    EXPECT_EQ(pictures[1].row(i, 7), expected);
    EXPECT_THAT(value_of(materials[i].get<Layers<6>>()).layers,
                testing::ElementsAreArray(expected.begin() + 1, expected.end()));
  }
}

TEST_P(Materials, MayBeTexturesAloneWithOrWithoutABlockInTheirSet) {
  for (const int set : {0, 1}) {
    const Probe probe{
        object_block + fmt::format("layout(set = {}, binding = 1) uniform sampler2D albedo;", set),
        "object.row",
        {"object.value", sample_albedo}};
    const Pipeline pipeline =
        rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
    std::array<vk::Material, 2> materials;
    for (const std::uint32_t i : {0U, 1U}) {
      materials[i] =
          value_of(rig.context().material(pipeline.program, {{"albedo", textures.alternate(i)}}));
    }
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 9; ++i) batch.draw(triangle, materials[i / 3 % 2], numbered(i));
    });
    for (std::uint32_t i = 0; i < 9; ++i) {
      EXPECT_EQ(picture.row(i, 2), (Row{numbered(i).value, alternate_colour(i / 3)})) << set;
    }
  }
}

TEST_P(Materials, OneServesAllProgramsOfAFamily) {
  const Probe only_texture{object_block + albedo_sampler, "object.row", {"vec4(1)", sample_albedo}};
  const Probe only_block{object_block + surface_block, "object.row", {"surface.tint", "vec4(1)"}};
  std::vector<Pipeline> pipelines;
  for (const auto& program : value_of(rig.family({textured, only_texture, only_block}, blocks()))) {
    pipelines.push_back(rig.pipeline(program));
  }
  const std::array materials{material(pipelines[1], 0), material(pipelines[2], 1)};
  const Picture picture = rig.batch(pipelines[1], [&](auto& batch) {
    for (std::uint32_t i = 0; i < 8; ++i) {
      if (i % 4 == 0) batch.set(materials[i / 4]);
      pipelines[(i + 1) % 3].use_in(batch);
      batch.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 8; ++i) {
    Row expected = look(i / 4);
    if (i % 3 < 2) expected[i % 3] = white;
    EXPECT_EQ(picture.row(i, 2), expected) << i;
  }
}

TEST_P(Materials, ALaterValueOrObjectOverridesThatPart) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks()));
  const vk::Material base = material(pipeline, 0);
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    batch.set(base);
    batch.draw(triangle, numbered(0));
    batch.set(Surface{white});
    batch.draw(triangle, numbered(1));
    batch.set(base);
    batch.bind("albedo", textures.alternate(1));
    batch.draw(triangle, numbered(2));
    batch.draw(triangle, numbered(3), material(pipeline, 4));
    batch.draw(triangle, numbered(4));
    batch.set(base);
    batch.draw(triangle, numbered(5), Surface{white});
    batch.draw(triangle, numbered(6), Surface{white}, material(pipeline, 1));
    batch.draw(triangle, numbered(7));
  });
  const std::vector<Row> expected{look(0),           {white, red}, {shade(0), green}, look(4),
                                  {shade(0), green}, {white, red}, {white, green},    look(0)};
  for (std::size_t y = 0; y < expected.size(); ++y) EXPECT_EQ(picture.row(y, 2), expected[y]) << y;
}

TEST_P(Materials, ShareASingleSetWithEverythingElse) {
  const Probe probe{surface_block + albedo_sampler + R"(
    layout(set = 0, binding = 2) uniform Object { int row; vec4 value; } object;
    layout(set = 0, binding = 3) uniform Camera { vec4 eye; } camera;)",
                    "object.row",
                    {"surface.tint", sample_albedo, "object.value", "vec4(camera.eye)"}};
  for (const auto& [surface_route, object_route] :
       {std::pair(GetParam(), Route::automatic), {Route::automatic, GetParam()}}) {
    const Pipeline pipeline = rig.pipeline(rig.program(
        probe, {per_frame<Pixel>("camera"), per_material<Surface>("surface", surface_route),
                per_draw<Object>("object", object_route)}));
    const std::array materials{material(pipeline, 0), material(pipeline, 1), material(pipeline, 2)};
    const auto pictures = rig.frames(4, [&](Shot& shot, std::uint32_t frame) {
      shot.batch(pipeline, [&](auto& batch) {
        batch.set(shade(50 + frame));
        for (std::uint32_t i = 0; i < 9; ++i) batch.draw(triangle, materials[i / 3], numbered(i));
      });
    });
    for (std::uint32_t i = 0; i < 4 * 9; ++i) {
      const std::uint32_t y = i % 9;
      EXPECT_EQ(pictures[i / 9].row(y, 4),
                (Row{shade(y / 3), alternate_colour(y / 3), numbered(y).value, shade(50 + i / 9)}));
    }
  }
}

struct Finish {
  std::array<float, 3> colour;
  std::int16_t layer;
  std::array<float, 2> weights;
};
FERRY_FIELDS(Finish, colour, layer, weights);

/// Expects `dump` to show, at the std140 offsets, what the shader read of a Finish.
void expect_dump(const Result<std::string>& dump, const Row& read) {
  if (!pixels_are_drawn()) return;
  for (const std::string& line :
       {fmt::format("0 vec3 colour = ({}, {}, {})", read[0][0], read[0][1], read[0][2]),
        fmt::format("12 int layer = {}", read[0][3]),
        fmt::format("16 float weights[0] = {}", read[1][0]),
        fmt::format("32 float weights[1] = {}", read[1][1])}) {
    EXPECT_THAT(value_of(dump) + "\n", HasSubstr(line + "\n"));
  }
}

TEST_P(Materials, DumpsShowWhatTheShaderRead) {
  const Probe probe{
      object_block +
          "layout(set = 0, binding = 0) uniform F { vec3 colour; int layer; float weights[2]; } f;",
      "object.row",
      {"vec4(f.colour, f.layer)", "vec4(f.weights[0], f.weights[1], 0, 0)"}};
  const Pipeline pipeline = rig.pipeline(
      rig.program(probe, {per_material<Finish>("f", GetParam()), per_draw<Object>("object")}));
  const Finish plain{{1, 0.5F, -2}, -7, {3, 4.25F}};
  vk::Material written = value_of(rig.context().material(pipeline.program, {}, plain));
  const std::array weight{9.5F};
  value_of(written.write("f", 32, std::as_bytes(std::span(weight))));

  std::vector<Result<std::string>> recorded;
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    pass.set(written);
    pass.draw(triangle, numbered(0));
    recorded.push_back(pass.dump("f"));
    pass.set(plain);
    pass.draw(triangle, numbered(1));
    recorded.push_back(pass.dump("f"));
  });
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 0.5F, -2, -7}, {3, 9.5F, 0, 0}}));
  expect_dump(written.dump("f"), picture.row(0, 2));
  expect_dump(recorded[0], picture.row(0, 2));
  expect_dump(pipeline.program.dump("f", plain), picture.row(1, 2));
  expect_dump(recorded[1], picture.row(1, 2));
}

}  // namespace
}  // namespace ferry::test::materials_test
