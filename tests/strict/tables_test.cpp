// Tables: what is uploaded and how, and what draws then read.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::tables_test {
namespace {

using testing::ElementsAre;
using enum ErrorCode;

enum class Home : std::uint8_t { coherent, not_coherent, unmappable };

fake::Config device_with(Home home) {
  fake::Config config = home == Home::unmappable ? unmappable_device() : fake::Config{};
  config.memory_types[0].propertyFlags |= VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (home == Home::coherent)
    config.memory_types[0].propertyFlags |= VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  config.features = indirect_features;
  config.limits.minUniformBufferOffsetAlignment = 16;  // so that rows share atoms
  return config;
}

/// A table of objects, and the ids that its rows should hold.
struct Objects {
  Objects(Home home, Route route) : rig(device_with(home)), pipeline(rig.object_program(route)) {}

  void insert(std::uint32_t count) {
    for (; count > 0; --count) {
      ids.push_back(++last_id);
      rows.push_back(value_of(table.insert(Object{last_id})));
    }
  }

  void change(std::size_t row) {
    ids[row] = ++last_id;
    value_of(table.set(rows[row], Object{last_id}));
  }

  void draw_rows(vk::Recorder& pass) const {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (const RowHandle& row : rows) batch.draw(triangle, table[row]);
    });
  }

  void upload_and_draw(vk::Recorder& pass) {
    pass.upload(table);
    draw_rows(pass);
  }

  /// Uploads, and checks a draw of each row.
  Outcome frame(FrameNumber in_flight = 2) {
    Outcome seen = rig.frame([&](vk::Recorder& pass) { upload_and_draw(pass); }, in_flight);
    EXPECT_EQ(ids_in(seen, "object"), ids);
    return seen;
  }

  void abandoned_frame(FrameNumber in_flight) {
    const vk::Frame frame = rig.begin_frame(in_flight);
    value_of(rig.discard(frame, [&](vk::Recorder& pass) { upload_and_draw(pass); }));
    value_of(frame.abandon());
  }

  Rig rig;
  Pipeline pipeline;
  vk::Table<Object> table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  std::vector<RowHandle> rows;
  Ids ids;
  std::uint32_t last_id = 0;
};

struct Tables : testing::TestWithParam<Home>, Objects {
  Tables() : Objects(GetParam(), Route::batch) {}
};

std::string home_name(const testing::TestParamInfo<Home>& home) {
  return std::array{"coherent", "not_coherent", "unmappable"}[home.index];
}

INSTANTIATE_TEST_SUITE_P(Each, Tables,
                         testing::Values(Home::coherent, Home::not_coherent, Home::unmappable),
                         home_name);

struct Rows : testing::TestWithParam<Route>, Objects {
  Rows() : Objects(Home::not_coherent, GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(Each, Rows, testing::ValuesIn(every_route), route_name);

TEST_P(Tables, SendOnlyChangedRowsAndStageThemOnlyIfTheyMust) {
  insert(100);
  EXPECT_EQ(frame().result->bytes_uploaded, 100 * table.stride());
  EXPECT_EQ(frame().result->bytes_uploaded, 0U);
  EXPECT_EQ(rig.driver.memory_in_use()[0], rig.context().statistics().device_local_bytes);
  EXPECT_GE(rig.context().statistics().device_local_bytes, 100 * table.stride());

  for (const FrameNumber in_flight : {0, 2}) {
    for (const std::size_t row : {90U, 3U, 4U, 90U}) change(row);
    EXPECT_TRUE(table.pending());
    const Outcome seen = frame(in_flight);
    EXPECT_FALSE(table.pending());
    EXPECT_EQ(seen.result->bytes_uploaded, 3 * table.stride());
    const bool staged = in_flight > 0 || GetParam() != Home::coherent;
    EXPECT_EQ(seen.total("vkCmdCopyBuffer"), staged ? 3 * table.stride() : 0);
  }
}

// What the GPU copied is not in the host's cache, which writes back whole atoms.
TEST_P(Tables, KeepAStagedRowWhenItsNeighbourIsWrittenDirectly) {
  insert(8);
  frame();
  change(1);
  frame(2);
  change(2);
  frame(0);
}

TEST_P(Tables, GrowWithFramesInFlightAndGiveTheOldBufferBack) {
  for (const std::uint32_t more : {1U, 70U, 1U, 300U, 1500U}) {
    insert(more);
    change(0);
    frame();
  }
  EXPECT_EQ(table.size(), ids.size());
  EXPECT_EQ(value_of(table.get(rows[0])).id, ids[0]);
  for (int i = 0; i < 130; ++i) rig.begin_frame();
  EXPECT_EQ(rig.driver.count(VK_OBJECT_TYPE_BUFFER), 1U);
}

TEST_P(Tables, AreSeenAsOfEachUploadWithinAFrame) {
  insert(2);
  Ids expected;
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    for (const std::uint32_t more : {0U, 0U, 500U, 0U}) {
      insert(more);
      change(1);
      upload_and_draw(pass);
      expected.insert(expected.end(), ids.begin(), ids.end());
    }
  });
  EXPECT_EQ(ids_in(seen, "object"), expected);
}

TEST_P(Tables, SendAgainWhatAnAbandonedFrameUploaded) {
  insert(5);
  abandoned_frame(0);
  frame();
  for (const FrameNumber in_flight : {0, 3}) {
    for (const std::uint32_t more : {0U, 300U}) {
      change(1);
      insert(more);
      abandoned_frame(in_flight);
      change(2);
      insert(more);
      abandoned_frame(in_flight);
      frame(in_flight);
    }
  }
  change(3);
  abandoned_frame(3);
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) { draw_rows(pass); });
  expect_error(seen.result, upload_pending, {"row 3"});
}

TEST_P(Tables, DrawScatteredRowsInOneIndirectCall) {
  insert(50);
  frame();
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (const std::size_t row : {40U, 7U, 8U, 9U, 0U, 0U, 23U})
        batch.draw(triangle, table[rows[row]]);
    });
  });
  EXPECT_EQ(ids_in(seen, "object"), (Ids{41, 8, 9, 10, 1, 1, 24}));
  EXPECT_EQ(seen.result->draw_calls, 1U);
  EXPECT_EQ(seen.total("vkCmdDrawIndirect"), 5U) << "neighbours are instances";
  EXPECT_EQ(seen.result->bytes_used, 5 * sizeof(VkDrawIndirectCommand)) << "no row is copied";
}

TEST_P(Tables, AreBoundAsStorageForDrawsAndDispatches) {
  const Part part = row_list("joints", {0, 0});
  const Pipeline skin = rig.program({{part}}, {});
  const Pipeline solve = rig.program({.vertex = {}, .compute = {part}}, {});
  auto joints = value_of(rig.context().table<Tint>(skin.program, "joints"));
  const auto read = [&](vk::Recorder& pass) {
    skin.use(pass);
    pass.bind("joints", joints);
    pass.draw(triangle);
    solve.use(pass);
    pass.bind("joints", joints);
    pass.dispatch({});
  };
  const auto expect = [&](const Ids& words) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.upload(joints);
      read(pass);
    });
    EXPECT_EQ(words_in(seen.draws.at(0), "joints"), words);
    EXPECT_EQ(words_in(seen.draws.at(1), "joints"), words);
  };
  const RowHandle first = value_of(joints.insert({1, 2}));
  value_of(joints.insert({3, 4}));
  expect({1, 2, 3, 4});
  value_of(joints.erase(first));
  value_of(joints.insert({5, 6}));
  value_of(joints.erase(value_of(joints.insert({7, 8}))));
  expect({5, 6, 3, 4, 0, 0});

  value_of(joints.insert({9, 9}));
  const vk::Frame frame = rig.begin_frame();
  expect_error(rig.record(frame, read).result, upload_pending, {"'joints'"});
  expect_error(joints.buffer(frame), upload_pending, {"'joints'"});
  const auto bind_objects = [&](vk::Recorder& pass) {
    skin.use(pass);
    pass.bind("joints", table);
  };
  expect_error(rig.record(frame, bind_objects).result, type_mismatch, {"'joints'", "'object'"});
}

TEST_P(Tables, KeepTheirBufferForTheHostsCommandsUntilThatFrameEnds) {
  const Pipeline own = rig.program({{storage_block("first", {0, 0})}}, {});
  insert(1);
  frame();
  const vk::Frame current = rig.begin_frame(0);
  const VkDescriptorBufferInfo place = value_of(table.buffer(current));
  const Outcome seen = rig.record(current, [&](vk::Recorder& pass) {
    own.use(pass);
    pass.bind("first", vk::Buffer{place.buffer, place.offset, place.range});
    pass.draw(triangle);
    change(0);
    pass.upload(table);
    table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  });
  EXPECT_THAT(ids_in(seen, "first"), ElementsAre(1));
  rig.begin_frame(1);
}

TEST_P(Rows, ArriveWhileTheyChangeAndGrowAndMixWithValues) {
  for (std::uint32_t round = 0; round < 6; ++round) {
    insert(40);
    change(round);
    frame();
  }
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set(Object{1000});
    pass.batch([&](vk::Batch& batch) {
      batch.draw(triangle, table[rows[9]]);
      batch.draw(triangle, Object{1001});
      batch.draw(triangle, table[rows[10]]);
      batch.draw(triangle);
    });
  });
  EXPECT_EQ(ids_in(seen, "object"), (Ids{ids[9], 1001, ids[10], 1000}));
}

TEST_P(Rows, ThatAreStaleOrPendingStopTheDraw) {
  insert(4);
  auto other = value_of(rig.context().table<Object>(pipeline.program, "object"));
  const RowHandle foreign = value_of(other.insert(Object{9}));
  const RowHandle erased = rows.back();
  value_of(table.erase(erased));
  rows.back() = value_of(table.insert(Object{ids.back()}));
  EXPECT_EQ(rows.back().index, erased.index);
  frame();
  change(2);

  const auto expect = [&](RowHandle bad, ErrorCode code, std::string_view word) {
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch& batch) {
        for (const RowHandle& row : {rows[0], rows[1], bad, rows[0]})
          batch.draw(triangle, table[row]);
      });
    });
    expect_error(seen.result, code, {"'object'", word});
    EXPECT_THAT(ids_in(seen, "object"), ElementsAre(1, 2));
  };
  expect(rows[2], upload_pending, "row 2");
  for (const auto& [bad, word] :
       {std::pair(erased, "erased"), {foreign, "another"}, {RowHandle{}, "empty"}}) {
    expect(bad, stale_handle, word);
    EXPECT_FALSE(table.contains(bad));
    expect_error(table.set(bad, Object{0}), stale_handle, {word});
    expect_error(table.get(bad), stale_handle, {word});
    expect_error(table.erase(bad), stale_handle, {word});
  }
}

TEST(LentTables, AreNotCopiedFromTheCpuUnlessTheHostOnlyReads) {
  Objects objects(Home::coherent, Route::push);
  objects.insert(1);
  objects.rig.frame([&](vk::Recorder& pass) { pass.upload(objects.table); });
  const auto draw_after = [&](HostUse use) {
    const vk::Frame frame = objects.rig.begin_frame();
    value_of(objects.table.buffer(frame, use));
    return objects.rig.record(frame, [&](vk::Recorder& pass) { objects.draw_rows(pass); });
  };
  EXPECT_EQ(ids_in(draw_after(HostUse::only_reads), "object"), objects.ids);
  expect_error(draw_after(HostUse::may_write).result, unsupported, {"'object'", "only_reads"});
}

class BoundTables : public testing::TestWithParam<Route> {};
INSTANTIATE_TEST_SUITE_P(Each, BoundTables, testing::ValuesIn(every_route), route_name);

TEST_P(BoundTables, AreLookedAtAgainByEveryDrawOfALoop) {
  for (const bool draws_rows : {false, true}) {
    Rig rig(device_with(Home::coherent));
    const Pipeline pipeline =
        rig.program({{uniform_block("object", object_slot), row_list("joints", {0, 0})}},
                    {per_draw<Object>("object", GetParam())});
    auto objects = value_of(rig.context().table<Object>(pipeline.program, "object"));
    auto joints = value_of(rig.context().table<Tint>(pipeline.program, "joints"));
    const RowHandle object = value_of(objects.insert(Object{9}));
    const RowHandle joint = value_of(joints.insert(Tint{1}));
    const vk::Frame frame = rig.begin_frame();
    const auto upload = [&](vk::AnyTable& table) {
      value_of(rig.record(frame, [&](vk::Recorder& other) { other.upload(table); }).result);
    };
    upload(objects);
    upload(joints);
    const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.bind("joints", joints);
      pass.batch([&](vk::Batch& batch) {
        for (std::uint32_t i = 0; i < 5; ++i) {
          if (i == 2) {
            value_of(joints.insert(Tint{2}));
            upload(joints);
          }
          if (i == 4) value_of(joints.set(joint, Tint{3}));
          draws_rows ? batch.draw(triangle, objects[object]) : batch.draw(triangle, Object{9});
        }
      });
    });
    expect_error(seen.result, upload_pending, {"'joints'"});
    EXPECT_EQ(ids_in(seen, "object"), Ids(4, 9));
    std::vector<std::size_t> lengths;
    for (const fake::Draw& draw : seen.draws)
      lengths.push_back(words_in(draw, "joints").size() / 2);
    EXPECT_THAT(lengths, ElementsAre(1, 1, 2, 2));
  }
}

}  // namespace
}  // namespace ferry::test::tables_test
