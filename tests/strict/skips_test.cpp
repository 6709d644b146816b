// One bad asset costs its own draws, and no others.
#include "strict/reader.hpp"

namespace ferry::test::skips_test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

const Part object = uniform_block("object", object_slot);
const Part surface = uniform_block("material", material_slot, 8);
const Part albedo = sampled_texture("albedo", albedo_slot);

/// By the route of "object", and by whether the device has descriptor indexing.
class Skips : public testing::TestWithParam<std::tuple<Route, bool>> {
 protected:
  Skips() {
    value_of(bad.set_name("rusty"));
    for (std::uint32_t id = 0; id < 5; ++id) rows.push_back(value_of(table.insert(Object{id})));
  }

  static fake::Config device() {
    return std::get<bool>(GetParam()) ? bindless_device()
                                      : fake::Config{.features = indirect_features};
  }

  vk::Layout make_layout(const vk::FamilyOptions& options = {}) const {
    return value_of(rig.context().layout(
        {.blocks = {per_material<Surface>("material").at(material_slot),
                    per_draw<Object>("object", std::get<Route>(GetParam())).at(object_slot)},
         .resources = {{"albedo", Frequency::per_material, albedo_slot},
                       {"shadow", Frequency::per_frame, {0, 0}}}},
        options));
  }

  /// Returns the error.
  Result<RecordCounts> expect_drawn(const Ids& ids, std::uint64_t skipped, const Rig::Body& body) {
    commands = rig.driver.begin();
    vk::Recorder pass = rig.begin_frame().record(commands);
    pass.upload(list);
    pipeline.use(pass);
    pass.batch([&](vk::Batch&) { body(pass); });
    const Outcome seen = rig.submit(pass, commands);
    EXPECT_EQ(ids_in(seen, "object"), ids);
    EXPECT_EQ(pass.counts().draws_skipped, skipped);
    return seen.result;
  }

  Reader rig{device()};
  vk::Layout layout = make_layout();
  Pipeline pipeline = rig.add(layout, {{object}, {surface, albedo}});
  vk::Texture texture = rig.texture();
  vk::Material good = value_of(rig.context().material(layout, {{"albedo", texture}}, Surface{1}));
  vk::Material bad = value_of(rig.context().material(layout, {}, Surface{2}));
  vk::Table<Object> table = value_of(rig.context().table<Object>(layout, "object"));
  vk::DrawList list = value_of(rig.context().draw_list(layout, table));
  std::vector<RowHandle> rows;
  VkCommandBuffer commands = VK_NULL_HANDLE;
};
INSTANTIATE_TEST_SUITE_P(On, Skips,
                         testing::Combine(testing::Values(Route::automatic, Route::dynamic,
                                                          Route::push),
                                          testing::Bool()));

TEST_P(Skips, AreCountedAndTheFirstNamesItsMaterial) {
  const vk::Material valueless = value_of(rig.context().material(layout, {{"albedo", texture}}));
  const auto result = expect_drawn({1, 5, 7}, 4, [&](vk::Recorder& pass) {
    pass.draw(triangle, good, Object{1});
    pass.draw(triangle, bad, Object{2});
    pass.draw(triangle, bad, Object{3});
    pass.draw(triangle, valueless, Object{4});
    pass.set(bad);
    pass.draw(triangle, good, Object{5});
    pass.draw(triangle, Object{6});
    pass.bind("albedo", texture);
    pass.draw(triangle, Object{7});
  });
  expect_error(result, missing_value, {"material 'rusty'", "'albedo'", "4 draws"});
  const RecordCounts recorded = rig.context().statistics().recorded;
  EXPECT_EQ(recorded.draws, 3U);
  EXPECT_EQ(recorded.draws_skipped, 4U);
}

TEST_P(Skips, TakeEveryDrawOfAMaterialThatIsEmptyOrBeingEdited) {
  vk::Material edited = good;
  value_of(edited.begin_edit());
  for (const vk::Material& unusable : {vk::Material(), edited}) {
    const auto result = expect_drawn({1, 4, 6}, 3, [&](vk::Recorder& pass) {
      // These are not what the host means for the draws of that material.
      pass.set(Surface{9});
      pass.bind("albedo", texture);
      pass.draw(triangle, Object{1});
      pass.draw(triangle, unusable, Object{2});
      pass.set(unusable);
      pass.draw(triangle, Object{3});
      pass.draw(triangle, good, Object{4});
      pass.draw(triangle, Object{5});
      pass.set(good);
      pass.draw(triangle, Object{6});
    });
    expect_error(result, invalid_argument, {"empty", "begin_edit()"});
    expect_error(layout.check(unusable), invalid_argument);
  }
  expect_error(list.insert(triangle, rows[0], edited), invalid_argument, {"begin_edit()"});
}

TEST_P(Skips, TakeEachDrawOfDrawEach) {
  const std::array objects{Object{1}, Object{2}, Object{3}};
  const auto result = expect_drawn({1, 2, 3, 1, 2, 3}, 3, [&](vk::Recorder& pass) {
    for (const auto& material : {good, bad, good}) pass.draw_each(triangle, objects, material);
  });
  expect_error(result, missing_value, {"'rusty'"});
}

TEST_P(Skips, TakeOnlyTheBadDrawsOfAList) {
  for (std::size_t i = 0; i < rows.size(); ++i)
    value_of(list.insert(triangle, rows[i], i == 1 || i == 2 || i == 4 ? bad : good));
  const auto draw = [&](vk::Recorder& pass) { pass.draw(list); };
  expect_error(expect_drawn({0, 3}, 3, draw), missing_value, {"'rusty'"});
  EXPECT_EQ(rig.context().statistics().recorded.draws, 2U);
  value_of(list.replace(bad, good));
  EXPECT_TRUE(expect_drawn({0, 1, 2, 3, 4}, 0, draw));
}

TEST_P(Skips, MakePrepareReturnFalse) {
  const Pipeline hosts = rig.add(layout, {{object}, {surface, albedo}}, DrawnBy::host);
  const auto result = expect_drawn({0, 2}, 1, [&](vk::Recorder& pass) {
    hosts.use(pass);
    for (std::uint32_t id = 0; id < 3; ++id) {
      if (pass.prepare(id == 1 ? bad : good, Object{id}))
        FERRY_FAKE(rig.driver, vkCmdDraw)(commands, 3, 1, 0, 0);
    }
  });
  expect_error(result, missing_value, {"'rusty'"});
}

TEST_P(Skips, AreForetoldByCheck) {
  const vk::Material bare = value_of(rig.context().material(layout, {}));
  EXPECT_TRUE(layout.check(good));
  EXPECT_TRUE(rig.add(layout, {{object}, {surface}}).program.check(bad));
  expect_error(pipeline.program.check(bad), missing_value, {"material 'rusty'", "'albedo'"});
  expect_error(layout.check(bare), missing_value, {"without a name", "'material'", "'albedo'"});
  expect_error(make_layout().check(bad), invalid_argument, {"'rusty'", "another family"});
}

TEST_P(Skips, AreAvoidedByDefaultTextures) {
  const vk::Texture white = rig.texture();
  const vk::Texture map = rig.texture();
  const vk::Layout lenient = make_layout({.defaults = {{"albedo", white}, {"shadow", white}}});
  const Pipeline lit =
      rig.add(lenient, {{object}, {surface, albedo, sampled_texture("shadow", {0, 0})}});
  const vk::Material plain = value_of(rig.context().material(lenient, {}, Surface{1}));
  vk::Material textured = plain;
  value_of(textured.bind("albedo", texture));
  EXPECT_TRUE(lenient.check(plain));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    lit.use(pass);
    pass.draw(triangle, Surface{1}, Object{0});
    pass.draw(triangle, textured, Object{0});
    // The default of a per-frame texture must not come back with each material.
    pass.bind("shadow", map);
    pass.bind("albedo", map);
    pass.draw(triangle, plain, Object{0});
  });
  const auto id = [&](const vk::Texture& each) { return rig.driver.id_of(each.view); };
  std::vector<fake::Id> views;
  for (const fake::Draw& draw : seen.draws) {
    for (const auto& [where, bound] : draw.descriptors) {
      if (bound.sampler != 0) views.push_back(bound.object);
    }
  }
  EXPECT_THAT(views, ElementsAre(id(white), id(white), id(white), id(texture), id(map), id(white)));
  expect_error(rig.context().layout({}, {.defaults = {{"albedo", white}}}), not_found,
               {"default", "'albedo'"});
}

class GpuSkips : public Skips {
 protected:
  GpuSkips() {
    for (const RowHandle row : rows) value_of(list.insert(triangle, row, good));
  }

  /// Picks the list's draws and draws them, and then draws one more.
  void expect_only_the_last(bool binds_candidates, std::string_view word, std::uint64_t skipped) {
    commands = rig.driver.begin();
    vk::Recorder pass = rig.begin_frame().record(commands);
    pass.upload(list);
    picker.use(pass);
    if (binds_candidates) pass.bind("candidates", list);
    pass.dispatch_into(picked, "picked", {});
    pipeline.use(pass);
    pass.draw(picked);
    pass.draw(triangle, good, Object{9});
    Outcome seen = rig.submit(pass, commands);
    expect_error(seen.result, missing_value, {word});
    std::erase_if(seen.draws, [](const fake::Draw& draw) { return draw.groups[0] != 0; });
    EXPECT_THAT(ids_in(seen, "object"), ElementsAre(9)) << seen.result.error().message;
    EXPECT_EQ(pass.counts().draws_skipped, skipped);
  }

  Pipeline picker = rig.program(
      {.compute = {{{0, 0}, "buffer P { uint count; Draw draws[]; } picked", "picked.count++"},
                   {{0, 1},
                    "readonly buffer A { Draw all[]; } candidates",
                    "candidates.all[0].row"}}},
      {});
  vk::GpuDrawList picked = value_of(rig.context().gpu_draw_list(list));
};
INSTANTIATE_TEST_SUITE_P(On, GpuSkips,
                         testing::Combine(testing::Values(Route::automatic), testing::Bool()));

TEST_P(GpuSkips, TakeAWholeListWithABadMaterial) {
  value_of(list.insert(triangle, rows[0], bad));
  expect_only_the_last(true, "'rusty'", 6);
}

TEST_P(GpuSkips, LeaveAListEmptyWhoseDispatchWasSkipped) {
  expect_only_the_last(false, "'candidates'", 1);
}

}  // namespace
}  // namespace ferry::test::skips_test
