// Programs that are not one whole pipeline: shader objects and pipeline libraries, read back from a
// real device.
#include <mesh_shaders.hpp>

#include "gpu/pipeline.hpp"
#include "vulkan/modern.hpp"

namespace ferry::test::shader_objects_test {
namespace {

using enum ErrorCode;

/// It has the layout of VkShaderCreateInfoEXT, which the oldest headers that we support lack.
struct ShaderCreateInfo {
  VkStructureType type = static_cast<VkStructureType>(1000482002);
  const void* next = nullptr;
  VkFlags flags = 0;
  VkShaderStageFlags stage = 0;
  VkShaderStageFlags next_stage = 0;
  std::uint32_t code_type = 1;  // SPIR-V
  std::size_t code_size = 0;
  const void* code = nullptr;
  const char* name = nullptr;
  std::uint32_t set_layout_count = 0;
  const VkDescriptorSetLayout* set_layouts = nullptr;
  std::uint32_t push_range_count = 0;
  const VkPushConstantRange* push_ranges = nullptr;
  const VkSpecializationInfo* constants = nullptr;
};

class ShaderObjects : public testing::Test {
 protected:
  void SetUp() override { FERRY_NEED("VK_EXT_shader_object"); }

  /// `mark` is the value of specialization constant 0. The fixture owns the result.
  VkShaderEXT create_shader(const vk::ProgramShader& shader,
                            std::span<const VkDescriptorSetLayout> sets,
                            std::span<const VkPushConstantRange> ranges, int mark) {
    const VkSpecializationMapEntry entry{0, 0, sizeof mark};
    const VkSpecializationInfo constants{1, &entry, sizeof mark, &mark};
    VkShaderStageFlags next_stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    if (shader.stage == VK_SHADER_STAGE_TASK_BIT_NV) next_stage = VK_SHADER_STAGE_MESH_BIT_NV;
    if (shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT || shader.stage == VK_SHADER_STAGE_COMPUTE_BIT)
      next_stage = 0;
    const ShaderCreateInfo info{.stage = static_cast<VkShaderStageFlags>(shader.stage),
                                .next_stage = next_stage,
                                .code_size = shader.spirv.size_bytes(),
                                .code = shader.spirv.data(),
                                .name = shader.entry_point,
                                .set_layout_count = static_cast<std::uint32_t>(sets.size()),
                                .set_layouts = sets.data(),
                                .push_range_count = static_cast<std::uint32_t>(ranges.size()),
                                .push_ranges = ranges.data(),
                                .constants = &constants};
    using Create = VkResult(VKAPI_PTR*)(VkDevice, std::uint32_t, const ShaderCreateInfo*,
                                        const VkAllocationCallbacks*, VkShaderEXT*);
    using Destroy = gpu::Owned<VkShaderEXT>::Destroy;
    VkShaderEXT made = VK_NULL_HANDLE;
    const auto create = reinterpret_cast<Create>(modern_function("vkCreateShadersEXT"));
    gpu::check(create(rig.device().handle(), 1, &info, nullptr, &made), "vkCreateShadersEXT");
    owned.emplace_back(rig.device().handle(), made,
                       reinterpret_cast<Destroy>(modern_function("vkDestroyShaderEXT")));
    return made;
  }

  vk::ShaderObjects objects_of(const vk::Program& program, int mark = 0) {
    std::vector<VkShaderEXT> handles;
    for (const vk::ProgramShader& shader : program.shaders())
      handles.push_back(create_shader(shader, program.set_layouts(), program.push_ranges(), mark));
    auto objects = program.shader_objects(handles);
    return value_of(objects);
  }

  [[nodiscard]] vk::Program plain(Route route = Route::automatic) const {
    return value_of(rig.context().program(
        DrawnBy::ferry, {shaders::cover_vert, shaders::plain_frag}, surface_and_object(route)));
  }

  /// A pipeline for render(). Only its viewport and scissor are dynamic.
  gpu::Owned<VkPipeline> pipeline_of(const vk::Program& program) {
    const auto create = [&](VkGraphicsPipelineCreateInfo info) {
      const VkPipelineRenderingCreateInfo rendering{
          .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
          .colorAttachmentCount = 1,
          .pColorAttachmentFormats = &format};
      info.pNext = &rendering;
      info.renderPass = VK_NULL_HANDLE;
      return value_of(program.create_graphics_pipeline(info));
    };
    return gpu::make_pipeline(rig.device(), rig.target(), {.create = create});
  }

  /// Sets all that a draw needs but the viewport, the scissor and the cull mode.
  static void set_state(VkCommandBuffer cmd) {
    const VkSampleMask samples = 1;
    const VkBool32 blends = VK_FALSE;
    const VkColorComponentFlags channels = 0xf;
    vkCmdSetRasterizerDiscardEnable(cmd, VK_FALSE);
    vkCmdSetPrimitiveTopology(cmd, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(cmd, VK_FALSE);
    vkCmdSetFrontFace(cmd, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetDepthTestEnable(cmd, VK_FALSE);
    vkCmdSetDepthWriteEnable(cmd, VK_FALSE);
    vkCmdSetDepthBiasEnable(cmd, VK_FALSE);
    vkCmdSetStencilTestEnable(cmd, VK_FALSE);
    FERRY_VK(vkCmdSetVertexInputEXT)(cmd, 0, nullptr, 0, nullptr);
    FERRY_VK(vkCmdSetRasterizationSamplesEXT)(cmd, VK_SAMPLE_COUNT_1_BIT);
    FERRY_VK(vkCmdSetSampleMaskEXT)(cmd, VK_SAMPLE_COUNT_1_BIT, &samples);
    FERRY_VK(vkCmdSetAlphaToCoverageEnableEXT)(cmd, VK_FALSE);
    FERRY_VK(vkCmdSetPolygonModeEXT)(cmd, VK_POLYGON_MODE_FILL);
    FERRY_VK(vkCmdSetColorBlendEnableEXT)(cmd, 0, 1, &blends);
    FERRY_VK(vkCmdSetColorWriteMaskEXT)(cmd, 0, 1, &channels);
  }

  static void cover(vk::Commands& pass) {
    pass.viewport({0, 0, extent.width, extent.height, 0, 1});
    pass.scissor({{}, extent});
    pass.cull_mode(VK_CULL_MODE_NONE);
  }

  /// Adds a picture by dynamic rendering, since shader objects can't draw in a VkRenderPass.
  void render(Shot& shot, const std::function<void()>& body) const {
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = image.view(),
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .clearValue = {.color = {{-1, -1, -1, -1}}}};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, extent},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &colour};
    gpu::change_layout(shot.cmd(), image.handle(), 0, 1, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBeginRendering(shot.cmd(), &info);
    set_state(shot.cmd());
    body();
    vkCmdEndRendering(shot.cmd());
    gpu::full_barrier(shot.cmd());
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {extent.width, extent.height, 1}};
    vkCmdCopyImageToBuffer(shot.cmd(), image.handle(), VK_IMAGE_LAYOUT_GENERAL,
                           shot.canvas().buffer, 1, &region);
  }

  Picture batch(Order order, const std::function<void(vk::Batch&, VkCommandBuffer)>& body) {
    return rig.shoot([&](Shot& shot) {
      render(shot,
             [&] { shot.pass().batch(order, [&](vk::Batch& each) { body(each, shot.cmd()); }); });
    })[0];
  }

  static constexpr VkExtent2D extent{Picture::width, Picture::height};
  static constexpr VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
  Rig rig{{}, DeviceKind::modern};
  gpu::Image image{
      rig.device(),
      {extent, format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}};
  std::vector<gpu::Owned<VkShaderEXT>> owned;
};

TEST_F(ShaderObjects, DrawOnEveryRouteAndMergeInEitherOrder) {
  for (const Route route : every_route) {
    if (!rig.has(route)) continue;
    const vk::Program program = plain(route);
    const std::array both{objects_of(program, 0), objects_of(program, 1)};
    for (const Order order : {Order::as_given, Order::any}) {
      SCOPED_TRACE(to_string(route));
      const Picture picture = batch(order, [&](vk::Batch& pass, VkCommandBuffer) {
        for (std::uint32_t i = 0; i < 16; ++i) {
          pass.use(both[i / 4 % 2]);
          if (i == 0) cover(pass);
          pass.set(Surface{shade(0)});
          pass.draw(triangle, numbered(i));
        }
      });
      for (std::uint32_t i = 0; i < 16; ++i)
        EXPECT_EQ(picture.row(i, 3),
                  (Row{numbered(i).value, shade(0), all(i / 4 % 2 == 0 ? 0 : 1)}));
      EXPECT_EQ(picture.counts().draw_calls, route != Route::batch ? 16U
                                             : order == Order::any ? 2U
                                                                   : 4U);
    }
  }
}

TEST_F(ShaderObjects, OfMeshAndVertexProgramsTakeTurns) {
  FERRY_NEED("VK_EXT_mesh_shader");
  const vk::Program meshes = value_of(rig.context().program(
      DrawnBy::ferry,
      {mesh_shaders::payload_task, mesh_shaders::payload_mesh, mesh_shaders::seen_frag},
      surface_and_object()));
  const std::array both{objects_of(plain()), objects_of(meshes)};
  const Picture picture = batch(Order::as_given, [&](vk::Batch& pass, VkCommandBuffer) {
    for (std::uint32_t i = 0; i < 12; ++i) {
      pass.use(both[i / 4 % 2]);
      if (i == 0) cover(pass);
      pass.set(Surface{shade(0)});
      pass.draw(i / 4 == 1 ? Mesh::tasks(1) : triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 12; ++i)
    EXPECT_EQ(Row{picture.row(i, 3)[i / 4 == 1 ? 2 : 0]}, Row{numbered(i).value});
  EXPECT_EQ(picture.counts().draw_calls, 3U);
}

TEST_F(ShaderObjects, TakeTurnsWithAPipelineAndKeepTheirScissors) {
  const vk::Program program = plain();
  const vk::ShaderObjects objects = objects_of(program, 1);
  const auto pipeline = pipeline_of(program);
  for (const Order order : {Order::as_given, Order::any}) {
    const Picture picture = batch(order, [&](vk::Batch& pass, VkCommandBuffer cmd) {
      for (std::uint32_t i = 0; i < 12; i += 4) {
        pass.use(objects);
        pass.flush();
        set_state(cmd);
        cover(pass);
        pass.set(Surface{shade(0)});
        for (const std::uint32_t row : {i, i + 1, i + 2}) {
          pass.scissor({{}, {row % 2 == 0 ? 3U : 2U, extent.height}});
          pass.draw(triangle, numbered(row));
        }
        pass.use(program, pipeline.get());
        pass.scissor({{}, extent});
        pass.draw(triangle, numbered(i + 3));
      }
    });
    const std::array thirds{all(1), undrawn, all(1), all(0)};
    for (std::uint32_t i = 0; i < 12; ++i)
      EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(0), thirds[i % 4]})) << i;
  }
}

TEST_F(ShaderObjects, AreThePipelinesOfAList) {
  const vk::Program program = plain();
  const std::array both{objects_of(program, 0), objects_of(program, 1)};
  auto table = value_of(rig.context().table<Object>(program, "object"));
  auto list = value_of(rig.context().draw_list(program, table, Order::any));
  const vk::Material material = value_of(rig.context().material(program, {}, Surface{shade(0)}));
  for (std::uint32_t i = 0; i < 8; ++i)
    value_of(list.insert(both[i % 2], vk::DrawGeometry(), triangle,
                         value_of(table.insert(numbered(i))), material));
  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.pass().upload(list);
    shot.pass().use(program);
    cover(shot.pass());
    render(shot, [&] { shot.pass().draw(list); });
    render(shot, [&] {
      shot.pass().draw(list, [&](VkPipeline own) { return both[own == both[0].id() ? 1 : 0]; });
    });
  });
  for (std::uint32_t i = 0; i < 8; ++i) {
    EXPECT_EQ(pictures[0].row(i, 3), (Row{numbered(i).value, shade(0), all(i % 2 == 0 ? 0 : 1)}));
    EXPECT_EQ(pictures[1].row(i, 3), (Row{numbered(i).value, shade(0), all(i % 2 == 0 ? 1 : 0)}));
  }
  EXPECT_EQ(pictures[0].counts().draw_calls, 4U);
}

TEST_F(ShaderObjects, ShareOneViewportAndScissorWithPipelines) {
  const vk::Program program = plain();
  const vk::ShaderObjects objects = objects_of(program, 1);
  const auto pipeline = pipeline_of(program);
  auto table = value_of(rig.context().table<Object>(program, "object"));
  auto list = value_of(rig.context().draw_list(program, table, Order::any));
  const vk::Material material = value_of(rig.context().material(program, {}, Surface{shade(0)}));
  const std::array<vk::DrawPipeline, 2> both{objects, vk::DrawPipeline(program, pipeline.get())};
  for (std::uint32_t i = 0; i < 4; ++i)
    value_of(list.insert(both[i % 2], vk::DrawGeometry(), triangle,
                         value_of(table.insert(numbered(i))), material));
  // Grouping puts the shader objects first, before the pipeline undoes the rest of their state.
  const auto take_turns = [&](vk::Commands& pass) {
    for (std::uint32_t i = 0; i < 4; ++i) {
      i % 2 == 0 ? pass.use(objects) : pass.use(program, pipeline.get());
      pass.draw(triangle, material, numbered(i));
    }
  };
  const std::array<std::function<void(vk::Recorder&)>, 2> ways{
      [&](vk::Recorder& pass) { pass.batch(Order::any, take_turns); },
      [&](vk::Recorder& pass) { pass.draw(list); }};
  for (const auto& way : ways) {
    const Picture picture = rig.shoot([&](Shot& shot) {
      shot.pass().upload(list);
      cover(shot.pass());
      shot.pass().scissor({{}, {3, extent.height}});
      shot.pass().forget_bindings();
      render(shot, [&] { way(shot.pass()); });
    })[0];
    for (std::uint32_t i = 0; i < 4; ++i)
      EXPECT_EQ(picture.row(i, 4),
                (Row{numbered(i).value, shade(0), all(i % 2 == 0 ? 1 : 0), undrawn}));
  }

  // The viewport and the scissor of an earlier recorder must not replace the host's own.
  const Picture own = batch(Order::as_given, [&](vk::Batch& pass, VkCommandBuffer cmd) {
    const VkViewport viewport{0, 0, extent.width, extent.height, 0, 1};
    const VkRect2D scissor{{}, {1, extent.height}};
    vkCmdSetViewportWithCount(cmd, 1, &viewport);
    vkCmdSetScissorWithCount(cmd, 1, &scissor);
    pass.cull_mode(VK_CULL_MODE_NONE);
    pass.use(objects);
    pass.draw(triangle, material, numbered(0));
  });
  EXPECT_EQ(own.row(0, 2), (Row{numbered(0).value, undrawn}));
}

TEST_F(ShaderObjects, NeedThePromiseIfFerryDrawsAShaderWithAttributes) {
  for (const DrawnBy drawn_by : {DrawnBy::ferry, DrawnBy::host}) {
    const vk::Program program = value_of(rig.context().program(drawn_by, {shaders::ui_vert}, {}));
    const std::array handles{create_shader(program.shaders()[0], {}, {}, 0)};
    EXPECT_TRUE(program.shader_objects(handles, {.all_attributes_per_vertex = true}));
    if (drawn_by == DrawnBy::host) {
      EXPECT_TRUE(program.shader_objects(handles));
      continue;
    }
    expect_error(program.shader_objects(handles), invalid_argument,
                 {"instance rate", "all_attributes_per_vertex"});
    expect_error(plain().shader_objects(std::array{handles[0], handles[0]}), invalid_argument,
                 {"vertex", "another stage"});

    const CModern c;
    const auto in_c = c.program(FERRY_DRAWN_BY_FERRY, {shaders::ui_vert, shaders::plain_frag});
    const std::array pair{handles[0], create_shader(program.shaders()[0], {}, {}, 0)};
    const auto create = [&](bool promise) {
      static_cast<void>(c_create(ferry_vk_shader_objects_destroy, ferry_vk_shader_objects_create,
                                 in_c.get(), pair.data(), pair.size(), promise));
    };
    create(true);
    EXPECT_THAT([&] { create(false); }, testing::ThrowsMessage<std::runtime_error>(
                                            testing::HasSubstr("all_attributes_per_vertex")));
  }
}

TEST_F(ShaderObjects, DispatchThroughTheCApi) {
  const CModern c;
  const FerryVkArrayLength unknown{"textures", 4};
  EXPECT_THAT(
      [&] {
        static_cast<void>(c.program(FERRY_DRAWN_BY_FERRY, {shaders::fill_comp},
                                    {.array_lengths = &unknown, .array_length_count = 1}));
      },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("length for 'textures'")));
  const auto program = c.program(FERRY_DRAWN_BY_FERRY, {shaders::fill_comp});
  const FerryVkShader code = ferry_vk_program_shader_at(program.get(), 0);
  EXPECT_EQ(ferry_vk_program_shader_at(program.get(), 1).words, nullptr);
  const FerryVkLayoutParts parts = ferry_vk_layout_parts(ferry_program_layout(program.get()));
  VkShaderEXT handle = create_shader({static_cast<VkShaderStageFlagBits>(code.stage),
                                      {code.words, code.word_count},
                                      code.entry_point},
                                     {parts.set_layouts, parts.set_layout_count},
                                     {parts.push_ranges, parts.push_range_count}, 0);
  const auto objects = c_create(ferry_vk_shader_objects_destroy, ferry_vk_shader_objects_create,
                                program.get(), &handle, 1U, false);
  const auto pictures = rig.shoot([&](Shot& shot) {
    c.record(shot, [&](FerryRecorder* pass) {
      const FerryVkObject canvas{.buffer = shot.canvas().buffer};
      ferry_vk_use_shader_objects(pass, objects.get());
      ferry_vk_bind(pass, path("canvas"), &canvas);
      CModern::set(pass, 5);
      ferry_dispatch(pass, 1, 1, 1, nullptr, 0);
    });
  });
  EXPECT_EQ(pictures[0].row(5, 2), (Row{numbered(5).value, shade(5)}));
  expect_zeros_refused(ferry_vk_shader_objects_create, ferry_vk_allocate,
                       ferry_vk_create_ray_tracing_pipeline);
}

TEST_F(ShaderObjects, NameEachMistake) {
  const std::array<VkShaderEXT, 2> nothing{};
  expect_error(plain().shader_objects({}), invalid_argument, {"2 shaders", "given 0"});
  expect_error(plain().shader_objects(nothing), invalid_argument, {"vertex", "null"});
  expect_error(rig.frame([](auto& pass, auto) { pass.use(vk::ShaderObjects()); }).finished,
               invalid_argument, {"empty"});
  const Rig without;
  expect_error(value_of(without.context().program(DrawnBy::ferry, {shaders::fill_comp}, {}))
                   .shader_objects(nothing),
               unsupported, {"VK_EXT_shader_object"});
}

TEST(PipelineLibraries, LinkOneVertexPartWithTheFragmentPartsOfItsLayout) {
  FERRY_NEED("VK_EXT_graphics_pipeline_library");
  if (layer_version() < VK_MAKE_API_VERSION(0, 1, 3, 246))
    GTEST_SKIP() << "this validation layer reads a library's specialization data after it is freed";
  Rig rig({}, DeviceKind::modern);
  const vk::Layout layout = value_of(
      rig.context().layout({surface_and_object(), {}, {shaders::cover_vert, shaders::plain_frag}}));
  const auto marked = [&](std::uint32_t mark) {
    return value_of(rig.context().program(
        layout, {DrawnBy::ferry,
                 {shaders::cover_vert, ShaderCode(shaders::plain_frag).specialized({{0, mark}})}}));
  };
  const auto part = [&](const vk::Program& program, VkGraphicsPipelineLibraryFlagsEXT flags) {
    const auto create = [&](VkGraphicsPipelineCreateInfo info) {
      const VkGraphicsPipelineLibraryCreateInfoEXT own{
          .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = flags};
      info.pNext = &own;
      info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
      return value_of(program.create_graphics_pipeline(info));
    };
    return gpu::make_pipeline(rig.device(), rig.target(), {.create = create});
  };
  const std::array programs{marked(1), marked(2)};
  const auto input = part(programs[0], VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT);
  const auto vertex =
      part(programs[0], VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
  const auto output =
      part(programs[0], VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
  std::vector<gpu::Owned<VkPipeline>> fragments;
  std::vector<Pipeline> linked;
  for (const vk::Program& program : programs) {
    fragments.push_back(part(program, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT));
    const std::array parts{input.get(), vertex.get(), fragments.back().get(), output.get()};
    const VkPipelineLibraryCreateInfoKHR libraries{
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 4, parts.data()};
    auto pipeline = program.create_graphics_pipeline({.pNext = &libraries},
                                                     {.all_attributes_per_vertex = true});
    linked.push_back({program, {rig.device().handle(), value_of(pipeline), vkDestroyPipeline}});
  }
  const Picture picture = rig.batch(linked[0], [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 8; ++i) {
      linked[i / 4].use_in(batch);
      batch.draw(triangle, Surface{shade(i)}, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 8; ++i)
    EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(i), all(i < 4 ? 1 : 2)}));
  EXPECT_EQ(picture.counts().draw_calls, 2U);
}

}  // namespace
}  // namespace ferry::test::shader_objects_test
