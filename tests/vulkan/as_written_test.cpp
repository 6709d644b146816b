// Whatever ferry does to a shader, the picture is that of the shader as it was written.
#include <fmt/core.h>

#include "vulkan/objects.hpp"

namespace ferry::test::as_written_test {
namespace {

using testing::HasSubstr;
using Stages = std::vector<ShaderCode>;
using Draws = std::function<void(vk::Batch&, VkCommandBuffer)>;

Stages compiled(const Probe& probe, const CompileOptions& options = {}) {
  return {compile(Stage::vertex, probe.vertex_source(), options),
          compile(Stage::fragment, probe.fragment_source(), options)};
}

/// Two meshes, so that a batch is an indirect draw of several instances.
void draw_numbered(vk::Batch& batch, VkCommandBuffer /*cmd*/) {
  for (std::uint32_t i = 0; i < 6; ++i) batch.draw(Mesh::vertices(3, i / 3 * 3), numbered(i));
}

class AsWritten : public testing::Test {
 protected:
  Picture draw(const Pipeline& pipeline, const Draws& draws) {
    return rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
      pipeline.use_in(pass);
      pass.batch([&](vk::Batch& batch) { draws(batch, cmd); });
    });
  }

  /// Expects ferry to take `route` for the first block, saying `reason`, and to draw what the
  /// untouched SPIR-V does with a draw call for each draw. Returns that picture.
  Picture expect_same(const Stages& stages, Route route, const std::string& reason = "",
                      const Draws& draws = draw_numbered,
                      std::vector<BlockDeclaration> blocks = {per_draw<Object>(Slot{1, 0})}) {
    const Pipeline chosen = rig.pipeline(rig.context().program(DrawnBy::ferry, stages, blocks));
    EXPECT_EQ(to_string(chosen.program.routes()[0].route), to_string(route));
    EXPECT_THAT(chosen.program.routes()[0].reason, HasSubstr(reason));
    for (BlockDeclaration& block : blocks)
      block.route = block.slot == push_slot ? Route::push : Route::uniform;
    const Pipeline plain = rig.pipeline(rig.context().program(DrawnBy::ferry, stages, blocks));
    for (const ShaderCode& code : stages) {
      const Stage stage = value_of(Shader::read(code)).stage();
      EXPECT_TRUE(std::ranges::equal(plain.program.spirv(stage), code.words));
    }

    Picture expected = draw(plain, draws);
    const Picture picture = draw(chosen, draws);
    EXPECT_EQ(expected.counts().draws_saved(), 0);
    EXPECT_EQ(picture.counts().draws_saved() > 0, route == Route::batch);
    if (!pixels_are_drawn()) return expected;
    EXPECT_THAT(expected.pixels, testing::Contains(testing::Ne(undrawn)));
    for (std::uint32_t y = 0; y < Picture::height; ++y)
      EXPECT_EQ(picture.row(y, Picture::width), expected.row(y, Picture::width)) << "row " << y;
    return expected;
  }

  Rig rig;
  const Probe in_fragment{object_block, "object.row", {"object.value"}, ReadIn::fragment};
};

TEST_F(AsWritten, DrawsKeepTheirOrderAmongScissorsAndFlushes) {
  const Picture picture = expect_same(
      compiled(in_fragment), Route::batch, "", [](vk::Batch& batch, VkCommandBuffer cmd) {
        for (std::uint32_t i = 0; i < 24; ++i) {
          if (i == 19) batch.scissor({{0, 1}, {Picture::width, 4}});
          if (i == 21) {
            batch.flush();
            const VkRect2D third_row{{0, 2}, {Picture::width, 1}};
            vkCmdSetScissor(cmd, 0, 1, &third_row);
          }
          const Mesh mesh = i % 7 < 3 ? Mesh::indexed(3, i / 7 * 3) : triangle;
          batch.draw(mesh, Object{static_cast<int>(i % 4), shade(i)});
        }
      });
  for (const auto& [y, last] : {std::pair(0U, 16U), {1, 17}, {2, 22}, {3, 19}})
    EXPECT_EQ(picture.row(y), Row{shade(last)});
}

TEST_F(AsWritten, TheInstanceTheBaseInstanceAndTheDrawIndexKeepTheirMeaning) {
  if (!rig.device().shader_draw_parameters()) GTEST_SKIP() << "the device has no draw parameters";
  for (const std::string built_in : {"gl_InstanceIndex", "gl_BaseInstance", "gl_DrawID"}) {
    expect_same(
        compiled({object_block, "object.row", {"object.value + " + built_in}, ReadIn::vertex}),
        Route::batch, "", [](vk::Batch& batch, VkCommandBuffer) {
          for (std::uint32_t i = 0; i < 12; ++i)
            batch.draw(Mesh::vertices(3, i / 3 * 3).instanced(1 + i % 3, i / 6 * i), numbered(i));
        });
  }
}

TEST_F(AsWritten, PrimitivesAndVerticesAreCountedWithinEachDraw) {
  if (!rig.device().shader_draw_parameters()) GTEST_SKIP() << "the device has no draw parameters";
  const Probe probe{object_block,
                    "object.row",
                    {"vec4(gl_VertexIndex, gl_BaseVertex, 0, 0)", "object.value + gl_PrimitiveID"}};
  const Picture picture = expect_same(compiled(probe), Route::batch, "", [](auto& batch, auto) {
    for (std::uint32_t i = 0; i < 6; ++i)
      batch.draw(Mesh::indexed(3 + i / 3 * 3, 0, i < 3 ? 0 : 30), numbered(i));
  });
  EXPECT_EQ(picture.row(5, 2), (Row{{33, 30, 0, 0}, {6, 6.5, -4, 2}}));
}

TEST_F(AsWritten, SeveralBlocksShareARecordAsValuesAndAsScatteredRows) {
  const Stages stages =
      compiled({object_block + surface_block, "object.row", {"surface.tint", "object.value"}});
  const std::vector blocks{per_draw<Object>(Slot{1, 0}), per_draw<Surface>(Slot{0, 0})};
  const auto program = value_of(rig.context().program(DrawnBy::ferry, stages, blocks));
  auto table = value_of(rig.context().table<Surface>(program, "surface"));
  std::vector<vk::TableRow> rows;
  rows.reserve(8);
  for (std::uint32_t i = 0; i < 8; ++i) rows.push_back(table[value_of(table.insert({shade(i)}))]);
  rig.shoot([&](Shot& shot) {
    shot.pass().upload(table);
    shot.render([] {});
  });
  const auto draws = [&](vk::Batch& batch, VkCommandBuffer) {
    for (std::uint32_t i = 0; i < 4; ++i) batch.draw(triangle, numbered(i), Surface{shade(20 + i)});
    for (std::uint32_t i = 4; i < 8; ++i) batch.draw(triangle, numbered(i), rows[i * 5 % 8]);
  };
  const Picture picture = expect_same(stages, Route::batch, "", draws, blocks);
  EXPECT_EQ(picture.row(7, 2), (Row{shade(3), numbered(7).value}));
}

TEST_F(AsWritten, TheIndexTakesTheLastFreeLocationAndNoOther) {
  const auto with_varyings = [](std::uint32_t count) {
    const std::string head =
        fmt::format("#version 460\n{}const int n = {};\n", object_block, count);
    return Stages{compile(Stage::vertex, head + R"(
      layout(location = 0) flat out vec4 passed[n];
      void main() {
        int corner = gl_VertexIndex % 3;
        gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
        for (int i = 0; i < n; ++i) passed[i] = object.value * i;
      })"),
                  compile(Stage::fragment, head + R"(
      layout(location = 0) flat in vec4 passed[n];
      layout(location = 0) out vec4 pixel;
      void main() {
        pixel = passed[0] + passed[n - 1] + object.value;
        if (int(gl_FragCoord.y) != object.row) discard;
      })")};
  };
  const std::uint32_t locations = rig.context().limits().varying_locations;
  expect_same(with_varyings(locations - 1), Route::batch);
  expect_same(with_varyings(locations), Route::push, "is free to carry");
}

TEST_F(AsWritten, StagesInBetweenAllowABatchOnlyForTheVertexStage) {
  if (!rig.device().features().geometryShader) GTEST_SKIP() << "the device has no geometry stage";
  const Stages geometry{compile(Stage::geometry, R"(#version 460
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
      for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
    })")};
  const Stages tessellation{compile(Stage::tessellation_control, R"(#version 460
    layout(vertices = 3) out;
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 1;
    })"),
                            compile(Stage::tessellation_evaluation, R"(#version 460
    layout(triangles) in;
    void main() {
      gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    })")};
  const Stages placed{compile(Stage::vertex, "#version 460\n" + object_block + R"(
    void main() {
      int corner = gl_VertexIndex % 3;
      gl_Position = vec4(corner == 1 ? 1 : -1, (object.row + corner / 2 * 0.5) / 4 - 1, object.value.x / 8, 1);
    })"),
                      compile(Stage::fragment, R"(#version 460
    layout(location = 0) out vec4 pixel;
    void main() { pixel = gl_FragCoord; })")};
  for (const Stages& between : {geometry, tessellation}) {
    const auto around = [&](Stages ends) {
      ends.insert(ends.end(), between.begin(), between.end());
      return ends;
    };
    expect_same(around(compiled(in_fragment)), Route::push, "lies between");
    expect_same(around(placed), Route::batch);
  }
}

TEST_F(AsWritten, ADescriptorIsPickedByAValueThatHoldsForTheWholeDraw) {
  const Textures textures(rig.device());
  const Probe probe{object_block + "layout(set = 0, binding = 0) uniform sampler2D maps[2];",
                    "object.row",
                    {"object.value", "textureLod(maps[object.row % 2], vec2(0.25), 0)"}};
  const bool can_mark = rig.features().descriptor_indexing;
  const Picture picture =
      expect_same(compiled(probe), can_mark ? Route::batch : Route::push,
                  can_mark ? "" : "descriptor array", [&](vk::Batch& batch, VkCommandBuffer cmd) {
                    for (const std::uint32_t i : {0U, 1U})
                      batch.bind("maps", textures.alternate(i), i);
                    draw_numbered(batch, cmd);
                  });
  EXPECT_EQ(picture.row(3, 2), (Row{numbered(3).value, green}));
}

TEST_F(AsWritten, ASubgroupSeesTheValuesOfOneDraw) {
  const Probe probe{"#extension GL_KHR_shader_subgroup_ballot : require\n" + object_block,
                    "object.row",
                    {"subgroupBroadcastFirst(object.value)"},
                    ReadIn::fragment};
  expect_numbered(expect_same(compiled(probe), Route::push, "subgroup"), 6);
}

TEST_F(AsWritten, AnIndexThatVariesKeepsABlockOutOfPushConstants) {
  // The subgroup operation rules the batch out first.
  const Probe probe{"#extension GL_KHR_shader_subgroup_vote : require\n" + object_block,
                    "object.row",
                    {"vec4(subgroupAll(true))", "vec4(object.value[int(gl_FragCoord.y) % 4])"},
                    ReadIn::fragment};
  expect_same(compiled(probe), Route::dynamic, "not push: the fragment stage indexes");
}

struct Small {
  int row;
  std::uint8_t tiny;
  std::uint16_t brief;
};
FERRY_FIELDS(Small, row, tiny, brief);

TEST_F(AsWritten, SmallNumbersAreBatchedOnlyIfStorageBuffersMayHaveThem) {
  if (!rig.device().small_numbers()) GTEST_SKIP() << "the device has no 8- and 16-bit numbers";
  const std::string block = R"(
    #extension GL_EXT_shader_8bit_storage : require
    #extension GL_EXT_shader_16bit_storage : require
    layout(set = 1, binding = 0) uniform Small { int row; uint8_t tiny; uint16_t brief; } small;)";
  const Stages stages = compiled(
      {block, "small.row", {"vec4(uint(small.tiny), uint(small.brief), 0, 0)"}, ReadIn::fragment});
  const auto draws = [](vk::Batch& batch, VkCommandBuffer) {
    batch.draw(triangle, Small{0, 200, 300});
    batch.draw(triangle, Small{1, 7, 60'000});
  };
  const Picture picture = expect_same(stages, Route::batch, "", draws, {per_draw<Small>("small")});
  EXPECT_EQ(picture.row(1), (Row{{7, 60'000, 0, 0}}));

  for (const auto& [feature, name] :
       {std::pair(&vk::Features::storage_8_bit, "storageBuffer8BitAccess"),
        {&vk::Features::storage_16_bit, "storageBuffer16BitAccess"}}) {
    vk::DeviceInfo without = shared_device(DeviceKind::full).device->info();
    without.enabled.*feature = false;
    expect_error(value_of(vk::Context::adopt(without))
                     .program(DrawnBy::ferry, stages, {per_draw<Small>("small", Route::batch)}),
                 ErrorCode::route_unavailable, {name});
  }
}

// The last member is unread, and the push range must cover it all the same.
TEST_F(AsWritten, APushBlockOfTheShadersOwnIsBatched) {
  const Probe probe{
      "layout(push_constant) uniform Object { layout(offset = 12) int row; vec4 value; } object;",
      "object.row",
      {"vec4(object.row)", "vec4(-object.row)"}};
  const Picture picture =
      expect_same(compiled(probe), Route::batch, "", draw_numbered, {per_draw<Object>(push_slot)});
  EXPECT_EQ(picture.row(5, 2), (Row{{5, 5, 5, 5}, {-5, -5, -5, -5}}));
}

TEST_F(AsWritten, StrippedAndDebugModulesAreRewritten) {
  const Probe probe{object_block, "object.row", {"object.value", "object.value"}};
  for (const CompileOptions& way : {CompileOptions{.debug = DebugInfo::stripped, .optimize = true},
                                    {.debug = DebugInfo::lines, .target = "vulkan1.0"}}) {
    for (const Route route : {Route::batch, Route::push}) {
      const auto blocks = {per_draw<Object>(Slot{1, 0}, route)};
      expect_numbered(expect_same(compiled(probe, way), route, "", draw_numbered, blocks), 6, 2);
    }
  }
}

// The host still gives the texture, and the block is in the fragment stage alone.
TEST_F(AsWritten, ATextureThatIsNoLongerReadMayBeGivenOrNot) {
  const Textures textures(rig.device());
  Probe probe = in_fragment;
  probe.declarations += "layout(set = 1, binding = 1) uniform sampler2D albedo;";
  for (const bool given : {true, false}) {
    const auto draws = [&](vk::Batch& batch, VkCommandBuffer cmd) {
      if (given) batch.bind("albedo", textures.alternate(0));
      draw_numbered(batch, cmd);
    };
    expect_numbered(expect_same(compiled(probe), Route::batch, "", draws), 6);
  }
}

/// Two fragment entry points with different blocks at one binding. The first, which has the name of
/// the vertex entry point, loads its block whole. The second copies its block whole.
constexpr const char* linked_module = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Vertex %cover "main" %index %position
  OpEntryPoint Fragment %first "main" %pixel
  OpEntryPoint Fragment %second "second" %pixel
  OpExecutionMode %first OriginUpperLeft
  OpExecutionMode %second OriginUpperLeft
  OpDecorate %index BuiltIn VertexIndex
  OpDecorate %position BuiltIn Position
  OpDecorate %pixel Location 0
  OpDecorate %Object Block  OpDecorate %object DescriptorSet 1  OpDecorate %object Binding 0
  OpMemberDecorate %Object 0 Offset 0  OpMemberDecorate %Object 1 Offset 16
  OpDecorate %Surface Block  OpDecorate %surface DescriptorSet 1  OpDecorate %surface Binding 0
  OpMemberDecorate %Surface 0 Offset 0
  %void = OpTypeVoid  %action = OpTypeFunction %void
  %int = OpTypeInt 32 1  %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
  %zero = OpConstant %int 0  %one = OpConstant %int 1  %two = OpConstant %int 2
  %f0 = OpConstant %float 0  %f1 = OpConstant %float 1
  %Object = OpTypeStruct %int %vec4  %to_object = OpTypePointer Uniform %Object
  %Surface = OpTypeStruct %vec4  %to_surface = OpTypePointer Uniform %Surface
  %to_copy = OpTypePointer Function %Surface  %to_part = OpTypePointer Function %vec4
  %to_input = OpTypePointer Input %int  %to_output = OpTypePointer Output %vec4
  %object = OpVariable %to_object Uniform  %surface = OpVariable %to_surface Uniform
  %index = OpVariable %to_input Input
  %position = OpVariable %to_output Output  %pixel = OpVariable %to_output Output

  %cover = OpFunction %void None %action  %10 = OpLabel
  %11 = OpLoad %int %index  %12 = OpBitwiseAnd %int %11 %one  %13 = OpBitwiseAnd %int %11 %two
  %14 = OpConvertSToF %float %12  %15 = OpConvertSToF %float %13
  %16 = OpCompositeConstruct %vec4 %14 %15 %f0 %f1
  OpStore %position %16  OpReturn  OpFunctionEnd

  %first = OpFunction %void None %action  %20 = OpLabel
  %21 = OpLoad %Object %object  %22 = OpCompositeExtract %vec4 %21 1
  OpStore %pixel %22  OpReturn  OpFunctionEnd

  %second = OpFunction %void None %action  %30 = OpLabel
  %31 = OpVariable %to_copy Function
  OpCopyMemory %31 %surface
  %32 = OpAccessChain %to_part %31 %zero
  OpCopyMemory %pixel %32  OpReturn  OpFunctionEnd)";

TEST_F(AsWritten, EachEntryPointOfAModuleReadsItsOwnBlock) {
  const auto words = assemble(linked_module);
  const ShaderCode vertex = ShaderCode(words, "main").for_stage(Stage::vertex);
  const auto check = [&](const ShaderCode& fragment, auto value_with) {
    using Value = decltype(value_with(red));
    const auto draws = [&](vk::Batch& batch, VkCommandBuffer) {
      for (const Pixel& colour : {red, green}) batch.draw(triangle, value_with(colour));
    };
    for (const Route route : {Route::batch, Route::push}) {
      const Picture picture =
          expect_same({vertex, fragment}, route, "", draws, {per_draw<Value>(Slot{1, 0}, route)});
      if (!pixels_are_drawn()) continue;
      EXPECT_THAT(picture.pixels, testing::Contains(green));
    }
  };
  check(ShaderCode(words, "main").for_stage(Stage::fragment), [](const Pixel& colour) {
    return Object{7, colour};
  });
  check({words, "second"}, [](const Pixel& colour) { return Surface{colour}; });
}

}  // namespace
}  // namespace ferry::test::as_written_test
