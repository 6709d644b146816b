// What the describing macros make of users' types, as the bytes that a block receives.
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/describe.hpp>
#include <ferry/layout/dump.hpp>
#include <ferry/layout/packing.hpp>

#include <gmock/gmock.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>

#include <array>
#include <limits>

#include "support/results.hpp"

namespace ferry::test::describe_test {
namespace {

using Floats = std::vector<float>;
using testing::ElementsAre;

/// The numbers of a block without padding that has the layout of a `Block`, filled from `value`.
template <class Block, class T>
Floats packed_as(const T& value) {
  const ShaderType block = value_of(lay_out(host_type<Block>, Packing::scalar));
  Floats numbers(block.size() / sizeof(float));
  value_of(CopyPlan::match(host_type<T>, block))
      .pack(std::as_writable_bytes(std::span(numbers)).data(), &value);
  return numbers;
}

/// Numbers a matrix from 1, column after column, and expects it to arrive so.
template <int N, class T, class Element>
void expect_arrives(Element element) {
  T matrix{};
  Floats expected;
  for (int i = 0; i < N * N; ++i)
    element(matrix, i / N, i % N) = expected.emplace_back(static_cast<float>(i + 1));
  EXPECT_EQ((packed_as<glm::mat<N, N, float>>(matrix)), expected) << sizeof(T) << " bytes";
}

struct alignas(16) Column {
  float at[3];
};

struct alignas(16) TailPadded {
  float m[9];
};
FERRY_MATRIX(TailPadded, float, 3, 3, column_major);
struct Flagged {
  float m[4][4];
  int flags;
};
FERRY_MATRIX(Flagged, float, 4, 4, column_major);
struct WithScale {
  std::array<std::array<float, 3>, 3> m;
  float scale[3];
};
FERRY_MATRIX(WithScale, float, 3, 3, column_major);
struct PaddedColumns {
  float m[3][4];
};
FERRY_MATRIX(PaddedColumns, float, 3, 3, column_major);
struct PaddedRowsAndFlag {
  float m[3][4];
  bool dirty;
};
FERRY_MATRIX(PaddedRowsAndFlag, float, 3, 3, row_major);
struct Basis {
  Column right, up, forward;
  int owner;
};
FERRY_MATRIX(Basis, float, 3, 3, column_major);
struct Wrapped {
  glm::mat3 m;
  double time;
};
FERRY_MATRIX(Wrapped, float, 3, 3, column_major);
class Subscripted {
 public:
  Column& operator[](int column) { return columns_[column]; }

 private:
  Column columns_[3]{};
};
FERRY_MATRIX(Subscripted, float, 3, 3, column_major);
struct FlatWithPadding {
  float m[12];
};
FERRY_MATRIX(FlatWithPadding, float, 3, 3, column_major, 16);

TEST(Describe, AMatrixArrivesWhateverElseItsTypeHolds) {
  const auto in_m = [](auto& matrix, int column, int row) -> float& {
    return *(std::data(*(std::data(matrix.m) + column)) + row);
  };
  expect_arrives<3, TailPadded>([](auto& t, int c, int r) -> float& { return t.m[3 * c + r]; });
  expect_arrives<4, Flagged>(in_m);
  expect_arrives<3, WithScale>(in_m);
  expect_arrives<3, PaddedColumns>(in_m);
  expect_arrives<3, PaddedRowsAndFlag>([](auto& t, int c, int r) -> float& { return t.m[r][c]; });
  expect_arrives<3, Basis>([](auto& t, int c, int r) -> float& {
    return (c == 0 ? t.right : c == 1 ? t.up : t.forward).at[r];
  });
  expect_arrives<3, Wrapped>([](auto& t, int c, int r) -> float& { return t.m[c][r]; });
  expect_arrives<3, Subscripted>([](auto& t, int c, int r) -> float& { return t[c].at[r]; });
  expect_arrives<3, FlatWithPadding>(
      [](auto& t, int c, int r) -> float& { return t.m[4 * c + r]; });
}

struct Transform : glm::mat4 {
  bool dirty = false;
};
struct Labelled : glm::mat3 {
  std::string type;
};
struct alignas(64) Aligned : glm::mat3 {};
struct Weighted : glm::vec3 {
  int id = 0;
  float w = 9;
};
struct Box : glm::vec2 {
  float w = 9;
  float h = 9;
};

TEST(Describe, ATypeThatDerivesFromGlmFillsWhatItsBaseDoes) {
  const auto subscript = [](auto& matrix, int column, int row) -> float& {
    return matrix[column][row];
  };
  expect_arrives<4, Transform>(subscript);
  expect_arrives<3, Labelled>(subscript);
  expect_arrives<3, Aligned>(subscript);
  const std::array weighted{Weighted{{1, 2, 3}}, Weighted{{4, 5, 6}}};
  EXPECT_THAT(packed_as<glm::vec3[2]>(weighted), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(packed_as<glm::vec2>(Box{{1, 2}}), ElementsAre(1, 2));
  EXPECT_EQ(to_string(host_type<Weighted>), "vec3");
}

struct Quat {
  float w, x, y, z;
};
FERRY_FIELDS(Quat, w, x, y, z);
struct Bgr {
  float b, g, r;
};
FERRY_FIELDS(Bgr, b, g, r);
struct Renamed {
  float down, across;
};
FERRY_FIELDS(Renamed, (down, "y"), (across, "x"));
struct Rect {
  float x, y, w, h;
};
FERRY_FIELDS(Rect, x, y, w, h);
struct Tinted {
  glm::vec3 tint;
};
FERRY_FIELDS(Tinted, tint);

TEST(Describe, NamedComponentsFillAVectorByTheirNames) {
  EXPECT_THAT(packed_as<glm::vec4>(Quat{.w = 4, .x = 1, .y = 2, .z = 3}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(packed_as<glm::vec3>(Bgr{3, 2, 1}), ElementsAre(1, 2, 3));
  EXPECT_THAT(packed_as<glm::vec2>(Renamed{2, 1}), ElementsAre(1, 2));
  EXPECT_THAT(packed_as<glm::mat2>(std::array{Renamed{2, 1}, Renamed{4, 3}}),
              ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(packed_as<Tinted>(Bgr{3, 2, 1}), ElementsAre(1, 2, 3)) << "a block with one member";
  EXPECT_THAT(packed_as<glm::vec4>(Rect{1, 2, 3, 4}), ElementsAre(1, 2, 3, 4))
      << "other names keep their order";
  EXPECT_THAT(packed_as<Quat>(Quat{4, 1, 2, 3}), ElementsAre(4, 1, 2, 3))
      << "and it fills a struct";
}

struct SpanFirst {
  std::span<const float> numbers;
  float last;
};
FERRY_FIELDS(SpanFirst, numbers, last);

TEST(Describe, ARefusalGivesItsTrueReason) {
  const ShaderType vector = value_of(lay_out(host_type<glm::vec4>, Packing::std140));
  expect_error(CopyPlan::match(host_type<Bgr>, vector), ErrorCode::type_mismatch,
               {"vec4", "lists float b, float g, float r"});
  expect_error(lay_out(host_type<SpanFirst>, Packing::wgsl_uniform), ErrorCode::unsupported,
               {"SpanFirst.numbers", "last member"});
}

template <class T>
struct Range {
  T low, high;
};
template <class T>
FERRY_FIELDS(Range<T>, high, low);
template <class T, int N>
struct Pool {
  T items[std::size_t{N}];
  T spare;
};
template <class T, int N>
FERRY_FIELDS((Pool<T, N>), (spare, "first"), items);
template <class A, int N, class B>
struct Mixed {
  A a;
  B b;
};
FERRY_FIELDS(Mixed<float, 2, float>, (b, "first"), a);
template <class T, int N>
struct Numbers {
  T at[std::size_t{N}];
};
template <class T, int N>
FERRY_VECTOR((Numbers<T, N>), T, N);

TEST(Describe, TakesTemplates) {
  EXPECT_THAT(packed_as<Range<float>>(Range<float>{1, 2}), ElementsAre(2, 1));
  using Nested = Range<Pool<float, 2>>;
  EXPECT_THAT(packed_as<Nested>(Nested{{{1, 2}, 3}, {{4, 5}, 6}}), ElementsAre(6, 4, 5, 3, 1, 2));
  using Both = Mixed<float, 2, float>;
  EXPECT_THAT(packed_as<Both>(Both{1, 2}), ElementsAre(2, 1));
  EXPECT_EQ(host_type<Both>.name, "Mixed<float, 2, float>");
  EXPECT_THAT(packed_as<glm::vec3>(Numbers<float, 3>{1, 2, 3}), ElementsAre(1, 2, 3));
}

TEST(Describe, ADumpSpellsFloatsInTheShortestWayThatReadsBack) {
  const ShaderType block = value_of(lay_out(host_type<Range<float>>, Packing::scalar));
  const auto expect_spelled = [&](float number, const std::string& digits) {
    const std::array numbers{number, 0.0F};
    EXPECT_THAT(dump(block, std::as_bytes(std::span(numbers))),
                testing::HasSubstr("= " + digits + "\n"));
  };
  expect_spelled(0.1F, "0.1");
  expect_spelled(100, "100");
  expect_spelled(-0.0F, "-0");
  expect_spelled(1e-7F, "1e-07");
  expect_spelled(3.4028235e38F, "3.4028235e+38");
  expect_spelled(16777216, "16777216");
  expect_spelled(1.0F / 3, "0.33333334");
  expect_spelled(-std::numeric_limits<float>::infinity(), "-inf");
}

}  // namespace
}  // namespace ferry::test::describe_test
