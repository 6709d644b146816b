// Draws of different materials merge, and each still reads its own values and textures.
#include "vulkan/tables.hpp"

namespace ferry::test::material_table_test {
namespace {

using testing::HasSubstr;

const Probe textured{object_block + surface_block + albedo_sampler,
                     "object.row",
                     {"surface.tint", sample_albedo, sample_albedo, "surface.tint"}};
const std::vector blocks{per_material<Surface>("surface"), per_draw<Object>("object")};

class MaterialTable : public MaterialTest<testing::TestWithParam<DeviceKind>> {
 protected:
  MaterialTable() : MaterialTest({}, GetParam()) {}

  [[nodiscard]] bool is_bindless() const { return rig.features().descriptor_indexing; }

  static Row look(std::uint32_t index) {
    return {shade(index), alternate_colour(index), alternate_colour(index), shade(index)};
  }
};

INSTANTIATE_TEST_SUITE_P(On, MaterialTable,
                         testing::Values(DeviceKind::full, DeviceKind::vulkan_1_1,
                                         DeviceKind::no_extensions));

TEST_P(MaterialTable, OneCallDrawsAllMaterialsOrThoseOfOneTextureSet) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks));
  const BlockRoute& route = pipeline.program.routes()[0];
  EXPECT_EQ(route.route, Route::batch);
  EXPECT_THAT(route.reason, HasSubstr(is_bindless() ? "bindless" : "indexing is not enabled"));
  std::vector<vk::Material> materials(300);
  for (std::uint32_t i = 0; i < 300; ++i) materials[i] = material(pipeline, i);
  // The even ones, which are red, and then the odd ones.
  const auto of_draw = [](std::uint32_t i) { return i * 37 % 150 * 2 + i / 32; };

  // The second time, the inlined lane takes them.
  for (int time = 0; time < 2; ++time) {
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 64; ++i)
        batch.draw(triangle, materials[of_draw(i)], numbered(i));
    });
    for (std::uint32_t i = 0; i < 64; ++i) EXPECT_EQ(picture.row(i, 4), look(of_draw(i))) << i;
    EXPECT_EQ(picture.counts().draw_calls, is_bindless() ? 1 : 2);
  }
}

TEST_P(MaterialTable, GrowsWithinABatchAndReusesRowsWithFramesInFlight) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks));
  const vk::Material kept = material(pipeline, 7);
  std::vector<std::uint64_t> bytes;
  const auto pictures = rig.frames(12, [&](Shot& shot, std::uint32_t frame) {
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 128; ++i) {
        batch.draw(triangle, i % 8 == 0 ? kept : material(pipeline, frame * 129 + i), numbered(i));
      }
    });
    bytes.push_back(rig.context().statistics().page_bytes);
  });
  for (std::uint32_t frame = 0; frame < 12; ++frame) {
    for (std::uint32_t i = 64; i < 128; ++i)
      EXPECT_EQ(pictures[frame].row(i - 64, 4), look(i % 8 == 0 ? 7 : frame * 129 + i));
  }
  EXPECT_EQ(bytes[11], bytes[7]);
}

TEST_P(MaterialTable, GrowsPastAMaterialWhoseTextureIsGone) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks));
  auto doomed = std::make_unique<Textures>(rig.device());
  std::vector materials{value_of(
      rig.context().material(pipeline.program, {{"albedo", doomed->alternate(0)}}, Surface{}))};
  doomed.reset();
  for (std::uint32_t i = 1; i < 70; ++i) materials.push_back(material(pipeline, i));
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    for (const std::uint32_t i : {1U, 68U}) batch.draw(triangle, materials[i], numbered(i));
  });
  EXPECT_EQ(picture.row(1, 4), look(1));
  EXPECT_EQ(picture.row(4, 4), look(68));
}

TEST_P(MaterialTable, TakesPartsThatNoMaterialHasTogether) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks));
  const vk::Material whole = material(pipeline, 0);
  const vk::Material untextured =
      value_of(rig.context().material(pipeline.program, {}, Surface{shade(5)}));
  const auto pictures = rig.frames(4, [&](Shot& shot, std::uint32_t frame) {
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 124; ++i) {
        batch.bind("albedo", textures.alternate(frame + i));
        batch.draw(triangle, Surface{shade(frame + i)}, numbered(i));
      }
      batch.bind("albedo", textures.alternate(1));
      batch.draw(triangle, untextured, numbered(60));
      batch.draw(triangle, whole, numbered(61));
      batch.draw(triangle, whole, Surface{shade(8)}, numbered(62));
      batch.set(whole);
      batch.bind("albedo", textures.alternate(1));
      batch.draw(triangle, numbered(63));
    });
  });
  for (std::uint32_t frame = 0; frame < 4; ++frame) {
    const Picture& picture = pictures[frame];
    for (std::uint32_t y = 0; y < 60; ++y) EXPECT_EQ(picture.row(y, 4), look(frame + 64 + y));
    EXPECT_EQ(picture.row(60, 4), look(5));
    EXPECT_EQ(picture.row(61, 4), look(0));
    EXPECT_EQ(picture.row(62, 4), look(8));
    EXPECT_EQ(picture.row(63, 2), (Row{shade(0), green}));
  }
}

TEST_P(MaterialTable, ScatteredRowsThatAShaderMayHaveWrittenShareOneInstancedDraw) {
  const Pipeline pipeline = rig.pipeline(rig.program(textured, blocks));
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  std::vector<RowHandle> handles;
  grow(table, handles, 64);
  std::vector<vk::Material> materials(64);
  for (std::uint32_t i = 0; i < 64; ++i) materials[i] = material(pipeline, 2 * i);
  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.pass().upload(table);
    value_of(table.buffer(shot.frame(), HostUse::may_write));
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 64; ++i)
        batch.draw(triangle, table[handles[i * 27 % 64]], materials[i]);
    });
  });
  for (std::uint32_t i = 0; i < 64; ++i) EXPECT_EQ(pictures[0].row(i * 27 % 64, 4), look(2 * i));
  EXPECT_EQ(pictures[0].counts().draw_calls, 1);
}

TEST_P(MaterialTable, HoldsSeparateSamplersAndTexturesThatFunctionsTake) {
  const Probe probe{object_block + surface_block + R"(
    layout(set = 0, binding = 1) uniform sampler wrap;
    layout(set = 0, binding = 2) uniform sampler2D unused;
    layout(set = 0, binding = 4) uniform texture2D image;
    layout(set = 0, binding = 5) uniform sampler2D albedo;
    vec4 inner(texture2D t, sampler s) { return textureLod(sampler2D(t, s), vec2(1.25), 0); }
    vec4 outer(sampler s, texture2D t) { return inner(t, s); })",
                    "object.row",
                    {"surface.tint", "outer(wrap, image)", "inner(image, wrap)",
                     "texelFetch(albedo, ivec2(textureSize(albedo, 0).y - 1), 0)"}};
  for (const std::string_view target : {"vulkan1.0", "vulkan1.3"}) {
    if (target == "vulkan1.3" && GetParam() != DeviceKind::full) continue;
    const Pipeline pipeline =
        rig.pipeline(rig.program(probe, blocks, DrawnBy::ferry, {.target = target}));
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 8; ++i) {
        const vk::Sampler wrap{(i / 4 == 0 ? textures.repeat : textures.clamp).get()};
        batch.draw(triangle,
                   value_of(rig.context().material(pipeline.program,
                                                   {{"wrap", wrap},
                                                    {"image", textures.alternate(i)},
                                                    {"albedo", textures.alternate(i / 2)}},
                                                   Surface{shade(i)})),
                   numbered(i));
      }
    });
    for (std::uint32_t i = 0; i < 8; ++i) {
      const Pixel wrapped = i / 4 == 0 ? alternate_colour(i) : white;
      EXPECT_EQ(picture.row(i, 4), (Row{shade(i), wrapped, wrapped, alternate_colour(i / 2)}));
    }
    EXPECT_EQ(picture.counts().draw_calls, is_bindless() ? 1 : 8);
  }
}

TEST_P(MaterialTable, CarriesIndicesIntoTheHostsOwnArray) {
  if (!is_bindless()) GTEST_SKIP() << "descriptor indexing is not enabled";
  const Probe probe{
      "#extension GL_EXT_nonuniform_qualifier : require\n" + object_block + surface_block +
          "layout(set = 2, binding = 0) uniform sampler2D all[2];",
      "object.row",
      {"surface.tint", "textureLod(all[nonuniformEXT(int(surface.tint.x) % 2)], vec2(0.25), 0)"}};
  const Pipeline pipeline = rig.pipeline(rig.program(probe, blocks));
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 2; ++i) batch.bind("all", textures.alternate(i), i);
    for (std::uint32_t i = 0; i < 8; ++i) {
      batch.draw(triangle,
                 value_of(rig.context().material(pipeline.program, {}, Surface{shade(i)})),
                 numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 8; ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{shade(i), alternate_colour(i)}));
  EXPECT_EQ(picture.counts().draw_calls, 1);
}

TEST_P(MaterialTable, ServesAFamilyWhoseProgramsReadPartsOfIt) {
  const Probe shadow{object_block, "object.row", {"object.value"}};
  const Probe cutout{object_block + albedo_sampler, "object.row", {"object.value", sample_albedo}};
  const Probe sky{surface_block + albedo_sampler, "9", {"surface.tint", sample_albedo}};
  const auto programs = value_of(rig.family({textured, shadow, cutout, sky}, blocks));
  std::vector<Pipeline> pipelines;
  for (const vk::Program& program : programs) pipelines.push_back(rig.pipeline(program));
  const std::array materials{material(pipelines[0], 0), material(pipelines[0], 1)};
  const Picture picture = rig.batch(pipelines[0], [&](auto& batch) {
    for (std::uint32_t i = 0; i < 12; ++i) {
      pipelines[i / 3].use_in(batch);
      batch.draw(triangle, materials[i % 2], numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 3; ++i) {
    EXPECT_EQ(picture.row(i, 4), look(i % 2));
    EXPECT_EQ(picture.row(3 + i), Row{numbered(3 + i).value});
    EXPECT_EQ(picture.row(6 + i, 2), (Row{numbered(6 + i).value, alternate_colour(i)}));
  }
  EXPECT_EQ(picture.row(9, 2), (Row{shade(1), green}));
}

}  // namespace
}  // namespace ferry::test::material_table_test
