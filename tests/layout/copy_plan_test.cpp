// Matching and packing against blocks as a real compiler lays them out.
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/describe.hpp>
#include <ferry/layout/dump.hpp>
#include <ferry/shader/shader.hpp>

#include <glm/ext/vector_float1.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cstring>
#include <map>

#include "support/results.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::copy_plan_test {
namespace {

ShaderType block(const std::string& members, const std::string& packing = "std140",
                 DebugInfo debug = DebugInfo::names) {
  const std::string source = R"(#version 460
    #extension GL_EXT_scalar_block_layout : enable
    #extension GL_EXT_shader_explicit_arithmetic_types : enable
    struct One { float x; };
    layout(set = 0, binding = 0, )" +
                             packing + ") readonly buffer B {" + members + "} b;\nvoid main() {}";
  const auto words = compile(Stage::fragment, source, {.debug = debug});
  return value_of(Shader::read(words, Language::glsl)).resources().resources.at(0).block.value();
}

/// Packs into exactly the room that the plan asks for, between guard bytes.
template <class T>
std::vector<std::byte> pack(const T& value, const ShaderType& target) {
  const CopyPlan plan = value_of(CopyPlan::match(host_type<T>, target));
  constexpr std::byte poison{0xFF};
  const std::size_t size = plan.packed_size(&value);
  std::vector<std::byte> bytes(size + 32, poison);
  plan.pack(bytes.data(), &value);
  EXPECT_EQ(std::count(bytes.end() - 32, bytes.end(), poison), 32);
  bytes.resize(size);
  if (!plan.has_runtime_array()) {
    std::vector<std::byte> padded((size + 15) / 16 * 16 + 32, poison);
    plan.pack_padded(padded.data(), &value);
    EXPECT_EQ(std::count(padded.end() - 32, padded.end(), poison), 32);
    EXPECT_EQ(dump(target, padded), dump(target, bytes));
  }
  return bytes;
}

template <class T>
void expect_at(const std::vector<std::byte>& bytes, const std::map<std::size_t, T>& expected) {
  for (const auto& [offset, value] : expected) {
    ASSERT_LE(offset + sizeof(T), bytes.size());
    T found{};
    std::memcpy(&found, &bytes[offset], sizeof found);
    EXPECT_EQ(found, value) << "at offset " << offset;
  }
}

template <class T>
bool is_verbatim(const ShaderType& target) {
  return value_of(CopyPlan::match(host_type<T>, target)).is_verbatim();
}

template <class T>
void expect_refused(const ShaderType& target, ErrorCode code,
                    std::initializer_list<std::string_view> words) {
  expect_error(CopyPlan::match(host_type<T>, target), code, words);
}

struct Three {
  glm::vec3 a, b, c;
};
FERRY_FIELDS(Three, a, b, c);

struct Pair {
  glm::vec3 a;
  float b;
};
FERRY_FIELDS(Pair, a, b);

TEST(CopyPlan, Vec3IsAlignedTo16ButOccupies12) {
  const ShaderType three = block("vec3 a; vec3 b; vec3 c;");
  expect_at<float>(pack(Three{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, three),
                   {{0, 1}, {8, 3}, {16, 4}, {32, 7}, {40, 9}});
  EXPECT_FALSE(is_verbatim<Three>(three));
  EXPECT_TRUE(is_verbatim<Three>(block("vec3 a; vec3 b; vec3 c;", "scalar")));
  EXPECT_TRUE(is_verbatim<Pair>(block("vec3 a; float b;")));
}

struct Counted {
  float a[3];
  int b;
};
FERRY_FIELDS(Counted, a, b);

TEST(CopyPlan, ScalarArraysTakeTheShadersStride) {
  const auto bytes = pack(Counted{{1, 2, 3}, 4}, block("float a[3]; int b;"));
  expect_at<float>(bytes, {{0, 1}, {16, 2}, {32, 3}});
  expect_at<int>(bytes, {{48, 4}});
  EXPECT_TRUE(is_verbatim<Counted>(block("float a[3]; int b;", "std430")));
}

template <class A, class B>
struct Two {
  A a;
  B b;
};
using Mat3Float = Two<glm::mat3, float>;
using Mat3x2Float = Two<glm::mat3x2, float>;
using IntMat4 = Two<int, glm::mat4>;
FERRY_FIELDS(Mat3Float, a, b);
FERRY_FIELDS(Mat3x2Float, a, b);
FERRY_FIELDS(IntMat4, a, b);

TEST(CopyPlan, MatrixColumnsTakeTheShadersStride) {
  expect_at<float>(pack(Mat3Float{{1, 2, 3, 4, 5, 6, 7, 8, 9}, 10}, block("mat3 a; float b;")),
                   {{0, 1}, {16, 4}, {32, 7}, {40, 9}, {48, 10}});
  const Mat3x2Float wide{{1, 2, 3, 4, 5, 6}, 7};
  expect_at<float>(pack(wide, block("mat3x2 a; float b;")), {{16, 3}, {32, 5}, {48, 7}});
  expect_at<float>(pack(wide, block("mat3x2 a; float b;", "std430")), {{8, 3}, {16, 5}, {24, 7}});
  expect_at<float>(pack(IntMat4{1, glm::mat4(2)}, block("int a; mat4 b;")), {{16, 2}, {76, 2}});
}

struct Rows {
  float m[2][4];  // the last of each row is padding
};
FERRY_MATRIX(Rows, float, 3, 2, row_major);

struct Vec2 {
  float x, y;
};
FERRY_FIELDS(Vec2, x, y);

struct Packed3 {
  float v[4];
};
FERRY_VECTOR(Packed3, float, 3);

TEST(CopyPlan, TheHostsOwnMathsTypesWork) {
  const Rows rows{{{1, 2, 3, 0}, {4, 5, 6, 0}}};
  expect_at<float>(pack(rows, block("mat3x2 m;")),
                   {{0, 1}, {4, 4}, {16, 2}, {20, 5}, {32, 3}, {36, 6}});
  EXPECT_TRUE(is_verbatim<Rows>(block("layout(row_major) mat3x2 m;")));

  const std::map<std::size_t, float> columns{{0, 1}, {4, 2}, {16, 3}, {20, 4}};
  expect_at(pack(std::array<Vec2, 2>{{{1, 2}, {3, 4}}}, block("mat2 m;")), columns);
  expect_at(pack(std::array<float, 4>{1, 2, 3, 4}, block("mat2 m;")), columns);
  expect_at(pack(glm::mat2(1, 2, 3, 4), block("vec2 columns[2];")), columns);
  EXPECT_EQ(pack(Packed3{{1, 2, 3, 4}}, block("vec3 v;")).size(), 12);
}

struct Half {
  std::uint16_t bits;
};
FERRY_SCALAR(Half, f16);

enum class Kind { second = 2 };

struct Numbers {
  std::int8_t tiny;
  std::uint16_t small;
  Kind kind;
  bool flag;
  double wide;
  Half brief;
  std::int32_t longer;
};
FERRY_FIELDS(Numbers, tiny, small, kind, flag, wide, brief, longer);

TEST(CopyPlan, NarrowIntegersEnumsAndBoolAreWidened) {
  const auto bytes = pack(Numbers{-3, 65000, Kind::second, true, 0.1, {0x3C00}, -5},
                          block("int tiny; uint small; uint kind; bool flag; double wide; "
                                "int64_t longer; float16_t brief;",
                                "std430"));
  expect_at<std::int32_t>(bytes, {{0, -3}, {4, 65000}, {8, 2}, {12, 1}});
  expect_at<double>(bytes, {{16, 0.1}});
  expect_at<std::int64_t>(bytes, {{24, -5}});
  expect_at<std::uint16_t>(bytes, {{32, 0x3C00}});
}

struct Base {
  float inherited;
};
struct Derived : Base {
  float spare;
  float own;
};
FERRY_FIELDS(Derived, inherited, spare, own);

TEST(CopyPlan, MembersMayBeInheritedSpareOrInAnotherOrder) {
  const Derived value{{1}, 2, 3};
  expect_at<float>(pack(value, block("float own; float inherited;")), {{0, 3}, {4, 1}});
  expect_at<float>(pack(value, block("float inherited; float own;")), {{0, 1}, {4, 3}});
}

struct Large {
  glm::vec4 a;
  glm::mat4 spare;
};
FERRY_FIELDS(Large, a, spare);

TEST(CopyPlan, AStructLargerThanItsBlockIsNotCopiedWhole) {
  EXPECT_FALSE(is_verbatim<Large>(block("vec4 a;")));
  EXPECT_EQ(pack(Large{}, block("vec4 a;")).size(), 16);
}

struct One {
  float x;
};
FERRY_FIELDS(One, x);
using FloatOne = Two<float, One>;
FERRY_FIELDS(FloatOne, a, b);

TEST(CopyPlan, NestedStructsTakeTheShadersOffsets) {
  expect_at<float>(pack(FloatOne{1, {2}}, block("float a; One b;")), {{0, 1}, {16, 2}});
  expect_at<float>(pack(FloatOne{1, {2}}, block("float a; One b;", "std430")), {{0, 1}, {4, 2}});
}

TEST(CopyPlan, ABlockThatOnlyWrapsAStructIsFilledByThatStruct) {
  for (const DebugInfo debug : {DebugInfo::names, DebugInfo::stripped}) {
    expect_at<float>(pack(One{5}, block("One wrapped;", "std140", debug)), {{0, 5}});
  }
}

TEST(CopyPlan, ASequenceIsRepackedElementByElement) {
  const std::vector<glm::vec3> points{{1, 2, 3}, {4, 5, 6}};
  const auto bytes = pack(points, block("vec3 points[];", "std430"));
  EXPECT_EQ(bytes.size(), 32);
  expect_at<float>(bytes, {{0, 1}, {16, 4}, {24, 6}});
  EXPECT_EQ(pack(points, block("vec3 points[];", "scalar")).size(), 24);
}

struct Lamp {
  glm::vec3 position;
  bool on;
  float spare;
};
FERRY_FIELDS(Lamp, position, on, spare);

TEST(CopyPlan, AMillionElementsAreRepackedAndUnpacked) {
  constexpr std::uint32_t count = 1'000'000;
  const ShaderType lamps{.kind = ShaderType::Kind::array,
                         .stride = 16,
                         .count = count,
                         .members = {{.type = block("vec3 position; bool on;")}}};
  const CopyPlan plan = value_of(CopyPlan::match(host_type<Lamp[1000 * 1000]>, lamps));
  std::vector<Lamp> values(count, {{1, 2, 3}, false, 4});
  values.back() = {{5, 6, 7}, true, 8};
  std::vector<std::byte> bytes(plan.fixed_size(), std::byte{0xFF});
  plan.pack(bytes.data(), values.data());
  expect_at<float>(bytes, {{16, 1}, {15'999'984, 5}, {15'999'992, 7}});
  expect_at<std::uint32_t>(bytes, {{12, 0}, {15'999'996, 1}});

  values.back() = {{}, false, 9};
  plan.unpack(bytes.data(), values.data());
  EXPECT_EQ(values.back().position, glm::vec3(5, 6, 7));
  EXPECT_TRUE(values.back().on);
  EXPECT_EQ(values.back().spare, 9);
}

// A step for each element would take 16 GB.
TEST(CopyPlan, APlanDoesNotGrowWithItsArrays) {
  const ShaderType huge = block("bool flags[1000][1000][500];", "std430");
  EXPECT_EQ(value_of(CopyPlan::match(host_type<bool[1000][1000][500]>, huge)).fixed_size(),
            2'000'000'000);
  expect_refused<bool[1000][1000][4]>(huge, ErrorCode::type_mismatch, {"bool[4]", "uint[500]"});
}

TEST(CopyPlan, AVectorOfOneFillsANumber) {
  expect_at<float>(pack(glm::vec<1, float>(3), block("float x;")), {{0, 3}});
}

TEST(CopyPlan, AMissingMemberIsNamedOnBothSides) {
  expect_refused<Pair>(block("vec3 a; float gloss;"), ErrorCode::missing_member,
                       {"float B.gloss", "FERRY_FIELDS(Pair)", "a, b"});
  expect_refused<One>(block("float y;"), ErrorCode::missing_member, {"B.y", "One"});
}

TEST(CopyPlan, AWrongTypeIsNamedOnBothSides) {
  constexpr ErrorCode wrong = ErrorCode::type_mismatch;
  expect_refused<Pair>(block("vec4 a;"), wrong, {"vec3 Pair.a", "vec4 B.a"});
  expect_refused<Pair>(block("ivec3 a;"), wrong, {"vec3 Pair.a", "ivec3 B.a"});
  expect_refused<Pair>(block("double b;"), wrong, {"float Pair.b", "double B.b"});
  expect_refused<Counted>(block("uint b;"), wrong, {"int Counted.b", "uint B.b"});
  expect_refused<Counted>(block("int16_t b;"), wrong, {"int Counted.b", "int16_t B.b"});
  expect_refused<Counted>(block("float a[4];"), wrong, {"float[3] Counted.a", "float[4] B.a"});
  expect_refused<Counted>(block("int a[3];"), wrong, {"float Counted.a[0]", "int B.a[0]"});
  expect_refused<Counted>(block("float a[];"), wrong, {"float[] B.a", "std::span"});
  expect_refused<Mat3x2Float>(block("mat2x3 a;"), wrong, {"mat3x2", "mat2x3 B.a"});
  expect_refused<Numbers>(block("float flag;"), wrong, {"bool Numbers.flag", "float B.flag"});
  expect_refused<glm::mat4>(block("mat4 a; mat4 b;"), wrong, {"mat4 value", "B"});
}

TEST(CopyPlan, WithoutNamesTheMembersMustBeExactlyTheBlocks) {
  const auto stripped = [](const std::string& members) {
    return block(members, "std140", DebugInfo::stripped);
  };
  expect_at<float>(pack(Pair{{1, 2, 3}, 4}, stripped("vec3 x; float y;")), {{8, 3}, {12, 4}});
  expect_refused<Pair>(stripped("vec3 x;"), ErrorCode::ambiguous, {"by order", "a, b"});
  expect_refused<Pair>(stripped("vec3 x; float y; float z;"), ErrorCode::missing_member,
                       {"3 members"});
  expect_refused<Pair>(stripped("float x; vec3 y;"), ErrorCode::type_mismatch, {"Pair.a", "#0"});
}

struct Twins {
  float a, b;
};
FERRY_FIELDS(Twins, a, b);

TEST(CopyPlan, StrippingKeepsMembersThatAreDeclaredOutOfOrder) {
  const std::string members = "layout(offset = 4) float a; layout(offset = 0) float b;";
  for (const DebugInfo debug : {DebugInfo::names, DebugInfo::stripped}) {
    expect_at<float>(pack(Twins{1, 2}, block(members, "std140", debug)), {{4, 1}, {0, 2}});
  }
  expect_refused<Pair>(block(members, "std140", DebugInfo::stripped), ErrorCode::type_mismatch,
                       {"Pair.a", "#0"});
}

TEST(HostType, EqualDescriptionsAtDifferentAddressesAreOneType) {
  const HostType copy = host_type<Pair>;
  EXPECT_TRUE(same_type(copy, host_type<Pair>));
  EXPECT_FALSE(same_type(host_type<Pair>, host_type<Counted>));
  EXPECT_FALSE(same_type(host_type<glm::vec4>, host_type<glm::ivec4>));
}

// As many members as the macro promises.
#define FERRY_TEST_4(p) p##a, p##b, p##c, p##d
#define FERRY_TEST_16(p) \
  FERRY_TEST_4(p##a), FERRY_TEST_4(p##b), FERRY_TEST_4(p##c), FERRY_TEST_4(p##d)
#define FERRY_TEST_64(p) \
  FERRY_TEST_16(p##a), FERRY_TEST_16(p##b), FERRY_TEST_16(p##c), FERRY_TEST_16(p##d)
#define FERRY_TEST_256 FERRY_TEST_64(a), FERRY_TEST_64(b), FERRY_TEST_64(c), FERRY_TEST_64(d)
struct Many {
  float FERRY_TEST_256;
};
FERRY_FIELDS(Many, FERRY_TEST_256);
static_assert(host_type<Many>.fields.size() == 256 && host_type<Many>.fields[255].offset == 1020);

}  // namespace
}  // namespace ferry::test::copy_plan_test
