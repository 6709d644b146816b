// Materials: what draws see of their edits, what they cost, and their misuse.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::materials_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum ErrorCode;

vk::Material material_of(const Rig& rig, const Pipeline& pipeline, std::uint32_t id,
                         const vk::Texture& albedo) {
  return value_of(rig.context().material(pipeline.program, {{"albedo", albedo}}, Surface{id}));
}

std::vector<vk::Material> materials_of(Rig& rig, const Pipeline& pipeline, const Ids& ids) {
  const vk::Texture albedo = rig.texture();
  std::vector<vk::Material> materials;
  for (const std::uint32_t id : ids) materials.push_back(material_of(rig, pipeline, id, albedo));
  return materials;
}

/// A frame with a draw for each.
Outcome draw_each(Rig& rig, const Pipeline& pipeline, const std::vector<vk::Material>& materials) {
  return rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (const vk::Material& material : materials) batch.draw(triangle, material, Object{0});
    });
  });
}

struct Materials : testing::TestWithParam<Route> {
  vk::Material make(std::uint32_t id) const { return material_of(rig, pipeline, id, red); }

  Rig rig{{}, {.memory = {.first_page_bytes = 1024, .idle_frames = 4}}};
  const Pipeline pipeline = rig.material_program(GetParam());
  const vk::Texture red = rig.texture();
  const vk::Texture blue = rig.texture();
  const fake::Id red_id = rig.driver.id_of(red.view);
  const fake::Id blue_id = rig.driver.id_of(blue.view);
};
INSTANTIATE_TEST_SUITE_P(Each, Materials, testing::ValuesIn(every_route), route_name);

// The draws run after all the edits, and the driver guards what they read for three more frames.
TEST_P(Materials, NoRecordedDrawSeesAnEditAnUndoOrTheEnd) {
  vk::Material material = make(0);
  for (std::uint32_t id = 0; id < 100; id += 10) {
    const auto body = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch& batch) {
        const auto draw = [&] { batch.draw(triangle, material, Object{0}); };
        const vk::Material snapshot = material;
        draw();
        value_of(material.set(Surface{id + 1}));
        draw();
        value_of(material.bind("albedo", blue));
        draw();
        material = snapshot;
        draw();
        batch.set(make(id + 2));
        material = make(id + 3);  // it may take the place of the one that was just dropped
        batch.draw(triangle, Object{0});
        draw();
        value_of(material.set(Surface{id + 10}));
      });
    };
    const Outcome seen = rig.frame(body, 3);
    EXPECT_EQ(ids_in(seen, "material"), (Ids{id, id + 1, id + 1, id, id + 2, id + 3}));
    EXPECT_THAT(objects_in(seen, albedo_slot),
                ElementsAre(red_id, red_id, blue_id, red_id, red_id, red_id));
  }
}

TEST_P(Materials, LaterCallsAndArgumentsOverrideOnePart) {
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    const vk::Material material = make(1);
    pipeline.use(pass);
    pass.set(Object{0});
    pass.set(material);
    pass.draw(triangle, Surface{2});
    pass.bind("albedo", blue);
    pass.draw(triangle);
    pass.set(material);
    pass.set(Surface{3});
    pass.draw(triangle);
    pass.draw(triangle, make(4));
    pass.draw(triangle);
  });
  EXPECT_EQ(ids_in(seen, "material"), (Ids{2, 1, 3, 4, 3}));
  EXPECT_THAT(objects_in(seen, albedo_slot), ElementsAre(red_id, blue_id, red_id, red_id, red_id));
}

TEST_P(Materials, LeaveNothingToTheNextWhenAPartWasOverridden) {
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set(Object{0});
    pass.set(make(1));
    pass.set(Surface{2});
    pass.draw(triangle);
    pass.set(value_of(rig.context().material(pipeline.program, {}, Surface{3})));
    pass.draw(triangle);
  });
  expect_error(seen.result, missing_value, {"'albedo'"});
  EXPECT_THAT(ids_in(seen, "material"), ElementsAre(2));
}

// A loop changes between materials that each have a whole set without the general path.
TEST_P(Materials, OneThatLacksAPartTakesNothingFromTheWholeOneBefore) {
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    const vk::Material untextured =
        value_of(rig.context().material(pipeline.program, {}, Surface{3}));
    const std::array materials{make(1), make(2), untextured, make(4), make(5)};
    pipeline.use(pass);
    pass.bind("albedo", blue);
    pass.batch([&](vk::Batch& batch) {
      std::uint32_t id = 10;
      for (const vk::Material& material : materials) batch.draw(triangle, material, Object{id++});
    });
  });
  EXPECT_EQ(ids_in(seen, "material"), sequence(1, 5));
  EXPECT_EQ(ids_in(seen, "object"), sequence(10, 5));
  EXPECT_THAT(objects_in(seen, albedo_slot), ElementsAre(red_id, red_id, blue_id, red_id, red_id));
}

TEST_P(Materials, AreWrittenOnceAndByTemplates) {
  const auto materials = materials_of(rig, pipeline, sequence(1, 20));
  const std::uint64_t sets = GetParam() == Route::push_descriptor ? 0 : 20;
  EXPECT_EQ(rig.driver.calls("vkUpdateDescriptorSetWithTemplate"), sets);
  EXPECT_EQ(rig.context().statistics().material_set_writes, sets);
  for (int i = 0; i < 6; ++i) draw_each(rig, pipeline, materials);
  const std::uint64_t writes = rig.set_writes();
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(ids_in(draw_each(rig, pipeline, materials), "material"), sequence(1, 20));
  }
  EXPECT_EQ(rig.set_writes(), writes);
  EXPECT_EQ(rig.driver.calls("vkUpdateDescriptorSets"), 0U);
}

TEST_P(Materials, WriteASetForANewValueOnlyIfItIsInOrBehindThatSet) {
  const bool writes_set = GetParam() == Route::inline_block || GetParam() == Route::uniform;
  vk::Material material = make(0);
  const std::uint64_t before = rig.set_writes();
  value_of(material.set(Surface{1}));
  EXPECT_EQ(rig.set_writes() - before, writes_set ? 1U : 0U);
  EXPECT_THAT(ids_in(draw_each(rig, pipeline, {material}), "material"), ElementsAre(1));
}

TEST_P(Materials, RecycledHostHandlesAreWrittenAfresh) {
  const Pipeline listing =
      rig.program({{uniform_block("object", object_slot)},
                   {uniform_block("material", material_slot),
                    sampled_texture("albedo", albedo_slot), id_list("list", {2, 2})}},
                  {per_material<Surface>("material", GetParam()), per_draw<Object>("object")});
  vk::Material edited = value_of(rig.context().material(listing.program, {}, Surface{7}));
  for (const std::uint32_t id : {1U, 2U, 3U, 4U}) {
    const vk::Buffer list{rig.buffer_of(id)};
    const vk::Texture albedo{rig.driver.create_image_view(), red.sampler};
    value_of(edited.bind("list", list));
    value_of(edited.bind("albedo", albedo));
    const vk::Material fresh = value_of(
        rig.context().material(listing.program, {{"list", list}, {"albedo", albedo}}, Surface{7}));
    const Outcome seen = draw_each(rig, listing, {edited, fresh});
    for (const fake::Draw& draw : seen.draws) EXPECT_THAT(words_in(draw, "list"), ElementsAre(id));
    EXPECT_EQ(objects_in(seen, albedo_slot), std::vector(2, rig.driver.id_of(albedo.view)));
    // The driver gives the next round these handles.
    rig.wait_idle();
    rig.driver.destroy(list.buffer);
    rig.driver.destroy(albedo.view);
  }
}

TEST_P(Materials, AThousandReloadsLeaveAllCountsFlat) {
  const auto reload = [&](std::uint32_t round) {
    const Ids ids = sequence(round, 3 + round % 4);
    ASSERT_EQ(ids_in(draw_each(rig, pipeline, materials_of(rig, pipeline, ids)), "material"), ids);
  };
  const auto held = [&] {
    const vk::Holdings peak = rig.context().statistics().peak;
    return std::array{peak.pages, peak.page_bytes, peak.descriptor_pools, peak.descriptor_sets};
  };
  for (std::uint32_t round = 0; round < 50; ++round) reload(round);
  const auto early = held();
  for (std::uint32_t round = 50; round < 1000; ++round) reload(round);
  EXPECT_EQ(held(), early);
}

TEST_P(Materials, AreReadBackAndDumped) {
  vk::Material material = make(5);
  const std::uint32_t id = 6;
  value_of(material.write("material", 0, std::as_bytes(std::span(&id, 1))));
  EXPECT_EQ(value_of(material.get<Surface>()).id, 6U);
  EXPECT_EQ(value_of(material.get<Surface>(material_slot)).last, ~5U);
  EXPECT_EQ(std::get<vk::Texture>(value_of(material.bound("albedo"))).view, red.view);

  const std::string dump = value_of(material.dump("material"));
  EXPECT_THAT(dump,
              testing::AllOf(HasSubstr("0 uint id = 6"), HasSubstr("60 uint last = 4294967290")));
  EXPECT_EQ(value_of(pipeline.program.dump("material", Surface{6, ~5U})), dump);
  rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    expect_error(pass.dump("material"), missing_value, {"'material'"});
    expect_error(pass.dump("metal"), not_found, {"'metal'"});
    pass.set(material);
    EXPECT_EQ(value_of(pass.dump("material")), dump);
    pass.set(Surface{9});
    EXPECT_THAT(value_of(pass.dump("material")), HasSubstr("id = 9"));
  });
}

TEST_P(Materials, AreLeftAsTheyWereByAnEditThatIsRefused) {
  vk::Material material = make(1);
  const fake::Bytes word(4);
  expect_error(material.write("material", 64, word), limit_exceeded, {"'material'", "64"});
  expect_error(material.write("material", UINT32_MAX - 3, word), limit_exceeded, {"'material'"});
  expect_error(material.write("material", 2, word), invalid_argument, {"2", "4"});
  expect_error(material.write("material", 0, fake::Bytes(3)), invalid_argument, {"3", "4"});
  expect_error(material.write("object", 0, word), missing_value, {"'object'"});
  expect_error(material.set(Camera{2}), not_found, {"Camera"});
  expect_error(material.set("material", Object{2}), type_mismatch, {"'material'", "Object"});
  expect_error(material.bind("albedo", vk::Texture{}), invalid_argument, {"'albedo'", "null"});
  expect_error(material.bind("albedo", blue, 1), invalid_argument, {"'albedo'", "element 1"});
  expect_error(material.bind("material", blue), type_mismatch, {"'material'"});
  expect_error(material.get<Object>(), missing_value, {"'object'"});
  expect_error(vk::Material().set(Surface{2}), invalid_argument, {"material"});
  expect_error(rig.context().material(pipeline.program, {{"normal", red}}), not_found,
               {"'normal'"});

  const Outcome seen = draw_each(rig, pipeline, {material});
  EXPECT_THAT(ids_in(seen, "material"), ElementsAre(1));
  EXPECT_THAT(objects_in(seen, albedo_slot), ElementsAre(red_id));
}

TEST_P(Materials, ThatCannotServeADrawSkipItOrStopTheRecorder) {
  const auto expect = [&](const vk::Material& material, ErrorCode code, std::string_view word,
                          const Ids& drawn = {1, 2}) {
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch& batch) {
        for (const vk::Material& each : {make(1), material, make(2)})
          batch.draw(triangle, each, Object{0});
      });
    });
    expect_error(seen.result, code, {word});
    EXPECT_EQ(ids_in(seen, "material"), drawn);
  };
  expect(value_of(rig.context().material(pipeline.program, {}, Surface{3})), missing_value,
         "'albedo'");
  expect(value_of(rig.context().material(pipeline.program, {{"albedo", red}})), missing_value,
         "'material'");
  expect({}, invalid_argument, "material");
  expect(material_of(rig, rig.material_program(GetParam()), 3, red), invalid_argument, "family",
         {1});
}

TEST(MaterialRoute, WithoutMergingIsInlineWhereThatServesAndASlotOtherwise) {
  const auto expect = [](const fake::Config& config, std::uint32_t size, Route route,
                         const std::string& why) {
    Rig rig(config, {.route_rules = "-batch"});
    const Pipeline pipeline = rig.material_program(Route::automatic, size);
    EXPECT_EQ(pipeline.routes()[0], route);
    EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr(why));
    const auto materials = materials_of(rig, pipeline, {1, 2});
    EXPECT_EQ(rig.context().statistics().pages, route == Route::inline_block ? 0U : 1U);
    EXPECT_THAT(ids_in(draw_each(rig, pipeline, materials), "material"), ElementsAre(1, 2));
  };
  expect({}, 256, Route::inline_block, "fits");
  expect(vulkan_1_3_device(), 256, Route::inline_block, "fits");
  expect({}, 260, Route::dynamic, "256");
  expect(plain_device(), 64, Route::dynamic, "inlineUniformBlock");
}

TEST(MaterialMemory, FiveThousandTakeAtMostEightAllocations) {
  for (const Route route : {Route::inline_block, Route::dynamic, Route::uniform}) {
    SCOPED_TRACE(route);
    Rig rig;
    std::vector<std::pair<Pipeline, std::vector<vk::Material>>> kinds;
    for (const std::uint32_t size : {64U, 128U, 192U, 256U}) {
      const Pipeline pipeline = rig.material_program(route, size);
      kinds.emplace_back(pipeline, materials_of(rig, pipeline, sequence(size, 1250)));
    }
    for (const auto& [pipeline, materials] : kinds) {
      const std::uint32_t first = value_of(materials[0].get<Surface>()).id;
      EXPECT_EQ(ids_in(draw_each(rig, pipeline, materials), "material"), sequence(first, 1250));
    }
    EXPECT_LE(rig.driver.calls("vkAllocateMemory"), 8U);
  }
}

}  // namespace
}  // namespace ferry::test::materials_test
