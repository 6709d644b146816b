// Draws merge across textures that no block goes with, and in any order.
#include "vulkan/objects.hpp"

namespace ferry::test::merging_test {
namespace {

using testing::HasSubstr;

std::string albedo_at(std::uint32_t set, std::uint32_t binding) {
  return "layout(set = " + std::to_string(set) + ", binding = " + std::to_string(binding) +
         ") uniform sampler2D albedo;\n";
}

Probe textured(const std::string& declarations) {
  return {declarations, "object.row", {"object.value", sample_albedo, sample_albedo}};
}

class Merging : public MaterialTest<testing::TestWithParam<DeviceKind>> {
 protected:
  Merging() : MaterialTest({}, GetParam()) {}

  [[nodiscard]] bool is_bindless() const { return rig.features().descriptor_indexing; }

  /// Draws 64 objects whose textures alternate: first by materials, and then by bind().
  void expect_merged(const Pipeline& pipeline, bool merges) {
    const std::array materials{
        value_of(rig.context().material(pipeline.program, {{"albedo", textures.alternate(0)}})),
        value_of(rig.context().material(pipeline.program, {{"albedo", textures.alternate(1)}}))};
    for (const bool binds : {false, true}) {
      const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
        for (std::uint32_t i = 0; i < 64; ++i) {
          if (binds) batch.bind("albedo", textures.alternate(i));
          binds ? batch.draw(triangle, numbered(i))
                : batch.draw(triangle, materials[i % 2], numbered(i));
        }
      });
      for (std::uint32_t i = 0; i < 64; ++i) {
        EXPECT_EQ(picture.row(i, 3),
                  (Row{numbered(i).value, alternate_colour(i), alternate_colour(i)}))
            << i;
      }
      EXPECT_EQ(picture.counts().draw_calls, merges ? 1 : 64) << picture.counts().advice();
    }
  }
};

INSTANTIATE_TEST_SUITE_P(On, Merging, testing::Values(DeviceKind::full, DeviceKind::no_extensions));

TEST_P(Merging, TakesMaterialsThatAreOnlyTextures) {
  const std::string pushed = "layout(push_constant) uniform O { int row; vec4 value; } object;\n";
  for (const std::string& declarations :
       {object_block + albedo_at(0, 0), object_block + albedo_at(1, 1),
        object_block + albedo_at(2, 0), pushed + albedo_at(0, 0)}) {
    SCOPED_TRACE(declarations);
    const Pipeline pipeline =
        rig.pipeline(rig.program(textured(declarations), {per_draw<Object>("object")}));
    EXPECT_THAT(pipeline.program.routes()[0].reason,
                HasSubstr(is_bindless() ? "bindless" : "indexing is not enabled"));
    expect_merged(pipeline, is_bindless());
  }
}

TEST_P(Merging, TakesTexturesThatFollowTheMaterialsBlockInASetOfTheirOwn) {
  const Pipeline pipeline =
      rig.pipeline(rig.program({object_block + surface_block + albedo_at(2, 0),
                                "object.row",
                                {"surface.tint", sample_albedo}},
                               {per_material<Surface>("surface"), per_draw<Object>("object")}));
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 64; ++i) batch.draw(triangle, material(pipeline, i), numbered(i));
  });
  for (std::uint32_t i = 0; i < 64; ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{shade(i), alternate_colour(i)})) << i;
  EXPECT_EQ(picture.counts().draw_calls, is_bindless() ? 1 : 64);
}

TEST_P(Merging, LeavesATextureBesideAPerFrameBlockBound) {
  const auto program =
      value_of(rig.program({object_block + surface_block + albedo_sampler,
                            "object.row",
                            {"surface.tint", sample_albedo}},
                           {per_frame<Surface>("surface"), per_draw<Object>("object")}));
  EXPECT_THAT(program.routes()[1].reason, testing::Not(HasSubstr("textures")));
}

TEST_P(Merging, HeedsTheOffsetOfTheIndexBuffer) {
  const Pipeline pipeline = rig.pipeline(rig.program(
      {object_block, "object.row", {"vec4(gl_VertexIndex / 3)"}}, {per_draw<Object>("object")}));
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  std::array lists{value_of(rig.context().draw_list(pipeline.program, table)),
                   value_of(rig.context().draw_list(pipeline.program, table, Order::any))};
  const auto mesh = [](std::uint32_t i) { return Mesh::indexed(3, i % 2 * 3); };
  for (std::uint32_t i = 20; i < 60; ++i)
    value_of(lists[i / 40].insert(mesh(i), value_of(table.insert(numbered(i)))));
  const Picture picture = rig.shoot([&](Shot& shot) {
    for (vk::DrawList& list : lists) shot.pass().upload(list);
    shot.batch(pipeline, [&](vk::Batch& batch) {
      batch.index_buffer(rig.indices(), VK_INDEX_TYPE_UINT32, 6 * sizeof(std::uint32_t));
      for (std::uint32_t i = 0; i < 20; ++i) batch.draw(mesh(i), numbered(i));
      for (const vk::DrawList& list : lists) batch.draw(list);
    });
  })[0];
  for (std::uint32_t i = 0; i < 60; ++i) {
    const auto triangle_number = static_cast<float>(2 + i % 2);
    EXPECT_EQ(picture.row(i),
              (Row{{triangle_number, triangle_number, triangle_number, triangle_number}}))
        << i;
  }
}

TEST_P(Merging, GroupsDrawsOfAnyOrder) {
  const Probe probe{object_block + surface_block + albedo_sampler,
                    "object.row",
                    {"object.value", "surface.tint", sample_albedo}};
  for (const bool has_materials : {false, true}) {
    const Pipeline first = rig.pipeline(rig.program(
        probe, {has_materials ? per_material<Surface>("surface") : per_frame<Surface>("surface"),
                per_draw<Object>("object")}));
    const Pipeline second = rig.pipeline(first.program);
    const std::array materials{material(first, 0), material(first, 2), material(first, 4)};
    const auto of_draw = [&](std::uint32_t i) { return has_materials ? i % 3 : 0; };
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pass.batch(Order::any, [&](vk::Batch& batch) {
        for (std::uint32_t i = 0; i < 64; ++i) {
          (i % 2 == 0 ? first : second).use_in(batch);
          batch.draw(i / 2 % 2 == 0 ? triangle : Mesh::indexed(3), materials[of_draw(i)],
                     numbered(i));
        }
      });
    });
    for (std::uint32_t i = 0; i < 64; ++i)
      EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(2 * of_draw(i)), red})) << i;
    EXPECT_EQ(picture.counts().draw_calls, 4U) << picture.counts().advice();
  }
}

}  // namespace
}  // namespace ferry::test::merging_test
