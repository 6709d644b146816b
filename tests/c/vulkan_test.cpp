// What shaders receive through the C API on Vulkan.
#include <numeric>

#include "c/scene.hpp"
#include "gpu/image.hpp"

namespace ferry::test::vulkan_test {
namespace {

using testing::HasSubstr;
using CVulkan = CScene;

TEST_F(CVulkan, BytesAndMembersArriveOnEveryRoute) {
  for (const Route route : every_route) {
    if (!rig.has(route)) continue;
    SCOPED_TRACE(to_string(route));
    const CPipeline made = usual_pipeline(static_cast<FerryRoute>(route));
    const auto object = c_id(made.layout(), "object");
    const auto plain = c_material(made.layout());
    const auto edited = c_material(made.layout());
    const std::array<float, 4> turn{1, 2, 3, 4};
    const float scale = 5;
    c_call(ferry_material_set, edited.get(), path("surface.layers[1].turn"), FERRY_F32, turn.data(),
           turn.size());
    c_call(ferry_material_set, edited.get(), by_id(c_id(made.layout(), "surface.layers[1].scale")),
           FERRY_BYTES, &scale, sizeof scale);
    const Picture picture = batch(made, [&](FerryRecorder* pass) {
      set_time(pass, 9);
      draw(pass, plain.get(), object, {{1, 2, 3}, 0});
      draw(pass, edited.get(), object, {{4, 5, 6}, 1});
      ferry_set_material(pass, edited.get());
      draw(pass, nullptr, object, {{7, 8, 9}, 2});
      const CObject standing{{1, 1, 1}, 3};
      ferry_set(pass, by_id(object), FERRY_BYTES, &standing, sizeof standing);
      ferry_draw(pass, c_triangle, plain.get(), nullptr, nullptr, 0);
      const std::int8_t row = 4;
      ferry_set(pass, path("object.row"), FERRY_I8, &row, 1);
      ferry_draw(pass, {.count = 3, .first = 3}, nullptr, nullptr, nullptr, 0);
    });
    EXPECT_EQ(counts().draws, 5);
    EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 9}, {7, 0, 0, 0}}));
    EXPECT_EQ(picture.row(1, 2), (Row{{4, 5, 6, 9}, {7, 5, 3, 4}}));
    EXPECT_EQ(picture.row(2, 2), (Row{{7, 8, 9, 9}, {7, 5, 3, 4}}));
    EXPECT_EQ(picture.row(3, 2), (Row{{1, 1, 1, 9}, {7, 0, 0, 0}}));
    EXPECT_EQ(picture.row(4, 2), (Row{{1, 1, 1, 9}, {7, 5, 3, 4}}));
  }
}

// ferry_draw() has code of its own for each size up to 256 bytes.
TEST_F(CVulkan, BlocksOfAnySizeArriveWholeWithOrWithoutPadding) {
  for (const std::size_t numbers : {1U, 5U, 20U, 63U, 64U, 65U}) {
    SCOPED_TRACE(numbers);
    std::string members;
    for (std::size_t i = 0; i < numbers; ++i) members += "float m" + std::to_string(i) + "; ";
    const CStages stages(Probe{"layout(binding = 0) uniform Object { " + members + "} object;\n",
                               "int(object.m0)",
                               {"vec4(object.m" + std::to_string(numbers - 1) + ")"}});
    const FerryBlock block{"object", FERRY_PER_DRAW, nullptr, FERRY_ROUTE_BATCH};
    const CPipeline made = pipeline(program(stages.info({&block, 1})));
    const auto object = c_id(made.layout(), "object");
    const Picture picture = batch(made, [&](FerryRecorder* pass) {
      for (std::size_t row = 0; row < 4; ++row) {
        std::vector<float> value(numbers + row);
        std::iota(value.begin(), value.end(), static_cast<float>(row));
        ferry_draw(pass, c_triangle, nullptr, object.get(), value.data(), 4 * value.size());
      }
    });
    EXPECT_EQ(counts().draw_calls, 1);
    for (std::size_t row = 0; row < 4; ++row) {
      const auto last = static_cast<float>(row + numbers - 1);
      EXPECT_EQ(picture.row(row), (Row{{last, last, last, last}}));
    }
  }
}

TEST_F(CVulkan, ArgumentsHoldForOneDrawAndValuesReadBack) {
  const CPipeline made = usual_pipeline();
  const auto object = c_id(made.layout(), "object");
  const auto camera = c_create(ferry_id_destroy, ferry_id_create_at, made.layout(), 0U, 0U);
  const auto material = c_material(made.layout());
  set_gloss(material, 2);
  const Picture picture = batch(made, [&](FerryRecorder* pass) {
    set_time(pass, 9);
    const CObject first{{1, 2, 3}, 0};
    const std::array<float, 2> own_camera{20, 3};
    const std::array<FerryArgument, 2> arguments{
        {{.block = object.get(), .bytes = &first, .size = sizeof first, .material = material.get()},
         {.block = camera.get(), .bytes = &own_camera, .size = sizeof own_camera}}};
    ferry_draw_with(pass, c_triangle, arguments.data(), arguments.size());
    draw(pass, nullptr, object, {{4, 5, 6}, 1});
    float time = 0;
    c_call(ferry_get, pass, path("camera.time"), FERRY_F32, &time, 1U);
    EXPECT_EQ(time, 9);
  });
  EXPECT_EQ(counts().draws, 2);
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 23}, {2, 0, 0, 0}}));
  EXPECT_EQ(picture.row(1, 2), (Row{{4, 5, 6, 9}, {7, 0, 0, 0}}));
}

TEST_F(CVulkan, ACopyOfAMaterialIsASnapshotAndAnOpenEditIsSkipped) {
  const CPipeline made = usual_pipeline();
  const auto object = c_id(made.layout(), "object");
  const auto material = c_material(made.layout());
  c_call(ferry_material_set_name, material.get(), "brass");
  const auto copy = c_create(ferry_material_destroy, ferry_material_copy, material.get());
  c_call(ferry_material_begin_edit, material.get());
  set_gloss(material, 2);
  const Picture picture = batch(made, [&](FerryRecorder* pass) {
    set_time(pass, 0);
    draw(pass, material.get(), object, {{}, 0});
    c_call(ferry_material_end_edit, material.get());
    draw(pass, material.get(), object, {{}, 1});
    draw(pass, copy.get(), object, {{}, 2});
  });
  EXPECT_NE(finished.result, FERRY_SUCCESS);
  EXPECT_EQ(finished.counts.draws_skipped, 1);
  EXPECT_EQ(finished.counts.draws, 2);
  EXPECT_EQ(picture.row(0), Row{undrawn});
  EXPECT_EQ(picture.row(1, 2), (Row{{}, {2, 0, 0, 0}}));
  EXPECT_EQ(picture.row(2, 2), (Row{{}, {7, 0, 0, 0}}));

  float gloss = 0;
  c_call(ferry_material_get, material.get(), path("surface.gloss"), FERRY_F32, &gloss, 1U);
  EXPECT_EQ(gloss, 2);
  std::array<char, 4> name{};
  EXPECT_EQ(ferry_material_get_name(copy.get(), name.data(), name.size()), 5);
  EXPECT_STREQ(name.data(), "bra");
}

TEST_F(CVulkan, AProgramListsItsBlocksAndMembers) {
  const auto made = program(CStages(c_probe).info(blocks(FERRY_ROUTE_PUSH)));
  std::size_t count = 0;
  const FerryBlockInfo* listed = ferry_layout_blocks(ferry_program_layout(made.get()), &count);
  ASSERT_EQ(count, 3);
  EXPECT_STREQ(listed[1].name, "surface");
  EXPECT_EQ(listed[1].frequency, FERRY_PER_MATERIAL);
  EXPECT_EQ(listed[1].set, 1);
  ASSERT_EQ(listed[1].member_count, 5);
  const FerryMemberInfo& turn = listed[1].members[3];
  EXPECT_STREQ(turn.path, "surface.layers[1].turn");
  EXPECT_STREQ(turn.spelling, "mat2");
  EXPECT_EQ(std::tuple(turn.offset, turn.scalar, turn.count), std::tuple(64, FERRY_F32, 4));
  EXPECT_EQ(listed[2].size, sizeof(CObject));
  EXPECT_EQ(listed[2].route, FERRY_ROUTE_PUSH);
  EXPECT_EQ(listed[2].members[1].scalar, FERRY_I32);
}

TEST_F(CVulkan, AReloadKeepsMaterialsAndIdsAndOutlivesTheOldHandles) {
  auto first = program(CStages(c_probe).info(blocks()));
  const auto object = c_id(ferry_program_layout(first.get()), "object");
  const auto material = c_material(ferry_program_layout(first.get()));
  set_gloss(material, 2);
  Probe moved = c_probe;
  moved.declarations.insert(moved.declarations.find("float gloss"), "vec4 sheen; ");
  moved.values = {"vec4(object.tint, surface.gloss)", "surface.sheen"};
  const CStages stages(moved);
  const CPipeline made = pipeline(c_create(ferry_program_destroy, ferry_vk_program_reload,
                                           first.get(), stages.shaders.data(), 2U));
  first.reset();
  const std::array<float, 4> sheen{5, 6, 7, 8};
  c_call(ferry_material_set, material.get(), path("surface.sheen"), FERRY_F32, sheen.data(), 4U);
  const Picture picture = batch(made, [&](FerryRecorder* pass) {
    draw(pass, material.get(), object, {{1, 2, 3}, 0});
  });
  EXPECT_EQ(counts().draws, 1);
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 2}, sheen}));
}

TEST_F(CVulkan, ALayoutMadeAheadOfItsShadersTakesProgramsAndDefaultTextures) {
  const auto texture = [&](const Pixel& texel) {
    return gpu::make_texture(rig.device(), {1, 1}, VK_FORMAT_R32G32B32A32_SFLOAT,
                             std::as_bytes(std::span(texel)), gpu::Mipmaps::none);
  };
  const gpu::Image white = texture({1, 1, 1, 1});
  const gpu::Image red = texture({1, 0, 0, 1});
  const auto sampler = gpu::make_sampler(
      rig.device(), {VK_FILTER_NEAREST, VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST});
  FerryBlock block = blocks().back();
  block.place = FERRY_PLACE_UNIFORM;
  block.set = 1;
  const std::array<FerryVkResource, 2> resources{
      {{.name = "albedo", .frequency = FERRY_PER_MATERIAL},
       {.name = "glow", .frequency = FERRY_PER_MATERIAL, .binding = 1}}};
  const FerryVkBinding fallback{"albedo", {white.view(), sampler.get()}};
  const FerryVkLayoutInfo info{.blocks = &block,
                               .block_count = 1,
                               .resources = resources.data(),
                               .resource_count = 2,
                               .defaults = &fallback,
                               .default_count = 1};
  const auto layout = c_create(ferry_layout_destroy, ferry_vk_layout_create, context.get(), &info);
  const auto add = [&](const std::string& binding) {
    const CStages stages(
        Probe{"layout(set = 1, binding = 0) uniform Object { int row; } object;\n"
              "layout(binding = " +
                  binding + ") uniform sampler2D image;\n",
              "object.row",
              {"texelFetch(image, ivec2(0), 0)"},
              ReadIn::fragment});
    return pipeline(c_create(ferry_program_destroy, ferry_vk_program_add, layout.get(),
                             FERRY_DRAWN_BY_FERRY, stages.shaders.data(), 2U));
  };
  const CPipeline plain = add("0");
  const CPipeline glowing = add("1");
  EXPECT_EQ(ferry_vk_pipeline_layout(glowing.layout()), ferry_vk_pipeline_layout(layout.get()));
  std::size_t count = 0;
  const FerryResourceInfo* listed = ferry_layout_resources(plain.layout(), &count);
  ASSERT_EQ(count, 2);
  EXPECT_STREQ(listed[1].name, "glow");
  EXPECT_EQ(listed[1].kind, FERRY_COMBINED_IMAGE_SAMPLER);
  EXPECT_TRUE(listed[0].is_read && !listed[1].is_read && listed[1].is_per_material);

  const auto object = c_id(layout.get(), "object");
  const auto bare = c_material(layout.get());
  const auto painted = c_material(layout.get());
  const FerryVkObject paint{red.view(), sampler.get()};
  c_call(ferry_material_set_name, bare.get(), "bare");
  c_call(ferry_vk_material_bind, painted.get(), path("albedo"), &paint);
  c_call(ferry_material_check, bare.get(), plain.layout());
  expect_refusal(FERRY_MISSING_VALUE, {"bare", "glow"}, ferry_material_check, bare.get(),
                 glowing.layout());
  const Picture picture = batch(plain, [&](FerryRecorder* pass) {
    draw(pass, bare.get(), object, {{}, 0});
    draw(pass, painted.get(), object, {{}, 1});
    glowing.use_in(pass);
    draw(pass, bare.get(), object, {{}, 2});
    ferry_vk_bind(pass, path("glow"), &paint);
    draw(pass, nullptr, object, {{}, 3});
  });
  expect_c_error(finished.error, FERRY_MISSING_VALUE, {"bare", "glow"});
  EXPECT_EQ(picture.row(0), (Row{{1, 1, 1, 1}}));
  EXPECT_EQ(picture.row(1), (Row{{1, 0, 0, 1}}));
  EXPECT_EQ(picture.row(2), Row{undrawn});
  EXPECT_EQ(picture.row(3), (Row{{1, 0, 0, 1}}));
}

TEST_F(CVulkan, RowsAndListsLastAndFollowEdits) {
  const CPipeline made = usual_pipeline();
  const auto table = c_table(made.layout(), "object");
  const auto list = c_create(ferry_list_destroy, ferry_list_create, made.layout(), table.get(),
                             FERRY_ORDER_AS_GIVEN);
  const auto before = c_material(made.layout());
  const auto after = c_material(made.layout());
  set_gloss(after, 2);
  std::array<FerryRow, 4> rows{};
  std::array<FerryListDraw, 3> draws{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = insert(table, {{1, 2, 3}, static_cast<std::int32_t>(i)});
    if (i < 3) c_call(ferry_list_insert, list.get(), c_triangle, before.get(), rows[i], &draws[i]);
  }
  const auto shot = [&] {
    return shoot([&](Shot& frame, FerryRecorder* pass) {
             ferry_vk_upload_list(pass, list.get());
             frame.render([&] {
               made.use_in(pass);
               set_time(pass, 9);
               ferry_draw_list(pass, list.get());
               ferry_draw_row(pass, c_triangle, after.get(), table.get(), rows[3]);
             });
           })
        .front();
  };
  const Picture first = shot();
  EXPECT_EQ(counts().draws, 4);
  EXPECT_EQ(first.row(2, 2), (Row{{1, 2, 3, 9}, {7, 0, 0, 0}}));
  EXPECT_EQ(first.row(3, 2), (Row{{1, 2, 3, 9}, {2, 0, 0, 0}}));

  float green = 8;
  c_call(ferry_table_set, table.get(), rows[0], path("object.tint[1]"), FERRY_F32, &green, 1U);
  c_call(ferry_table_get, table.get(), rows[1], path("object.tint[1]"), FERRY_F32, &green, 1U);
  EXPECT_EQ(green, 2);
  expect_refusal(FERRY_WRONG_ORDER, {}, ferry_table_erase, table.get(), rows[1]);
  c_call(ferry_list_erase, list.get(), draws[1]);
  c_call(ferry_table_erase, table.get(), rows[1]);
  expect_refusal(FERRY_STALE_HANDLE, {}, ferry_table_erase, table.get(), rows[1]);
  c_call(ferry_list_set, list.get(), draws[2], c_triangle, before.get(), insert(table, {{}, 5}));
  std::uint32_t replaced = 0;
  c_call(ferry_list_replace, list.get(), before.get(), after.get(), &replaced);
  EXPECT_EQ(replaced, 2);
  const Picture second = shot();
  EXPECT_EQ(counts().draws, 3);
  EXPECT_EQ(second.row(0, 2), (Row{{1, 8, 3, 9}, {2, 0, 0, 0}}));
  EXPECT_EQ(second.row(1), Row{undrawn});
  EXPECT_EQ(second.row(2), Row{undrawn});
  EXPECT_EQ(second.row(5, 2), (Row{{0, 0, 0, 9}, {2, 0, 0, 0}}));
}

TEST_F(CVulkan, ADispatchReadsABoundTableWhoseFirstUploadWasAbandoned) {
  const Probe probe{R"(layout(set = 0, binding = 0) uniform Job { int row; } job;
layout(set = 1, binding = 0) readonly buffer Lights { vec4 all[]; } lights;
)",
                    "job.row",
                    {"lights.all[job.row]"}};
  const CStages stages({compile(Stage::compute, probe.compute_source(Picture::width))});
  const FerryBlock block{.name = "job", .frequency = FERRY_PER_DRAW};
  const auto kernel = program(stages.info({&block, 1}));
  VkPipeline handle = VK_NULL_HANDLE;
  c_call(ferry_vk_create_compute_pipeline, kernel.get(), nullptr, nullptr, &handle);
  const gpu::Owned<VkPipeline> owned(rig.device().handle(), handle, vkDestroyPipeline);
  const auto job = c_id(ferry_program_layout(kernel.get()), "job");
  const auto table = c_table(ferry_program_layout(kernel.get()), "lights");
  for (const Pixel& light : {Pixel{1, 2, 3, 4}, Pixel{5, 6, 7, 8}}) {
    FerryRow row{};
    c_call(ferry_table_insert, table.get(), &row);
    c_call(ferry_table_set, table.get(), row, path("lights"), FERRY_F32, light.data(), 4U);
  }
  {
    gpu::Commands unsubmitted(rig.device());
    const auto frame = c_create(ferry_frame_destroy, ferry_frame_begin, context.get(), 0, -1);
    auto pass = c_create(ferry_recorder_destroy, ferry_vk_record, frame.get(), unsubmitted.begin());
    ferry_vk_upload_table(pass.get(), table.get());
    expect_refusal(FERRY_WRONG_ORDER, {}, ferry_frame_abandon, frame.get());
    pass.reset();
    c_call(ferry_frame_abandon, frame.get());
  }
  const Picture picture = shoot([&](Shot& shot, FerryRecorder* pass) {
                            ferry_vk_upload_table(pass, table.get());
                            ferry_vk_use(pass, kernel.get(), handle);
                            const FerryVkObject canvas{.buffer = shot.canvas().buffer};
                            ferry_vk_bind(pass, path("canvas"), &canvas);
                            ferry_bind_table(pass, path("lights"), table.get());
                            const std::int32_t row = 1;
                            const FerryArgument argument{job.get(), &row, sizeof row};
                            ferry_dispatch(pass, 1, 1, 1, &argument, 1);
                          }).front();
  EXPECT_EQ(counts().dispatches, 1);
  EXPECT_EQ(picture.row(1), (Row{{5, 6, 7, 8}}));
}

TEST_F(CVulkan, TheHostDrawsAfterPrepareAndDynamicStateKeepsItsPlace) {
  const CPipeline merged = usual_pipeline();
  const CPipeline own = pipeline(program(CStages(c_probe).info(blocks()), FERRY_DRAWN_BY_HOST));
  const auto object = c_id(merged.layout(), "object");
  const auto own_object = c_id(own.layout(), "object");
  const auto record = [&](FerryRecorder* pass, VkCommandBuffer cmd) {
    merged.use_in(pass);
    set_time(pass, 9);
    ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
    draw(pass, nullptr, object, {{1, 2, 3}, 0});
    ferry_scissor(pass, 1, 0, 1, 3);
    draw(pass, nullptr, object, {{4, 5, 6}, 1});
    ferry_scissor(pass, 0, 0, Picture::width, Picture::height);
    ferry_viewport(pass, 0, 0, 1, Picture::height, 0, 1);
    draw(pass, nullptr, object, {{7, 8, 9}, 2});
    ferry_viewport(pass, 0, 0, Picture::width, Picture::height, 0, 1);
    ferry_end_batch(pass);
    own.use_in(pass);
    set_time(pass, 8);
    const CObject value{{3, 2, 1}, 3};
    const FerryArgument argument{own_object.get(), &value, sizeof value};
    ASSERT_TRUE(ferry_prepare(pass, &argument, 1));
    vkCmdDraw(cmd, 3, 1, 0, 0);
  };
  const Picture picture = shoot([&](Shot& shot, FerryRecorder* pass) {
                            shot.render([&] { record(pass, shot.cmd()); });
                          }).front();
  EXPECT_EQ(counts().draws, 3);
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 9}, {7, 0, 0, 0}}));
  EXPECT_EQ(picture.row(1, 2), (Row{undrawn, {7, 0, 0, 0}}));
  EXPECT_EQ(picture.row(2, 2), (Row{{7, 8, 9, 9}, undrawn}));
  EXPECT_EQ(picture.row(3, 2), (Row{{3, 2, 1, 8}, {7, 0, 0, 0}}));
}

TEST_F(CVulkan, ABatchOfAnyOrderMergesWhatTheAdviceNames) {
  const std::array pipelines{usual_pipeline(), usual_pipeline()};
  const auto object = c_id(pipelines[0].layout(), "object");
  for (const FerryOrder order : {FERRY_ORDER_AS_GIVEN, FERRY_ORDER_ANY}) {
    std::array<char, 48> advice{};
    std::size_t length = 0;
    const Picture picture =
        shoot([&](Shot& shot, FerryRecorder* pass) {
          shot.render([&] {
            ferry_begin_batch(pass, order);
            for (std::int32_t row = 0; row < 8; ++row) {
              pipelines[static_cast<std::size_t>(row % 2)].use_in(pass);
              set_time(pass, 9);
              draw(pass, nullptr, object, {{static_cast<float>(row), 2, 3}, row});
            }
            EXPECT_EQ(Finished(pass).counts.draw_calls, order == FERRY_ORDER_ANY ? 2 : 8);
            length = ferry_advice(pass, advice.data(), advice.size());
          });
        }).front();
    for (std::size_t row = 0; row < 8; ++row)
      EXPECT_EQ(picture.row(row), (Row{{static_cast<float>(row), 2, 3, 9}}));
    EXPECT_STREQ(advice.data(),
                 order == FERRY_ORDER_ANY ? "" : "7 of 8 draw calls ended at a change of pipeline");
    EXPECT_EQ(length > advice.size(), order != FERRY_ORDER_ANY);
  }
}

TEST_F(CVulkan, OptionsReachTheContext) {
  std::string log;
  const CRig logged(
      {.route_rules = "per_draw=push",
       .log = [](void* user, const char* line) { *static_cast<std::string*>(user) += line; },
       .log_user = &log});
  const CStages stages(c_probe);
  const std::vector<FerryBlock> declared = blocks();
  FerryVkLayoutInfo info = stages.info(declared);
  info.name = "terrain";
  const auto made = logged.program(info);
  std::size_t count = 0;
  EXPECT_EQ(ferry_layout_blocks(ferry_program_layout(made.get()), &count)[2].route,
            FERRY_ROUTE_PUSH);
  EXPECT_THAT(log, HasSubstr("terrain"));

  const VkPhysicalDeviceFeatures features{.drawIndirectFirstInstance = VK_TRUE};
  const char* const extension = "VK_KHR_push_descriptor";
  const VkDeviceCreateInfo device{.enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension,
                                  .pEnabledFeatures = &features};
  EXPECT_EQ(ferry_vk_features(&device),
            FERRY_VK_DRAW_INDIRECT_FIRST_INSTANCE | FERRY_VK_PUSH_DESCRIPTOR);
}

}  // namespace
}  // namespace ferry::test::vulkan_test
