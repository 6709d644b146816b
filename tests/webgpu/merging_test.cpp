// Draws merge though they have instances, arrays of their own, or values that were stored.
#include <glm/vec4.hpp>

#include <numeric>

#include "random/dice.hpp"
#include "webgpu/rig.hpp"

namespace ferry::test::merging_test {
namespace {

using Joints = std::span<const std::uint32_t>;

Words joints_of(std::uint32_t draw) {
  Words joints(1 + draw % 5);
  std::iota(joints.begin(), joints.end(), 100 * draw);
  return joints;
}

class Merging : public testing::TestWithParam<Way> {
 protected:
  /// Adds the programs to a layout, or else makes a family of them.
  [[nodiscard]] std::vector<Pipeline> pipelines(const std::vector<Probe>& probes,
                                                const std::vector<BlockDeclaration>& blocks,
                                                bool is_open) const {
    std::vector<webgpu::ProgramCode> code;
    for (const Probe& probe : probes) code.emplace_back(DrawnBy::ferry, probe.wgsl());
    std::vector<Pipeline> made;
    if (!is_open) {
      for (const auto& each : value_of(rig.context.family(code, blocks)))
        made.push_back(rig.pipeline(each));
      return made;
    }
    const webgpu::Layout layout = value_of(rig.context.layout({blocks}));
    for (const auto& each : code) made.push_back(rig.pipeline(rig.context.program(layout, each)));
    return made;
  }

  [[nodiscard]] static Route route() {
    return GetParam().route == Route::batch ? Route::automatic : GetParam().route;
  }
  /// Whether the records are in a storage buffer, and so have room for more than the blocks.
  [[nodiscard]] bool lengthens_records() const {
    return GetParam().route == Route::batch && !rig.context.limits().records_are_uniform;
  }

  Rig rig{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(On, Merging, testing::ValuesIn(every_way), way_name);

TEST_P(Merging, TellsEachInstanceItsNumber) {
  const Probe probe{"object(draw).row + ferry_instance(draw) % 1500u",
                    {"object(draw).id", "ferry_instance(draw)"}};
  for (const bool is_open : {false, true}) {
    const auto made =
        pipelines({probe, object_probe}, {per_draw<Object>("object", route())}, is_open);
    Shot shot(rig);
    const RecordCounts counts = shot.batch(made[0], [&](webgpu::Batch& batch) {
      batch.draw(points(2).instanced(1400, 1500), Object{0, 7});
      for (std::uint32_t i = 0; i < 10; ++i) batch.draw(points(2), Object{1500 + i, i});
      made[1].use_in(batch);
      batch.draw(points(1).instanced(3), Object{1600, 9});
    });
    const Picture picture = shot.submit();
    for (std::uint32_t y = 0; y < 1400; ++y) ASSERT_EQ(picture.row(y, 2), (Words{7, 1500 + y}));
    EXPECT_EQ(picture.row(1400, 2), (Words{0, 0}));
    for (std::uint32_t i = 0; i < 10; ++i) EXPECT_EQ(picture.row(1500 + i, 2), (Words{i, 0}));
    EXPECT_EQ(picture.row(1600), Words{9});
    EXPECT_EQ(counts.draws, 12U);
    EXPECT_EQ(counts.draw_calls, lengthens_records() ? 3 : 12);
  }
}

TEST_P(Merging, GivesEachDrawItsOwnArray) {
  if (GetParam().chunks) GTEST_SKIP() << "the vertex stage has no storage buffers";
  const Probe probe{"object(draw).row",
                    {"joints_length(draw)", "joints_at(draw, 0u)", "joints_at(draw, 77u)"}};
  const Probe direct{"object(draw).row",
                     {"arrayLength(&joints)", "joints[0]", "joints[arrayLength(&joints) - 1]"}};
  for (const bool is_open : {false, true}) {
    const auto made = pipelines(
        {probe, direct}, {per_draw<Object>("object", route()), per_draw<Joints>("joints", route())},
        is_open);
    Shot shot(rig);
    std::vector<RecordCounts> counts;
    for (std::uint32_t first : {0U, 20U}) {
      counts.push_back(shot.batch(made[first / 20], [&](webgpu::Batch& batch) {
        for (std::uint32_t i = first; i < first + 20; ++i)
          batch.draw(points(3), Object{i, 0}, joints_of(i));
      }));
    }
    const Picture picture = shot.submit();
    for (std::uint32_t i = 0; i < 40; ++i)
      EXPECT_EQ(picture.row(i, 3), (Words{1 + i % 5, 100 * i, 100 * i + i % 5})) << i;
    EXPECT_EQ(counts[0].draw_calls, lengthens_records() ? 1 : 20);
    EXPECT_EQ(counts[1].draw_calls, 20U);
  }
}

TEST_P(Merging, LongRowsOfArraysArriveAndThoseThatStandCanStillBeRead) {
  if (GetParam().chunks) GTEST_SKIP() << "the vertex stage has no storage buffers";
  using Weights = std::span<const std::int32_t>;
  const Pipeline pipeline = rig.pipeline(
      {"object(draw).row",
       {"joints_at(draw, 0u)", "joints_at(draw, 999999u)", "u32(weights_at(draw, 999999u))"}},
      {per_draw<Object>("object", route()), per_draw<Joints>("joints", route()),
       per_draw<Weights>("weights", route())});
  for (const std::uint64_t seed : seeds(4)) {
    Dice dice(seed);
    std::vector<Words> expected;
    Shot shot(rig);
    value_of(shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      const std::uint64_t writes = rig.context.statistics().writes;
      std::vector<std::int32_t> weights;
      std::string dumped;
      pass.begin_batch(dice.pick({Order::any, Order::as_given}));
      for (std::uint32_t row = 0; row < 1000; ++row) {
        if (row == 0 || dice.one_in(150)) {
          weights.assign(3, static_cast<std::int32_t>(row + 1));
          pass.set(Weights(weights));
          dumped = value_of(pass.dump("weights"));
        }
        Words joints(dice.one_in(400) ? 150'000 : dice.pick({1U, 700U, 3000U}));
        std::iota(joints.begin(), joints.end(), 7 * row);
        if (dice.one_in(3)) {
          pass.set(Joints(joints));
          pass.draw(points(3), Object{row, 0});
        } else if (dice.one_in(4)) {
          pass.draw(points(3), Object{row, 0}, pass.store(Joints(joints)));
        } else {
          pass.draw(points(3), Object{row, 0}, Joints(joints));
        }
        expected.push_back({joints.front(), joints.back(), static_cast<std::uint32_t>(weights[0])});
        ASSERT_EQ(value_of(pass.dump("weights")), dumped) << seed << ' ' << row;
      }
      pass.end_batch();
      EXPECT_GE(rig.context.statistics().writes, writes + 4) << "they are sent as they come";
    }));
    const Picture picture = shot.submit();
    for (std::size_t row = 0; row < expected.size(); ++row)
      ASSERT_EQ(picture.row(row, 3), expected[row]) << seed << ' ' << row;
  }
}

TEST_P(Merging, ProgramsThatEachReadOneOfTwoBlocksTakeTurns) {
  const auto made = pipelines(
      {{"first(draw).x", {"first(draw).w"}}, {"u32(second(draw).x)", {"u32(second(draw).w)"}}},
      {per_draw<glm::uvec4>("first", route()), per_draw<glm::ivec4>("second", route())}, false);
  Shot shot(rig);
  shot.batch(made[0], [&](webgpu::Batch& batch) {
    for (std::uint32_t row = 0; row < 30; ++row) {
      const glm::uvec4 value(row, 0, 0, 1 + row);
      if (row % 3 == 0) made[row / 3 % 2].use_in(batch);
      row / 3 % 2 == 0 ? batch.draw(points(1), value) : batch.draw(points(1), glm::ivec4(value));
    }
  });
  EXPECT_EQ(shot.submit().column(30), sequence(1, 30));
}

/// It has the shader's own layout, and is so large that a pass sends its records in several parts.
struct Wide {
  std::array<glm::uvec4, 64> words;
};
FERRY_FIELDS(Wide, words);

TEST_P(Merging, LongRowsOfRecordsArriveHoweverTheyAreInterrupted) {
  const Probe probe{"wide_words(draw, 0u).x", {"wide_words(draw, 63u).w"}};
  const Pipeline plain = rig.pipeline(probe, {per_draw<Wide>("wide", route())});
  // With a material table, Order::any moves links, and leaves the records where they are.
  const Pipeline linked =
      rig.pipeline({probe.row, {"wide_words(draw, 63u).w + surface_id(draw)"}},
                   {per_draw<Wide>("wide", route()), per_material<scene::Surface>("surface")});
  const Pipeline other = rig.pipeline(object_probe, {per_draw<Object>("object", route())});
  for (const std::uint64_t seed : seeds(12)) {
    const Pipeline& pipeline = seed % 2 == 0 ? plain : linked;
    std::vector<Wide> all(Picture::height);
    const auto first_id = static_cast<std::uint32_t>(1 + seed % 1000);
    for (std::uint32_t i = 0; i < all.size(); ++i) {
      all[i].words.front().x = i;
      all[i].words.back().w = first_id + i;
    }
    Dice dice(seed);
    Shot shot(rig);
    value_of(shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      if (&pipeline == &linked) pass.set(scene::Surface{0});
      for (std::span<const Wide> rest(all); !rest.empty();) {
        const auto part =
            rest.first(std::min<std::size_t>(rest.size(), dice.pick({3U, 255U, 300U, 511U, 600U})));
        rest = rest.subspan(part.size());
        pass.batch(dice.one_in(3) ? Order::any : Order::as_given, [&](webgpu::Batch& batch) {
          if (dice.one_in(2)) return batch.draw_each(points(1), part);
          // A held record of another program must not be sent along before it is in its page.
          plain.use_in(batch);
          batch.draw(points(1), part.front());
          pipeline.use_in(batch);
          for (const Wide& each : part.subspan(1)) batch.draw(points(1), each);
          if (!dice.one_in(3)) return;
          other.use_in(batch);
          batch.draw(points(1), Object{0, first_id});
          pipeline.use_in(batch);
        });
      }
    }));
    ASSERT_EQ(shot.submit().column(all.size()), sequence(first_id, Picture::height)) << seed;
  }
}

TEST_P(Merging, AnyOrderHoldsThePipelinesAndBuffersThatItSetsLate) {
  const Pipeline first = rig.pipeline(object_probe, {per_draw<Object>("object", route())});
  Shot shot(rig);
  value_of(shot.pass([&](webgpu::Recorder& pass) {
    pass.batch(Order::any, [&](webgpu::Batch& batch) {
      for (std::uint32_t i = 0; i < 6; ++i) {
        const Words indices{0};
        rig.pipeline(first.program).use_in(batch);
        batch.index_buffer(
            {rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(indices))).get()},
            WGPUIndexFormat_Uint32);
        batch.draw(Mesh::indexed(1), Object{i, 10 + i});
      }
    });
  }));
  EXPECT_EQ(shot.submit().column(6), sequence(10, 6));
}

TEST_P(Merging, DrawsStoredValuesInSeveralPasses) {
  const Pipeline pipeline = rig.pipeline(object_probe, {per_draw<Object>("object", route())});
  std::vector<Object> objects;
  for (std::uint32_t i = 0; i < 60; ++i) objects.push_back({i, 1000 + i});
  Shot shot(rig);
  const FrameValues<Object> stored = value_of(shot.frame().store_each(pipeline.program, objects));
  const RecordCounts given = shot.batch(pipeline, [&](webgpu::Batch& batch) {
    for (std::uint32_t i = 0; i < 20; ++i) batch.draw(points(1), stored[i]);
  });
  const RecordCounts sorted = value_of(shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.batch(Order::any, [&](webgpu::Batch& batch) {
      for (std::uint32_t i = 20; i < 60; ++i) batch.draw(points(1 + i % 2), stored[i]);
    });
  }));
  Words expected(60);
  std::iota(expected.begin(), expected.end(), 1000);
  EXPECT_EQ(shot.submit().column(60), expected);
  EXPECT_EQ(given.draw_calls, GetParam().route == Route::batch ? 1 : 20);
  EXPECT_EQ(sorted.draw_calls, GetParam().route == Route::batch ? 2 : 40);
  if (!rig.context.limits().records_are_uniform) {
    EXPECT_EQ(given.bytes_used, 0U);
  }
}

}  // namespace
}  // namespace ferry::test::merging_test
