// Drawing an order-free list neither allocates nor locks, and its steady edits do not allocate.
#include "linked/costs.hpp"
#include "strict/rig.hpp"

namespace ferry::test::steady_lists_test {
namespace {

TEST(SteadyGroupedLists, NeitherAllocateNorLock) {
  for (const fake::Config& device : {bindless_device(), unmappable_device()}) {
    for (const Route route : {Route::batch, Route::dynamic}) {
      SCOPED_TRACE(route);
      Rig rig(device);
      const Pipeline first = rig.object_program(route);
      const Pipeline second = rig.pipeline(first.program);
      const std::array<vk::DrawPipeline, 2> pipelines{
          {{first.program, first.handle}, {second.program, second.handle}}};
      const auto geometry =
          vk::DrawGeometry().vertex_buffer(0, rig.driver.create_buffer(fake::Bytes(64)));
      auto table = value_of(rig.context().table<Object>(first.program, "object"));
      auto list = value_of(rig.context().draw_list(first.program, table, Order::any));
      RowHandle row;
      DrawHandle draw;
      for (std::uint32_t id = 0; id < 30; ++id) {
        row = value_of(table.insert({id}));
        draw = value_of(list.insert(pipelines[id % 2], geometry, Mesh::vertices(3, id % 3), row));
      }

      Costs editing;
      Costs drawing;
      for (std::uint32_t frame = 0; frame < 8; ++frame) {
        VkCommandBuffer commands = rig.driver.begin();
        vk::Recorder pass = rig.begin_frame(1).record(commands);
        editing = costs_of([&] {
          value_of(table.set(row, {100 + frame}));
          value_of(list.erase(draw));
          draw = value_of(list.insert(pipelines[frame % 2], geometry, triangle, row));
          pass.upload(list);
        });
        drawing = costs_of([&] {
          pass.draw(list);
          pass.draw(list, [pipelines](VkPipeline) { return pipelines[0]; });
        });
        EXPECT_EQ(rig.submit(pass, commands).draws.size(), 60U);
      }
      EXPECT_EQ(editing.allocations, 0U);
      EXPECT_EQ(drawing.allocations, 0U);
      EXPECT_EQ(drawing.locks, 0U);
    }
  }
}

}  // namespace
}  // namespace ferry::test::steady_lists_test
