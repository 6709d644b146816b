// Recorders, programs and contexts that overlap, move or end early.
#include <gtest/gtest.h>

#include <future>
#include <set>
#include <thread>

#include "strict/rig.hpp"

namespace ferry::test::lifetimes_test {
namespace {

using Lifetimes = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, Lifetimes, testing::ValuesIn(every_route), route_name);

TEST_P(Lifetimes, RecordersMayBeOpenAtOnce) {
  Rig rig({}, pages_of(1024));
  const Pipeline pipeline = rig.object_program(GetParam());
  const vk::Frame frame = rig.begin_frame();
  const std::array commands{rig.driver.begin(), rig.driver.begin()};
  vk::Recorder first = frame.record(commands[0]);
  vk::Recorder second = frame.record(commands[1]);
  pipeline.use(first);
  pipeline.use(second);
  first.batch([&](vk::Batch& batch) {
    for (std::uint32_t id = 0; id < 30; ++id) {
      batch.draw(triangle, Object{id});
      second.draw(triangle, Object{100 + id});
    }
  });
  EXPECT_EQ(ids_in(rig.submit(second, commands[1]), "object"), sequence(100, 30));
  first.draw(triangle, Object{30});
  EXPECT_EQ(ids_in(rig.submit(first, commands[0]), "object"), sequence(0, 31));
}

TEST_P(Lifetimes, ThreadsRecordSideBySide) {
  Rig rig({}, {.memory = {.first_page_bytes = 1024, .idle_frames = 1}});
  const Pipeline pipeline = rig.object_program(GetParam());
  for (std::uint32_t round = 0; round < 10; ++round) {
    const vk::Frame frame = rig.begin_frame();
    const auto work = [&](std::uint32_t thread) {
      for (std::uint32_t i = 0; i < 8; ++i) {
        const Ids ids = sequence(100000 * round + 1000 * thread + 100 * i, 5 * i + round);
        const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
          std::this_thread::yield();  // so that recorders overlap even on one core
          draw_objects(pass, pipeline, ids);
        });
        EXPECT_EQ(ids_in(seen, "object"), ids);
      }
    };
    const auto start = [&](std::uint32_t thread) {
      return std::async(std::launch::async, work, thread);
    };
    for (std::future<void>& thread : std::array{start(0), start(1), start(2)}) thread.get();
  }
}

TEST_P(Lifetimes, ARecorderMayMoveAndFinishesWhenDropped) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(GetParam());
  VkCommandBuffer commands = rig.driver.begin();
  {
    vk::Recorder first = rig.begin_frame().record(commands);
    pipeline.use(first);
    first.draw(triangle, Object{1});
    vk::Recorder second = std::move(first);
    second.draw(triangle, Object{2});
    first = std::move(second);
    first.draw(triangle, Object{3});
  }
  EXPECT_EQ(ids_in(rig.driver.submit(commands), "object"), sequence(1, 3));
  rig.driver.retire(commands);
}

// The program is gone even before its recorder ends, and a new one may take its handles.
TEST_P(Lifetimes, AProgramMayBeDroppedWhileInFlight) {
  Rig rig({}, {.memory = {.idle_frames = 0}});
  for (std::uint32_t id = 0; id < 8; ++id) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      rig.object_program(id % 3 == 0 ? Route::dynamic : GetParam()).use(pass);
      pass.draw(triangle, Object{id});
    });
    EXPECT_EQ(ids_in(seen, "object"), Ids{id});
  }
  rig.begin_frame(0);
  rig.begin_frame(0);
  EXPECT_EQ(rig.driver.leaks(), std::vector<std::string>());
}

TEST_P(Lifetimes, ARecorderAndAProgramMayOutliveTheirContext) {
  Rig rig;
  std::optional context = value_of(vk::Context::adopt(device_info(rig.driver)));
  const auto spirv = compile_stages({{uniform_block("object", object_slot)}});
  const Pipeline pipeline = rig.pipeline(value_of(
      context->program(DrawnBy::ferry, {spirv[0]}, {per_draw<Object>("object", GetParam())})));
  VkCommandBuffer commands = rig.driver.begin();
  const vk::Frame frame = context->begin_frame(0, -1);
  context.reset();
  vk::Recorder pass = frame.record(commands);
  draw_objects(pass, pipeline, {1, 2});
  EXPECT_EQ(ids_in(rig.submit(pass, commands), "object"), (Ids{1, 2}));
  rig.wait_idle();
}

TEST_P(Lifetimes, TwoContextsShareNothing) {
  fake::Config lenient{.features = indirect_features};
  lenient.limits.minUniformBufferOffsetAlignment = 16;
  Rig first(lenient);
  const Pipeline first_pipeline = first.object_program(GetParam());
  {
    Rig second;
    const Pipeline second_pipeline = second.object_program(GetParam());
    for (std::uint32_t i = 0; i < 5; ++i) {
      first.object_frame(first_pipeline, sequence(i, 4), 0);
      second.object_frame(second_pipeline, sequence(100 + i, 4), 3);
    }
  }
  first.object_frame(first_pipeline, {1, 2});
}

TEST_P(Lifetimes, AFrameMayBeBegunAgainAndNumbersMaySkip) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(GetParam());
  std::uint32_t id = 0;
  for (const FrameNumber number : {-5, -5, 0, 1000, 1000}) {
    const Outcome seen = rig.record(rig.context().begin_frame(number, -6),
                                    [&](auto& pass) { draw_objects(pass, pipeline, {++id}); });
    EXPECT_EQ(ids_in(seen, "object"), Ids{id});
  }
}

TEST(Abandoning, IsOnlyForTheNewestFrameOnceItsRecordersHaveFinished) {
  Rig rig;
  const vk::Frame older = rig.begin_frame();
  const vk::Frame newest = rig.begin_frame();
  expect_error(older.abandon(), ErrorCode::wrong_order, {"frame 0"});
  vk::Stream stream = newest.stream();
  expect_error(newest.abandon(), ErrorCode::wrong_order, {"frame 1"});
  value_of(stream.finish());
  value_of(newest.abandon());
}

// As while a window is minimised.
TEST(Abandoning, OneFrameAgainAndAgainTakesNoMoreMemory) {
  Rig rig(unmappable_device());
  const Pipeline pipeline = rig.object_program(Route::batch);
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  const RowHandle row = value_of(table.insert(Object{1}));
  const auto draw = [&](vk::Recorder& pass) {
    pass.upload(table);
    draw_objects(pass, pipeline, {2});
    pass.draw(triangle, table[row]);
  };
  std::set<std::uint64_t> pages;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const vk::Frame frame = rig.context().begin_frame(0, -1);
    value_of(rig.discard(frame, draw));
    pages.insert(rig.context().statistics().pages);
    value_of(frame.abandon());
  }
  EXPECT_EQ(pages.size(), 1U);
  EXPECT_EQ(ids_in(rig.frame(draw), "object"), (Ids{2, 1}));
}

TEST(Abandoning, FreesTheMaterialsThatOnlyThatFrameDrew) {
  Rig rig;
  const Pipeline pipeline = rig.material_program(Route::uniform);
  auto material =
      value_of(rig.context().material(pipeline.program, {{"albedo", rig.texture()}}, Surface{0}));
  const auto draw = [&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.draw(triangle, material, Object{0});
  };
  rig.frame(draw);  // It stays in flight, so the driver guards the first version.
  for (std::uint32_t attempt = 1; attempt < 4; ++attempt) {
    const vk::Frame frame = rig.context().begin_frame(1, -1);
    value_of(material.set(Surface{attempt}));
    value_of(rig.discard(frame, draw));
    value_of(frame.abandon());
  }
  rig.wait_idle();
  for (std::uint32_t attempt = 4; attempt < 100; ++attempt) {
    const vk::Frame frame = rig.context().begin_frame(1, 0);
    value_of(material.set(Surface{attempt}));
    value_of(rig.discard(frame, draw));
    value_of(frame.abandon());
  }
  EXPECT_LT(rig.context().statistics().descriptor_sets, 16);
}

}  // namespace
}  // namespace ferry::test::lifetimes_test
