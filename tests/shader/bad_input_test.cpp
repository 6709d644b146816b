#include <gmock/gmock.h>

#include <random>

#include "fuzz/exercise.hpp"
#include "shader/helpers.hpp"

namespace ferry::test::bad_input_test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Shader busy_shader(Stage stage, const CompileOptions& options = {}) {
  return shader(stage, R"(
    struct Light { vec3 colour; mat2 turn[2]; };
    layout(binding = 0) uniform Object { int i; Light lights[2]; } object;
    layout(binding = 1) uniform sampler2D textures[2];
    layout(binding = 2) readonly buffer Data { int values[]; } data;
    layout(location = 0) out vec3 colour;
    vec3 shine(Light light) { return light.colour; }
    void main() {
      colour = shine(object.lights[1]) * textureLod(textures[data.values[0]], vec2(0), 0).x;
      if (object.i > 0) colour.xy *= object.lights[0].turn[1];
    })",
                options);
}

Words words_of(const Shader& stage) { return {stage.words().begin(), stage.words().end()}; }

TEST(BadInput, EveryTruncationIsAnError) {
  const Shader whole = busy_shader(Stage::vertex);
  for (std::size_t size = 0; size < whole.words().size(); ++size)
    ASSERT_THAT(error_of(Shader::read(whole.words().first(size))), StartsWith("invalid_shader"))
        << size;
}

TEST(BadInput, AWrongHeaderIsNamed) {
  const auto with = [](std::size_t index, std::uint32_t value) {
    Words words = Assembly{}.words();
    words[index] = value;
    return error_of(Shader::read(words));
  };
  EXPECT_THAT(with(0, 0), HasSubstr("magic number"));
  EXPECT_THAT(with(0, 0x03022307), HasSubstr("wrong order"));
  EXPECT_THAT(with(1, 0x10700), HasSubstr("unsupported: the SPIR-V is version 1.7"));
  EXPECT_THAT(with(3, UINT32_MAX), HasSubstr("limit_exceeded: the SPIR-V has 4294967295 ids"));
  EXPECT_THAT(with(3, 2), HasSubstr("malformed instruction"));
  EXPECT_THAT(with(5, 0), HasSubstr("malformed instruction at word 5"));
}

/// The error for a block at binding 1 whose type is %Bad.
std::string error_for(const std::string& decorations, const std::string& types) {
  return error_of(Shader::read(Assembly{
      .decorations = decorations + "OpDecorate %bad DescriptorSet 0 OpDecorate %bad Binding 1",
      .declarations = types + R"(
                 %to_bad = OpTypePointer Uniform %Bad
                 %bad = OpVariable %to_bad Uniform)"}
                                   .words()));
}

TEST(BadInput, ImpossibleTypesAreRefused) {
  const std::string offset = "OpMemberDecorate %Bad 0 Offset 0\n";
  const auto array_of = [](const std::string& length) {
    return "%n = OpConstant %int " + length + " %A = OpTypeArray %vec4 %n %Bad = OpTypeStruct %A";
  };
  EXPECT_THAT(error_for("", "%Bad = OpTypeStruct %int"), HasSubstr("member 0 has no offset"));
  EXPECT_THAT(error_for(offset, "%Bad = OpTypeStruct %Bad"), HasSubstr("nest more than 255"));
  EXPECT_THAT(error_for(offset, array_of("2")), HasSubstr("stride is 0 for parts of 16 bytes"));
  EXPECT_THAT(error_for(offset, array_of("0")), HasSubstr("length is not a constant from 1"));
  EXPECT_THAT(error_for(offset + "OpDecorate %A ArrayStride 16\n", array_of("268435456")),
              HasSubstr("the limit is 4 GiB"));
  EXPECT_THAT(
      error_for(offset + "OpMemberDecorate %Bad 1 Offset 8\n", "%Bad = OpTypeStruct %vec4 %int"),
      HasSubstr("vec4 at offset 0 overlaps int at offset 8"));
}

TEST(BadInput, ATypeThatDoublesFortyTimesIsNotExpanded) {
  std::string decorations;
  std::string types = "%T0 = OpTypeStruct\n";
  for (int level = 1; level <= 40; ++level) {
    const std::string type = level == 40 ? "%Bad" : "%T" + std::to_string(level);
    const std::string part = " %T" + std::to_string(level - 1);
    for (const char* member : {" 0", " 1"})
      decorations.append("OpMemberDecorate ").append(type).append(member).append(" Offset 0\n");
    types.append(type).append(" = OpTypeStruct").append(part).append(part).append("\n");
  }
  EXPECT_THAT(error_for(decorations, types), HasSubstr("more than 100000 members"));
}

/// `pattern` for each number below `count`, which takes the place of each #.
std::string times(int count, const std::string& pattern) {
  std::string all;
  for (int number = 0; number < count; ++number) {
    for (const char letter : pattern)
      all += letter == '#' ? std::to_string(number) : std::string(1, letter);
    all += '\n';
  }
  return all;
}

TEST(BadInput, CountsPastTheLimitsAreRefused) {
  constexpr std::uint32_t no_line = 0x1013d;
  Words words = Assembly{}.words();
  words.resize(words.size() + (1 << 21), no_line);
  EXPECT_THAT(error_of(Shader::read(words)), HasSubstr("more than 2097152 instructions"));
  EXPECT_THAT(
      error_of(Shader::read(
          Assembly{.declarations = times(65'535, "%v# = OpVariable %to_output Output")}.words())),
      HasSubstr("more than 65535 global variables"));
}

/// A structure %Bad of 16,000 integers, and their offsets.
std::string wide_type() { return "%Bad = OpTypeStruct " + times(16'000, "%int"); }
std::string wide_offsets() { return times(16'000, "OpMemberDecorate %Bad # Offset #0"); }

// In each of these, two counts that are within their limits would multiply.
TEST(BadInput, ManyVariablesInTheSlotOfAWideBlockAreRefused) {
  const Assembly crowded{.decorations = wide_offsets() + R"(OpMemberDecorate %Small 0 Offset 0
        OpDecorate %first DescriptorSet 0 OpDecorate %first Binding 1
        )" + times(1000, "OpDecorate %v# DescriptorSet 0 OpDecorate %v# Binding 1"),
                         .declarations = wide_type() + R"(
        %Small = OpTypeStruct %int
        %to_small = OpTypePointer Uniform %Small
        %to_bad = OpTypePointer Uniform %Bad
        %first = OpVariable %to_bad Uniform)" +
                                         times(1000, " %v# = OpVariable %to_small Uniform")};
  EXPECT_THAT(error_of(Shader::read(crowded.words())), HasSubstr("more than 2000000 members"));
}

TEST(BadInput, ManyWholeLoadsOfAWideBlockAreNotExpanded) {
  const Assembly loading{
      .decorations = wide_offsets() + "OpDecorate %bad DescriptorSet 0 OpDecorate %bad Binding 1",
      .declarations =
          wide_type() + "%to_bad = OpTypePointer Uniform %Bad %bad = OpVariable %to_bad Uniform",
      .code = times(10'000, "%v# = OpLoad %Bad %bad")};
  const Shader stage = value_of(Shader::read(loading.words()));
  EXPECT_THAT(batch_obstacle({&stage, 1}, {0, 1}, 16).value_or(""), HasSubstr("262144 new ids"));
}

TEST(BadInput, ManyVaryingsOfAWideTypeAreCountedOnce) {
  const Assembly passing{
      .declarations = wide_type() +
                      "%out = OpTypePointer Output %Bad %in = OpTypePointer Input %Bad\n" +
                      times(30'000, "%o# = OpVariable %out Output %i# = OpVariable %in Input")};
  const Shader stages[] = {value_of(Shader::read(passing.words())), busy_shader(Stage::fragment)};
  EXPECT_EQ(batch_obstacle(stages, {0, 0}, 16), std::nullopt);
}

TEST(BadInput, AModuleWithNoIdsToSpareIsNotRewritten) {
  Words words = Assembly{.code = "%whole = OpLoad %Block %block"}.words();
  words[3] = 4'194'300;
  const Shader stage = value_of(Shader::read(words));
  EXPECT_THAT(push_obstacle({&stage, 1}, {0, 0}).value_or(""), HasSubstr("more than 3 new ids"));
}

TEST(BadInput, AnArrayOfItselfIsNotFollowedForever) {
  const Assembly looping{.decorations = "OpDecorate !0 !2",  // Block, on no id at all
                         .declarations = R"(%Loop = OpTypeRuntimeArray %Loop
                                            %to_loop = OpTypePointer Uniform %Loop
                                            %loop = OpUndef %to_loop)",
                         .code = R"(%whole = OpLoad %Block %block
                                    %part = OpAccessChain %to_loop %loop %zero)"};
  EXPECT_EQ(exercise(looping.words()).batched, 1);
}

TEST(BadInput, TheFuzzTargetSurvivesMutatedPipelines) {
  Words original = words_of(busy_shader(Stage::vertex, {.debug = DebugInfo::non_semantic}));
  const Shader second = busy_shader(Stage::fragment, {.target = "vulkan1.2", .optimize = true});
  original.insert(original.end(), second.words().begin(), second.words().end());
  std::minstd_rand random(1);
  constexpr int rounds = 1000;
  Exercised total;
  for (int round = 0; round < rounds; ++round) {
    Words words = original;
    for (int change = 0; change <= round % 6; ++change) mutate(words, random);
    Exercised done;
    ASSERT_NO_THROW(done = exercise(words)) << round;
    total = {total.read + done.read, total.pushed + done.pushed, total.batched + done.batched,
             total.headers + done.headers, total.placed + done.placed};
  }
  // The changes must be neither harmless nor always fatal.
  EXPECT_LT(total.read, 2 * rounds * 9 / 10);
  EXPECT_GT(total.pushed, rounds / 4);
  EXPECT_GT(total.batched, rounds / 4);
  EXPECT_GT(total.headers, rounds / 4);
  EXPECT_GT(total.placed, rounds / 4);
}

}  // namespace
}  // namespace ferry::test::bad_input_test
