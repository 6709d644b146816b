// The rules of each packing: lay_out(), and the check that a struct already follows them.
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/exact.hpp>

#include <glm/matrix.hpp>

#include <cstring>

#include "random/random_type.hpp"
#include "random/random_value.hpp"
#include "support/results.hpp"

namespace ferry::test::packing_test {
namespace {

using enum Packing;
using Offsets = std::vector<std::uint32_t>;

template <class T>
Offsets offsets(Packing packing) {
  Offsets all;
  for (const ShaderMember& member : value_of(lay_out(host_type<T>, packing)).members) {
    all.push_back(member.offset);
  }
  return all;
}

/// What the check says; empty if it accepts.
template <class T>
std::string verdict(Packing packing) {
  const auto found = first_mismatch(host_type<T>, packing);
  return found ? std::string(found->message().view()) : "";
}

template <class A, class B>
struct Two {
  A a;
  B b;
};
#define FERRY_TEST_TWO(Name, ...) \
  using Name = Two<__VA_ARGS__>;  \
  FERRY_FIELDS(Name, a, b)

struct Three {
  glm::vec3 a, b, c;
};
FERRY_FIELDS(Three, a, b, c);
FERRY_TEST_TWO(Pair, glm::vec3, float);

FERRY_ASSERT_LAYOUT(Pair, std140);
FERRY_ASSERT_LAYOUT(Three, scalar);
static_assert(first_mismatch(host_type<Three>, std140)->in_cpp == 12);
static_assert(first_mismatch(host_type<Three>, std140)->in_shader == 16);

TEST(Packing, Vec3IsAlignedTo16ButOccupies12) {
  for (const Packing packing : {std140, std430, wgsl_uniform, wgsl_storage}) {
    EXPECT_EQ(offsets<Three>(packing), (Offsets{0, 16, 32}));
    EXPECT_EQ(verdict<Three>(packing),
              "Three.b: offset 12 in C++, 16 in " + std::string(to_string(packing)));
    EXPECT_EQ(offsets<Pair>(packing), (Offsets{0, 12}));
    EXPECT_EQ(verdict<Pair>(packing), "");
  }
  EXPECT_EQ(offsets<Three>(scalar), (Offsets{0, 12, 24}));
}

FERRY_TEST_TWO(Counted, float[3], int);

TEST(Packing, UniformArraysHaveAStrideOf16) {
  EXPECT_EQ(offsets<Counted>(std140), (Offsets{0, 48}));
  EXPECT_EQ(verdict<Counted>(std140), "Counted.a: array stride 4 in C++, 16 in std140");
  EXPECT_EQ(verdict<Counted>(wgsl_uniform), "Counted.a: array stride 4 in C++, 16 in wgsl_uniform");
  for (const Packing packing : {std430, scalar, wgsl_storage}) {
    EXPECT_EQ(offsets<Counted>(packing), (Offsets{0, 12}));
    EXPECT_EQ(verdict<Counted>(packing), "");
  }
}

FERRY_TEST_TWO(Square, glm::mat3, float);
FERRY_TEST_TWO(Wide, glm::mat3x2, float);
FERRY_TEST_TWO(Late, int, glm::mat4);

struct Rows {
  float m[4][4];
};
FERRY_MATRIX(Rows, float, 4, 4, row_major);

TEST(Packing, MatrixColumnsArePaddedButWgslDiffersFromStd140) {
  EXPECT_EQ(offsets<Square>(std140), (Offsets{0, 48}));
  EXPECT_EQ(verdict<Square>(std430), "Square.a: column stride 12 in C++, 16 in std430");
  EXPECT_EQ(verdict<Square>(scalar), "");
  EXPECT_EQ(offsets<Wide>(std140), (Offsets{0, 48}));
  EXPECT_EQ(offsets<Wide>(wgsl_uniform), (Offsets{0, 24}));
  EXPECT_EQ(verdict<Wide>(std140), "Wide.a: column stride 8 in C++, 16 in std140");
  EXPECT_EQ(verdict<Wide>(wgsl_uniform), "");
  EXPECT_EQ(verdict<Late>(std140), "Late.b: offset 4 in C++, 16 in std140");
  EXPECT_EQ(verdict<Rows>(std140), "value is not std140: it is stored row after row");
}

FERRY_TEST_TWO(Flagged, bool, float);
FERRY_TEST_TWO(Brief, std::int16_t, float);

TEST(Packing, BoolAndNarrowIntegersAreRefusedBySizeThoughTheOffsetsMatch) {
  EXPECT_EQ(offsets<Flagged>(scalar), (Offsets{0, 4}));
  EXPECT_EQ(verdict<Flagged>(std140), "Flagged.a: size 1 in C++, 4 in std140");
  EXPECT_EQ(verdict<Brief>(std430), "Brief.a: size 2 in C++, 4 in std430");
  EXPECT_EQ(verdict<glm::bvec4>(scalar), "value[0]: size 1 in C++, 4 in scalar");
}

struct One {
  float x;
};
FERRY_FIELDS(One, x);

struct Nested {
  float before;
  One inner;
  float after;
};
FERRY_FIELDS(Nested, before, inner, after);

struct Padded {
  float before;
  alignas(16) One inner;
  alignas(16) float after;
};
FERRY_FIELDS(Padded, before, inner, after);

TEST(Packing, NestedStructsRoundUpTo16InUniforms) {
  for (const Packing packing : {std140, wgsl_uniform}) {
    EXPECT_EQ(offsets<Nested>(packing), (Offsets{0, 16, 32}));
    EXPECT_EQ(verdict<Padded>(packing), "");
  }
  EXPECT_EQ(verdict<Nested>(std140), "Nested.inner: offset 4 in C++, 16 in std140");
  for (const Packing packing : {std430, scalar, wgsl_storage}) {
    EXPECT_EQ(offsets<Nested>(packing), (Offsets{0, 4, 8}));
    EXPECT_EQ(verdict<Nested>(packing), "");
  }
  EXPECT_EQ(verdict<Padded>(std430), "Padded.inner: offset 16 in C++, 4 in std430");
}

FERRY_TEST_TWO(Light, glm::vec4, float);
FERRY_TEST_TWO(Lit, Light[2], int);
FERRY_TEST_TWO(Deep, glm::vec4, Three[2]);

TEST(Packing, AnElementNeedsItsTailAndAPathNamesEachLevel) {
  EXPECT_EQ(verdict<Light>(std430), "");
  EXPECT_EQ(verdict<Lit>(std430), "Lit.a: element size with tail padding 20 in C++, 32 in std430");
  EXPECT_EQ(verdict<std::span<Light>>(std430),
            "value: element size with tail padding 20 in C++, 32 in std430");
  EXPECT_EQ(verdict<std::vector<Pair>>(std430), "");
  EXPECT_EQ(verdict<Deep>(std430), "Deep.b[0].b: offset 12 in C++, 16 in std430");
}

FERRY_TEST_TWO(Uneven, double, float);
FERRY_TEST_TWO(AfterUneven, Uneven, float);

TEST(Packing, ScalarPutsAMemberInTheTailOfAStruct) {
  EXPECT_EQ(verdict<AfterUneven>(scalar), "AfterUneven.b: offset 16 in C++, 12 in scalar");
  EXPECT_EQ(verdict<AfterUneven>(std430), "");
}

FERRY_TEST_TWO(Trailing, float, std::vector<glm::vec3>);
FERRY_TEST_TWO(Leading, std::span<float>, float);
FERRY_TEST_TWO(Wrapped, float, Trailing);

TEST(Packing, ATrailingSequenceIsARuntimeArray) {
  const ShaderMember last = value_of(lay_out(host_type<Trailing>, wgsl_storage)).members.back();
  EXPECT_EQ(to_string(last.type), "vec3[]");
  EXPECT_EQ(last.offset, 16);
  EXPECT_EQ(last.type.stride, 16);
  EXPECT_EQ(value_of(lay_out(host_type<std::span<float>>, std430)).stride, 4);
  EXPECT_EQ(footprint(host_type<Trailing>, wgsl_storage).alignment, 16);

  constexpr ErrorCode unsupported = ErrorCode::unsupported;
  expect_error(lay_out(host_type<Trailing>, wgsl_uniform), unsupported, {"Trailing.b", "uniform"});
  expect_error(lay_out(host_type<Leading>, std430), unsupported, {"Leading.a", "last member"});
  expect_error(lay_out(host_type<Wrapped>, std430), unsupported, {"Wrapped.b", "last member"});
  EXPECT_EQ(verdict<Leading>(std430),
            "Leading.a is not std430: its elements are not inside the struct");
}

TEST(Packing, ABlockHasAnAlignmentAndAPaddedSize) {
  EXPECT_EQ(footprint(host_type<Wide>, wgsl_storage).alignment, 8);
  EXPECT_EQ(footprint(host_type<Wide>, wgsl_storage).size, 32);
  EXPECT_EQ(footprint(host_type<One>, wgsl_storage).size, 4);
  EXPECT_EQ(footprint(host_type<One>, std140).size, 16);
}

TEST(Packing, WhatNoBlockCanHoldIsRefused) {
  constexpr ErrorCode unsupported = ErrorCode::unsupported;
  expect_error(lay_out(host_type<Uneven>, wgsl_storage), unsupported, {"Uneven.a", "64-bit"});
  EXPECT_EQ(verdict<Uneven>(wgsl_storage),
            "Uneven.a is not wgsl_storage: WGSL has no 64-bit numbers");
  expect_error(lay_out(host_type<glm::mat<2, 2, int>>, wgsl_storage), unsupported, {"f32 or f16"});
  expect_error(lay_out(host_type<std::array<float, 0>>, std430), unsupported, {"an element"});
  expect_error(lay_out(host_type<float[1 << 28]>, std140), ErrorCode::limit_exceeded,
               {"4294967296 bytes"});
}

/// Whether a shader would find each number of `value` in `bytes`.
bool holds(std::span<const std::byte> bytes, const RandomValue& value, const ShaderType& type,
           std::size_t offset = 0, const std::string& path = "") {
  using Kind = ShaderType::Kind;
  if (type.kind == Kind::scalar) {
    const std::size_t size = size_of(type.scalar);
    return offset + size <= bytes.size() &&
           std::memcmp(&bytes[offset], &value.numbers.at(path), size) == 0;
  }
  if (type.kind == Kind::structure) {
    return std::ranges::all_of(type.members, [&](const ShaderMember& member) {
      return holds(bytes, value, member.type, offset + member.offset, path + "." + member.names[0]);
    });
  }
  ShaderType part{.scalar = type.scalar};
  std::uint32_t count = type.rows;
  if (type.kind == Kind::matrix) {
    part = {.kind = Kind::vector, .scalar = type.scalar, .rows = type.rows};
    count = type.columns;
  } else if (type.kind == Kind::array) {
    part = type.element();
    count = type.count == 0 ? value.length : type.count;
  }
  const std::size_t stride = type.kind == Kind::vector ? part.size() : type.stride;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!holds(bytes, value, part, offset + i * stride, path + "[" + std::to_string(i) + "]"))
      return false;
  }
  return true;
}

TEST(Packing, RandomStructsArePackedUnpackedAndJudgedRightly) {
  const std::vector<std::uint64_t> all = seeds(2000);
  std::size_t exact_count = 0;
  for (const std::uint64_t seed : all) {
    Dice dice(seed);
    const Packing packing = dice.pick({std140, std430, scalar, wgsl_uniform, wgsl_storage});
    TypeOptions options{.numbers = dice.pick({6U, 40U, 200U}),
                        .wide = packing != wgsl_uniform && packing != wgsl_storage,
                        .halves = true,
                        .sequence = packing != wgsl_uniform && dice.one_in(5)};
    if (dice.one_in(2)) options.padded_for = packing;
    const RandomType type(dice, options);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", " + std::string(to_string(packing)) + ", " +
                 describe(type.host()));
    const ShaderType block = value_of(lay_out(type.host(), packing));
    const CopyPlan plan = value_of(CopyPlan::match(type.host(), block));
    const auto packed = [&](const RandomValue& value) {
      const std::size_t size = plan.packed_size(value.bytes.data());
      std::vector<std::byte> bytes(size + 16, std::byte{0xEE});
      plan.pack(bytes.data(), value.bytes.data());
      EXPECT_EQ(std::count(bytes.end() - 16, bytes.end(), std::byte{0xEE}), 16) << "overrun";
      bytes.resize(size);
      return bytes;
    };

    const RandomValue value(dice, type.host());
    ASSERT_TRUE(holds(packed(value), value, block));
    if (options.sequence) continue;
    RandomValue other(dice, type.host());
    plan.unpack(packed(value).data(), other.bytes.data());
    ASSERT_TRUE(holds(packed(other), value, block));
    if (!first_mismatch(type.host(), packing)) {
      ++exact_count;
      ASSERT_TRUE(holds(value.bytes, value, block));
    }
  }
  EXPECT_GE(exact_count, all.size() / 10);
}

}  // namespace
}  // namespace ferry::test::packing_test
