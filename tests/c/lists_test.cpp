// Lists of any order, through the C API.
#include "c/scene.hpp"

namespace ferry::test::c_lists_test {
namespace {

using CLists = CScene;

TEST_F(CLists, OfAnyOrderDrawWithTheirOwnPipelinesAndGeometry) {
  Probe doubled = c_probe;
  doubled.values.front() = "2 * " + doubled.values.front();
  const CPipeline made = usual_pipeline();
  const CStages stages(doubled);
  const CPipeline reloaded =
      pipeline(c_create(ferry_program_destroy, ferry_vk_program_reload, made.program.get(),
                        stages.shaders.data(), stages.shaders.size()));
  const FerryVkDrawPipeline before{made.program.get(), made.handle.get()};
  FerryVkDrawPipeline after{reloaded.program.get(), reloaded.handle.get()};

  // The second three indices make a triangle without an area.
  const std::array<std::uint16_t, 6> indices{0, 1, 2, 0, 0, 0};
  const auto buffer =
      gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(indices)),
                             VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const FerryVkVertexBuffer vertices{0, buffer.handle(), 0};
  const FerryVkDrawGeometry whole{&vertices, 1, buffer.handle(), VK_INDEX_TYPE_UINT16, 0};
  const FerryVkDrawGeometry flat{nullptr, 0, buffer.handle(), VK_INDEX_TYPE_UINT16, 6};
  constexpr FerryMesh mesh{.count = 3, .source = FERRY_INDICES};

  const auto table = c_table(made.layout(), "object");
  const auto list =
      c_create(ferry_list_destroy, ferry_list_create, made.layout(), table.get(), FERRY_ORDER_ANY);
  const auto material = c_material(made.layout());
  FerryRow row{};
  FerryListDraw draw{};
  for (std::int32_t y = 0; y < 6; ++y) {
    row = insert(table, {{1, 2, 3}, y});
    c_call(ferry_vk_list_insert, list.get(), &after, y % 2 == 0 ? &whole : &flat, mesh,
           material.get(), row, &draw);
  }
  const auto shot = [&](const std::function<void(FerryRecorder*)>& body) {
    return shoot([&](Shot& frame, FerryRecorder* pass) {
             ferry_vk_upload_list(pass, list.get());
             frame.render([&] {
               for (const CPipeline* each : {&made, &reloaded}) {
                 each->use_in(pass);
                 set_time(pass, 9);
               }
               body(pass);
             });
           })
        .front();
  };
  const auto plainly = [&](FerryRecorder* pass) { ferry_draw_list(pass, list.get()); };
  const Row once{{1, 2, 3, 9}, {7, 0, 0, 0}};
  const Row twice{{2, 4, 6, 18}, {7, 0, 0, 0}};
  const Picture first = shot(plainly);
  EXPECT_EQ(counts().draw_calls, 2);
  EXPECT_EQ(first.row(4, 2), twice);
  EXPECT_EQ(first.row(5), Row{undrawn});

  std::uint32_t count = 0;
  c_call(ferry_vk_list_replace_geometry, list.get(), &flat, &whole, &count);
  EXPECT_EQ(count, 3);
  c_call(ferry_vk_list_replace_pipeline, list.get(), &after, &before, &count);
  EXPECT_EQ(count, 6);
  c_call(ferry_vk_list_set, list.get(), draw, &after, &whole, mesh, material.get(), row);
  const Picture second = shot(plainly);
  EXPECT_EQ(second.row(3, 2), once);
  EXPECT_EQ(second.row(5, 2), twice);

  const auto all_others = [&](FerryRecorder* pass) {
    const auto choose = [](void* user, VkPipeline own, FerryVkDrawPipeline* chosen) {
      const auto& other = *static_cast<const FerryVkDrawPipeline*>(user);
      if (own != other.pipeline) *chosen = other;
    };
    ferry_vk_draw_list_with(pass, list.get(), choose, &after);
  };
  const Picture third = shot(all_others);
  EXPECT_EQ(counts().draws, 5);
  EXPECT_EQ(third.row(3, 2), twice);
  EXPECT_EQ(third.row(5), Row{undrawn});

  after.program = nullptr;
  shot(all_others);
  expect_c_error(finished.error, FERRY_INVALID_ARGUMENT, {"no Vulkan program"});
  shot([&](FerryRecorder* pass) { ferry_vk_draw_list_with(pass, list.get(), nullptr, nullptr); });
  expect_c_error(finished.error, FERRY_INVALID_ARGUMENT, {"no function"});
  const FerryVkDrawGeometry lacking{nullptr, 2};
  expect_refusal(FERRY_INVALID_ARGUMENT, {"vertex_buffers"}, ferry_vk_list_replace_geometry,
                 list.get(), &whole, &lacking, nullptr);
  expect_refusal(FERRY_INVALID_ARGUMENT, {"no geometry"}, ferry_vk_list_insert, list.get(), &before,
                 nullptr, mesh, nullptr, row, nullptr);
  expect_zeros_refused(ferry_vk_list_insert, ferry_vk_list_set, ferry_vk_list_replace_pipeline,
                       ferry_vk_list_replace_geometry);
}

}  // namespace
}  // namespace ferry::test::c_lists_test
