#include <gmock/gmock.h>

#include <random>

#include "shader/helpers.hpp"

namespace ferry::test {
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

/// Changes a few words, mostly to small numbers: those pass for ids and so get past the parser.
Words mutated(Words words, std::mt19937& random) {
  const auto below = [&](std::size_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  const std::uint32_t bound = words[3];
  for (std::uint32_t left = 1 + below(3); left > 0; --left) {
    std::uint32_t& word = words[below(words.size())];
    const std::uint32_t choices[] = {below(bound), (word & 0xffff0000) | below(90),
                                     word ^ (1U << below(32)), words[below(words.size())]};
    word = choices[below(4)];
  }
  return words;
}

TEST(BadInput, MutatedModulesGetAnErrorOrAResultThatReadsAgain) {
  const Shader originals[] = {
      busy_shader(Stage::vertex, {.debug = DebugInfo::non_semantic}),
      busy_shader(Stage::fragment, {.target = "vulkan1.2", .optimize = true})};
  constexpr Slot slot{0, 0};
  std::mt19937 random(1);
  int refused = 0;
  int rewritten = 0;
  for (std::size_t round = 0; round < 4000; ++round) {
    const auto read = Shader::read(mutated(words_of(originals[round % 2]), random));
    const std::vector<Shader> stages{read ? *read : originals[0], originals[1 - round % 2]};
    const auto all = merge(stages[0].resources(), stages[1].resources());
    refused += !read;
    if (!read || !all || !all->find(slot) || !all->find(slot)->block) continue;
    for (const Rewrite& moves :
         {Rewrite{.push = slot}, {.record = lay_out_record(*all, {&slot, 1})}}) {
      const auto modules = rewrite(stages, moves);
      if (!modules) continue;
      ++rewritten;
      // The sound stage must come out sound, whatever its partner was.
      ASSERT_EQ(error_of(Shader::read(modules->at(1))), "no error") << round;
    }
  }
  EXPECT_GT(refused, 500);
  EXPECT_GT(rewritten, 500);
}

}  // namespace
}  // namespace ferry::test
