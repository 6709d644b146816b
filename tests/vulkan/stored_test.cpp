// Values that are written once serve all passes of their frame, and no other frame.
#include "vulkan/skinned.hpp"

namespace ferry::test::stored_test {
namespace {

std::vector<Object> objects(std::uint32_t count) {
  std::vector<Object> made;
  for (std::uint32_t i = 0; i < count; ++i) made.push_back(numbered(i));
  return made;
}

constexpr std::uint32_t link_bytes = 8;
const Probe shadow{object_block, "object.row", {"object.value"}};

class Stored : public MaterialTest<RouteTest> {};

INSTANTIATE_TEST_SUITE_P(On, Stored, testing::ValuesIn(every_route), route_name);

TEST_P(Stored, ServeEveryPassAndAreWrittenOnce) {
  const auto programs = value_of(
      rig.family({shadow,
                  {object_block + surface_block + albedo_sampler,
                   "object.row",
                   {"object.value", "surface.tint"}}},
                 {per_draw<Object>("object", GetParam()), per_material<Surface>("surface")}));
  const std::array pipelines{rig.pipeline(programs[0]), rig.pipeline(programs[1])};
  const std::array materials{material(pipelines[1], 0), material(pipelines[1], 1)};
  const std::vector<Picture> pictures = rig.shoot([&](Shot& shot) {
    std::vector<Object> values = objects(64);
    const FrameValues<Object> stored = value_of(shot.frame().store_each(programs[0], values));
    values.assign(64, {});
    shot.batch(pipelines[0], [&](vk::Batch& batch) { batch.draw_each(triangle, stored); });
    shot.batch(pipelines[1], [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 64; i += 2)
        batch.draw(triangle, materials[i / 2 % 2], stored[i]);
    });
  });
  expect_numbered(pictures[0], 64);
  for (std::uint32_t i = 0; i < 64; ++i) {
    EXPECT_EQ(pictures[1].row(i, 2),
              i % 2 == 0 ? (Row{numbered(i).value, shade(i / 2 % 2)}) : Row(2, undrawn))
        << i;
  }
  const RecordCounts counts = pictures[1].counts();
  EXPECT_EQ(counts.draw_calls, GetParam() == Route::batch ? 2 : 96);
  EXPECT_LT(counts.bytes_used, (GetParam() == Route::batch ? 96 * link_bytes : 0) + sizeof(Object));
}

TEST(StoredValues, MayBeRuntimeArraysOrOfBlocksThatAreBound) {
  Rig rig;
  const std::string declarations = object_block + joints_block + surface_block;
  for (const Frequency frequency : {Frequency::per_draw, Frequency::per_frame}) {
    std::vector blocks{per_draw<Object>("object"), per_draw<Joints>(Slot{1, 1}),
                       per_frame<Surface>("surface")};
    blocks[1].frequency = frequency;
    std::vector<std::string> values = joints_values;
    values.emplace_back("surface.tint");
    const Pipeline pipeline =
        rig.pipeline(rig.program({declarations, "object.row", values}, blocks));
    const std::vector<Picture> pictures = rig.shoot([&](Shot& shot) {
      pipeline.use_in(shot.pass());
      const std::array joints{shot.pass().store(joints_of(0, 1000)),
                              shot.pass().store(joints_of(5, 2))};
      const FrameValue<Surface> surface = shot.pass().store(Surface{red});
      for (int pass = 0; pass < 2; ++pass) {
        shot.batch(pipeline, [&](vk::Batch& batch) {
          for (std::uint32_t i = 0; i < 8; ++i)
            batch.draw(triangle, numbered(i), joints[i / 4], surface);
        });
      }
    });
    for (std::uint32_t i = 0; i < 16; ++i) {
      Row expected = shown(i % 8 < 4 ? joints_of(0, 1000) : joints_of(5, 2));
      expected.push_back(red);
      EXPECT_EQ(pictures[i / 8].row(i % 8, 5), expected) << i;
    }
    EXPECT_EQ(pictures[1].counts().draw_calls, frequency == Frequency::per_draw ? 2 : 4);
    EXPECT_LT(pictures[1].counts().bytes_used, 1200 * sizeof(Pixel));
  }
}

TEST(StoredValues, AreRefusedWhereTheyDoNotHold) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(rig.program(shadow, {per_draw<Object>("object")}));
  const Pipeline other = rig.pipeline(rig.program(shadow, {per_draw<Object>("object")}));
  FrameValues<Object> stored;
  const auto draw = [&](const std::function<void(vk::Recorder&)>& body) {
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pipeline.use_in(pass);
      const FrameValues<Object> fresh = pass.store_each(objects(2));
      pass.begin_batch();
      pass.draw(triangle, fresh[0]);
      if (stored.size() == 0) stored = fresh;
      body(pass);
    });
    EXPECT_EQ(picture.row(0), Row{numbered(0).value});
    EXPECT_EQ(picture.row(1), Row{undrawn});
    return picture.finished;
  };
  expect_error(draw([&](auto& pass) { pass.draw(triangle, stored[2]); }), ErrorCode::stale_handle,
               {"past the end"});
  expect_error(draw([&](auto& pass) { pass.draw(triangle, stored[1]); }), ErrorCode::stale_handle,
               {"another frame"});
  expect_error(draw([&](auto& pass) { pass.draw(triangle, FrameValue<Object>()); }),
               ErrorCode::stale_handle, {"empty"});
  expect_error(draw([&](vk::Recorder& pass) {
                 const FrameValue<Object> value = pass.store(numbered(1));
                 other.use_in(pass);
                 pass.draw(triangle, value);
               }),
               ErrorCode::invalid_argument, {"'object'", "another family"});
  expect_error(draw([&](vk::Recorder& pass) { pass.draw(triangle, pass.store(Surface{})); }),
               ErrorCode::not_found, {"Surface"});
  expect_error(
      draw([&](vk::Recorder& pass) { pass.draw(triangle, pass.store(numbered(1)), numbered(1)); }),
      ErrorCode::ambiguous, {"two values"});
}

TEST(StoredValues, EndWithAFrameThatIsAbandoned) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(rig.program(shadow, {per_draw<Object>("object")}));
  const vk::Frame abandoned = rig.context().begin_frame(0, -1);
  const FrameValues<Object> stored = value_of(abandoned.store_each(pipeline.program, objects(1)));
  value_of(abandoned.abandon());
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    pass.draw(triangle, pass.store(numbered(1)));
    pass.draw(triangle, stored[0]);
  });
  expect_error(picture.finished, ErrorCode::stale_handle, {"abandoned"});
}

}  // namespace
}  // namespace ferry::test::stored_test
