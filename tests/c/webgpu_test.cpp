// What shaders receive through the C API on WebGPU.
#include <vulkan/vulkan_core.h>

#include <cstring>

#include "webgpu/rig.hpp"

#include "c/support.hpp"

namespace ferry::test {
namespace {

constexpr FerryMesh three_points{.count = 3, .source = FERRY_VERTICES};
const Probe probe{"object(draw).row",
                  {"object(draw).id + camera().time", "surface(draw).layers[1].y",
                   "textureLoad(albedo, vec2u(0), 0).x"}};

/// A layout on the device of a Rig, whose render passes and pictures it borrows.
class WebGpuC : public testing::Test {
 protected:
  WebGpuC() { adopt({}); }

  void adopt(Way way) {
    const FerryWgpuContextInfo device{.device = rig.device.handle(),
                                      .lacks_vertex_storage_buffers = way.chunks};
    context = c_create(ferry_context_destroy, ferry_wgpu_context_create, &device);
    const auto camera_type = c_struct("Camera", {{"time", "uint"}});
    const auto pair = c_create(ferry_type_destroy, ferry_type_create, "uvec2");
    const auto pairs = c_create(ferry_type_destroy, ferry_type_create_array, pair.get(), 2U, 12U);
    const auto surface_type = c_struct("Surface", {{.name = "layers", .type = pairs.get()}});
    const std::array<FerryBlock, 3> blocks{
        {{"camera", FERRY_PER_FRAME, camera_type.get()},
         {"surface", FERRY_PER_MATERIAL, surface_type.get()},
         {"object", FERRY_PER_DRAW, object_type.get(), static_cast<FerryRoute>(way.route)}}};
    const FerryWgpuResource albedo{"albedo",
                                   FERRY_PER_MATERIAL,
                                   {.texture = {.sampleType = WGPUTextureSampleType_Uint,
                                                .viewDimension = WGPUTextureViewDimension_2D}}};
    const auto texture = rig.texture(50);
    const FerryWgpuBinding fallback{"albedo", {texture.get()}};
    const FerryWgpuLayoutInfo info{nullptr, blocks.data(), blocks.size(), &albedo, 1, &fallback, 1};
    layout = c_create(ferry_layout_destroy, ferry_wgpu_layout_create, context.get(), &info);
    const std::string wgsl = probe.wgsl();
    const FerryWgpuShader shader{wgsl.c_str()};
    program = c_create(ferry_program_destroy, ferry_wgpu_program_add, layout.get(),
                       FERRY_DRAWN_BY_FERRY, &shader);
    const WGPUColorTargetState target{.format = WGPUTextureFormat_RG32Uint,
                                      .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
    const WGPURenderPipelineDescriptor descriptor{
        .primitive = {.topology = WGPUPrimitiveTopology_PointList},
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &fragment};
    pipeline = wgpu::own(ferry_wgpu_create_render_pipeline(program.get(), &descriptor, nullptr));
    object = c_id(layout.get(), "object");
  }

  [[nodiscard]] CHandle<FerryFrame> first_frame() const {
    return c_create(ferry_frame_destroy, ferry_frame_begin, context.get(), 0, -1);
  }

  /// Uploads any `table` and `list`, and runs `body` in a batch, with the camera's time at 100.
  Picture batch(const std::function<void(FerryRecorder*)>& body, FerryTable* table = nullptr,
                FerryList* list = nullptr) {
    Shot shot(rig);
    const auto frame = first_frame();
    if (table != nullptr) c_call(ferry_wgpu_upload_table, frame.get(), shot.encoder(), table);
    if (list != nullptr) c_call(ferry_wgpu_upload_list, frame.get(), shot.encoder(), list);
    shot.raw_pass([&](WGPURenderPassEncoder encoder) {
      const auto pass =
          c_create(ferry_recorder_destroy, ferry_wgpu_record_render, frame.get(), encoder);
      const std::uint32_t time = 100;
      ferry_use_layout(pass.get(), layout.get());
      ferry_set(pass.get(), path("camera.time"), FERRY_U32, &time, 1);
      ferry_wgpu_use_render(pass.get(), program.get(), pipeline.get());
      ferry_begin_batch(pass.get(), FERRY_ORDER_AS_GIVEN);
      body(pass.get());
      finished = Finished(pass.get());
    });
    return shot.submit();
  }

  void draw(FerryRecorder* pass, const FerryMaterial* material, const Object& value,
            FerryMesh mesh = three_points) const {
    ferry_draw(pass, mesh, material, object.get(), &value, sizeof value);
  }

  Rig rig;
  CHandle<FerryType> object_type = c_struct("Object", {{"row", "uint", 0}, {"id", "uint", 4}});
  CHandle<FerryContext> context{nullptr, ferry_context_destroy};
  CHandle<FerryLayout> layout{nullptr, ferry_layout_destroy};
  CHandle<FerryProgram> program{nullptr, ferry_program_destroy};
  CHandle<FerryId> object{nullptr, ferry_id_destroy};
  wgpu::Owned<WGPURenderPipeline> pipeline;
  Finished finished;
};

TEST_F(WebGpuC, BytesMaterialsAndRowsArriveInEveryWay) {
  for (const Way way : every_way) {
    SCOPED_TRACE(way_name({way, 0}));
    adopt(way);
    const auto plain = c_material(layout.get());
    const auto edited = c_material(layout.get());
    const Words layers{1, 2, 3, 4};
    c_call(ferry_material_set, edited.get(), path("surface.layers"), FERRY_U32, layers.data(), 4U);
    const auto texture = rig.texture(60);
    const FerryWgpuObject view{texture.get()};
    c_call(ferry_wgpu_material_bind, edited.get(), path("albedo"), &view);
    const auto table = c_table(layout.get(), "object");
    FerryRow row{};
    const Object lasting{2, 7};
    c_call(ferry_table_insert, table.get(), &row);
    c_call(ferry_table_set, table.get(), row, by_id(object), FERRY_BYTES, &lasting, sizeof lasting);
    const Picture picture = batch(
        [&](FerryRecorder* pass) {
          draw(pass, plain.get(), {0, 5});
          draw(pass, edited.get(), {1, 6});
          ferry_draw_row(pass, three_points, edited.get(), table.get(), row);
          ferry_set_material(pass, plain.get());
          ferry_wgpu_bind(pass, path("albedo"), &view);
          draw(pass, nullptr, {3, 8});
        },
        table.get());
    EXPECT_EQ(finished.result, FERRY_SUCCESS) << finished.error.message;
    EXPECT_EQ(picture.row(0, 3), (Words{105, 0, 50}));
    EXPECT_EQ(picture.row(1, 3), (Words{106, 4, 60}));
    EXPECT_EQ(picture.row(2, 3), (Words{107, 4, 60}));
    EXPECT_EQ(picture.row(3, 3), (Words{108, 0, 60}));
    EXPECT_GT(ferry_context_statistics(context.get()).page_bytes, 0);
  }
}

TEST_F(WebGpuC, GeometryAndScissorsKeepTheirPlaceInABatch) {
  const auto material = c_material(layout.get());
  const Words indices{0, 0, 2};
  const auto buffer = rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(indices)));
  const Picture picture = batch([&](FerryRecorder* pass) {
    ferry_wgpu_index_buffer(pass, buffer.get(), WGPUIndexFormat_Uint32, 8, WGPU_WHOLE_SIZE);
    draw(pass, material.get(), {0, 5}, {.count = 1});
    ferry_scissor(pass, 0, 1, 2, 1);
    draw(pass, material.get(), {1, 6});
  });
  EXPECT_EQ(finished.result, FERRY_SUCCESS) << finished.error.message;
  EXPECT_EQ(picture.row(0, 3), (Words{0, 0, 50}));
  EXPECT_EQ(picture.row(1, 3), (Words{106, 0, 0}));
}

TEST_F(WebGpuC, AListDrawsWithItsOwnPipelinesAndAReloadedOne) {
  const auto material = c_material(layout.get());
  const auto table = c_table(layout.get(), "object");
  const auto list =
      c_create(ferry_list_destroy, ferry_list_create, layout.get(), table.get(), FERRY_ORDER_ANY);
  const Words indices{1, 0};
  const auto buffer = rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(indices)));
  const FerryWgpuDrawPipeline own{program.get(), pipeline.get()};
  const FerryWgpuDrawGeometry before{.index_buffer = buffer.get(),
                                     .index_format = WGPUIndexFormat_Uint32};
  FerryWgpuDrawGeometry after = before;
  after.index_offset = 4;
  FerryListDraw listed{};
  FerryRow row{};
  for (const Object& value : {Object{0, 5}, Object{1, 6}}) {
    c_call(ferry_table_insert, table.get(), &row);
    c_call(ferry_table_set, table.get(), row, by_id(object), FERRY_BYTES, &value, sizeof value);
    c_call(ferry_wgpu_list_insert, list.get(), &own, &before, FerryMesh{.count = 1}, material.get(),
           row, &listed);
  }
  c_call(ferry_wgpu_list_set, list.get(), listed, &own, &after, FerryMesh{.count = 1},
         material.get(), row);
  const auto plainly = [&](FerryRecorder* pass) { ferry_draw_list(pass, list.get()); };
  EXPECT_EQ(batch(plainly, nullptr, list.get()).column(2), (Words{0, 106}));

  const std::string wgsl = Probe{probe.row, {"object(draw).id * 2u"}}.wgsl();
  const FerryWgpuShader shader{wgsl.c_str()};
  const auto next =
      c_create(ferry_program_destroy, ferry_wgpu_program_reload, program.get(), &shader);
  const auto doubling = rig.render_pipeline(ferry_wgpu_program_wgsl(next.get()),
                                            ferry_wgpu_pipeline_layout(layout.get()));
  FerryWgpuDrawPipeline other{next.get(), doubling.get()};
  const auto choose = [](void* user, WGPURenderPipeline /*own*/, FerryWgpuDrawPipeline* chosen) {
    *chosen = *static_cast<const FerryWgpuDrawPipeline*>(user);
  };
  EXPECT_EQ(batch([&](FerryRecorder* pass) {
              ferry_wgpu_draw_list_with(pass, list.get(), choose, &other);
            }).column(2),
            (Words{0, 12}));

  std::uint32_t count = 0;
  c_call(ferry_wgpu_list_replace_pipeline, list.get(), &own, &other, &count);
  EXPECT_EQ(count, 2U);
  c_call(ferry_wgpu_list_replace_geometry, list.get(), &before, &after, &count);
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(batch(plainly, nullptr, list.get()).column(2), (Words{10, 12}));
  EXPECT_EQ(finished.result, FERRY_SUCCESS) << finished.error.message;
  expect_zeros_refused(ferry_wgpu_program_reload, ferry_wgpu_upload_list, ferry_wgpu_list_insert,
                       ferry_wgpu_list_set, ferry_wgpu_list_replace_pipeline,
                       ferry_wgpu_list_replace_geometry);
}

TEST_F(WebGpuC, AProgramOfItsOwnDispatches) {
  const FerryBlock block{"job", FERRY_PER_DRAW, object_type.get()};
  const FerryWgpuResource results{.name = "results",
                                  .layout = {.buffer = {.type = WGPUBufferBindingType_Storage}},
                                  .wgsl_type = "array<u32>"};
  const FerryWgpuLayoutInfo info{"kernel", &block, 1, &results, 1};
  const char* const entry = "store";
  const FerryWgpuShader shader{R"(@compute @workgroup_size(1) fn other() {}
@compute @workgroup_size(1) fn store() { results[job(0).row] = job(0).id; })",
                               &entry, 1};
  const auto kernel = c_create(ferry_program_destroy, ferry_wgpu_program_create, context.get(),
                               FERRY_DRAWN_BY_FERRY, &shader, &info);
  const auto compute =
      wgpu::own(ferry_wgpu_create_compute_pipeline(kernel.get(), nullptr, nullptr));
  const auto job = c_id(ferry_program_layout(kernel.get()), "job");
  const auto buffer = rig.device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, 8);

  const auto encoder = rig.device.encoder();
  const auto raw = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder.get(), nullptr));
  const auto pass =
      c_create(ferry_recorder_destroy, ferry_wgpu_record_compute, first_frame().get(), raw.get());
  ferry_wgpu_use_compute(pass.get(), kernel.get(), compute.get());
  const FerryWgpuObject range{.buffer = buffer.get()};
  ferry_wgpu_bind(pass.get(), path("results"), &range);
  for (const Object& value : {Object{0, 5}, Object{1, 6}}) {
    const FerryArgument argument{job.get(), &value, sizeof value};
    ferry_dispatch(pass.get(), 1, 1, 1, &argument, 1);
  }
  c_call(ferry_finish, pass.get(), nullptr);
  wgpuComputePassEncoderEnd(raw.get());
  rig.device.submit(encoder.get());
  Words stored(2);
  std::memcpy(stored.data(), rig.device.read(buffer.get(), 8).data(), 8);
  EXPECT_EQ(stored, (Words{5, 6}));
}

TEST_F(WebGpuC, RefusesNullsBadDeclarationsAndTheCallsOfVulkan) {
  expect_zeros_refused(ferry_wgpu_context_create, ferry_wgpu_layout_create, ferry_wgpu_program_add,
                       ferry_wgpu_program_create, ferry_wgpu_create_render_pipeline,
                       ferry_wgpu_create_compute_pipeline, ferry_wgpu_material_bind,
                       ferry_wgpu_upload_table, ferry_wgpu_record_render,
                       ferry_wgpu_record_compute);
  const auto refused = [](const char* word, auto call, const auto&... arguments) {
    expect_refusal(FERRY_INVALID_ARGUMENT, {word}, call, arguments...);
  };
  const auto material = c_material(layout.get());
  const FerryWgpuObject nothing{};
  const FerryWgpuResource kindless{"mask"};
  const FerryWgpuLayoutInfo info{.resources = &kindless, .resource_count = 1};
  refused("mask", ferry_wgpu_layout_create, context.get(), &info);
  refused("no WGSL", ferry_wgpu_program_add, layout.get(), FERRY_DRAWN_BY_FERRY, nullptr);
  refused("no descriptor", ferry_wgpu_create_render_pipeline, program.get(), nullptr);
  refused("albedo", ferry_wgpu_material_bind, material.get(), path("albedo"), &nothing);
  refused("null", ferry_wgpu_record_render, first_frame().get(), nullptr);

  const FerryVkObject image{};
  refused("no Vulkan context", ferry_vk_layout_create, context.get(), nullptr);
  refused("no Vulkan material", ferry_vk_material_bind, material.get(), path("albedo"), &image);
  const Picture picture = batch([&](FerryRecorder* pass) {
    ferry_vk_cull_mode(pass, VK_CULL_MODE_NONE);
    draw(pass, material.get(), {0, 5});
  });
  expect_c_error(finished.error, FERRY_INVALID_ARGUMENT, {"ferry_vk_cull_mode", "Vulkan recorder"});
  EXPECT_EQ(picture.row(0), Words{0});
}

}  // namespace
}  // namespace ferry::test
