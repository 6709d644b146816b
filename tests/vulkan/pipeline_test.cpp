// Pipelines that a program creates from the host's create info.
#include "gpu/pipeline.hpp"
#include "vulkan/objects.hpp"

namespace ferry::test::pipeline_test {
namespace {

using Info = VkGraphicsPipelineCreateInfo;
using Change = std::function<void(Info&)>;
using Constants = std::array<std::uint32_t, 2>;

class Pipelines : public testing::Test {
 protected:
  /// Gives `program` the rig's create info, after `change`.
  Result<VkPipeline> create(const vk::Program& program, const Change& change,
                            const vk::PipelineOptions& options = {}) {
    Result<VkPipeline> result = VkPipeline{};
    const auto create_changed = [&](Info info) {
      change(info);
      result = program.create_graphics_pipeline(info, options);
      return result ? *result : VK_NULL_HANDLE;
    };
    made.push_back(gpu::make_pipeline(rig.device(), rig.target(), {.create = create_changed}));
    return result;
  }

  /// Its values are the constants 0, which is the length of an array too, and 1.
  [[nodiscard]] vk::Program specialized_program() const {
    const Probe probe{R"(layout(constant_id = 0) const int count = 1;
                         layout(constant_id = 1) const uint extra = 50;
                         layout(binding = 0) uniform B { float numbers[count]; } b;)",
                      "0",
                      {"vec4(count, extra, b.numbers[count - 1], 0)",
                       "vec4(count, extra, b.numbers[count - 1], 0)"}};
    return value_of(rig.context().program(
        DrawnBy::ferry,
        {ShaderCode(compile(Stage::vertex, probe.vertex_source())).specialized({{0, 3}, {9, 9}}),
         ShaderCode(compile(Stage::fragment, probe.fragment_source())).specialized({{0, 3}})},
        {per_draw<std::array<float, 3>>("b")}));
  }

  Row draw_specialized(const vk::Program& program, VkPipeline pipeline) {
    return rig
        .frame([&](vk::Recorder& pass, VkCommandBuffer) {
          pass.use(program, pipeline);
          pass.draw(triangle, std::array<float, 3>{7, 8, 9});
        })
        .row(0, 2);
  }

  Rig rig;
  std::vector<gpu::Owned<VkPipeline>> made;
  const Probe numbers{object_block, "object.row", {"object.value"}};
  const std::array<VkSpecializationMapEntry, 2> entries{{{0, 0, 4}, {1, 4, 4}}};
};

TEST_F(Pipelines, GetTheProgramsConstantsBesideTheHosts) {
  const vk::Program program = specialized_program();
  EXPECT_EQ(draw_specialized(program, value_of(create(program, [](Info&) {}))),
            (Row{{3, 50, 9, 0}, {3, 50, 9, 0}}));

  Constants values{3, 60};
  VkSpecializationInfo constants{1, &entries[1], sizeof values, values.data()};
  const VkPipelineShaderStageCreateInfo fragment{.stage = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                 .pSpecializationInfo = &constants};
  const auto with_fragment = [&](Info& info) {
    info.stageCount = 1;
    info.pStages = &fragment;
  };
  const Row expected{{3, 50, 9, 0}, {3, 60, 9, 0}};
  EXPECT_EQ(draw_specialized(program, value_of(create(program, with_fragment))), expected);
  constants = {2, entries.data(), sizeof values, values.data()};
  EXPECT_EQ(draw_specialized(program, value_of(create(program, with_fragment))), expected);
  values[0] = 4;
  expect_error(create(program, with_fragment), ErrorCode::invalid_argument,
               {"fragment stage", "with 3", "constant 0"});
}

TEST_F(Pipelines, ForComputeTakeConstantsOfEveryWidth) {
  if (rig.device().features().shaderInt64 == VK_FALSE)
    GTEST_SKIP() << "the device has no shaderInt64";
  const Probe probe{R"(#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
                       layout(constant_id = 1) const uint hosts = 0;
                       layout(constant_id = 2) const uint64_t wide = 1ul << 40;
                       layout(constant_id = 3) const bool on = false;)",
                    "0",
                    {"vec4(hosts, float(wide), on, 0)"}};
  const ShaderCode code(compile(Stage::compute, probe.compute_source(Picture::width)));
  const vk::Program program =
      value_of(rig.context().program(DrawnBy::ferry, {code.specialized({{2, 6}, {3, 1}})}, {}));
  const Constants values{0, 5};
  const VkSpecializationInfo constants{1, &entries[1], sizeof values, values.data()};
  const Pipeline pipeline{
      program,
      {rig.device().handle(),
       value_of(program.create_compute_pipeline({.stage = {.pSpecializationInfo = &constants}})),
       vkDestroyPipeline}};
  const auto pictures = rig.shoot([&](Shot& shot) {
    pipeline.use_in(shot.pass());
    shot.pass().bind("canvas", shot.canvas());
    shot.pass().dispatch({1});
  });
  EXPECT_EQ(pictures.front().row(0), (Row{{5, 6, 1, 0}}));
  expect_error(create(program, [](Info&) {}), ErrorCode::invalid_argument,
               {"create_compute_pipeline"});
}

TEST_F(Pipelines, RefuseInstanceRateAttributesOnEveryRouteUnlessTheHostDraws) {
  const std::array<VkVertexInputBindingDescription, 2> bindings{
      {{5, 4, VK_VERTEX_INPUT_RATE_INSTANCE}, {0, 4, VK_VERTEX_INPUT_RATE_VERTEX}}};
  const std::array<VkVertexInputAttributeDescription, 2> attributes{
      {{0, 0, VK_FORMAT_R32_SFLOAT, 0}, {1, 5, VK_FORMAT_R32_SFLOAT, 0}}};
  VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      2,
      bindings.data(),
      2,
      attributes.data()};
  const auto with_input = [&](Info& info) { info.pVertexInputState = &input; };
  Probe probe = numbers;
  probe.read_in = ReadIn::vertex;
  probe.declarations +=
      "layout(location = 0) in float first; layout(location = 1) in float second;";
  probe.values = {"object.value + first + second"};
  for (const Route route : {Route::batch, Route::push, Route::uniform}) {
    expect_error(
        create(value_of(rig.program(probe, {per_draw<Object>("object", route)})), with_input),
        ErrorCode::invalid_argument, {"location 1", "binding 5", "DrawnBy::host"});
  }
  EXPECT_NE(
      value_of(create(value_of(rig.program(probe, {per_draw<Object>("object")}, DrawnBy::host)),
                      with_input)),
      VK_NULL_HANDLE);

  // A binding that no attribute reads does no harm.
  input.vertexAttributeDescriptionCount = 1;
  probe.declarations = object_block + "layout(location = 0) in float first;";
  probe.values = {"object.value + first"};
  EXPECT_NE(
      value_of(create(value_of(rig.program(probe, {per_draw<Object>("object")})), with_input)),
      VK_NULL_HANDLE);
}

TEST_F(Pipelines, AskAboutVertexInputThatTheyCannotSee) {
  const vk::Program program = value_of(rig.program(numbers, {per_draw<Object>("object")}));
  const VkDynamicState state = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic{
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1, &state};
  expect_error(create(program, [&](Info& info) { info.pDynamicState = &dynamic; }),
               ErrorCode::invalid_argument,
               {"is dynamic", "all_attributes_per_vertex", "DrawnBy::host"});
  VkPipeline library = value_of(create(program, [](Info&) {}));
  const VkPipelineLibraryCreateInfoKHR linked{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                              nullptr, 1, &library};
  expect_error(create(program, [&](Info& info) { info.pNext = &linked; }),
               ErrorCode::invalid_argument, {"from a library"});
}

TEST_F(Pipelines, RefuseStagesThatAreNotThePrograms) {
  const vk::Program program = value_of(rig.program(numbers, {per_draw<Object>("object")}));
  const auto with_stages = [&](std::vector<VkPipelineShaderStageCreateInfo> stages) {
    return create(program, [&](Info& info) {
      info.stageCount = static_cast<std::uint32_t>(stages.size());
      info.pStages = stages.data();
    });
  };
  const VkPipelineShaderStageCreateInfo vertex{.stage = VK_SHADER_STAGE_VERTEX_BIT};
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  expect_error(with_stages({vertex, {.stage = VK_SHADER_STAGE_GEOMETRY_BIT}}),
               ErrorCode::invalid_argument, {"pStages[1]", "lacks"});
  expect_error(with_stages({vertex, vertex}), ErrorCode::invalid_argument, {"same stage"});
  expect_error(with_stages({{.pNext = &code, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}}),
               ErrorCode::invalid_argument, {"has SPIR-V"});
  expect_error(program.create_compute_pipeline(), ErrorCode::invalid_argument,
               {"create_graphics_pipeline"});
}

/// What the driver was last given, for extensions that the shared device does not enable.
struct Seen {
  VkShaderStageFlags stages = 0;
  const void* next = nullptr;
  VkPipelineCache cache = VK_NULL_HANDLE;
  const VkAllocationCallbacks* allocator = nullptr;
  VkResult answer = VK_PIPELINE_COMPILE_REQUIRED;
} seen;

VKAPI_ATTR VkResult VKAPI_CALL note_pipeline(VkDevice, VkPipelineCache cache, std::uint32_t,
                                             const Info* info,
                                             const VkAllocationCallbacks* allocator,
                                             VkPipeline* pipeline) {
  seen = {0, info->pNext, cache, allocator, seen.answer};
  for (const auto& stage : std::span(info->pStages, info->stageCount))
    seen.stages |= static_cast<VkFlags>(stage.stage);
  *pipeline = VK_NULL_HANDLE;
  return seen.answer;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char* name) {
  if (std::string_view(name) != "vkCreateGraphicsPipelines")
    return vkGetDeviceProcAddr(device, name);
  return reinterpret_cast<PFN_vkVoidFunction>(note_pipeline);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char* name) {
  if (std::string_view(name) != "vkGetDeviceProcAddr") return vkGetInstanceProcAddr(instance, name);
  return reinterpret_cast<PFN_vkVoidFunction>(find_for_device);
}

TEST_F(Pipelines, PassOnTheHostsChainAndGiveALibraryOnlyItsStages) {
  vk::DeviceInfo device = shared_device(DeviceKind::full).device->info();
  device.get_instance_proc_addr = find_for_instance;
  const vk::Program program =
      value_of(value_of(vk::Context::adopt(device))
                   .program(DrawnBy::ferry,
                            {compile(Stage::vertex, numbers.vertex_source()),
                             compile(Stage::fragment, numbers.fragment_source())},
                            {per_draw<Object>("object")}));
  const VkPipelineCacheCreateInfo empty{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  const auto cache = FERRY_GPU_CREATE(PipelineCache, device.device, empty);
  const VkAllocationCallbacks allocator{};
  const VkDynamicState state = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = 1, .pDynamicStates = &state};
  seen = {};
  EXPECT_EQ(value_of(program.create_graphics_pipeline({.pDynamicState = &dynamic},
                                                      {cache.get(), &allocator, true})),
            VK_NULL_HANDLE);
  EXPECT_EQ(seen.stages, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
  EXPECT_EQ(seen.cache, cache.get());
  EXPECT_EQ(seen.allocator, &allocator);

  for (const auto& [part, stages] :
       {std::pair<VkFlags, VkFlags>(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT, 0),
        {VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
         VK_SHADER_STAGE_VERTEX_BIT},
        {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, VK_SHADER_STAGE_FRAGMENT_BIT}}) {
    const VkGraphicsPipelineLibraryCreateInfoEXT parts{
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, nullptr, part};
    value_of(program.create_graphics_pipeline(
        {.pNext = &parts, .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR}));
    EXPECT_EQ(seen.stages, stages);
    EXPECT_EQ(seen.next, &parts);
  }

  // A shader module that was left behind would fail the run when the device is destroyed.
  seen.answer = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  expect_error(program.create_graphics_pipeline({}), ErrorCode::driver_failure,
               {"vkCreateGraphicsPipelines", "OUT_OF_DEVICE_MEMORY"});
}

}  // namespace
}  // namespace ferry::test::pipeline_test
