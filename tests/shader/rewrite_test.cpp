#include <gmock/gmock.h>

#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>

#include "shader/helpers.hpp"
#include "support/language.hpp"

namespace ferry::test::rewrite_test {
namespace {

using testing::ElementsAreArray;
using testing::HasSubstr;
using Stages = std::vector<Shader>;

constexpr Slot first{0, 0};
constexpr Slot second{0, 1};

Rewrite batch(const Stages& stages, const std::vector<Slot>& blocks) {
  return {.record = lay_out_record(merged(stages), blocks)};
}

/// Validates each result, and reads it again.
Stages rewritten(const Stages& stages, const Rewrite& moves) {
  Stages results;
  for (const Words& words : value_of(rewrite(stages, moves))) {
    EXPECT_EQ(spirv_val(words), "");
    results.push_back(value_of(Shader::read(glsl_if_ambiguous(words))));
  }
  return results;
}

/// Each location that has a Flat variable.
std::vector<std::uint32_t> flat_locations(const Shader& stage) {
  const auto words = stage.words();
  std::map<std::uint32_t, std::uint32_t> locations;
  std::vector<std::uint32_t> flat;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    if (static_cast<spv::Op>(words[at] & spv::OpCodeMask) != spv::Op::OpDecorate) continue;
    const auto decoration = static_cast<spv::Decoration>(words[at + 2]);
    if (decoration == spv::Decoration::Location) locations[words[at + 1]] = words[at + 3];
    if (decoration == spv::Decoration::Flat) flat.push_back(words[at + 1]);
  }
  for (std::uint32_t& variable : flat) variable = locations.at(variable);
  return flat;
}

/// Moves the block at `first` on each route, and expects each stage to find it laid out as before.
void expect_both_routes(const Stages& stages) {
  const Rewrite moves = batch(stages, {first});
  const Stages pushed = rewritten(stages, {.push = first});
  const Stages batched = rewritten(stages, moves);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    const std::string before = block_at(stages[stage].resources(), first);
    EXPECT_EQ(block_at(pushed[stage].resources(), push_slot), before);
    EXPECT_EQ(pushed[stage].resources().find(first), nullptr);
    const Resource* records = batched[stage].resources().find(first);
    ASSERT_NE(records, nullptr);
    EXPECT_EQ(records->kind, ResourceKind::storage_block);
    const ShaderType& array = records->block->members.at(0).type;
    EXPECT_EQ(array.stride, moves.record->stride);
    EXPECT_EQ(spell(array.element().members.at(0).type), before);
  }
}

constexpr const char* glsl_blocks = R"(
  struct Light { vec3 colour; float gain[2]; };
  layout(binding = 0) uniform Object { mat4 model; Light light; layout(row_major) mat3 uv; } object;
  layout(binding = 1) uniform Scene { Light light; } scene;
  vec3 shine(Light light) { return light.colour * light.gain[1]; }
  vec3 lit() { return shine(object.light) + shine(scene.light) + object.uv[1]; }
)";

/// How many image instructions take their image as nonuniform after `moves`. A driver may use one
/// image for many draws in any other.
std::size_t nonuniform_samplings(const Stages& stages, const Rewrite& moves) {
  std::size_t marked = 0;
  for (const Words& words : value_of(rewrite(stages, moves))) {
    EXPECT_EQ(spirv_val(words), "");
    std::set<std::uint32_t> nonuniform;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
      const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
      if (op == spv::Op::OpDecorate &&
          static_cast<spv::Decoration>(words[at + 2]) == spv::Decoration::NonUniform)
        nonuniform.insert(words[at + 1]);
      if (op >= spv::Op::OpImageSampleImplicitLod && op <= spv::Op::OpImageQuerySamples &&
          op != spv::Op::OpImage)
        marked += nonuniform.count(words[at + 3]);
    }
  }
  return marked;
}

/// Moves the block at `first` and the textures of set 1 into a material table.
void expect_bindless(const Stages& stages, std::size_t samplings) {
  const Interface all = merged(stages);
  MaterialTableLayout table{{2, 0}, lay_out_record(all, {&first, 1})};
  TextureArray array{{1, 0}, {}};
  for (const Resource& resource : all.resources) {
    if (resource.slot.set == 1) array.textures.push_back(resource.slot);
  }
  add_texture_array(all, array, table);
  EXPECT_EQ(nonuniform_samplings(stages, {.materials = table}), samplings);
}

TEST(Rewrite, MarksTheTexturesThatABlockPicksAsNonuniform) {
  const Shader sender = vertex(R"(
    layout(binding = 0) uniform Object { int map; } object;
    layout(location = 0) flat out int map;
    void main() { map = object.map; })");
  const auto with = [&](const std::string& value) {
    return Stages{sender, fragment(R"(
      layout(binding = 1) uniform sampler2D maps[2];
      layout(binding = 2) uniform texture2D image;
      layout(binding = 3) uniform sampler wraps[2];
      layout(binding = 4, r32f) readonly uniform image2D stored[2];
      layout(binding = 5) uniform samplerBuffer texels[2];
      layout(location = 0) flat in int map;
      layout(location = 0) out vec4 pixel;
      void main() { pixel = texture(maps[0], vec2(0)) + )" +
                                   value + "; }")};
  };
  const Rewrite moves{.record = lay_out_record(sender.resources(), {&first, 1}),
                      .marks_nonuniform = true};
  EXPECT_EQ(
      nonuniform_samplings(with("texelFetch(maps[map], textureSize(maps[map], 0), 0)"), moves), 2U);
  EXPECT_EQ(nonuniform_samplings(with("texture(sampler2D(image, wraps[map]), vec2(0))"), moves),
            1U);
  // These need other features of the device.
  for (const char* value : {"imageLoad(stored[map], ivec2(0))", "texelFetch(texels[map], 0)"})
    EXPECT_THAT(error_of(rewrite(with(value), moves)), HasSubstr("indexes a descriptor array"));
}

TEST(Rewrite, MovesTexturesOfEveryKindIntoOneArray) {
  const std::string glsl = R"(
    layout(binding = 0) uniform Surface { vec4 tint; } surface;
    layout(set = 1, binding = 0) uniform sampler2DShadow shadow;
    layout(set = 1, binding = 1) uniform textureCube sky;
    layout(set = 1, binding = 2) uniform sampler wrap;
    layout(set = 1, binding = 3) uniform isampler2D ids;
    layout(location = 0) out vec4 pixel;
    vec4 look(sampler s, textureCube t) { return texture(samplerCube(t, s), surface.tint.xyz); }
    void main() {
      pixel = look(wrap, sky) * texture(shadow, vec3(0.5)) + texelFetch(ids, textureSize(ids, 0), 0);
    })";
  const Shader idle = vertex("void main() { gl_Position = vec4(0); }");
  for (const CompileOptions& way : {CompileOptions{.debug = DebugInfo::lines},
                                    {.target = "vulkan1.0"},
                                    {.target = "vulkan1.3", .optimize = true}}) {
    expect_bindless({idle, fragment(glsl, way)}, 4);
  }
  expect_bindless({idle, fragment(R"(
    [[vk::binding(0, 0)]] cbuffer Surface { float4 tint; };
    [[vk::binding(0, 1)]] Texture2D albedo;
    [[vk::binding(1, 1)]] SamplerState wrap;
    float4 main() : SV_Target { return albedo.Sample(wrap, tint.xy); })",
                                  {.hlsl = true, .optimize = true})},
                  1);

  const Stages stays{idle, fragment(R"(
    layout(set = 1, binding = 0) uniform sampler2D layers[2];
    layout(set = 1, binding = 1, rgba8) uniform image2D canvas;
    void main() { imageStore(canvas, ivec2(0), texture(layers[1], vec2(0))); })")};
  EXPECT_THAT(bindless_obstacle(stays, {1, 0}, 16).value_or(""), HasSubstr("as an array"));
  EXPECT_THAT(bindless_obstacle(stays, {1, 1}, 16).value_or(""), HasSubstr("only textures"));
}

/// How many of the values that a stage loads from storage buffers it stores or takes apart.
std::size_t storage_loads(const Shader& stage) {
  const auto words = stage.words();
  std::set<std::uint32_t> types;
  std::set<std::uint32_t> pointers;
  std::set<std::uint32_t> values;
  std::size_t loads = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    if (op == spv::Op::OpTypePointer &&
        static_cast<spv::StorageClass>(words[at + 2]) == spv::StorageClass::StorageBuffer)
      types.insert(words[at + 1]);
    if (op == spv::Op::OpAccessChain && types.contains(words[at + 1]))
      pointers.insert(words[at + 2]);
    if (op == spv::Op::OpLoad && pointers.contains(words[at + 3])) values.insert(words[at + 2]);
    if (op == spv::Op::OpStore) loads += values.erase(words[at + 2]);
    if (op == spv::Op::OpCompositeExtract || op == spv::Op::OpVectorShuffle)
      loads += values.erase(words[at + 3]);
  }
  return loads;
}

TEST(Rewrite, LoadsSmallMembersThatShareAVectorTogether) {
  const Stages stages{vertex("void main() { gl_Position = vec4(0); }"), fragment(R"(
    struct Finish { float roughness; uint flags; vec2 scale; };
    layout(binding = 0) uniform Paint { vec3 colour; float alpha; Finish finish; } paint;
    layout(location = 0) out vec4 pixel;
    void main() {
      pixel = vec4(paint.colour, paint.alpha) * paint.finish.roughness;
      pixel.xy += paint.finish.scale * paint.finish.flags;
    })")};
  Rewrite moves = batch(stages, {first});
  const Shader apart = rewritten(stages, moves).back();
  moves.loads_vectors = true;
  const Shader together = rewritten(stages, moves).back();
  EXPECT_EQ(storage_loads(apart), 5U);
  EXPECT_EQ(storage_loads(together), 2U);
  // A debugger still finds the members by their names.
  EXPECT_EQ(block_at(together.resources(), first), block_at(apart.resources(), first));
}

TEST(Rewrite, HandlesEveryWayOfCompilingGlsl) {
  const CompileOptions ways[] = {{},
                                 {.target = "vulkan1.0"},
                                 {.target = "spirv1.4"},
                                 {.target = "vulkan1.3", .optimize = true},
                                 {.debug = DebugInfo::stripped, .optimize = true},
                                 {.debug = DebugInfo::lines}};
  for (const CompileOptions& way : ways) {
    SCOPED_TRACE(&way - ways);
    const std::string blocks = glsl_blocks;
    expect_both_routes(
        {vertex(blocks + "void main() { vec4 v = vec4(lit(), 1); gl_Position = object.model * v; }",
                way),
         fragment(blocks + "layout(location = 0) out vec3 c; void main() { c = lit(); }", way)});
  }
}

/// glslang 12 writes a DebugLine for line 0, which a current validator refuses.
Shader without_debug_lines(const Shader& stage) {
  constexpr std::uint32_t debug_line = 103;
  const auto words = stage.words();
  Words kept(words.begin(), words.begin() + 5);
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto instruction = words.subspan(at, words[at] >> spv::WordCountShift);
    const auto op = static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
    if (op != spv::Op::OpExtInst || instruction[4] != debug_line)
      kept.insert(kept.end(), instruction.begin(), instruction.end());
  }
  return value_of(Shader::read(kept));
}

TEST(Rewrite, KeepsNonSemanticDebugInfoValid) {
  const std::string source = std::string(glsl_blocks) + R"(
    layout(location = 0) out vec3 c;
    void main() { vec3 local = lit(); c = local; })";
  std::vector<Shader> stages;
  for (const Stage stage : {Stage::vertex, Stage::fragment}) {
    stages.push_back(
        without_debug_lines(shader(stage, source, {.debug = DebugInfo::non_semantic})));
    ASSERT_EQ(spirv_val(stages.back().words()), "");
  }
  expect_both_routes(stages);
}

/// The storage class of the variable that the debug variable `name` refers to, if it refers to one.
std::optional<spv::StorageClass> debug_storage(const Shader& stage, std::string_view name) {
  constexpr std::uint32_t debug_global_variable = 18;
  const auto words = stage.words();
  std::set<std::uint32_t> spellings;
  std::map<std::uint32_t, spv::StorageClass> variables;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    if (op == spv::Op::OpString && reinterpret_cast<const char*>(&words[at + 2]) == name)
      spellings.insert(words[at + 1]);
    if (op == spv::Op::OpVariable)
      variables[words[at + 2]] = static_cast<spv::StorageClass>(words[at + 3]);
    if (op == spv::Op::OpExtInst && words[at + 4] == debug_global_variable &&
        spellings.contains(words[at + 5]) && variables.contains(words[at + 12]))
      return variables[words[at + 12]];
  }
  return std::nullopt;
}

TEST(Rewrite, KeepsTheDebugVariableOfABlockThatCanBeCopied) {
  const auto reading = [](const std::string& members, std::string_view target = "vulkan1.1") {
    return Stages{without_debug_lines(
        vertex("#extension GL_EXT_shader_16bit_storage : require\n"
               "struct Light { vec3 colour; float gain[2]; };"
               "layout(binding = 0) uniform Object { vec4 place; " +
                   members + " } object; void main() { gl_Position = object.place; }",
               {.debug = DebugInfo::non_semantic, .target = target}))};
  };
  const auto batched = [](const Stages& stages) {
    return debug_storage(rewritten(stages, batch(stages, {first}))[0], "object");
  };
  for (const char* target : {"vulkan1.0", "vulkan1.3"}) {
    const Stages stages = reading("Light lights[2]; layout(row_major) mat3 uv;", target);
    EXPECT_EQ(batched(stages), spv::StorageClass::Private);
    EXPECT_EQ(debug_storage(rewritten(stages, {.push = first})[0], "object"),
              spv::StorageClass::PushConstant);
  }
  EXPECT_EQ(batched(reading("vec4 many[1021];")), spv::StorageClass::Private);
  EXPECT_EQ(batched(reading("vec4 many[1022];")), std::nullopt);
  EXPECT_EQ(batched(reading("float16_t only_stored;")), std::nullopt);
}

TEST(Rewrite, HandlesHlsl) {
  const std::string block = R"(
    struct Object { float4x4 model; row_major float3x4 uv; float4 tint; };
    cbuffer B : register(b0) { Object object; }
    float4 tint_of(Object copy) { return copy.tint; })";
  expect_both_routes(
      {vertex(block + "float4 main(float4 v : P) : SV_Position { return mul(object.model, v); }",
              {.hlsl = true}),
       fragment(block + "float4 main() : SV_Target { return tint_of(object); }", {.hlsl = true})});
}

TEST(Rewrite, FollowsEveryUseOfAPointer) {
  for (const char* code : {
           "%whole = OpLoad %Block %block",
           "OpCopyMemory %copy %block",
           "%alias = OpCopyObject %to_block %block\n %whole = OpLoad %Block %alias Aligned 16",
           "%alias = OpAccessChain %to_block %block\n OpCopyMemory %copy %alias",
           R"(%member = OpInBoundsAccessChain %to_vec4 %block %one
              %alias = OpCopyObject %to_vec4 %member
              %part = OpAccessChain %to_float %alias %zero
              %value = OpLoad %float %part
              OpCopyMemory %position %member)",
       }) {
    SCOPED_TRACE(code);
    expect_both_routes({value_of(Shader::read(Assembly{.code = code}.words()))});
  }
}

TEST(Rewrite, LeavesABlockOfTheSameTypeAlone) {
  const Words words = Assembly{.decorations = R"(
                                 OpDecorate %other DescriptorSet 0
                                 OpDecorate %other Binding 1)",
                               .declarations = "%other = OpVariable %to_block Uniform",
                               .code = "OpCopyMemory %copy %block\n OpCopyMemory %copy %other"}
                          .words();
  const Stages stages{value_of(Shader::read(words))};
  for (const Rewrite& moves : {Rewrite{.push = first}, batch(stages, {first})}) {
    const Interface after = merged(rewritten(stages, moves));
    EXPECT_EQ(after.find(second)->kind, ResourceKind::uniform_block);
    EXPECT_EQ(block_at(after, second), "{@0 vec4, @16 vec4}");
  }
}

TEST(Rewrite, DoesNotTakeALiteralForAnId) {
  // The pointer's id is 3, and so are a constant, a component and a line number.
  const Words words = Assembly{.entry_points = "%file = OpString \"file\"",
                               .declarations = "%three = OpConstant %int 3",
                               .code = R"(
                                 %3 = OpAccessChain %to_vec4 %block %one
                                 OpLine %file 3 3
                                 %value = OpLoad %vec4 %3
                                 %w = OpCompositeExtract %float %value 3
                                 %wwww = OpVectorShuffle %vec4 %value %value 3 3 3 3
                                 OpStore %position %wwww)"}
                          .words();
  expect_both_routes({value_of(Shader::read(words))});
}

TEST(Rewrite, DropsOtherEntryPointsThatShareTheBlock) {
  const Words words = Assembly{.entry_points = R"(
                                 OpEntryPoint Fragment %second "second"
                                 OpExecutionMode %second OriginUpperLeft
                                 OpName %part "part")",
                               .decorations = R"(
                                 OpDecorate %other DescriptorSet 0
                                 OpDecorate %other Binding 1)",
                               .declarations = "%other = OpVariable %to_block Uniform",
                               .code = "OpCopyMemory %copy %block",
                               .functions = R"(
                                 %second = OpFunction %void None %action
                                 %label = OpLabel
                                 %part = OpAccessChain %to_vec4 %block %one
                                 %whole = OpLoad %Block %other
                                 OpReturn
                                 OpFunctionEnd)"}
                          .words();
  const Stages stages{value_of(Shader::read({words, "main"})),
                      value_of(Shader::read({words, "second"}))};
  expect_both_routes(stages);
  const Stages after = rewritten(stages, batch(stages, {first}));
  EXPECT_EQ(after[0].resources().find(second), nullptr);
  EXPECT_NE(after[1].resources().find(second), nullptr);
}

constexpr const char* reads_tint = R"(
  layout(binding = 0) uniform B { layout(offset = 64) vec4 tint; } b;
  void main() { gl_FragDepth = b.tint.x; })";
constexpr const char* reads_model = R"(
  layout(binding = 0) uniform B { mat4 model; } b;
  void main() { gl_Position = b.model[3]; })";

TEST(Rewrite, LetsEachStageDeclareItsOwnPart) {
  expect_both_routes({fragment(reads_tint), vertex(reads_model)});
}

TEST(Rewrite, DeclaresTheRecordsOnlyWhereTheyAreRead) {
  const std::string idle = "layout(binding = 0) uniform B { mat4 model; } b; void main() {}";
  const Stages for_fragment{vertex(idle), fragment(reads_tint)};
  const Stages sent = rewritten(for_fragment, batch(for_fragment, {first}));
  EXPECT_EQ(merged(sent).find(first)->declared_in, mask_of(Stage::fragment));
  EXPECT_EQ(flat_locations(sent[0]), std::vector{0U});

  const Stages for_vertex{vertex(reads_model), fragment(idle)};
  const Stages kept = rewritten(for_vertex, batch(for_vertex, {first}));
  EXPECT_EQ(merged(kept).find(first)->declared_in, mask_of(Stage::vertex));
  EXPECT_TRUE(flat_locations(kept[0]).empty());
}

TEST(Rewrite, CopiesStagesThatNeedNoChange) {
  const Stages stages{vertex(reads_model), fragment("void main() {}")};
  for (const Rewrite& moves : {Rewrite{.push = first}, batch(stages, {first})})
    EXPECT_THAT(value_of(rewrite(stages, moves))[1], ElementsAreArray(stages[1].words()));
}

TEST(Rewrite, PutsSeveralBlocksInOneRecordBesideAPushBlock) {
  const Stages stages{vertex(R"(
    layout(binding = 0) uniform A { float x; } a;
    layout(binding = 1) uniform B { dvec3 y; } b;
    layout(binding = 2) uniform C { vec4 z; } c;
    void main() { gl_Position = c.z * a.x * float(b.y.x); })"),
                      fragment(R"(
    layout(binding = 1) uniform B { dvec3 y; } b;
    void main() { gl_FragDepth = float(b.y.y); })")};
  Rewrite moves = batch(stages, {first, second});
  moves.push = Slot{0, 2};
  const Stages after = rewritten(stages, moves);
  EXPECT_EQ(block_at(after[0].resources(), first),
            "{at@0 [0/64]{a@0 {x@0 float}, b@32 {y@0 dvec3}}}");
  EXPECT_EQ(block_at(after[1].resources(), first), "{at@0 [0/64]{b@32 {y@0 dvec3}}}");
  EXPECT_EQ(block_at(merged(after), push_slot), "{z@0 vec4}");
  EXPECT_EQ(merged(after).resources.size(), 2U);
}

TEST(Rewrite, MovesAPushBlockIntoTheRecord) {
  const Stages stages{vertex(R"(
    layout(push_constant) uniform P { int i; vec4 v[2]; } p;
    void main() { gl_Position = p.v[p.i]; })")};
  const Interface after = merged(rewritten(stages, batch(stages, {push_slot})));
  EXPECT_EQ(block_at(after, first), "{at@0 [0/48]{p@0 {i@0 int, v@16 [2/16]vec4}}}");
  EXPECT_EQ(after.find(push_slot), nullptr);
}

TEST(Rewrite, UsesAnInstanceIndexThatIsDeclaredButUnread) {
  const Words words = assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %instance
    OpDecorate %instance BuiltIn InstanceIndex
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %to_uint = OpTypePointer Input %uint
    %instance = OpVariable %to_uint Input
    %main = OpFunction %void None %action
    %start = OpLabel
    OpReturn
    OpFunctionEnd)");
  const Stages stages{value_of(Shader::read(words)), fragment(reads_tint)};
  EXPECT_EQ(flat_locations(rewritten(stages, batch(stages, {first}))[0]), std::vector{0U});
}

TEST(Rewrite, SendsTheIndexThroughALocationThatIsFreeInBothStages) {
  const struct {
    std::string outputs;
    std::string inputs;
    std::uint32_t free;
  } cases[] = {
      {"layout(location = 0) out mat3 m;", "", 3},
      {"layout(location = 0) out vec2 a[2][2];", "layout(location = 4) in float extra;", 5},
      {"layout(location = 0) out dvec3 d; layout(location = 2) out dvec2 e;", "", 3},
      {"struct S { vec4 a; mat2 b; }; layout(location = 0) out S s[2];", "", 6},
      {"layout(location = 0, component = 3) out float w; layout(location = 2) out float x;", "", 1},
      {"layout(location = 0) out O { mat2 a; layout(location = 2) vec4 b; vec4 c; } o;", "", 4},
  };
  for (const auto& each : cases) {
    SCOPED_TRACE(each.outputs);
    const Stages stages{vertex(each.outputs + reads_model), fragment(each.inputs + reads_tint)};
    for (const Shader& stage : rewritten(stages, batch(stages, {first})))
      EXPECT_EQ(flat_locations(stage), std::vector{each.free});
  }
}

TEST(Rewrite, RefusesARecordThatDoesNotSuitTheStages) {
  const Stages stages{vertex(R"(
    layout(binding = 0) uniform B { mat4 model; } b;
    layout(binding = 1) uniform sampler2D s;
    void main() { gl_Position = b.model[3] + textureLod(s, vec2(0), 0); })")};
  const auto error_for = [&](RecordLayout record) {
    return error_of(rewrite(stages, {.record = std::move(record)}));
  };
  EXPECT_EQ(error_for({first, 48, {{first, 0}}}),
            "invalid_argument: uniform block 'b' (set 0, binding 0) needs 64 bytes aligned to 16, "
            "but has offsets 0 to 48 in a record with stride 48");
  EXPECT_THAT(error_for({first, 80, {{first, 4}}}), HasSubstr("offsets 4 to 80"));
  EXPECT_THAT(error_for({second, 64, {{first, 0}}}),
              HasSubstr("taken by combined image sampler 's'"));
  EXPECT_THAT(error_for({first, 128, {{first, 0}, {first, 64}}}), HasSubstr("moved twice"));
}

}  // namespace
}  // namespace ferry::test::rewrite_test
