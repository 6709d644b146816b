// Unpadded C++ structs arrive right on every route. Each test reads back what the shader received.
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include <cstring>
#include <numeric>

#include "vulkan/rig.hpp"

namespace ferry::test::structs_test {
namespace {

class Structs : public RouteTest {
 protected:
  /// Draws twice, since the first draw of a loop and the later ones take different paths.
  template <class T>
  Row received(const std::string& members, const std::vector<std::string>& values, const T& value,
               const CompileOptions& options = {}) {
    const Probe probe{
        "struct One { float x; };\n"
        "layout(set = 0, binding = 0) uniform B {" +
            members + "} b;",
        "0", values};
    const Pipeline pipeline = rig.pipeline(
        rig.program(probe, {per_draw<T>(Slot{0, 0}, GetParam())}, DrawnBy::ferry, options));
    const Picture first = rig.batch(pipeline, [&](auto& batch) { batch.draw(triangle, value); });
    const Picture later = rig.batch(pipeline, [&](auto& batch) {
      batch.draw(triangle, T{});
      batch.draw(triangle, value);
    });
    EXPECT_EQ(first.pixels, later.pixels);
    return first.row(0, values.size());
  }

  Rig rig;
};

INSTANTIATE_TEST_SUITE_P(On, Structs, testing::ValuesIn(every_route), route_name);

struct Vectors {
  glm::vec3 a, b, c;
  float after;
};
FERRY_FIELDS(Vectors, a, b, c, after);

TEST_P(Structs, Vec3IsAlignedTo16ButOccupies12) {
  EXPECT_EQ(received("vec3 a; vec3 b; vec3 c; float after;",
                     {"vec4(b.a, 0)", "vec4(b.b, 0)", "vec4(b.c, b.after)"},
                     Vectors{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 10}),
            (Row{{1, 2, 3, 0}, {4, 5, 6, 0}, {7, 8, 9, 10}}));
}

struct Weights {
  float weights[3];
  int count;
};
FERRY_FIELDS(Weights, weights, count);

TEST_P(Structs, ScalarArraysHaveAStrideOf16) {
  EXPECT_EQ(
      received("float weights[3]; int count;",
               {"vec4(b.weights[0], b.weights[1], b.weights[2], b.count)"}, Weights{{1, 2, 3}, -4}),
      (Row{{1, 2, 3, -4}}));
}

struct Matrices {
  glm::mat3 square;
  float x;
  glm::mat3x2 wide;
  float y;
};
FERRY_FIELDS(Matrices, square, x, wide, y);

TEST_P(Structs, MatrixColumnsArePadded) {
  EXPECT_EQ(received("mat3 square; float x; mat3x2 wide; float y;",
                     {"vec4(b.square[0], b.x)", "vec4(b.square[1], b.y)", "vec4(b.square[2], 0)",
                      "vec4(b.wide[0], b.wide[1])", "vec4(b.wide[2], 0, 0)"},
                     Matrices{{1, 2, 3, 4, 5, 6, 7, 8, 9}, 10, {11, 12, 13, 14, 15, 16}, 17}),
            (Row{{1, 2, 3, 10}, {4, 5, 6, 17}, {7, 8, 9, 0}, {11, 12, 13, 14}, {15, 16, 0, 0}}));
}

struct Placed {
  int id;
  glm::mat4x3 model;
};
FERRY_FIELDS(Placed, id, model);

TEST_P(Structs, RowMajorMatricesKeepTheirMeaning) {
  EXPECT_EQ(received("int id; layout(row_major) mat4x3 model;",
                     {"vec4(b.model[0], b.id)", "vec4(b.model[3], 0)",
                      "vec4(b.model * vec4(0, 1, 10, 0), 0)"},
                     Placed{7, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}),
            (Row{{1, 2, 3, 7}, {10, 11, 12, 0}, {74, 85, 96, 0}}));
}

struct Flags {
  bool off;
  float x;
  bool on;
  glm::bvec2 pair;
};
FERRY_FIELDS(Flags, off, x, on, pair);

TEST_P(Structs, ABoolFillsAllFourBytes) {
  Flags flags;
  std::memset(static_cast<void*>(&flags), 0xFF, sizeof flags);
  flags.off = false;
  flags.x = 5;
  flags.on = true;
  flags.pair.x = false;
  flags.pair.y = true;
  EXPECT_EQ(received("bool off; float x; bool on; bvec2 pair;",
                     {"vec4(b.off, b.x, b.on, 0)", "vec4(b.pair, 0, 0)"}, flags),
            (Row{{0, 5, 1, 0}, {0, 1, 0, 0}}));
}

struct One {
  float x;
};
FERRY_FIELDS(One, x);

struct Nested {
  float before;
  One inner;
  float after;
  std::array<One, 2> more;
};
FERRY_FIELDS(Nested, before, inner, after, more);

TEST_P(Structs, NestedStructsRoundUpTo16) {
  const std::string members = "float before; One inner; float after; One more[2];";
  const std::vector<std::string> values{"vec4(b.before, b.inner.x, b.after, 0)",
                                        "vec4(b.more[0].x, b.more[1].x, 0, 0)"};
  const Nested value{1, {2}, 3, {{{4}, {5}}}};
  const Row expected{{1, 2, 3, 0}, {4, 5, 0, 0}};
  EXPECT_EQ(received(members, values, value), expected);
  EXPECT_EQ(received(members, values, value, {.debug = DebugInfo::stripped}), expected);
}

enum class Mode : std::uint8_t { flat, glossy = 200 };
enum class Side : std::int16_t { back = -1, both };

struct Untidy {
  std::string note;
  float colour[4];
  Side side;
  glm::quat turn;
  Mode mode;
};
FERRY_FIELDS(Untidy, (colour, "tint"), side, turn, mode);

TEST_P(Structs, MembersMatchByNameInAnyOrder) {
  EXPECT_EQ(
      received(
          "uint mode; vec4 turn; int side; vec4 tint;",
          {"b.tint", "b.turn", "vec4(b.mode, b.side, 0, 0)"},
          Untidy{"not for shaders", {1, 2, 3, 4}, Side::back, glm::quat(8, 5, 6, 7), Mode::glossy}),
      (Row{{1, 2, 3, 4}, {5, 6, 7, 8}, {200, -1, 0, 0}}));
}

TEST_P(Structs, ABareMatrixFillsABlockWithOneMember) {
  EXPECT_EQ(received("mat2 m;", {"vec4(b.m[0], b.m[1])"}, glm::mat2(1, 2, 3, 4)),
            (Row{{1, 2, 3, 4}}));
}

TEST_P(Structs, ExplicitOffsetsAreFollowed) {
  EXPECT_EQ(
      received("layout(offset = 20) int id; layout(offset = 64) mat4x3 model;",
               {"vec4(b.model[2], b.id)"}, Placed{7, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}),
      (Row{{7, 8, 9, 7}}));
}

// HLSL's matrices are transposed in SPIR-V, and its default order is decorated RowMajor.
TEST_P(Structs, HlslMatricesKeepTheirMeaning) {
  const auto vertex = compile(Stage::vertex, R"(
    float4 main(uint i : SV_VertexID) : SV_Position {
      return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
    })",
                              {.hlsl = true});
  for (const std::string order : {"column_major", "row_major"}) {
    const auto fragment = compile(
        Stage::fragment, "cbuffer B : register(b0) { int id; " + order + R"( float3x4 model; };
      float4 main() : SV_Target { return float4(mul(model, float4(0, 1, 10, 0)), id); })",
        {.hlsl = true});
    const Pipeline pipeline = rig.pipeline(rig.context().program(
        DrawnBy::ferry, {vertex, fragment}, {per_draw<Placed>("B", GetParam())}));
    const Picture picture = rig.batch(pipeline, [](auto& batch) {
      batch.draw(triangle, Placed{7, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}});
    });
    EXPECT_EQ(picture.row(0), (Row{{74, 85, 96, 7}})) << order;
  }
}

TEST(StorageBlocks, FollowStd430) {
  Rig rig;
  const Probe probe{R"(struct One { float x; };
    layout(set = 0, binding = 0, std430) readonly buffer W { float weights[3]; int count; } w;
    layout(set = 0, binding = 1, std430) readonly buffer N { float before; One inner; float after; One more[2]; } n;)",
                    "0",
                    {"vec4(w.weights[0], w.weights[1], w.weights[2], w.count)",
                     "vec4(n.before, n.inner.x, n.after, n.more[1].x)"}};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_frame<Weights>("w"), per_draw<Nested>("n")}));
  const Picture picture = rig.batch(pipeline, [](auto& batch) {
    batch.set(Weights{{1, 2, 3}, 4});
    batch.draw(triangle, Nested{5, {6}, 7, {{{8}, {9}}}});
  });
  EXPECT_EQ(picture.row(0, 2), (Row{{1, 2, 3, 4}, {5, 6, 7, 9}}));
}

struct Light {
  glm::vec3 position;
  bool on;
};
FERRY_FIELDS(Light, position, on);

struct Lights {
  int row;
  std::vector<Light> lights;
};
FERRY_FIELDS(Lights, row, lights);

TEST(StorageBlocks, ASequenceFillsARuntimeArrayAndSetsItsLength) {
  Rig rig;
  const Probe probe{
      R"(struct Light { vec3 position; bool on; };
    layout(set = 0, binding = 0, std430) readonly buffer L { int row; Light lights[]; } l;
    layout(set = 0, binding = 1, std430) readonly buffer F { float numbers[]; } f;
    vec4 last_light() {
      int i = l.lights.length() - 1;
      return i < 0 ? vec4(0) : vec4(l.lights[i].position, l.lights[i].on);
    }
    float last_number() { return f.numbers.length() == 0 ? 0 : f.numbers[f.numbers.length() - 1]; })",
      "l.row",
      {"last_light()", "vec4(l.lights.length(), f.numbers.length(), last_number(), 0)"}};
  for (const Route route : {Route::uniform, Route::dynamic}) {
    const Pipeline pipeline = rig.pipeline(rig.program(
        probe, {per_draw<Lights>("l", route), per_frame<std::span<const float>>("f", route)}));
    std::vector<float> numbers(300'001);  // more than a page
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      batch.set(numbers);
      Lights lights{0, {{{1, 2, 3}, false}, {{4, 5, 6}, true}}};
      batch.draw(triangle, lights);
      lights.row = 1;
      lights.lights[1].position.x = 40;
      batch.set(std::span(numbers).first(3));
      batch.draw(triangle, lights);
      batch.set(std::span(numbers).first(1));  // RADV can't give a float[] a length of 0.
      batch.draw(triangle, Lights{2, {}});
    });
    EXPECT_EQ(picture.row(0, 2), (Row{{4, 5, 6, 1}, {2, 300'001, 300'000, 0}}));
    EXPECT_EQ(picture.row(1, 2), (Row{{40, 5, 6, 1}, {2, 3, 2, 0}}));
    EXPECT_EQ(picture.row(2, 2), (Row{{0, 0, 0, 0}, {0, 1, 0, 0}}));
  }
}

}  // namespace
}  // namespace ferry::test::structs_test
