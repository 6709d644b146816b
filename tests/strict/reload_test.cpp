// Reloading all day holds no more than reloading once, and threads may draw through it.
#include <gtest/gtest.h>

#include <thread>

#include "strict/rig.hpp"

namespace ferry::test::reload_test {
namespace {

class Reloads : public testing::TestWithParam<Route> {
 protected:
  Reloads() {
    for (const std::uint32_t id : ids) {
      materials.push_back(
          value_of(rig.context().material(pipeline.program, {{"albedo", albedo}}, Surface{id})));
    }
  }

  void reload(std::uint32_t size, const std::string& texture = "albedo") {
    const auto stages = compile_stages(
        {{uniform_block("object", object_slot)},
         {uniform_block("material", material_slot, size), sampled_texture(texture, albedo_slot)}});
    pipeline =
        rig.pipeline(value_of(rig.context().reload(pipeline.program, {stages[0], stages[1]})));
  }
  void draw_each(vk::Recorder& pass) const {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (const vk::Material& material : materials) batch.draw(triangle, material, Object{0});
    });
  }
  Outcome frame() {
    return rig.record(rig.begin_frame(), [&](vk::Recorder& pass) { draw_each(pass); });
  }

  Rig rig{{}, {.memory = {.first_page_bytes = 4096, .largest_page_bytes = 4096, .idle_frames = 2}}};
  Pipeline pipeline = rig.material_program(GetParam());
  const vk::Texture albedo = rig.texture();
  const Ids ids = sequence(1, 100);
  std::vector<vk::Material> materials;
};
INSTANTIATE_TEST_SUITE_P(Each, Reloads, testing::Values(Route::inline_block, Route::dynamic),
                         route_name);

// Each edit leaves one more material with the shaders of its day, as an undo stack does.
TEST_P(Reloads, LeaveMemoryFlat) {
  vk::Statistics settled;
  for (std::uint32_t round = 0; round < 60; ++round) {
    reload(round % 2 == 0 ? 32 : 48);
    value_of(materials[round].set(Surface{ids[round]}));
    EXPECT_EQ(ids_in(frame(), "material"), ids);
    if (round == 9) settled = rig.context().statistics();
  }
  const vk::Statistics last = rig.context().statistics();
  EXPECT_LE(last.pages, settled.peak.pages + 1);
  EXPECT_LE(last.descriptor_sets, settled.peak.descriptor_sets);
}

TEST_P(Reloads, LeaveMaterialsReadableAndEditableWithNoProgramLeft) {
  reload(32);
  const std::uint64_t writes = rig.set_writes();
  EXPECT_TRUE(materials[0].bound("albedo"));
  EXPECT_NE(value_of(materials[0].dump("material")).find("28 uint last"), std::string::npos);
  pipeline = rig.material_program(GetParam());
  for (int i = 0; i < 4; ++i) rig.begin_frame();
  value_of(materials[0].set(Surface{7}));
  EXPECT_EQ(value_of(materials[0].get<Surface>()).id, 7);
  EXPECT_EQ(rig.set_writes(), writes);
  EXPECT_EQ(rig.context().statistics().descriptor_sets, 0);
}

TEST_P(Reloads, KeepATextureThatTheShadersLackedForAWhile) {
  reload(32, "other");
  expect_error(frame().result, ErrorCode::missing_value, {"'other'"});
  for (vk::Material& material : materials) value_of(material.bind("other", rig.texture()));
  EXPECT_EQ(ids_in(frame(), "material"), ids);
  reload(32);
  EXPECT_EQ(objects_in(frame(), albedo_slot), std::vector(100, rig.driver.id_of(albedo.view)));
}

TEST_P(Reloads, LetThreadsShareMaterialsThatAreNotConvertedYet) {
  for (const std::uint32_t size : {32U, 48U, 32U}) {
    reload(size);
    const vk::Frame begun = rig.begin_frame();
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        const Outcome seen = rig.record(begun, [&](vk::Recorder& pass) { draw_each(pass); });
        EXPECT_EQ(ids_in(seen, "material"), ids);
      });
    }
  }
}

TEST(ReloadedFamily, IsReplacedWhole) {
  Rig rig;
  const Shaders shaders{{uniform_block("object", object_slot)}};
  const auto old = rig.family({shaders, shaders}, {per_draw<Object>("object")});
  const auto code = compile_stages({{uniform_block("object", object_slot, 96)}})[0];
  expect_error(rig.context().reload(old[0].program, {code}), ErrorCode::invalid_argument,
               {"one of 2", "reload_family()"});
  const auto next =
      value_of(rig.context().reload_family(old[1].program, {{DrawnBy::ferry, {code}}}));
  rig.object_frame(rig.pipeline(next.at(0)), {1, 2});
  rig.object_frame(old[0], {3, 4});
}

}  // namespace
}  // namespace ferry::test::reload_test
