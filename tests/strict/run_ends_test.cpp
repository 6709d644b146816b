// What the counts say of draws that did not merge.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::run_ends_test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Ends = std::map<std::string, std::uint64_t>;

/// All that are not 0.
Ends ends_in(const RunEnds& ends) {
  Ends all{{"unbatched", ends.unbatched},
           {"route", ends.route},
           {"pipeline", ends.pipeline},
           {"vertices", ends.vertex_buffer},
           {"indices", ends.index_buffer},
           {"state", ends.dynamic_state},
           {"mesh", ends.mesh},
           {"memory", ends.memory},
           {"flush", ends.flush},
           {"list", ends.list},
           {"others", ends.other_bindings}};
  for (const RunEnds::Binding& binding : ends.bindings) all[binding.name.data()] = binding.count;
  std::erase_if(all, [](const auto& each) { return each.second == 0; });
  return all;
}

/// Draws 40 objects in one batch. `change` gives one of two states before each.
RecordCounts alternate(Rig& rig, const Pipeline& pipeline, Order order,
                       const std::function<void(vk::Batch&, std::uint32_t)>& change) {
  return *rig.frame([&](vk::Recorder& pass) {
               pass.batch(order, [&](vk::Batch& batch) {
                 pipeline.use(batch);
                 for (std::uint32_t id = 0; id < 40; ++id) {
                   change(batch, id % 2);
                   batch.draw(triangle, Object{id});
                 }
               });
             })
              .result;
}

TEST(RunEnds, NameWhatChanged) {
  Rig rig;
  const Pipeline first = rig.program(
      {{uniform_block("camera", {0, 0}), uniform_block("object", object_slot)},
       {uniform_block("material", material_slot), sampled_texture("albedo", albedo_slot)}},
      {per_frame<Camera>("camera"), per_material<Surface>("material", Route::dynamic),
       per_draw<Object>("object")});
  const std::array pipelines{first, rig.pipeline(first.program)};
  const std::array buffers{rig.buffer_of(0), rig.buffer_of(1)};
  const std::array textures{rig.texture(), rig.texture()};
  const std::array materials{
      value_of(rig.context().material(first.program, {{"albedo", textures[0]}}, Surface{0})),
      value_of(rig.context().material(first.program, {{"albedo", textures[1]}}, Surface{1}))};
  for (const std::string what : {"pipeline", "vertices", "indices", "state", "'camera'",
                                 "'material'", "'albedo'", "'material' or 'albedo'"}) {
    const auto change = [&](vk::Batch& batch, std::uint32_t turn) {
      const auto of = [&](std::string_view part) { return part == what ? turn : 0; };
      pipelines[of("pipeline")].use(batch);
      batch.vertex_buffer(0, buffers[of("vertices")]);
      batch.index_buffer(buffers[of("indices")], VK_INDEX_TYPE_UINT16);
      batch.scissor({.extent = {of("state"), 1}});
      batch.set(Camera{of("'camera'")});
      if (what == "'material' or 'albedo'") return batch.set(materials[turn]);
      batch.set(Surface{of("'material'")});
      batch.bind("albedo", textures[of("'albedo'")]);
    };
    EXPECT_EQ(ends_in(alternate(rig, first, Order::as_given, change).run_ends),
              (Ends{{what, 39}, {"flush", 1}}));
    if (what.front() == '\'') {
      EXPECT_THAT(alternate(rig, first, Order::as_given, change).advice(),
                  testing::AllOf(HasSubstr("routes() say why"), HasSubstr("not yet in materials")));
    }
    // A block that is given again by value lies in another place, and so starts another group.
    const bool regroups = what != "'camera'" && what != "'material'";
    EXPECT_EQ(ends_in(alternate(rig, first, Order::any, change).run_ends),
              (Ends{{what, regroups ? 1 : 39}, {"flush", 1}}));
  }
}

TEST(RunEnds, TellADrawOutsideABatchFromOneThatCannotMerge) {
  Rig rig;
  const Pipeline pushes = rig.object_program(Route::push);
  const RecordCounts counts = *rig.frame([&](vk::Recorder& pass) {
                                    draw_objects(pass, pushes, {0, 1, 2});
                                    pass.draw(triangle, Object{3});
                                    pass.draw(triangle, Object{4});
                                  })
                                   .result;
  EXPECT_EQ(ends_in(counts.run_ends), (Ends{{"route", 3}, {"unbatched", 2}}));
  EXPECT_EQ(counts.advice(),
            "3 of 5 draw calls were of a program with no block on the batch route. Its routes() "
            "give the reason.\n2 of 5 draw calls were outside a batch. Put the loop in batch().\n");
}

TEST(RunEnds, CountMeshesAndPages) {
  Rig rig({}, pages_of(4 * sizeof(Object)));
  const Pipeline pipeline = rig.object_program(Route::batch);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < 8; ++id) batch.draw(Mesh::vertices(3, id / 2), Object{id});
    });
  });
  EXPECT_EQ(ends_in(seen.result->run_ends), (Ends{{"mesh", 2}, {"memory", 1}, {"flush", 1}}));
}

TEST(RunEnds, KeepTheMostFrequentBindingsWhenAddedUp) {
  RunEnds sum;
  for (const auto& [name, count] : std::initializer_list<std::pair<const char*, std::uint64_t>>{
           {"a", 2}, {"b", 5}, {"c", 3}, {"d", 4}, {"e", 1}, {"f", 6}, {"c", 9}}) {
    RunEnds one;
    one.add(name, count);
    sum += one;
  }
  EXPECT_EQ(ends_in(sum), (Ends{{"c", 12}, {"f", 6}, {"b", 5}, {"d", 4}, {"others", 3}}));
  EXPECT_STREQ(sum.bindings.front().name.data(), "c");
  sum.add(std::string(100, 'x'), 50);
  EXPECT_EQ(sum.bindings.front().name.data(), std::string(55, 'x'));
  EXPECT_EQ(sum.total(), 80U);
}

TEST(Advice, FitsTheOrderAndIsEmptyWhenAllMerged) {
  Rig rig;
  const Pipeline first = rig.object_program(Route::batch);
  const std::array pipelines{first, rig.pipeline(first.program), rig.pipeline(first.program)};
  std::uint32_t next = 0;
  const auto change = [&](vk::Batch& batch, std::uint32_t) { pipelines[next++ % 3].use(batch); };
  EXPECT_THAT(alternate(rig, first, Order::as_given, change).advice(),
              testing::AllOf(StartsWith("39 of 40 draw calls ended at a change of pipeline."),
                             HasSubstr("Order::any")));
  EXPECT_THAT(alternate(rig, first, Order::any, change).advice(),
              testing::AllOf(StartsWith("2 of 3 draw calls"), Not(HasSubstr("Order::any"))));
  EXPECT_EQ(alternate(rig, first, Order::as_given, [](vk::Batch&, std::uint32_t) {}).advice(), "");
}

TEST(Advice, DoesNotBlameABatchForAList) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(Route::batch);
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  auto list = value_of(rig.context().draw_list(pipeline.program, table));
  for (std::uint32_t id = 0; id < 4; ++id)
    value_of(list.insert(Mesh::vertices(3, id), value_of(table.insert({id}))));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.upload(list);
    pipeline.use(pass);
    pass.draw(list);
  });
  EXPECT_EQ(ends_in(seen.result->run_ends), (Ends{{"list", 4}}));
  EXPECT_THAT(seen.result->advice(),
              testing::AllOf(HasSubstr("draw lists"), Not(HasSubstr("batch"))));
}

}  // namespace
}  // namespace ferry::test::run_ends_test
