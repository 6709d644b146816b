// Types that are built at run time.
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/packing.hpp>
#include <ferry/layout/type.hpp>

#include <gmock/gmock.h>

#include "support/results.hpp"

namespace ferry::test::type_test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

std::string summary(const Type& type) {
  const HostType& described = *value_of(type.description());
  std::string line = to_string(described) + " of " + std::to_string(described.size);
  for (const HostField& field : described.fields)
    line += ", " + std::string(field.name) + " at " + std::to_string(field.offset);
  return line;
}

TEST(BuiltType, IsSpelledAsInGlslAndHasNoPadding) {
  const std::map<std::string, int> sizes{
      {"float", 4},   {"bool", 1},     {"int8_t", 1},   {"uint64_t", 8},    {"double", 8},
      {"vec3", 12},   {"uvec2", 8},    {"bvec4", 4},    {"f16vec4", 8},     {"mat3", 36},
      {"mat3x2", 24}, {"dmat2x4", 64}, {"vec3[8]", 96}, {"float[2][3]", 24}};
  for (const auto& [spelling, size] : sizes)
    EXPECT_EQ(summary(Type(spelling)), spelling + " of " + std::to_string(size));
  EXPECT_EQ(value_of(Type("mat4[]").description())->kind, HostType::Kind::sequence);
  EXPECT_EQ(summary("mat2x2"), "mat2 of 16");
  EXPECT_EQ(value_of(Type("float[2][3]").description())->count, 2U);
  EXPECT_EQ(value_of(Type("mat3x2").description())->rows, 2U);
}

TEST(BuiltType, NamesASpellingThatIsNone) {
  for (const std::string spelling :
       {"", "vec1", "vec5", "float4", "Float", " float", "[2]", "float[", "float]", "float[0]",
        "float[-1]", "float[2]]", "float[[2]", "float[2]x", "float[2]x[3]", "float[4294967296]"})
    expect_error(Type(spelling).description(), invalid_argument, {"'" + spelling + "'"});
}

TEST(BuiltType, PlacesMembersAsACStructDoesUnlessTold) {
  EXPECT_EQ(summary({"S", {{"a", "bool"}, {"b", "dvec2"}, {"c", "uint16_t"}}}),
            "S of 32, a at 0, b at 8, c at 24");
  EXPECT_EQ(summary({"S", {{"a", "float", 16}, {"b", "float"}, {"c", "vec2", 0}}, 40}),
            "S of 40, a at 16, b at 20, c at 0");
  EXPECT_EQ(summary({"S", {{"count", "uint"}, {"all", "vec4[]", 16}}}),
            "S of 16, count at 0, all at 16");
}

TEST(BuiltType, IsPackedFromItsOffsetsAndStrides) {
  const Type light("Light", {{"power", "uint", 4}}, 8);
  const Type scene("Scene", {{"lights", light.array(2, 12), 8}, {"id", "uint", 0}});
  const HostType& type = *value_of(scene.description());
  const CopyPlan plan = value_of(CopyPlan::match(type, value_of(lay_out(type, Packing::std430))));
  const std::array<std::uint32_t, 8> value{1, 0, 0, 2, 0, 0, 3, 0};
  std::array<std::uint32_t, 3> packed{};
  ASSERT_EQ(plan.packed_size(value.data()), sizeof packed);
  plan.pack(reinterpret_cast<std::byte*>(packed.data()), value.data());
  EXPECT_THAT(packed, ElementsAre(2, 3, 1));
}

TEST(BuiltType, NamesEachMistakeInAStruct) {
  const auto expect = [](const std::vector<TypeMember>& members, std::string_view word,
                         std::uint32_t size = 0) {
    expect_error(Type("S", members, size).description(), invalid_argument, {"type 'S'", word});
  };
  expect({}, "needs a member");
  expect({{"a", "float"}, {"a", "int"}}, "two members are named 'a'");
  expect({{"", "float"}}, "''");
  expect({{"a.b", "float"}}, "'a.b'");
  expect({{"a[0]", "float"}}, "'a[0]'");
  expect({{"a", Type()}}, "member 'a'");
  expect({{"a", Type("Inner", {{"b", "vec5"}}).array(2)}}, "'vec5'");
  expect({{"a", "vec2", 4}, {"b", "vec2", 0}}, "'a' starts at 4");
  expect({{"a", "float[]"}, {"b", "float"}}, "not the last");
  expect({{"a", "vec4"}}, "16 bytes of its 8", 8);
}

TEST(BuiltType, NamesEachMistakeInAnArray) {
  expect_error(Type("vec3").array(2, 8).description(), invalid_argument, {"8", "12", "vec3"});
  expect_error(Type("float[2][]").description(), invalid_argument, {"runtime array"});
  expect_error(Type().array(2).description(), invalid_argument, {"empty"});
  EXPECT_TRUE(Type().empty());
  EXPECT_FALSE(Type("vec5").empty());
}

TEST(BuiltType, HasLimits) {
  EXPECT_EQ(summary("vec4[134217728]"), "vec4[134217728] of 2147483648");
  expect_error(Type("vec4[134217729]").description(), limit_exceeded, {"2147483664"});
  expect_error(Type("float").array(UINT32_MAX, UINT32_MAX).description(), limit_exceeded);
  expect_error(Type("S", {{"a", "vec4", UINT32_MAX}}).description(), limit_exceeded);
  expect_error(Type("S", {{"a", "vec4"}}, UINT32_MAX).description(), limit_exceeded);

  Type deep = "float";
  for (int depth = 0; depth < 64; ++depth) deep = deep.array(1);
  EXPECT_TRUE(deep.description());
  expect_error(deep.array(1).description(), limit_exceeded, {"64 deep"});

  Type wide = "bool";
  for (int depth = 0; depth < 15; ++depth) wide = Type("Pair", {{"a", wide}, {"b", wide}});
  EXPECT_TRUE(wide.description());
  expect_error(Type("Pair", {{"a", wide}, {"b", wide}}).description(), limit_exceeded, {"100000"});
}

TEST(BuiltType, OwnsItsNames) {
  std::string name = "a name that is too long to lie in the string itself";
  const std::string kept = name;
  const Type type(name, {{name, "float"}});
  name.assign(name.size(), '?');
  EXPECT_EQ(summary(type), kept + " of 4, " + kept + " at 0");
}

}  // namespace
}  // namespace ferry::test::type_test
