// Acceleration structures, ray queries and ray tracing programs, read back from a real device.
#include <cstring>

#include "vulkan/modern.hpp"

namespace ferry::test::rays_test {
namespace {

using enum ErrorCode;

constexpr VkBufferUsageFlags table_usage =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;

/// The part of `slice` from where both its offset and its address are multiples of `alignment`.
vk::Slice aligned(const vk::Slice& slice, std::uint32_t alignment = 256) {
  const auto skip = static_cast<std::uint32_t>(-slice.address % alignment);
  return {slice.buffer, slice.offset + skip, slice.bytes.subspan(skip), slice.address + skip};
}

/// A triangle at x = 0 with hit group 0, and one at x = 10 with hit group 1, both at z = `depth`.
/// All its memory is that of a frame which never finishes.
class Scene {
 public:
  explicit Scene(float depth) {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    VkAccelerationStructureGeometryKHR geometry{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
    geometry.geometry.triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {take(sizeof corners, corners.data()).address},
        .vertexStride = 3 * sizeof(float),
        .maxVertex = 2,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    bottom_ = build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometry, 1);

    const VkAccelerationStructureDeviceAddressInfoKHR triangle_info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = bottom_.get()};
    const VkAccelerationStructureInstanceKHR first{
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, depth}}},
        .mask = 0xff,
        .accelerationStructureReference =
            FERRY_VK(vkGetAccelerationStructureDeviceAddressKHR)(device_, &triangle_info)};
    std::array instances{first, first};
    instances[1].transform.matrix[0][3] = 10;
    instances[1].instanceShaderBindingTableRecordOffset = 1;
    geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
    geometry.geometry.instances = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data = {take(sizeof instances, instances.data()).address}};
    top_ = build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, geometry, 2);
  }

  [[nodiscard]] VkAccelerationStructureKHR handle() const { return top_.get(); }
  [[nodiscard]] vk::AccelerationStructure object() const { return {handle()}; }

 private:
  vk::Slice take(std::size_t size, const void* contents = nullptr) {
    vk::Stream stream = frame_.stream();
    const vk::Slice slice = aligned(value_of(stream.allocate(size + 256)));
    if (contents != nullptr) std::memcpy(slice.bytes.data(), contents, size);
    value_of(stream.finish());
    return slice;
  }

  gpu::Owned<VkAccelerationStructureKHR> build(VkAccelerationStructureTypeKHR type,
                                               const VkAccelerationStructureGeometryKHR& geometry,
                                               std::uint32_t count) {
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    const auto get_sizes = FERRY_VK(vkGetAccelerationStructureBuildSizesKHR);
    get_sizes(device_, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);
    const vk::Slice storage = take(sizes.accelerationStructureSize);
    auto made = gpu::create(device_,
                            VkAccelerationStructureCreateInfoKHR{
                                .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                .buffer = storage.buffer,
                                .offset = storage.offset,
                                .size = sizes.accelerationStructureSize,
                                .type = type},
                            FERRY_VK(vkCreateAccelerationStructureKHR),
                            FERRY_VK(vkDestroyAccelerationStructureKHR),
                            "vkCreateAccelerationStructureKHR");
    info.dstAccelerationStructure = made.get();
    info.scratchData.deviceAddress = take(sizes.buildScratchSize).address;
    gpu::submit_and_wait(modern_device(), [&](VkCommandBuffer cmd) {
      const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = count};
      const auto* const ranges = &range;
      FERRY_VK(vkCmdBuildAccelerationStructuresKHR)(cmd, 1, &info, &ranges);
      gpu::full_barrier(cmd);
    });
    return made;
  }

  VkDevice device_ = modern_device().handle();
  vk::Frame frame_ =
      shared_device(DeviceKind::modern)
          .device
          ->adopt(
              {.extra_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                              VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                              VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR})
          .begin_frame(0, -1);
  gpu::Owned<VkAccelerationStructureKHR> bottom_;
  gpu::Owned<VkAccelerationStructureKHR> top_;
};

TEST(RayQueries, ReadTheSceneOfTheMaterialOrOfBindAndStillMerge) {
  FERRY_NEED("VK_KHR_ray_query");
  const std::array scenes{Scene(1), Scene(2)};
  Rig rig({}, DeviceKind::modern);
  const std::vector<ShaderCode> stages{shaders::cover_vert, shaders::query_frag};
  const vk::Context& context = rig.context();
  const vk::Layout layout = value_of(context.layout({surface_and_object(), {}, stages}));
  for (const auto& program : {context.program(DrawnBy::ferry, stages, surface_and_object()),
                              context.program(layout, {DrawnBy::ferry, stages})}) {
    const Pipeline pipeline = rig.pipeline(program);
    const vk::Material far =
        value_of(context.material(*program, {{"scene", scenes[1].object()}}, Surface{shade(1)}));
    EXPECT_EQ(std::get<vk::AccelerationStructure>(value_of(far.bound("scene"))).structure,
              scenes[1].handle());
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      batch.set(Surface{shade(0)});
      batch.bind("scene", scenes[0].object());
      for (std::uint32_t i = 0; i < 4; ++i) batch.draw(triangle, numbered(i));
      for (std::uint32_t i = 4; i < 8; ++i) batch.draw(triangle, far, numbered(i));
    });
    for (std::uint32_t i = 0; i < 8; ++i)
      EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(i / 4), all(i < 4 ? 1 : 2)}));
    EXPECT_EQ(picture.counts().draw_calls, 2U);
  }
}

const std::vector<ShaderCode> tracing_stages{shaders::trace_rgen, shaders::sky_rmiss,
                                             shaders::value_rchit, shaders::textured_rchit};

/// A pipeline with a group for each of tracing_stages.
class Tracer {
 public:
  explicit Tracer(
      const std::function<VkPipeline(const VkRayTracingPipelineCreateInfoKHR&)>& create) {
    std::array<VkRayTracingShaderGroupCreateInfoKHR, 4> groups{};
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
      constexpr std::uint32_t none = VK_SHADER_UNUSED_KHR;
      const bool hits = i >= 2;
      groups[i] = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                   .type = hits ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                   .generalShader = hits ? none : i,
                   .closestHitShader = hits ? i : none,
                   .anyHitShader = none,
                   .intersectionShader = none};
    }
    pipeline_ = {
        modern_device().handle(),
        create({.groupCount = 4, .pGroups = groups.data(), .maxPipelineRayRecursionDepth = 1}),
        vkDestroyPipeline};
  }
  explicit Tracer(const vk::Program& program)
      : Tracer([&](const auto& info) {
          return value_of(program.create_ray_tracing_pipeline(info));
        }) {}

  [[nodiscard]] VkPipeline handle() const { return pipeline_.get(); }

  /// Writes the shader binding table into the frame's memory, and traces three rays. The last
  /// group may be a callable shader.
  void trace(Shot& shot) const {
    // Vulkan fixes the size of a handle at 32 bytes, and its alignment at no more than 64.
    constexpr std::uint32_t handle_size = 32;
    constexpr std::uint32_t stride = 64;
    const vk::Slice table =
        aligned(value_of(shot.pass().allocate(std::size_t{5} * stride)), stride);
    const auto get_handles = FERRY_VK(vkGetRayTracingShaderGroupHandlesKHR);
    for (std::uint32_t group = 0; group < 4; ++group) {
      std::byte* const record = &table.bytes[std::size_t{group} * stride];
      gpu::check(get_handles(modern_device().handle(), handle(), group, 1, handle_size, record),
                 "vkGetRayTracingShaderGroupHandlesKHR");
      std::memcpy(record + handle_size, &record_number, sizeof record_number);
    }
    const auto region = [&](VkDeviceSize first, VkDeviceSize count) {
      return VkStridedDeviceAddressRegionKHR{table.address + first * stride, stride,
                                             count * stride};
    };
    const std::array regions{region(0, 1), region(1, 1), region(2, 2), region(3, 1)};
    const auto& [generation, miss, hit, callable] = regions;
    FERRY_VK(vkCmdTraceRaysKHR)(shot.cmd(), &generation, &miss, &hit, &callable, 3, 1, 1);
    gpu::full_barrier(shot.cmd());
  }

  /// What the rays bring back for numbered(i), a material of that number, and light(i).
  static Row expected(std::uint32_t i, float depth) {
    const Pixel value = numbered(i).value;
    const Pixel albedo = alternate_colour(i);
    return {{value[0], value[1], value[2], depth},
            {albedo[0], albedo[1], shade(i)[0], record_number},
            light(i)};
  }
  static Pixel light(std::uint32_t i) { return shade(100 + i); }

 private:
  static constexpr float record_number = 7;
  gpu::Owned<VkPipeline> pipeline_;
};

class RayTracing : public testing::Test {
 protected:
  void SetUp() override {
    FERRY_NEED("VK_KHR_ray_tracing_pipeline");
    rig.emplace(vk::Options{.extra_usage = table_usage}, DeviceKind::modern);
    textures.emplace(rig->device());
    scenes.emplace_back(1.0F);
    scenes.emplace_back(2.0F);
  }

  /// Traces rows 0 to 3, each with its own values, material and scene. `between` follows each.
  Picture trace_rows(const vk::Program& program,
                     const std::function<void(Shot&, std::uint32_t)>& between = {}) {
    const Tracer tracer(program);
    auto lights = value_of(rig->context().table<Pixel>(program, "lights"));
    std::vector<vk::Material> materials;
    for (std::uint32_t i = 0; i < 4; ++i) {
      value_of(lights.insert(Tracer::light(i)));
      materials.push_back(value_of(rig->context().material(
          program, {{"albedo", textures->alternate(i)}}, Surface{shade(i)})));
    }
    const auto pictures = rig->shoot([&](Shot& shot) {
      vk::Recorder& pass = shot.pass();
      const vk::Buffer canvas = shot.canvas();
      pass.upload(lights);
      for (std::uint32_t i = 0; i < 4; ++i) {
        VkAccelerationStructureKHR top_level = scenes[i / 2].handle();
        pass.use(program, tracer.handle());
        pass.bind("scene", vk::AccelerationStructure{top_level});
        pass.bind("lights", lights);
        pass.bind("canvas", canvas);
        if (pass.prepare(materials[i], numbered(i))) tracer.trace(shot);
        if (between) between(shot, i);
      }
    });
    for (std::uint32_t i = 0; i < 4; ++i)
      EXPECT_EQ(pictures[0].row(i, 3), Tracer::expected(i, i < 2 ? 1 : 2)) << "row " << i;
    return pictures[0];
  }

  std::optional<Rig> rig;
  std::optional<Textures> textures;
  std::vector<Scene> scenes;
};

TEST_F(RayTracing, GetsValuesMaterialsTablesAndScenesOnEveryRoute) {
  for (const Route route : every_route) {
    SCOPED_TRACE(to_string(route));
    const auto program = rig->context().program(
        DrawnBy::host,
        {shaders::trace_rgen, shaders::sky_rmiss, shaders::value_rchit, shaders::textured_rchit},
        {per_material<Surface>("surface"), per_draw<Object>("object", route)});
    if (route == Route::batch || !rig->has(route)) {
      expect_error(program, route_unavailable);
    } else {
      trace_rows(value_of(program));
    }
  }
}

TEST_F(RayTracing, TakesTurnsWithDispatchesOfItsLayout) {
  const vk::Layout layout = value_of(rig->context().layout(
      {.blocks = {per_material<Surface>("surface").at({0, 0}),
                  per_draw<Object>("object").at({1, 0})},
       .resources = {{"scene", Frequency::per_frame, {1, 1}, ResourceKind::acceleration_structure},
                     {"albedo", Frequency::per_material, {0, 1}},
                     {"canvas", Frequency::per_frame, {3, 0}, ResourceKind::storage_block}},
       .shaders = {shaders::sky_rmiss},
       .stages = mask_of(Stage::compute) | ray_tracing_stages}));
  const Pipeline kernel =
      rig->pipeline(rig->context().program(layout, {DrawnBy::ferry, {shaders::fill_comp}}));
  const Picture picture =
      trace_rows(value_of(rig->context().program(layout, {DrawnBy::host, tracing_stages})),
                 [&](Shot& shot, std::uint32_t i) {
                   shot.pass().batch(i % 2 == 0 ? Order::any : Order::as_given, [&](vk::Batch&) {
                     kernel.use_in(shot.pass());
                     shot.pass().dispatch({1}, Surface{shade(i)}, numbered(8 + i));
                   });
                   gpu::full_barrier(shot.cmd());
                 });
  for (std::uint32_t i = 0; i < 4; ++i)
    EXPECT_EQ(picture.row(8 + i, 2), (Row{numbered(8 + i).value, shade(i)}));
}

TEST_F(RayTracing, GivesValuesToAnyHitAndCallableShaders) {
  const vk::Program program = value_of(rig->context().program(
      DrawnBy::host,
      {shaders::call_rgen, shaders::sky_rmiss, shaders::value_rahit, shaders::tint_rcall},
      surface_and_object()));
  const Tracer tracer([&](VkRayTracingPipelineCreateInfoKHR info) {
    expect_error(program.create_ray_tracing_pipeline(info), invalid_argument,
                 {"pGroups[2].closestHitShader", "any hit"});
    std::vector groups(info.pGroups, info.pGroups + info.groupCount);
    info.pGroups = groups.data();
    std::swap(groups[2].closestHitShader, groups[2].anyHitShader);
    groups[3] = groups[1];
    groups[3].generalShader = 4;
    expect_error(program.create_ray_tracing_pipeline(info), invalid_argument,
                 {"pGroups[3].generalShader", "4 shaders"});
    groups[3].generalShader = 3;
    return value_of(program.create_ray_tracing_pipeline(info));
  });
  const auto pictures = rig->shoot([&](Shot& shot) {
    vk::Recorder& pass = shot.pass();
    const vk::Buffer canvas = shot.canvas();
    pass.use(program, tracer.handle());
    pass.bind("scene", scenes[0].object());
    pass.bind("lights", canvas);  // No ray misses, so nothing reads it.
    pass.bind("canvas", canvas);
    if (pass.prepare(Surface{shade(2)}, numbered(1))) tracer.trace(shot);
  });
  EXPECT_EQ(pictures[0].row(1, 2), (Row{numbered(1).value, shade(2)}));
}

TEST_F(RayTracing, NamesEachMistake) {
  const vk::Context& context = rig->context();
  expect_error(context.program(DrawnBy::ferry, tracing_stages, {}), invalid_argument,
               {"DrawnBy::host"});
  expect_error(context.program(DrawnBy::host, {shaders::sky_rmiss}, {}), invalid_argument,
               {"no ray generation"});
  expect_error(context.program(DrawnBy::host, {shaders::trace_rgen, shaders::fill_comp}, {}),
               invalid_argument, {"can't share"});
  const vk::Program program =
      value_of(context.program(DrawnBy::host, tracing_stages, surface_and_object()));
  expect_error(program.create_compute_pipeline(), invalid_argument,
               {"create_ray_tracing_pipeline"});
  expect_error(program.shader_objects({}), invalid_argument, {"ray tracing"});
  const VkPipelineShaderStageCreateInfo one{};
  expect_error(program.create_ray_tracing_pipeline({.stageCount = 1, .pStages = &one}),
               invalid_argument, {"1 entries", "4 shaders"});
  expect_error(context.material(program, {{"albedo", scenes[0].object()}}), type_mismatch,
               {"'albedo'", "AccelerationStructure"});
  expect_error(context.material(program, {{"scene", vk::AccelerationStructure{}}}),
               invalid_argument, {"'scene'", "null"});

  const Tracer tracer(program);
  const auto after = [&](const std::function<void(vk::Recorder&)>& call) {
    Shot shot(*rig);
    shot.pass().use(program, tracer.handle());
    call(shot.pass());
    return shot.pass().finish();
  };
  expect_error(after([](auto& pass) { pass.draw(triangle, numbered(0)); }), wrong_order,
               {"draw()", "prepare()"});
  expect_error(after([](auto& pass) { pass.dispatch({1}, numbered(0)); }), wrong_order,
               {"dispatch()", "prepare()"});
  expect_error(after([&](auto& pass) {
                 pass.bind("albedo", textures->alternate(0));
                 EXPECT_FALSE(pass.prepare(Surface{}, numbered(0)));
               }),
               missing_value, {"a trace reads", "acceleration structure 'scene'"});
}

TEST_F(RayTracing, WorksThroughTheCApi) {
  const CModern c;
  const auto program = c.program(
      FERRY_DRAWN_BY_HOST,
      {shaders::trace_rgen, shaders::sky_rmiss, shaders::value_rchit, shaders::textured_rchit});
  const Tracer tracer([&](const auto& info) {
    VkPipeline made = VK_NULL_HANDLE;
    c_call(ferry_vk_create_ray_tracing_pipeline, program.get(), &info, nullptr, &made);
    return made;
  });
  const auto pictures = rig->shoot([&](Shot& shot) {
    c.record(shot, [&](FerryRecorder* pass) {
      const auto bind = [&](const char* name, const FerryVkObject& object) {
        ferry_vk_bind(pass, path(name), &object);
      };
      FerryVkSlice lights{};
      c_call(ferry_vk_allocate, pass, sizeof(Pixel), &lights);
      std::memcpy(lights.bytes, Tracer::light(0).data(), sizeof(Pixel));
      ferry_vk_use(pass, program.get(), tracer.handle());
      bind("scene", {.acceleration_structure = scenes[1].handle()});
      bind("albedo", {textures->alternate(0).view, textures->alternate(0).sampler});
      bind("lights", {.buffer = lights.buffer, .offset = lights.offset, .size = sizeof(Pixel)});
      bind("canvas", {.buffer = shot.canvas().buffer});
      CModern::set(pass, 0);
      if (ferry_prepare(pass, nullptr, 0)) tracer.trace(shot);
    });
  });
  EXPECT_EQ(pictures[0].row(0, 3), Tracer::expected(0, 2));
}

TEST(AccelerationStructures, NeedTheirExtension) {
  const Rig rig;
  expect_error(rig.context().program(DrawnBy::ferry, {shaders::cover_vert, shaders::query_frag},
                                     surface_and_object()),
               unsupported, {"'scene'", "VK_KHR_acceleration_structure", "whole of set 0"});
}

}  // namespace
}  // namespace ferry::test::rays_test
