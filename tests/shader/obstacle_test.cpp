#include <gmock/gmock.h>

#include "shader/helpers.hpp"

namespace ferry::test::obstacle_test {
namespace {

using testing::HasSubstr;
using Stages = std::vector<Shader>;

constexpr Slot slot{0, 0};

/// The reason, or "none". Either way rewrite() must agree with it.
std::string outcome(const Stages& stages, const Rewrite& moves,
                    const std::optional<std::string>& obstacle) {
  const auto result = rewrite(stages, moves);
  if (obstacle) {
    EXPECT_THAT(error_of(result), testing::StartsWith("route_unavailable"));
    EXPECT_THAT(error_of(result), testing::EndsWith(*obstacle));
    return *obstacle;
  }
  for (const Words& words : value_of(result)) EXPECT_EQ(spirv_val(words), "");
  return "none";
}

std::string push(const Stages& stages) {
  return outcome(stages, {.push = slot}, push_obstacle(stages, slot));
}

std::string batch(const Stages& stages, std::uint32_t locations = 16, Slot block = slot) {
  RecordLayout record = lay_out_record(merged(stages), {&block, 1});
  if (reads_instances(stages)) add_instance_start(merged(stages), record);
  return outcome(stages, {.record = record, .varying_locations = locations},
                 batch_obstacle(stages, block, locations));
}

/// `globals`, the block b, and a main that runs `code`.
std::string with_block(const std::string& code, const std::string& globals = "") {
  return globals + "\nlayout(binding = 0) uniform B { int i; vec4 v; mat4 m; vec4 a[2]; } b;\n" +
         "void main() {" + code + "}";
}

Shader plain_vertex() { return vertex(with_block("gl_Position = b.v;")); }
Shader plain_fragment() { return fragment(with_block("gl_FragDepth = b.v.x;")); }
Shader assembled(const Assembly& assembly) { return value_of(Shader::read(assembly.words())); }

void expect_stuck(const Shader& stage, const std::string& reason) {
  EXPECT_THAT(push({stage}), HasSubstr(reason));
  EXPECT_THAT(batch({stage}), HasSubstr(reason));
}

TEST(Obstacle, KindsOfBlockThatStay) {
  const std::string main = "void main() { gl_Position = b.v[0]; }";
  expect_stuck(vertex("layout(binding = 0) readonly buffer B { vec4 v[1]; } b;" + main),
               "storage block 'b'");
  expect_stuck(vertex(R"(layout(constant_id = 0) const int n = 1;
                         layout(binding = 0) uniform B { vec4 v[n]; } b;)" +
                      main),
               "specialization constant");
  expect_stuck(vertex(R"(layout(binding = 0) uniform B { vec4 v; } b[1];
                         void main() { gl_Position = b[0].v; })"),
               "array of blocks");
  expect_stuck(
      vertex(with_block("gl_Position = b.v * c.i;", "layout(binding = 0) uniform C { int i; } c;")),
      "more than one variable");
}

TEST(BatchObstacle, NoneForARuntimeArrayThatIsOnlyRead) {
  const auto reading = [](const std::string& access, const std::string& value,
                          const CompileOptions& options = {}) {
    return Stages{
        vertex("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
               "struct E { mat3 m; vec4 v[2]; };\nlayout(binding = 0) " +
                   access +
                   " buffer B { vec3 head; int i; E e[]; } b;\nvoid main() { gl_Position = vec4(" +
                   value + "); }",
               options)};
  };
  for (const std::string value :
       {"b.e.length()", "b.head, b.e[b.i].m[b.i].x", "b.e[3].v[gl_InstanceIndex]",
        "b.e[int16_t(b.i)].v[1]", "b.e[uint(b.i)].v.length() + b.e[0].m[0], 1"}) {
    for (const CompileOptions& options : {CompileOptions{.target = "vulkan1.0"},
                                          {.debug = DebugInfo::lines},
                                          {.target = "vulkan1.3", .optimize = true}})
      EXPECT_EQ(batch(reading("readonly", value, options)), "none") << value;
  }
  EXPECT_THAT(push(reading("readonly", "b.i")), HasSubstr("only uniform and push blocks"));
  EXPECT_THAT(batch(reading("", "b.i")), HasSubstr("does not declare it readonly"));
  EXPECT_EQ(batch({vertex(R"([[vk::binding(0)]] StructuredBuffer<float4> joints;
                             float4 main(uint i : SV_InstanceID) : SV_Position {
                               uint count, stride;
                               joints.GetDimensions(count, stride);
                               return joints[i] * count;
                             })",
                          {.hlsl = true, .optimize = true})}),
            "none");
}

TEST(BatchObstacle, NoneForAChainInTwoStepsWithAWideIndex) {
  const auto reading = [](const std::string& code) {
    return Stages{value_of(Shader::read(assemble(R"(
      OpCapability Shader
      OpCapability Int64
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main"
      OpDecorate %Array ArrayStride 4
      OpDecorate %Block Block
      OpMemberDecorate %Block 0 Offset 0
      OpMemberDecorate %Block 0 NonWritable
      OpDecorate %block DescriptorSet 0
      OpDecorate %block Binding 0
      %void = OpTypeVoid
      %function = OpTypeFunction %void
      %int = OpTypeInt 32 0
      %long = OpTypeInt 64 0
      %zero = OpConstant %int 0
      %far = OpConstant %long 0x100000000
      %Array = OpTypeRuntimeArray %int
      %Block = OpTypeStruct %Array
      %to_block = OpTypePointer StorageBuffer %Block
      %to_array = OpTypePointer StorageBuffer %Array
      %to_int = OpTypePointer StorageBuffer %int
      %block = OpVariable %to_block StorageBuffer
      %main = OpFunction %void None %function
      %start = OpLabel
      )" + code + R"(
      %element = OpAccessChain %to_int %array %far
      %value = OpLoad %int %element
      OpReturn
      OpFunctionEnd)")))};
  };
  EXPECT_EQ(batch(reading("%array = OpAccessChain %to_array %block %zero")), "none");
  EXPECT_THAT(batch(reading("%copy = OpCopyObject %to_block %block\n"
                            "%array = OpAccessChain %to_array %copy %zero")),
              HasSubstr("does not rewrite"));
}

TEST(Obstacle, UsesThatFerryDoesNotRewrite) {
  expect_stuck(assembled({.declarations = "%taker = OpTypeFunction %void %to_block",
                          .code = "%call = OpFunctionCall %void %take %block",
                          .functions = R"(
                            %take = OpFunction %void None %taker
                            %parameter = OpFunctionParameter %to_block
                            %label = OpLabel
                            OpReturn
                            OpFunctionEnd)"}),
               "pointer into it in a function call");
  expect_stuck(assembled({.code = "OpBranch %next\n %next = OpLabel\n"
                                  "%either = OpPhi %to_block %block %start"}),
               "opcode 245");
  expect_stuck(assembled({.code = "OpCopyMemory %block %copy"}), "opcode 63");
  expect_stuck(assembled({.code = "%whole = OpLoad %Block %block Aligned 64"}), "opcode 61");
  expect_stuck(assembled({.code = "OpNoLine !0x0002ffff %block"}), "opcode 65535");
  expect_stuck(assembled({.code = "%note = OpExtInst %void %notes 7 %block"}),
               "instruction 7 of 'NonSemantic.Notes'");
  expect_stuck(assembled({.decorations = "%group = OpDecorationGroup"}), "decoration groups");
}

TEST(PushObstacle, AnyIndexThatIsNotAConstant) {
  for (const std::string value : {"b.a[b.i]", "b.m[b.i]", "vec4(b.v[b.i])"}) {
    const Stages stages{vertex(with_block("gl_Position = " + value + ";"))};
    EXPECT_THAT(push(stages), HasSubstr("the vertex stage indexes it by a value that is not a"));
    EXPECT_EQ(batch(stages), "none");
  }
  EXPECT_EQ(push({vertex(with_block("gl_Position = b.a[1] * b.m[2][3];"))}), "none");
}

TEST(PushObstacle, AnotherPushBlockInAnyStage) {
  const Shader pushing = fragment("layout(push_constant) uniform P { int i; } p; void main() {}");
  EXPECT_EQ(push({plain_vertex(), pushing}), "the fragment stage already has push block 'p'");
  EXPECT_EQ(push({pushing}), "none");
  EXPECT_EQ(push_obstacle({&pushing, 1}, push_slot), std::nullopt);
}

TEST(Obstacle, SmallMembersMoveOnlyWhereTheModuleHasTheCapability) {
  const auto with_half = [](const std::string& layout, const std::string& others = "") {
    return vertex("#extension GL_EXT_shader_16bit_storage : require\n" + others + "layout(" +
                  layout +
                  ") uniform B { float16_t h; } b; void main() { gl_PointSize = float(b.h); }");
  };
  const std::string storage = "layout(binding = 1) readonly buffer S { float16_t s; };";
  EXPECT_THAT(push({with_half("binding = 0")}), HasSubstr("16-bit"));
  EXPECT_EQ(batch({with_half("binding = 0")}), "none");
  EXPECT_THAT(batch({with_half("push_constant")}, 16, push_slot), HasSubstr("16-bit"));
  EXPECT_EQ(batch({with_half("push_constant", storage)}, 16, push_slot), "none");
}

TEST(BatchObstacle, BuiltInsThatABatchChanges) {
  const auto reading = [](const std::string& value) {
    return batch({vertex(with_block("gl_Position = b.v * " + value + ";"))});
  };
  EXPECT_EQ(reading("gl_InstanceIndex * gl_BaseInstance * gl_DrawID"), "none");
  EXPECT_EQ(reading("gl_VertexIndex * gl_BaseVertex"), "none");
  // The draws would still merge, though nothing reads the block.
  EXPECT_THAT(batch({vertex(with_block("gl_PointSize = float(anyInvocation(true));"))}),
              HasSubstr("subgroup"));

  const Shader through_a_copy = value_of(Shader::read(assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %instance
    OpDecorate %instance BuiltIn InstanceIndex
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %pointer = OpTypePointer Input %int
    %instance = OpVariable %pointer Input
    %main = OpFunction %void None %function
    %start = OpLabel
    %copy = OpCopyObject %pointer %instance
    %value = OpLoad %int %copy
    OpReturn
    OpFunctionEnd)")));
  EXPECT_THAT(batch_obstacle({&through_a_copy, 1}, slot, 16).value_or("none"),
              HasSubstr("reads the instance index"));
}

TEST(BatchObstacle, StagesThatTheIndexCannotReach) {
  const std::string points = "layout(points) in; layout(points, max_vertices = 1) out;";
  const Shader idle = shader(Stage::geometry, points + "void main() {}");
  const Shader reading = shader(Stage::geometry, with_block("gl_Position = b.v;", points));
  EXPECT_THAT(batch({plain_fragment()}), HasSubstr("no vertex stage"));
  EXPECT_THAT(batch({plain_vertex(), reading}), HasSubstr("the geometry stage reads it"));
  EXPECT_THAT(batch({plain_vertex(), idle, plain_fragment()}),
              HasSubstr("the geometry stage lies between"));
  EXPECT_EQ(batch({plain_vertex(), idle, fragment("void main() {}")}), "none");
}

TEST(BatchObstacle, NoFreeLocation) {
  const Shader full = vertex(with_block("gl_Position = b.v;", "layout(location = 0) out mat4 o;"));
  EXPECT_THAT(batch({full, plain_fragment()}, 4), HasSubstr("none of the 4 locations"));
  EXPECT_EQ(batch({full, plain_fragment()}, 5), "none");
  EXPECT_EQ(batch({full, fragment("void main() {}")}, 4), "none");
  const Shader growing = vertex(with_block("", R"(layout(constant_id = 0) const int n = 1;
                                                  layout(location = 0) out vec4 o[n];)"));
  EXPECT_THAT(batch({growing, plain_fragment()}), HasSubstr("none of the 16 locations"));
}

TEST(BatchObstacle, ClipDistancesTakeLocationsToo) {
  const Shader clipping =
      vertex(with_block("gl_ClipDistance[7] = b.v.x;", "layout(location = 0) out mat4 o;"));
  // With the position, the point size and one cull distance, that is two more than are reserved.
  EXPECT_THAT(batch({clipping, plain_fragment()}, 6), HasSubstr("none of the 6 locations"));
  EXPECT_EQ(batch({clipping, plain_fragment()}, 7), "none");
}

TEST(BatchObstacle, NoneForTransformFeedbackOrTheVulkanMemoryModel) {
  const Shader capturing = vertex(with_block("o = b.v;", R"(#pragma use_vulkan_memory_model
    #extension GL_KHR_memory_scope_semantics : require
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 o;)"));
  EXPECT_EQ(batch({capturing, plain_fragment()}), "none");
}

TEST(BatchObstacle, SubgroupOperationsAndUnknownInstructions) {
  const Shader voting = fragment(R"(#extension GL_KHR_shader_subgroup_vote : require
                                    void main() { if (subgroupAny(gl_FrontFacing)) discard; })");
  EXPECT_THAT(batch({plain_vertex(), voting}), HasSubstr("the fragment stage uses subgroup"));
  EXPECT_EQ(push({plain_vertex(), voting}), "none");
  EXPECT_THAT(batch({assembled({.code = "OpCopyMemory %copy %block OpNoLine !0x0001ffff"})}),
              HasSubstr("opcode 65535"));
}

constexpr const char* arrays = R"(
  #extension GL_EXT_nonuniform_qualifier : require
  layout(binding = 1) uniform sampler2D textures[4];
  layout(binding = 2) buffer Data { int n; vec4 items[]; } data[4];
  layout(binding = 3) uniform Frame { int i; } frame;
  layout(binding = 4) uniform texture2D images[4];
  layout(binding = 5) uniform sampler how;
  layout(push_constant) uniform P { vec4 a[4]; } p;
  layout(location = 0) flat in int passed;
  layout(location = 0) out vec4 c;
  int global;
  vec4 look(int i) { return texture(textures[i], vec2(0)); }
  void assign(out int to, int from) { to = from; }
  int choose(bool which) { if (which) return 1; return 2; }
  void set() { global = 1; }
)";

std::string batch_fragment(const std::string& code, bool optimize = false) {
  return batch({plain_vertex(), fragment(with_block(code, arrays), {.optimize = optimize})});
}

TEST(BatchObstacle, DescriptorsPickedByWhatMayComeFromTheBlock) {
  for (const char* code : {
           "c = look(b.i);",
           "c = data[b.i].items[0];",
           "c = look(passed);",
           "int i; assign(i, b.i); c = look(i);",
           "int i[2]; i[frame.i] = b.i; c = look(i[0]);",
           "float whole; modf(b.v.x, whole); c = look(int(whole));",
           "c = look(choose(b.i > 0));",
           "global = 0; if (b.i > 0) set(); c = look(global);",
           "int i = 0; while (i < b.i) ++i; c = look(i);",
           "data[0].n = b.i; c = look(data[1].n);",
       })
    for (const bool optimize : {false, true})
      EXPECT_THAT(batch_fragment(code, optimize), HasSubstr("indexes a descriptor array")) << code;
  // The index is marked, but the sampled image that is made from the texture is not.
  EXPECT_THAT(batch_fragment("c = texture(sampler2D(images[nonuniformEXT(b.i)], how), vec2(0));"),
              HasSubstr("indexes a descriptor array"));
  EXPECT_THAT(batch_fragment("c = p.a[b.i];"), HasSubstr("indexes push constants"));
}

TEST(BatchObstacle, AnInputThatIsUniformOnlyBecauseTheBlockFiltersIt) {
  const auto with = [](const std::string& code) {
    return batch({vertex("void main() {}"), fragment(with_block(code, arrays))});
  };
  EXPECT_EQ(with("c = texture(textures[passed], b.v.xy);"), "none");
  EXPECT_THAT(with("if (passed != b.i) discard; c = texture(textures[passed], vec2(0));"),
              HasSubstr("indexes a descriptor array"));
}

TEST(BatchObstacle, IndicesThatStayUniformOrAreMarkedAreFine) {
  for (const char* code : {
           "c = b.v * look(frame.i) * p.a[frame.i];",
           "if (b.i > 0) c = texture(textures[frame.i], b.v.xy);",
           "c = data[1].items[b.i];",
           "c = texture(textures[nonuniformEXT(b.i)], vec2(0));",
       })
    EXPECT_EQ(batch_fragment(code), "none") << code;
}

TEST(BatchObstacle, AValueThatIsDeclaredUniform) {
  EXPECT_THAT(batch({assembled({.decorations = "OpDecorate %whole Uniform",
                                .code = "%whole = OpLoad %Block %block"})}),
              HasSubstr("decorates as uniform"));
}

/// Whether the block feeds a derivative in a shader that runs `code`, and then samples at `uv`.
bool feeds(const std::string& code, const CompileOptions& options = {}) {
  const std::string globals = R"(#extension GL_EXT_demote_to_helper_invocation : require
    layout(binding = 1) uniform sampler2D tex;
    layout(location = 0) in vec2 given;
    layout(location = 0) out vec4 color;)";
  const std::string body = "vec2 uv = given;" + code + "color += texture(tex, uv) * b.v;";
  return feeds_derivative(fragment(with_block(body, globals), options), slot);
}

TEST(Derivatives, FollowValuesOfTheBlock) {
  EXPECT_FALSE(feeds(""));
  EXPECT_FALSE(feeds("color = textureLod(tex, b.v.xy, 1) + dFdx(uv.x);"));
  EXPECT_FALSE(feeds("color = texelFetch(tex, ivec2(b.i), 0);"));
  EXPECT_FALSE(feeds("color = textureGatherOffset(tex, b.v.xy, ivec2(b.i));"));
  for (const char* level :
       {"color.xy = textureSize(tex, b.i);", "color = textureLod(tex, uv, b.v.z);",
        "color = texture(tex, uv, b.v.z);",
        "color = texelFetchOffset(tex, ivec2(0), b.i, ivec2(1));",
        "color = textureGrad(tex, uv, uv, b.v.xy);",
        "color = textureProjLod(tex, vec3(uv, 1), b.v.z);"})
    EXPECT_TRUE(feeds(level)) << level;
  EXPECT_FALSE(feeds_derivative(plain_vertex(), slot));
  EXPECT_TRUE(feeds("uv *= b.v.xy;"));
  EXPECT_TRUE(feeds("color.x = fwidth(uv.x * b.v.x);"));
  EXPECT_TRUE(feeds("color.xy = textureQueryLod(tex, b.v.xy);"));
  EXPECT_TRUE(feeds("if (b.i > 0) uv *= 2;"));
}

TEST(Derivatives, IgnoreBranchesThatOnlyDiscard) {
  for (const CompileOptions& options : {CompileOptions{}, CompileOptions{.target = "vulkan1.3"},
                                        CompileOptions{.debug = DebugInfo::non_semantic}}) {
    EXPECT_FALSE(feeds("if (uv.x < b.v.x) discard;", options));
    EXPECT_FALSE(feeds("if (uv.x < b.v.x) demote;", options));
    EXPECT_TRUE(feeds("if (uv.x < b.v.x) uv *= 2; else discard;", options));
    EXPECT_TRUE(feeds("if (uv.x < b.v.x) { demote; uv *= 2; }", options));
    EXPECT_TRUE(feeds("if (uv.x < b.v.x) demote; else uv *= 2;", options));
    EXPECT_TRUE(feeds("if (uv.x < b.v.x) demote; uv *= float(helperInvocationEXT());", options));
    EXPECT_TRUE(feeds("if (uv.x < b.v.x) demote; uv *= float(gl_HelperInvocation);", options));
  }
}

}  // namespace
}  // namespace ferry::test::obstacle_test
