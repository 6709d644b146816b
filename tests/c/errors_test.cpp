// How the C API answers mistakes.
#include "c/scene.hpp"

namespace ferry::test::errors_test {
namespace {

using CErrors = CScene;

TEST(CResults, HaveTheNamesOfTheCodes) {
  const std::vector<std::pair<FerryResult, ErrorCode>> pairs{
      {FERRY_INVALID_ARGUMENT, ErrorCode::invalid_argument},
      {FERRY_INVALID_SHADER, ErrorCode::invalid_shader},
      {FERRY_UNSUPPORTED, ErrorCode::unsupported},
      {FERRY_STAGE_CONFLICT, ErrorCode::stage_conflict},
      {FERRY_NOT_FOUND, ErrorCode::not_found},
      {FERRY_AMBIGUOUS, ErrorCode::ambiguous},
      {FERRY_MISSING_MEMBER, ErrorCode::missing_member},
      {FERRY_TYPE_MISMATCH, ErrorCode::type_mismatch},
      {FERRY_ROUTE_UNAVAILABLE, ErrorCode::route_unavailable},
      {FERRY_LIMIT_EXCEEDED, ErrorCode::limit_exceeded},
      {FERRY_MISSING_VALUE, ErrorCode::missing_value},
      {FERRY_WRONG_ORDER, ErrorCode::wrong_order},
      {FERRY_STALE_HANDLE, ErrorCode::stale_handle},
      {FERRY_UPLOAD_PENDING, ErrorCode::upload_pending},
      {FERRY_OVER_BUDGET, ErrorCode::over_budget},
      {FERRY_DRIVER_FAILURE, ErrorCode::driver_failure}};
  for (const auto& [result, code] : pairs) EXPECT_EQ(ferry_result_name(result), to_string(code));
  EXPECT_STREQ(ferry_result_name(FERRY_SUCCESS), "success");
  EXPECT_STREQ(ferry_result_name(FERRY_DRIVER_FAILURE + 1), "unknown");
}

TEST(CResults, ALongMessageKeepsItsEndsAndWholeLetters) {
  for (const char* start : {"", "x"}) {
    std::string spelling = start;
    for (int i = 0; i < 1000; ++i) spelling += "é";
    FerryError error{};
    EXPECT_EQ(ferry_type_create(spelling.c_str(), &error), nullptr);
    expect_c_error(error, FERRY_INVALID_ARGUMENT, {"é ... é", "is no type"});
    EXPECT_GT(std::string_view(error.message).size(), 1000);
  }
}

TEST_F(CErrors, NameTheMemberAndLeaveTheMaterialAsItWas) {
  const auto made = program(CStages(c_probe).info(blocks()));
  const auto material = c_material(ferry_program_layout(made.get()));
  const std::array<float, 2> two{1, 2};
  const auto refused = [&](FerryResult code, std::initializer_list<const char*> words,
                           const char* member, FerryScalar scalar, const void* data,
                           std::size_t count) {
    expect_refusal(code, words, ferry_material_set, material.get(), path(member), scalar, data,
                   count);
  };
  refused(FERRY_NOT_FOUND, {"glos'", "gloss"}, "surface.glos", FERRY_F32, &two, 1);
  refused(FERRY_TYPE_MISMATCH, {"surface.gloss"}, "surface.gloss", FERRY_F32, &two, 2);
  refused(FERRY_TYPE_MISMATCH, {"surface.gloss"}, "surface.gloss", FERRY_I32, &two, 1);
  refused(FERRY_TYPE_MISMATCH, {"surface.gloss"}, "surface.gloss", FERRY_BYTES, &two, 3);
  refused(FERRY_TYPE_MISMATCH, {"surface.gloss"}, "surface.gloss", FERRY_F32, nullptr, 0);
  refused(FERRY_INVALID_ARGUMENT, {"[2]"}, "surface.layers[2].scale", FERRY_F32, &two, 1);
  refused(FERRY_INVALID_ARGUMENT, {"gloss", "99 is no FerryScalar"}, "surface.gloss", 99, &two, 1);
  refused(FERRY_INVALID_ARGUMENT, {"gloss", "null"}, "surface.gloss", FERRY_F32, nullptr, 1);
  refused(FERRY_INVALID_ARGUMENT, {"no path"}, nullptr, FERRY_F32, &two, 1);
  refused(FERRY_LIMIT_EXCEEDED, {"gloss"}, "surface.gloss", FERRY_F32, &two, SIZE_MAX / 4 + 2);
  float gloss = 0;
  c_call(ferry_material_get, material.get(), path("surface.gloss"), FERRY_F32, &gloss, 1U);
  EXPECT_EQ(gloss, 7);
}

TEST_F(CErrors, NameTheDeclaration) {
  const CStages stages(c_probe);
  const auto refused = [&](FerryResult code, std::initializer_list<const char*> words,
                           const std::function<void(FerryBlock&, FerryVkLayoutInfo&)>& spoil) {
    std::vector<FerryBlock> declared = blocks();
    FerryVkLayoutInfo info = stages.info(declared);
    spoil(declared.back(), info);
    expect_refusal(code, words, ferry_vk_program_create, context.get(), FERRY_DRAWN_BY_FERRY,
                   &info);
  };
  refused(FERRY_INVALID_ARGUMENT, {"'object'", "FerryRoute"},
          [](auto& block, auto&) { block.route = 7; });
  refused(FERRY_INVALID_ARGUMENT, {"'object'", "FerryFrequency"},
          [](auto& block, auto&) { block.frequency = 3; });
  refused(FERRY_INVALID_ARGUMENT, {"'object'", "FerryPlace"},
          [](auto& block, auto&) { block.place = 5; });
  refused(FERRY_INVALID_ARGUMENT, {"'object'", "'defaults' is null"},
          [](auto& block, auto&) { block.default_count = 1; });
  refused(FERRY_NOT_FOUND, {}, [](auto& block, auto&) { block.name = nullptr; });
  refused(FERRY_INVALID_ARGUMENT, {"'shaders' is null"},
          [](auto&, auto& info) { info.shaders = nullptr; });
  refused(FERRY_INVALID_ARGUMENT, {"ferry_vk_layout_create"},
          [](auto&, auto& info) { info.stages = VK_SHADER_STAGE_ALL; });
  const FerryVkShader cut{stages.words[0].data(), 3};
  refused(FERRY_INVALID_SHADER, {}, [&](auto&, auto& info) {
    info.shaders = &cut;
    info.shader_count = 1;
  });
  const auto partial = c_struct("Object", {{"row", "int"}});
  refused(FERRY_MISSING_MEMBER, {"tint"}, [&](auto& block, auto&) { block.type = partial.get(); });

  const std::array<FerryMember, 2> overlapping{{{"a", "vec2", 0}, {"b", "float", 4}}};
  expect_refusal(FERRY_INVALID_ARGUMENT, {"'a'", "'b'"}, ferry_type_create_struct, "Pair",
                 overlapping.data(), 2U, 0U);
  expect_refusal(FERRY_INVALID_ARGUMENT, {}, ferry_frame_begin, context.get(), 1, 1);
}

TEST_F(CErrors, StopARecorderAndComeFromFinish) {
  const CPipeline made = usual_pipeline();
  const auto id = c_id(made.layout(), "object");
  const CObject value{{1, 2, 3}, 1};
  using Mistake = std::function<void(FerryRecorder*)>;
  const FerryArgument lone_row{.row = {.owner = 1}};
  const std::vector<std::pair<const char*, Mistake>> mistakes{
      {"no id", [&](auto* pass) { ferry_draw(pass, c_triangle, nullptr, nullptr, &value, 16); }},
      {"is null",
       [&](auto* pass) { ferry_draw(pass, c_triangle, nullptr, id.get(), nullptr, 16); }},
      {"given 12",
       [&](auto* pass) { ferry_draw(pass, c_triangle, nullptr, id.get(), &value, 12); }},
      {"no table", [](auto* pass) { ferry_draw_row(pass, c_triangle, nullptr, nullptr, {}); }},
      {"no table", [&](auto* pass) { ferry_draw_with(pass, c_triangle, &lone_row, 1); }},
      {"is null", [](auto* pass) { ferry_dispatch(pass, 1, 1, 1, nullptr, 1); }},
      {"is empty", [](auto* pass) { ferry_set_material(pass, nullptr); }},
      {"no path", [&](auto* pass) { ferry_set(pass, {}, FERRY_BYTES, &value, 16); }},
      {"no layout", [](auto* pass) { ferry_use_layout(pass, nullptr); }},
      {"no table", [](auto* pass) { ferry_bind_table(pass, path("object"), nullptr); }},
      {"no object", [](auto* pass) { ferry_vk_bind(pass, path("albedo"), nullptr); }},
      {"no Vulkan program", [](auto* pass) { ferry_vk_use(pass, nullptr, VK_NULL_HANDLE); }},
      {"no Vulkan table", [](auto* pass) { ferry_vk_upload_table(pass, nullptr); }},
      {"no Vulkan list", [](auto* pass) { ferry_vk_upload_list(pass, nullptr); }},
      {"no list", [](auto* pass) { ferry_draw_list(pass, nullptr); }}};
  for (const auto& mistake : mistakes) {
    SCOPED_TRACE(mistake.first);
    const Picture picture = batch(made, [&](FerryRecorder* pass) {
      set_time(pass, 9);
      draw(pass, nullptr, id, {{1, 2, 3}, 0});
      ferry_flush(pass);
      mistake.second(pass);
      draw(pass, nullptr, id, value);
    });
    EXPECT_THAT(finished.error.message, testing::HasSubstr(mistake.first));
    EXPECT_EQ(picture.row(0), (Row{{1, 2, 3, 9}}));
    EXPECT_EQ(picture.row(1), Row{undrawn});
  }
}

/// Makes every call that takes a recorder, with arguments that are good for an open one.
void call_everything(FerryRecorder* pass, const CPipeline& pipeline, const FerryId* id) {
  const CObject value{{1, 2, 3}, 1};
  const FerryArgument argument{id, &value, sizeof value};
  const FerryVkObject object{};
  const auto material = c_material(pipeline.layout());
  pipeline.use_in(pass);
  ferry_use_layout(pass, pipeline.layout());
  ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
  ferry_set(pass, {nullptr, id}, FERRY_BYTES, &value, sizeof value);
  ferry_set_material(pass, material.get());
  ferry_vk_bind(pass, path("albedo"), &object);
  ferry_bind_table(pass, path("object"), nullptr);
  ferry_scissor(pass, 0, 0, 1, 1);
  ferry_viewport(pass, 0, 0, 1, 1, 0, 1);
  ferry_stencil_reference(pass, 1);
  ferry_vk_vertex_buffer(pass, 0, VK_NULL_HANDLE, 0);
  ferry_vk_index_buffer(pass, VK_NULL_HANDLE, VK_INDEX_TYPE_UINT16, 0);
  ferry_vk_depth_bias(pass, 1, 0, 1);
  ferry_vk_cull_mode(pass, VK_CULL_MODE_NONE);
  ferry_draw(pass, c_triangle, material.get(), id, &value, sizeof value);
  ferry_draw(pass, c_triangle, nullptr, nullptr, nullptr, 0);
  ferry_draw_row(pass, c_triangle, nullptr, nullptr, {});
  ferry_draw_with(pass, c_triangle, &argument, 1);
  ferry_dispatch(pass, 1, 1, 1, &argument, 1);
  EXPECT_FALSE(ferry_prepare(pass, &argument, 1));
  ferry_vk_upload_table(pass, nullptr);
  ferry_vk_upload_list(pass, nullptr);
  ferry_draw_list(pass, nullptr);
  ferry_flush(pass);
  ferry_forget_bindings(pass);
  ferry_end_batch(pass);
  CObject read{};
  EXPECT_NE(ferry_get(pass, {nullptr, id}, FERRY_BYTES, &read, sizeof read, nullptr),
            FERRY_SUCCESS);
}

TEST_F(CErrors, AFinishedOrNullRecorderIgnoresEveryCall) {
  const CPipeline made = usual_pipeline();
  const auto id = c_id(made.layout(), "object");
  call_everything(nullptr, made, id.get());
  const Picture picture = batch(made, [&](FerryRecorder* pass) {
    set_time(pass, 9);
    draw(pass, nullptr, id, {{1, 2, 3}, 0});
    EXPECT_EQ(Finished(pass).result, FERRY_SUCCESS);
    call_everything(pass, made, id.get());
  });
  EXPECT_EQ(finished.result, FERRY_WRONG_ORDER);
  EXPECT_EQ(finished.counts.draws, 1);
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 9}, {7, 0, 0, 0}}));
  EXPECT_EQ(picture.row(1), Row{undrawn});
}

TEST(CNull, EveryCallRefusesArgumentsOfZeros) {
  expect_zeros_refused(
      ferry_type_create, ferry_type_create_struct, ferry_type_create_array, ferry_id_create,
      ferry_id_create_at, ferry_material_create, ferry_material_copy, ferry_material_set,
      ferry_material_get, ferry_material_begin_edit, ferry_material_end_edit,
      ferry_material_set_name, ferry_material_check, ferry_table_create, ferry_table_insert,
      ferry_table_erase, ferry_table_set, ferry_table_get, ferry_list_insert, ferry_list_set,
      ferry_list_erase, ferry_list_replace, ferry_frame_begin, ferry_frame_abandon, ferry_get,
      ferry_finish, ferry_vk_context_create, ferry_vk_layout_create, ferry_vk_program_add,
      ferry_vk_program_create, ferry_vk_program_reload, ferry_vk_create_graphics_pipeline,
      ferry_vk_create_compute_pipeline, ferry_vk_material_bind, ferry_list_create, ferry_vk_record);
  const FerryVkContextInfo no_device{};
  expect_refusal(FERRY_INVALID_ARGUMENT, {}, ferry_vk_context_create, &no_device);
  std::size_t count = 1;
  EXPECT_EQ(ferry_layout_blocks(nullptr, &count), nullptr);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(ferry_layout_resources(nullptr, nullptr), nullptr);
  EXPECT_EQ(ferry_program_layout(nullptr), nullptr);
  EXPECT_EQ(ferry_context_statistics(nullptr).pages, 0);
  EXPECT_EQ(ferry_material_get_name(nullptr, nullptr, 1), 0);
  EXPECT_EQ(ferry_vk_features(nullptr), 0);
  EXPECT_EQ(ferry_vk_pipeline_layout(nullptr), VK_NULL_HANDLE);
  EXPECT_EQ(ferry_vk_program_shader(nullptr, VK_SHADER_STAGE_VERTEX_BIT).words, nullptr);
}

TEST_F(CErrors, GoodHandlesWithNullPointersAreRefused) {
  const auto made = program(CStages(c_probe).info(blocks()));
  const FerryLayout* layout = ferry_program_layout(made.get());
  const auto material = c_material(layout);
  const auto table = c_table(layout, "object");
  const auto frame = c_create(ferry_frame_destroy, ferry_frame_begin, context.get(), 0, -1);
  const auto refused = [](const char* word, auto call, const auto&... arguments) {
    expect_refusal(FERRY_INVALID_ARGUMENT, {word}, call, arguments...);
  };
  VkPipeline handle = VK_NULL_HANDLE;
  refused("no info", ferry_vk_layout_create, context.get(), nullptr);
  refused("no info", ferry_vk_program_create, context.get(), FERRY_DRAWN_BY_HOST, nullptr);
  refused("is null", ferry_vk_program_reload, made.get(), nullptr, 2U);
  refused("no info", ferry_vk_create_graphics_pipeline, made.get(), nullptr, nullptr, &handle);
  refused("no place", ferry_vk_create_compute_pipeline, made.get(), nullptr, nullptr, nullptr);
  refused("no path", ferry_id_create, layout, nullptr);
  refused("no name", ferry_material_set_name, material.get(), nullptr);
  refused("no layout", ferry_material_check, material.get(), nullptr);
  refused("no object", ferry_vk_material_bind, material.get(), path("albedo"), nullptr);
  refused("no path", ferry_table_create, layout, FerryAddress{});
  refused("no place", ferry_table_insert, table.get(), nullptr);
  refused("no table", ferry_list_create, layout, nullptr, FERRY_ORDER_ANY);
  refused("FerryOrder", ferry_list_create, layout, table.get(), 2U);
  refused("null command buffer", ferry_vk_record, frame.get(), nullptr);
}

}  // namespace
}  // namespace ferry::test::errors_test
