// Shaders are replaced while frames are in flight, and what lasts keeps its values.
#include <cstring>

#include "vulkan/tables.hpp"

namespace ferry::test::reload_test {
namespace {

struct Paint {
  Pixel tint;
  float gloss;
  bool wet;
};
FERRY_FIELDS(Paint, tint, gloss, wet);

const std::vector<std::string> painted{"object.value", "paint.tint",
                                       "vec4(paint.gloss, paint.wet, 0, 0)", sample_albedo};

const Probe before{object_block + R"(
  layout(set = 0, binding = 0) uniform Paint { vec4 tint; float gloss; bool wet; } paint;
  layout(set = 0, binding = 1) uniform sampler2D albedo;)",
                   "object.row", painted};

/// Every member, binding and set is somewhere else. The gaps between the bindings are what
/// current lavapipe gets wrong for an inline block.
const Probe after{R"(
  layout(set = 0, binding = 2) uniform Object { vec4 value; layout(offset = 40) int row; } object;
  layout(set = 2, binding = 4) uniform Paint { bool wet; vec4 tint; float gloss; } paint;
  layout(set = 2, binding = 0) uniform sampler2D albedo;)",
                  "object.row", painted};

Result<vk::Program> reload(const Rig& rig, const Pipeline& old, const Probe& probe) {
  return rig.context().reload(old.program, {compile(Stage::vertex, probe.vertex_source()),
                                            compile(Stage::fragment, probe.fragment_source())});
}

/// Three objects in a table, each with a material.
struct Scene {
  Scene(Rig& rig, const Pipeline& pipeline)
      : textures(rig.device()),
        table(value_of(rig.context().table<Object>(pipeline.program, "object"))) {
    grow(table, handles, 3);
    for (std::uint32_t i = 0; i < 3; ++i) {
      materials.push_back(value_of(rig.context().material(
          pipeline.program, {{"albedo", textures.alternate(i)}}, Paint{shade(i), 0.5F, i == 1})));
    }
    // The second of the block's members, as `before` has them.
    const float gloss = 7;
    value_of(materials[2].write("paint", 16, std::as_bytes(std::span(&gloss, 1))));
  }

  /// Rows 0 to 2 come from the table, and 3 to 5 from values.
  void draw(Shot& shot, const Pipeline& pipeline) {
    shot.pass().upload(table);
    shot.batch(pipeline, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 3; ++i) batch.draw(triangle, materials[i], table[handles[i]]);
      for (std::uint32_t i = 0; i < 3; ++i) batch.draw(triangle, materials[i], numbered(i + 3));
    });
  }

  static void expect_drawn(const Picture& picture) {
    for (std::uint32_t row = 0; row < 6; ++row) {
      const std::uint32_t i = row % 3;
      const Pixel finish{i == 2 ? 7 : 0.5F, i == 1 ? 1.0F : 0, 0, 0};
      EXPECT_EQ(picture.row(row, 4),
                (Row{numbered(row).value, shade(i), finish, alternate_colour(i)}));
    }
  }

  Textures textures;
  vk::Table<Object> table;
  std::vector<RowHandle> handles;
  std::vector<vk::Material> materials;
};

class Reload : public RouteTest {
 protected:
  void expect_values_kept(Route object, Route paint) {
    const Pipeline old = rig.pipeline(rig.program(
        before, {per_draw<Object>("object", object), per_material<Paint>("paint", paint)}));
    Scene scene(rig, old);
    std::optional<Pipeline> next;
    const auto pictures = rig.frames(6, [&](Shot& shot, std::uint32_t frame) {
      if (frame == 2) next.emplace(rig.pipeline(reload(rig, old, after)));
      if (frame == 4) value_of(scene.materials[0].bind("albedo", scene.textures.alternate(0)));
      if (next) scene.draw(shot, *next);
      scene.draw(shot, old);
    });
    ASSERT_EQ(pictures.size(), 10);
    for (const Picture& picture : pictures) Scene::expect_drawn(picture);
    EXPECT_EQ(value_of(scene.materials[2].get<Paint>()).gloss, 7);
    EXPECT_THAT(value_of(scene.materials[2].dump("paint")),
                testing::HasSubstr("32 float gloss = 7"));
  }

  Rig rig;
};
INSTANTIATE_TEST_SUITE_P(On, Reload, testing::ValuesIn(every_route), route_name);

TEST_P(Reload, TablesKeepTheirValuesForTheOldProgramAndTheNew) {
  expect_values_kept(GetParam(), Route::automatic);
}

TEST_P(Reload, MaterialsKeepTheirValuesForTheOldProgramAndTheNew) {
  expect_values_kept(Route::automatic, GetParam());
}

TEST(FailedReload, GivesTheErrorAndLeavesTheOldProgramWorking) {
  Rig rig;
  const Pipeline old =
      rig.pipeline(rig.program(before, {per_draw<Object>("object"), per_material<Paint>("paint")}));
  Scene scene(rig, old);
  Probe wrong = after;
  wrong.declarations.replace(wrong.declarations.find("float gloss"), 5, "int");
  const auto pictures = rig.frames(3, [&](Shot& shot, std::uint32_t) {
    expect_error(reload(rig, old, wrong), ErrorCode::type_mismatch,
                 {"float Paint.gloss", "int Paint.gloss"});
    // Nor does one that succeeds and is dropped leave a trace.
    value_of(reload(rig, old, after));
    scene.draw(shot, old);
  });
  for (const Picture& picture : pictures) Scene::expect_drawn(picture);
  EXPECT_FALSE(scene.table.pending());
}

/// Adds 100 to the first row's value, and shows two rows.
Probe simulation(const std::string& members) {
  return {"struct Item { " + members + R"( };
    layout(set = 0, binding = 0) buffer Items { Item items[]; };
    vec4 advance() { return items[0].value += 100; })",
          "0",
          {"advance()", "items[1].value", "vec4(items.length())"}};
}

class ReloadedStorage : public TableTest, public testing::WithParamInterface<Memory> {
 protected:
  ReloadedStorage() : TableTest(GetParam()) { grow(table, handles, 2); }

  Result<vk::Program> reload_with(const std::string& members) const {
    return rig.context().reload(
        old.program, {compile(Stage::compute, simulation(members).compute_source(Picture::width))});
  }
  void step(Shot& shot, const Pipeline& pipeline) {
    pipeline.use_in(shot.pass());
    shot.pass().bind("Items", table);
    shot.pass().upload(table);
    shot.pass().bind("canvas", shot.canvas());
    shot.pass().dispatch({});
  }
  Row step(const Pipeline& pipeline) {
    return rig.shoot([&](Shot& shot) { step(shot, pipeline); }).front().row(0, 3);
  }
  static Pixel advanced(float by) { return {by, by + 0.5F, by, by + 1}; }

  Pipeline old = rig.pipeline(rig.kernel(simulation("vec4 value;"), {}));
  vk::Table<Object> table = make_table<Object>(old, "Items");
  std::vector<RowHandle> handles;
};
INSTANTIATE_TEST_SUITE_P(In, ReloadedStorage, testing::Values(Memory::ferrys_own, Memory::unmapped),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(ReloadedStorage, KeepsWhatAShaderWroteThroughAnAbandonedFrameToo) {
  EXPECT_EQ(step(old), (Row{advanced(100), numbered(1).value, {2, 2, 2, 2}}));
  const Pipeline next = rig.pipeline(reload_with("int row; vec4 value;"));
  EXPECT_TRUE(table.pending());
  value_of(table.set(handles[1], {1, white}));
  grow(table, handles, 3);
  {
    Shot abandoned(rig);
    step(abandoned, next);
    abandoned.finish();
    value_of(abandoned.frame().abandon());
  }
  EXPECT_EQ(step(next), (Row{advanced(200), white, {3, 3, 3, 3}}));
  EXPECT_EQ(table.stride(), 32);
}

TEST_P(ReloadedStorage, ATypeThatNoLongerFillsItsRowsFailsTheReload) {
  expect_error(reload_with("vec4 value; float mass;"), ErrorCode::missing_member,
               {"a table of Object", "mass"});
  EXPECT_EQ(Row{step(old)[0]}, Row{advanced(100)});
}

TEST_P(ReloadedStorage, IsNeverReadInAnotherLayoutThanItHas) {
  step(old);
  const Pipeline next = rig.pipeline(reload_with("int row; vec4 value;"));
  const auto outcome_of = [&](const Pipeline& pipeline, bool upload) {
    Shot shot(rig);
    pipeline.use_in(shot.pass());
    shot.pass().bind("Items", table);
    shot.pass().bind("canvas", shot.canvas());
    if (upload) shot.pass().upload(table);
    shot.pass().dispatch({});
    auto finished = shot.pass().finish();
    value_of(shot.frame().abandon());
    return finished;
  };
  expect_error(outcome_of(next, false), ErrorCode::upload_pending, {"reload", "'Items'"});
  expect_error(outcome_of(old, true), ErrorCode::type_mismatch, {"stride of 16", "stride of 32"});
}

}  // namespace
}  // namespace ferry::test::reload_test
