// The structs that ferry header generates, as a program uses them.
#include <cmath>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/dump.hpp>
#include <ferry/shader/shader.hpp>
#include <glm/mat2x3.hpp>
#include <glm/mat3x3.hpp>

#include "own.hpp"
#include "own_structs.hpp"
#include "shader/generator/names.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/results.hpp"

namespace ferry::test::generated_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// What the shader reads at `slot` when ferry packs `value`; and, for a struct without a runtime
/// array, when it is copied without ferry.
template <class T>
std::string received(const Interface& all, Slot slot, const T& value) {
  const ShaderType& block = *all.find(slot)->block;
  const CopyPlan plan = value_of(CopyPlan::match(host_type<T>, block));
  std::vector<std::byte> bytes(plan.packed_size(&value));
  plan.pack(bytes.data(), &value);
  if (!plan.has_runtime_array()) {
    EXPECT_TRUE(plan.is_verbatim());
    EXPECT_EQ(dump(block, std::as_bytes(std::span(&value, 1))), dump(block, bytes));
  }
  return dump(block, bytes);
}

struct alignas(16) Padded3 {
  float x, y, z;
  float operator[](int i) const { return std::array{x, y, z}.at(static_cast<std::size_t>(i)); }
};
struct WFirst {
  float w, x, y, z;
  float operator[](int i) const { return std::array{w, x, y, z}.at(static_cast<std::size_t>(i)); }
};
struct Basis : glm::mat3 {
  glm::vec3 origin;
};

TEST(GeneratedStructs, TakeOtherLibrariesTypesByTheirMembersAndNotTheirSize) {
  using namespace generated;
  static_assert(!std::is_convertible_v<Padded3, Vector<float, 4>>);
  static_assert(!std::is_convertible_v<Basis, Matrix<float, 4, 3, 16>>);
  EXPECT_THAT((Vector<float, 3>(Padded3{1, 2, 3}).numbers), testing::ElementsAre(1, 2, 3));
  EXPECT_THAT((Vector<float, 4>(WFirst{4, 1, 2, 3}).numbers), testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT((Matrix<float, 3, 3, 12>(Basis{{1, 2, 3, 4, 5, 6, 7, 8, 9}, {}}).numbers),
              testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST(GeneratedStructs, CarryValuesToTheMembersOfTheSameName) {
  const Interface all = value_of(Shader::read(own::layouts_comp)).resources();
  own::Scene scene{.near_ = 1,
                   .normal = glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9),
                   .skew = glm::mat2x3(1, 2, 3, 4, 5, 6),
                   .weights = {{7, 8, 9}},
                   .Light_ = {.position = glm::vec3(1, 2, 3), .colour = {4, 5, 6}},
                   .linux_ = 1,
                   .errno_ = -2,
                   .new_at264 = 3,
                   .new_ = 4,
                   .EOF_ = 5};
  scene.grid[1][1] = {6, 7};
  EXPECT_EQ(received(all, {0, 0}, scene), R"(    0 float near = 1
   16 mat3 normal = ((1, 2, 3), (4, 5, 6), (7, 8, 9))
   64 mat2x3 skew = ((1, 2, 3), (4, 5, 6))
  112 float weights[0] = 7
  128 float weights[1] = 8
  144 float weights[2] = 9
  160 vec2 grid[0][0] = (0, 0)
  176 vec2 grid[0][1] = (0, 0)
  192 vec2 grid[1][0] = (0, 0)
  208 vec2 grid[1][1] = (6, 7)
  224 vec3 Light.position = (1, 2, 3)
  236 float Light.range = 0
  240 vec3 Light.colour = (4, 5, 6)
  256 uint linux = 1
  260 int errno = -2
  264 uint new = 3
  268 uint new_ = 4
  272 uint EOF = 5
)");

  const own::Sizes sizes{.byte = 200,
                         .shorts = {-1, 2, 3},
                         .half_ = 1.0F,
                         .wide = {.sum = 2, .count = 3},
                         .after = 4,
                         .node = 5,
                         .big = 6};
  EXPECT_EQ(received(all, {0, 1}, sizes), R"(    0 uint8_t byte = 200
    2 i16vec3 shorts = (-1, 2, 3)
    8 float16_t half_ = 1
   16 double wide.sum = 2
   24 float wide.count = 3
   28 float after = 4
   32 dmat2 precise_ = ((0, 0), (0, 0))
   64 uint64_t node = 5
   72 uint64_t big = 6
)");

  const std::array<own::Light, 2> lights{{{.range = 1}, {.range = 2}}};
  EXPECT_THAT(received(all, {0, 2}, own::Lights{.count = 2, .lights = lights}),
              HasSubstr("60 float lights[1].range = 2"));
  EXPECT_EQ(own::Lights::lights_offset, 16U);
  const std::array<generated::Padded<float, 16>, 2> samples{{{1}, {2}}};
  EXPECT_THAT(received(all, {0, 3}, own::Samples{samples}), HasSubstr("16 float samples[1] = 2"));
}

TEST(GeneratedStructs, HalvesHoldTheNumbersThatTheyAreMadeFrom) {
  using generated::Half;
  using Halves = generated::Vector<Half, 2>;
  static_assert(!std::is_constructible_v<Half, int>);
  static_assert(!std::is_constructible_v<Halves, std::array<std::uint16_t, 2>>);
  constexpr Halves expected{Half::from_bits(0x3c00), Half::from_bits(0xb800)};
  EXPECT_EQ(Halves(1.0F, -0.5), expected);
  EXPECT_EQ(Halves(glm::vec2(1, -0.5)), expected);

  // Every finite half, and the numbers on the way to the next.
  const auto value_at = [](int bits) {
    return bits < 0x400 ? std::ldexp(bits, -24)
                        : std::ldexp(0x400 + bits % 0x400, bits / 0x400 - 25);
  };
  for (int bits = 0; bits < 0x7c00; ++bits) {
    const double tie = (value_at(bits) + value_at(bits + 1)) / 2;
    ASSERT_EQ(Half(-value_at(bits)).bits, bits + 0x8000);
    ASSERT_EQ(Half(std::nextafter(tie, 0)).bits, bits);
    ASSERT_EQ(Half(tie).bits, bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(tie, INFINITY)).bits, bits + 1);
  }
  EXPECT_EQ(Half(1e9).bits, 0x7c00);
  EXPECT_EQ(Half(-INFINITY).bits, 0xfc00);
  EXPECT_EQ(Half(NAN).bits, 0x7e00);
}

TEST(GeneratedStructs, JoinABlockThatStagesSplitAndKeepClashingNamesApart) {
  const Interface all = value_of(merge(value_of(Shader::read(own::split_vert)).resources(),
                                       value_of(Shader::read(own::split_frag)).resources()));
  EXPECT_THAT(
      received(all, push_slot, own::Place_split{.position = {1, 2, 3, 4}, .tint = {5, 6, 7}}),
      AllOf(HasSubstr("position = (1, 2, 3, 4)"), HasSubstr("tint = (5, 6, 7)")));
  own::Scene_split_vert scene;
  scene.view(1, 0) = 9;
  EXPECT_THAT(received(all, {0, 0}, scene), HasSubstr("(0, 9, 0, 0)"));
}

TEST(GeneratedStructs, NoMacroOfTheUsualHeadersSurvivesAsAName) {
  const ScratchFolder folder;
  std::string includes;
  for (const char* header : {"cassert", "cerrno", "cfenv", "cfloat", "cinttypes", "climits",
                             "clocale", "cmath", "csignal", "cstdio", "cstdlib", "ctime", "cwchar",
                             "filesystem", "thread", "sys/stat.h", "vulkan/vulkan.h"}) {
    includes.append("#include <").append(header).append(">\n");
  }
  std::istringstream macros(run_tool(
      {FERRY_COMPILER, "-std=gnu++20", "-dM", "-E", write_file(folder / "a.cpp", includes)}));
  std::set<std::string> names;
  for (std::string word, name; macros >> word >> name && std::getline(macros, word);) {
    if (name.find('(') == std::string::npos) names.insert(name);  // the others need a call
  }
  ASSERT_TRUE(names.contains("errno"));
  for (const std::string& name : names) {
    EXPECT_FALSE(names.contains(tool::shader::identifier(name, "m"))) << name;
  }
  for (const char* plain : {"MVP", "UBO", "SSBO", "Eye", "lightPos", "max", "view_projection"}) {
    EXPECT_EQ(tool::shader::identifier(plain, "m"), plain);
  }
}

}  // namespace
}  // namespace ferry::test::generated_test
