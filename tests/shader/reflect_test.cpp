#include <gmock/gmock.h>

#include "shader/helpers.hpp"

namespace ferry::test::reflect_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string layout_of(const std::string& declaration, const CompileOptions& options = {}) {
  return block_at(vertex(declaration + "\nvoid main() {}", options).resources(), {0, 0});
}

TEST(Reflect, TakesOffsetsAndStridesFromTheModule) {
  EXPECT_EQ(layout_of(R"(
    struct Inner { float x; };
    layout(binding = 0) uniform B {
      vec3 a; float b; mat3 c; layout(row_major) mat2x3 d[2]; Inner e; bool f; int g[2][3];
    };)"),
            "{a@0 vec3, b@12 float, c@16 mat3/16, d@64 [2/48]mat2x3/16r, e@160 {x@0 float}, "
            "f@176 uint, g@192 [2/48][3/16]int}");
}

TEST(Reflect, ReadsEveryWidthAndStopsAtBufferReferences) {
  EXPECT_EQ(layout_of(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; };
    layout(binding = 0, scalar) buffer B {
      int8_t a; uint8_t b; int16_t c; uint16_t d; float16_t e; int64_t f; dvec3 g; Node h; vec3 i[];
    };)"),
            "{a@0 int8_t, b@1 uint8_t, c@2 int16_t, d@4 uint16_t, e@6 float16_t, f@8 int64_t, "
            "g@16 dvec3, h@40 uint64_t, i@48 [0/12]vec3}");
}

TEST(ShaderCode, OutlivesItsArguments) {
  Words words = Assembly{}.words();
  const Words original = words;
  std::string entry = "main";
  const ShaderCode code(words, entry);
  words.assign(words.size(), 0);
  entry[0] = 'p';
  EXPECT_EQ(code.words, original);
  EXPECT_EQ(value_of(Shader::read(code)).entry_point(), "main");

  const std::uint32_t array[] = {1, 2};
  EXPECT_THAT(ShaderCode(array).words, ElementsAre(1, 2));
  EXPECT_THAT(ShaderCode(std::span(array).last(1)).words, ElementsAre(2));
}

Result<Shader> with_lengths(std::vector<ShaderCode::Constant> constants) {
  static const Words words = compile(Stage::compute, R"(#version 460
    layout(constant_id = 0) const int n = 3;
    layout(constant_id = 5) const bool many = true;
    layout(constant_id = 7) const uint m = 2;
    layout(local_size_x_id = 9) in;
    struct Inner { vec4 v[m]; };
    layout(binding = 0) uniform A { vec4 a[n]; vec4 b[many ? n * 2 + 1 : 1]; };
    layout(binding = 1) uniform sampler2D textures[m + 1];
    layout(binding = 2) uniform B { Inner inner; } blocks[gl_WorkGroupSize.x];
    layout(binding = 3) uniform C { vec4 fixed_length[4]; };
    void main() {})");
  return Shader::read(ShaderCode(words).specialized(std::move(constants)));
}

std::vector<Words> assumed_in(const Interface& all) {
  std::vector<Words> assumed;
  for (const Resource& each : all.resources) assumed.push_back(each.assumed_constants);
  return assumed;
}

TEST(Reflect, SaysWhichDefaultsALengthAssumes) {
  const Interface all = value_of(with_lengths({})).resources();
  EXPECT_EQ(block_at(all, {0, 0}), "{a@0 [3/16]vec4, b@48 [7/16]vec4}");
  EXPECT_EQ(all.find({0, 1})->count, 3U);
  EXPECT_THAT(assumed_in(all), ElementsAre(Words{0, 5}, Words{7}, Words{7, 9}, Words{}));

  const Interface first = value_of(with_lengths({{0, 3}, {7, 2}})).resources();
  const Interface second = value_of(with_lengths({{5, 1}, {7, 2}})).resources();
  EXPECT_THAT(assumed_in(first), ElementsAre(Words{5}, Words{}, Words{9}, Words{}));
  EXPECT_THAT(assumed_in(value_of(merge(first, second))),
              ElementsAre(Words{0, 5}, Words{}, Words{9}, Words{}));
}

TEST(Reflect, ComputesLengthsFromTheGivenConstants) {
  const Interface all =
      value_of(with_lengths({{0, 2}, {5, 4}, {7, 10}, {9, 6}, {99, 1}})).resources();
  EXPECT_EQ(block_at(all, {0, 0}), "{a@0 [2/16]vec4, b@48 [5/16]vec4}");
  EXPECT_EQ(all.find({0, 1})->count, 11U);
  EXPECT_EQ(block_at(all, {0, 2}), "{inner@0 {v@0 [10/16]vec4}}");
  EXPECT_EQ(all.find({0, 2})->count, 6U);
  EXPECT_THAT(assumed_in(all), testing::Each(testing::IsEmpty()));
  EXPECT_EQ(block_at(value_of(with_lengths({{5, 0}})).resources(), {0, 0}),
            "{a@0 [3/16]vec4, b@48 [1/16]vec4}");
}

TEST(Reflect, ComputesLengthsThroughNegativeAndWideNumbers) {
  const Words words = compile(Stage::compute, R"(#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const int n = -7;
    layout(constant_id = 1) const int64_t wide = 5l << 32;
    layout(constant_id = 2) const uint8_t narrow = uint8_t(200);
    layout(binding = 0) uniform sampler a[-n];
    layout(binding = 1) uniform sampler c[(n >> 1) + 10];
    layout(binding = 2) uniform sampler d[uint(n) >> 29];
    layout(binding = 3) uniform sampler e[n < 0 ? (!(uint(n) < 9) ? ~n ^ 3 : 1) : 2];
    layout(binding = 4) uniform sampler f[int(wide >> 31)];
    layout(binding = 5) uniform sampler g[uint(narrow + narrow)];
    layout(binding = 6) uniform sampler h[n % 4];
    layout(binding = 7) uniform sampler i[-(n / 2)];
    void main() {})");
  const auto counts = [](const ShaderCode& code) {
    const Shader read = value_of(Shader::read(code));
    Words found;
    for (const Resource& each : read.resources().resources) found.push_back(each.count);
    return found;
  };
  EXPECT_THAT(counts(words), ElementsAre(7, 6, 7, 5, 10, 144, 1, 3));
  EXPECT_THAT(counts(ShaderCode(words).specialized({{0, 0 - 9U}})),
              ElementsAre(9, 5, 7, 11, 10, 144, 3, 4));
}

TEST(Reflect, RefusesConstantsThatGiveNoLayout) {
  // Offsets stay as they were compiled, so a longer `a` runs into `b`.
  EXPECT_THAT(error_of(with_lengths({{0, 4}})), HasSubstr("overlaps"));
  EXPECT_THAT(error_of(with_lengths({{0, 0}})), HasSubstr("its length is not a constant from 1"));
  EXPECT_EQ(error_of(with_lengths({{7, 1}, {7, 2}})),
            "invalid_argument: compute stage: specialization constant 7 is given twice");
}

TEST(Reflect, KnowsWhichStagesMayWriteAStorageBlock) {
  const std::string blocks = R"(
    layout(binding = 0) readonly buffer A { float a; };
    layout(binding = 1) buffer B { float b; };
    layout(binding = 2) buffer C { readonly float c; float also; };
    layout(binding = 3) buffer D { float only_fragment; };
    layout(binding = 4) uniform E { float e; };)";
  const StageMask both = mask_of(Stage::vertex) | mask_of(Stage::fragment);
  for (const char* target : {"vulkan1.0", "vulkan1.2"}) {
    const Shader stages[] = {
        vertex(blocks + "void main() { gl_Position = vec4(a, b, c, e); }", {.target = target}),
        fragment(blocks + "void main() { only_fragment = a + b; }", {.target = target})};
    std::vector<StageMask> writers;
    const Interface all = merged(stages);
    for (const Resource& each : all.resources) writers.push_back(each.writable_in);
    EXPECT_THAT(writers, ElementsAre(0, both, mask_of(Stage::vertex), mask_of(Stage::fragment), 0))
        << target;
  }
}

TEST(Reflect, TellsEveryKindApartInEveryVersion) {
  for (const char* target :
       {"vulkan1.0", "spirv1.1", "spirv1.2", "vulkan1.1", "spirv1.4", "vulkan1.2", "vulkan1.3"}) {
    const Shader read = fragment(R"(
      #extension GL_EXT_nonuniform_qualifier : require
      layout(push_constant) uniform P { float p; };
      layout(set = 1, binding = 0, input_attachment_index = 0) uniform subpassInput i;
      layout(binding = 7, r32f) uniform imageBuffer h;
      layout(binding = 6) uniform samplerBuffer g;
      layout(binding = 5, r32f) uniform image2D f;
      layout(binding = 4) uniform sampler2D e[];
      layout(binding = 3) uniform texture2D d[5];
      layout(binding = 2) uniform sampler c;
      layout(binding = 1) buffer B { float x; } b;
      layout(binding = 0) uniform A { int y; } a[2];
      void main() { gl_FragDepth = texture(e[a[0].y], vec2(0)).x; })",
                                 {.target = target});
    std::vector<std::string> found;
    for (const Resource& each : read.resources().resources)
      found.push_back(to_string(each) + " x" + std::to_string(each.count));
    EXPECT_THAT(
        found,
        ElementsAre("uniform block 'a' (set 0, binding 0) x2",
                    "storage block 'b' (set 0, binding 1) x1", "sampler 'c' (set 0, binding 2) x1",
                    "sampled image 'd' (set 0, binding 3) x5",
                    "combined image sampler 'e' (set 0, binding 4) x0",
                    "storage image 'f' (set 0, binding 5) x1",
                    "uniform texel buffer 'g' (set 0, binding 6) x1",
                    "storage texel buffer 'h' (set 0, binding 7) x1",
                    "input attachment 'i' (set 1, binding 0) x1", "push block 'P' x1"))
        << target;
  }
}

TEST(Reflect, KnowsTheStages) {
  const std::string rays = R"(#extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scene;)";
  const std::string meshes = "#extension GL_EXT_mesh_shader : require\n";
  const std::pair<Stage, std::string> sources[] = {
      {Stage::tessellation_control, "layout(vertices = 3) out;"},
      {Stage::tessellation_evaluation, "layout(triangles) in;"},
      {Stage::geometry, "layout(points) in; layout(points, max_vertices = 1) out;"},
      {Stage::compute, ""},
      {Stage::task, meshes},
      {Stage::mesh, meshes + "layout(points, max_vertices = 1, max_primitives = 1) out;"},
      {Stage::ray_generation, rays},
      {Stage::any_hit, rays},
      {Stage::closest_hit, rays},
      {Stage::miss, rays},
      {Stage::intersection, rays},
      {Stage::callable, rays}};
  for (const auto& [stage, source] : sources) {
    const Shader read = shader(stage, source + "void main() {}", {.target = "vulkan1.2"});
    EXPECT_EQ(read.stage(), stage);
    if (source != rays) continue;
    EXPECT_EQ(read.resources().resources.at(0).kind, ResourceKind::acceleration_structure);
  }
}

TEST(Reflect, KeepsUnusedVariablesAndSeesIntoCalls) {
  const Shader read = vertex(R"(
    layout(binding = 0) uniform Used { vec4 a; } used;
    layout(binding = 1) uniform Unused { vec4 b; } unused;
    vec4 get() { return used.a; }
    void main() { gl_Position = get(); })",
                             {.debug = DebugInfo::non_semantic, .target = "vulkan1.2"});
  const auto& resources = read.resources().resources;
  ASSERT_EQ(resources.size(), 2U);
  EXPECT_EQ(resources[0].used_in, mask_of(Stage::vertex));
  EXPECT_EQ(resources[1].used_in, 0U);
  EXPECT_EQ(resources[1].declared_in, mask_of(Stage::vertex));
  EXPECT_THAT(resources[1].type_names, ElementsAre("Unused"));
}

TEST(Reflect, StrippedModulesHaveNoNames) {
  EXPECT_EQ(layout_of("layout(binding = 0) uniform B { vec3 a; float b; };",
                      {.debug = DebugInfo::stripped}),
            "{@0 vec3, @12 float}");
}

TEST(Reflect, MergesAliases) {
  const Shader read = vertex(R"(
    layout(binding = 0) uniform A { vec4 x; } a;
    layout(binding = 0) uniform B { layout(offset = 16) vec4 y; } b;
    layout(binding = 0) uniform sampler2D never_read;
    layout(binding = 1) readonly buffer C { vec4 vectors[]; } c;
    layout(binding = 1) readonly buffer D { float floats[]; } d;
    layout(binding = 2) uniform texture2D image;
    layout(binding = 2) uniform sampler how;
    void main() {
      gl_Position = a.x + b.y + c.vectors[0] + d.floats[0] + texture(sampler2D(image, how), vec2(0));
    })");
  EXPECT_EQ(block_at(read.resources(), {0, 0}), "{x@0 vec4, y@16 vec4}");
  EXPECT_THAT(read.resources().find({0, 0})->names, ElementsAre("a", "b"));
  EXPECT_EQ(block_at(read.resources(), {0, 1}), "{vectors@0 [0/16]vec4}");
  EXPECT_EQ(read.resources().find({0, 2})->kind, ResourceKind::combined_image_sampler);
}

constexpr const char* hlsl_matrices = R"(
  cbuffer B : register(b0) { float4x4 a; row_major float4x4 b; float3x4 c; row_major float3x4 d; }
  float4 main(float4 v : POSITION) : SV_Position { return mul(a, v); })";

TEST(Reflect, GivesHlslMatricesTheirSourceMeaning) {
  // HLSL's float3x4 has 3 rows and 4 columns, which GLSL calls mat4x3.
  for (const DebugInfo debug : {DebugInfo::names, DebugInfo::non_semantic}) {
    EXPECT_EQ(block_at(vertex(hlsl_matrices, {.hlsl = true, .debug = debug}).resources(), {0, 0}),
              "{a@0 mat4/16, b@64 mat4/16r, c@128 mat4x3/16, d@192 mat4x3/16r}");
  }
}

TEST(Reflect, TakesTheLanguageOfStrippedHlslFromTheCaller) {
  const Words words =
      compile(Stage::vertex, hlsl_matrices, {.hlsl = true, .debug = DebugInfo::stripped});
  EXPECT_EQ(block_at(value_of(Shader::read({words, "", Language::hlsl})).resources(), {0, 0}),
            "{@0 mat4/16, @64 mat4/16r, @128 mat4x3/16, @192 mat4x3/16r}");
}

TEST(Reflect, RefusesToGuessTheLanguageOfAMatrix) {
  const auto refused = testing::AllOf(testing::StartsWith("ambiguous"), HasSubstr("its language"));
  Words hlsl = compile(Stage::vertex, hlsl_matrices, {.hlsl = true, .debug = DebugInfo::stripped});
  EXPECT_THAT(error_of(Shader::read(hlsl)), refused);
  constexpr std::uint32_t dxc = 14, linker = 17, slang = 40;
  hlsl[2] = linker << 16;
  EXPECT_THAT(error_of(Shader::read(hlsl)), refused);
  for (const std::uint32_t generator : {dxc, slang}) {
    hlsl[2] = generator << 16;
    EXPECT_THAT(block_at(value_of(Shader::read(hlsl)).resources(), {0, 0}),
                testing::StartsWith("{@0 mat4/16,"));
  }

  const auto glsl = [](const std::string& order) {
    return compile(Stage::vertex,
                   "#version 460\nstruct S { mat4 m[2]; }; layout(binding = 0, " + order +
                       ") uniform B { S s; }; void main() {}",
                   {.debug = DebugInfo::stripped});
  };
  EXPECT_THAT(error_of(Shader::read(glsl("column_major"))), refused);
  const Words rows = glsl("row_major");
  EXPECT_THAT(error_of(Shader::read(rows)), refused);
  EXPECT_EQ(block_at(value_of(Shader::read({rows, "", Language::glsl})).resources(), {0, 0}),
            "{@0 {@0 [2/64]mat4/16r}}");
}

/// A block at binding 1 that is named `name` and holds structures named as Slang's wrappers are.
Words wrapped_block(const std::string& name, std::uint32_t generator) {
  Words words = Assembly{.entry_points = "OpName %Outer \"" + name + R"("
                           OpName %Columns "_MatrixStorage_float4x3_ColMajorstd140"
                           OpName %Rows "_MatrixStorage_float3x4std140"
                           OpName %Array "_Array_std140_vector<float,4>3")",
                         .decorations = R"(
                           OpDecorate %vectors ArrayStride 16
                           OpMemberDecorate %Columns 0 Offset 0
                           OpMemberDecorate %Rows 0 Offset 0
                           OpMemberDecorate %Array 0 Offset 0
                           OpMemberDecorate %Outer 0 Offset 0
                           OpMemberDecorate %Outer 1 Offset 48
                           OpMemberDecorate %Outer 2 Offset 96
                           OpDecorate %Outer Block
                           OpDecorate %outer DescriptorSet 0
                           OpDecorate %outer Binding 1)",
                         .declarations = R"(
                           %three = OpConstant %int 3
                           %vectors = OpTypeArray %vec4 %three
                           %Columns = OpTypeStruct %vectors
                           %Rows = OpTypeStruct %vectors
                           %Array = OpTypeStruct %vectors
                           %Outer = OpTypeStruct %Columns %Rows %Array
                           %to_outer = OpTypePointer Uniform %Outer
                           %outer = OpVariable %to_outer Uniform)"}
                    .words();
  words[2] = generator << 16;
  return words;
}

TEST(Reflect, UndoesWhatSlangAndDxcAdd) {
  constexpr std::uint32_t glslang = 8, dxc = 14, slang = 40;
  const auto read = [](const char* name, std::uint32_t generator) {
    return *value_of(Shader::read(wrapped_block(name, generator))).resources().find({0, 1});
  };
  EXPECT_EQ(spell(*read("Camera_std140", slang).block),
            "{@0 mat3x4/16, @48 mat4x3/16r, @96 [3/16]vec4}");
  EXPECT_THAT(read("Camera_std140", slang).type_names, ElementsAre("Camera"));
  EXPECT_THAT(read("Camera_std140", glslang).type_names, ElementsAre("Camera_std140"));
  EXPECT_THAT(read("type.Camera", dxc).type_names, ElementsAre("Camera"));
  EXPECT_THAT(read("type.ConstantBuffer.Camera", dxc).type_names, ElementsAre("Camera"));
}

TEST(Reflect, FollowsDecorationGroups) {
  const Words words = Assembly{.decorations = R"(
                                 OpDecorate %group DescriptorSet 2
                                 OpDecorate %group Binding 3
                                 %group = OpDecorationGroup
                                 OpGroupDecorate %group %other)",
                               .declarations = "%other = OpVariable %to_block Uniform"}
                          .words();
  EXPECT_EQ(block_at(value_of(Shader::read(words)).resources(), {2, 3}), "{@0 vec4, @16 vec4}");
}

TEST(Reflect, TellsEntryPointsOfOneNameApartByStage) {
  const ShaderCode code(Assembly{.entry_points = "OpEntryPoint GLCompute %main \"main\""}.words(),
                        "main");
  EXPECT_THAT(error_of(Shader::read(code)), HasSubstr("so give the stage"));
  for (const Stage stage : {Stage::vertex, Stage::compute})
    EXPECT_EQ(value_of(Shader::read(code.for_stage(stage))).stage(), stage);
  EXPECT_THAT(error_of(Shader::read(code.for_stage(Stage::mesh))),
              HasSubstr("no entry point 'main' for the mesh stage"));
}

TEST(Reflect, ReadsUntypedVariablesAndLeavesHeapsOut) {
  // In numbers, which any assembler takes: OpTypeUntypedPointerKHR and OpUntypedVariableKHR.
  const Words words = Assembly{.decorations = R"(
                                 OpDecorate %heap BuiltIn !5123
                                 OpDecorate %untyped DescriptorSet 0
                                 OpDecorate %untyped Binding 1)",
                               .declarations = R"(OpNoLine
                                 !0x31141 %to_heap !0  !0x41142 %to_heap %heap !0
                                 !0x31141 %to_any !2  !0x51142 %to_any %untyped !2 %Block)",
                               .code = "%a = OpLoad %vec4 %heap %b = OpLoad %vec4 %untyped"}
                          .words();
  const Shader read = value_of(Shader::read(words));
  EXPECT_EQ(read.resources().resources.size(), 2U);
  EXPECT_EQ(block_at(read.resources(), {0, 1}), "{@0 vec4, @16 vec4}");
  EXPECT_THAT(push_obstacle({&read, 1}, {0, 1}).value_or(""), HasSubstr("untyped variable"));
}

TEST(Reflect, EachEntryPointSeesItsOwnVariables) {
  const Words words = Assembly{.entry_points = "OpEntryPoint GLCompute %second \"second\"",
                               .decorations = R"(
                                 OpDecorate %sampler DescriptorSet 0
                                 OpDecorate %sampler Binding 0)",
                               .declarations = R"(
                                 %Sampler = OpTypeSampler
                                 %to_sampler = OpTypePointer UniformConstant %Sampler
                                 %sampler = OpVariable %to_sampler UniformConstant)",
                               .code = "%whole = OpLoad %Block %block",
                               .functions = R"(
                                 %second = OpFunction %void None %action
                                 %label = OpLabel
                                 %loaded = OpLoad %Sampler %sampler
                                 OpReturn
                                 OpFunctionEnd)"}
                          .words();
  const auto kind_in = [&](const char* entry) {
    return value_of(Shader::read({words, entry})).resources().resources.at(0).kind;
  };
  EXPECT_EQ(kind_in("main"), ResourceKind::uniform_block);
  EXPECT_EQ(kind_in("second"), ResourceKind::sampler);
  EXPECT_EQ(
      error_of(Shader::read(words)),
      "ambiguous: name one of the SPIR-V's entry points: 'main' (vertex), 'second' (compute)");
  EXPECT_THAT(error_of(Shader::read({words, "third"})),
              HasSubstr("not_found: the SPIR-V has no entry point 'third', only 'main' (vertex)"));
}

}  // namespace
}  // namespace ferry::test::reflect_test
