// The names, vectors and indices of the WGSL that ferry writes, and the pipelines made from it.
#include <gmock/gmock.h>

#include "webgpu/rig.hpp"

namespace ferry::test::shaders_test {
namespace {

using Count = std::uint32_t;

class Wgsl : public testing::TestWithParam<Way> {
 protected:
  /// What `values` are in a draw whose block `b` is `value`.
  template <class T>
  Words received(const T& value, std::vector<std::string> values, std::string functions = {}) {
    const std::size_t count = values.size();
    const Route route = GetParam().route;
    const Pipeline pipeline =
        rig.pipeline({"0", std::move(values), std::move(functions)},
                     {per_draw<T>("b", detail::is_sequence<T> ? Route::automatic : route)});
    Shot shot(rig);
    shot.batch(pipeline, [&](auto& batch) { batch.draw(points(count), value); });
    return shot.submit().row(0, count);
  }

  Rig rig{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Ways, Wgsl, testing::ValuesIn(every_way), way_name);

// NOLINTBEGIN(readability-identifier-naming): these have the names of WGSL's own.
struct vec3u {
  Count first;
};
FERRY_FIELDS(vec3u, first);
struct mat2x2f {
  vec3u inner;
};
FERRY_FIELDS(mat2x2f, inner);
struct step {
  mat2x2f inner;
};
FERRY_FIELDS(step, inner);
struct function {
  step inner;
};
FERRY_FIELDS(function, inner);
struct ferry_Record {
  function inner;
};
FERRY_FIELDS(ferry_Record, inner);
// NOLINTEND(readability-identifier-naming)

TEST_P(Wgsl, AStructHidesNothingThatIsPredeclared) {
  EXPECT_EQ(received(ferry_Record{{{{{6}}}}},
                     {"f(b(draw).inner.inner)", "vec3u(1, 2, 3).z",
                      "u32(step(0.0, mat2x2f(1, 2, 3, 4)[1].x))"},
                     "fn f(s: step_) -> u32 { return s.inner.inner.first; }"),
            (Words{6, 3, 1}));
}

TEST(WgslNames, ABlockOrAResourceMayHideNothing) {
  const Rig rig;
  const auto refused = [&](const char* name, std::string_view reason) {
    const std::string wgsl = Probe{"0", {"1"}}.wgsl();
    expect_error(rig.context.program(DrawnBy::ferry, wgsl, {per_frame<Object>(name)}),
                 ErrorCode::invalid_argument, {name, reason});
    expect_error(rig.context.program(DrawnBy::ferry, wgsl, {},
                                     {webgpu::texture(name, Frequency::per_frame)}),
                 ErrorCode::invalid_argument, {name, reason});
  };
  for (const char* name : {"length", "reflect", "vec4h", "mat3x4f", "atomic", "texture_2d",
                           "textureLoad", "rgba8unorm", "r32float", "workgroup"})
    refused(name, "would hide");
  refused("target", "reserved word");
  refused("ferry_records", "ferry's own");
  refused("2d", "not an identifier");
  for (const char* name : {"matrix", "mat", "vec5", "rgba", "lengths", "matrx2"})
    value_of(
        rig.context.program(DrawnBy::ferry, Probe{"0", {"1"}}.wgsl(), {per_frame<Object>(name)}));
}

struct Quat {
  float w, x, y, z;
};
FERRY_FIELDS(Quat, w, x, y, z);
struct Bgr {
  std::uint8_t b, g, r;
};
FERRY_FIELDS(Bgr, b, g, r);
struct Flags {
  bool y, x;
};
FERRY_FIELDS(Flags, y, x);
struct Body {
  Count id;
  Quat turn;
  std::array<Bgr, 2> colours;
  Count after;
  Flags flags;
};
FERRY_FIELDS(Body, id, turn, colours, after, flags);

TEST_P(Wgsl, AStructOfNamedComponentsIsAVector) {
  const Body body{7, {4, 1, 2, 3}, {{{3, 2, 1}, {6, 5, 4}}}, 8, {false, true}};
  const auto reading = [](const std::string& from) -> std::vector<std::string> {
    return {"digits(" + from + ".turn)", "dot(" + from + ".colours[1], vec3u(100, 10, 1))",
            from + ".after", "dot(vec2u(" + from + ".flags), vec2u(10, 1))"};
  };
  const std::string digits =
      "fn digits(q: Quat) -> u32 { return u32(dot(q, vec4f(1000, 100, 10, 1))); }";
  EXPECT_EQ(received(body, reading("b(draw)"), digits), (Words{1234, 456, 8, 10}));
  EXPECT_EQ(received(body, {"digits(b_turn(draw))", "b_colours(draw, 0).b"}, digits),
            (Words{1234, 3}));
  EXPECT_EQ(received(body.turn, {"digits(b(draw))", "u32(b_w(draw))"}, digits), (Words{1234, 4}));
  if (GetParam().chunks) return;  // The vertex stage then has no storage blocks.
  EXPECT_EQ(received(std::vector{Body{}, body}, reading("b[1]"), digits),
            (Words{1234, 456, 8, 10}));
  EXPECT_EQ(received(std::vector{Bgr{}, Bgr{3, 2, 1}},
                     {"dot(b[1], vec3u(100, 10, 1))", "arrayLength(&b)"}),
            (Words{123, 2}));
}

struct Point {
  Count x, y, z;
};
FERRY_FIELDS(Point, x, y, z);
struct Segment {
  Point from_end, to_end;
};
FERRY_FIELDS(Segment, from_end, to_end);
struct Ball {
  Point centre;
  Count radius;
};
FERRY_FIELDS(Ball, centre, radius);

TEST(WgslVectors, MoveNoByteOfABufferThatTheHostWrote) {
  Rig rig;
  const Words numbers{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const auto buffer = rig.device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst, 48);
  wgpuQueueWriteBuffer(rig.device.queue(), buffer.get(), 0, numbers.data(), 48);
  const Pipeline pipeline = rig.pipeline(
      {"0", {"segments[1].to_end.y", "dot(balls[1].centre, vec3u(100, 10, 1))", "points[2].x"}}, {},
      {webgpu::storage_array<Segment>("segments", Frequency::per_frame),
       webgpu::storage_array<Ball>("balls", Frequency::per_frame),
       webgpu::storage_array<Point>("points", Frequency::per_frame)});
  Shot shot(rig);
  shot.batch(pipeline, [&](auto& batch) {
    for (const char* name : {"segments", "balls", "points"})
      batch.bind(name, webgpu::Buffer{buffer.get()});
    batch.draw(points(3));
  });
  EXPECT_EQ(shot.submit().row(0, 3), (Words{11, 567, 7}));
}

struct Indexed {
  Count row;
  Count index;
  std::array<Count, 3> list;
};
FERRY_FIELDS(Indexed, row, index, list);

TEST_P(Wgsl, AnIndexStaysWithinTheDrawsOwnArray) {
  // The host's own min() must not get in the way.
  const Pipeline pipeline = rig.pipeline(
      {"b_row(draw)", {"min(b_list(draw, b_index(draw)))"}, "fn min(n: u32) -> u32 { return n; }"},
      {per_draw<Indexed>("b", GetParam().route)});
  Shot shot(rig);
  shot.batch(pipeline, [&](auto& batch) {
    for (Count row = 0; const Count index : {1U, 3U, 4U, 5U, UINT32_MAX, 0U}) {
      batch.draw(points(1), Indexed{row, index, {10 * row + 1, 10 * row + 2, 10 * row + 3}});
      ++row;
    }
  });
  EXPECT_EQ(shot.submit().column(6), (Words{2, 13, 23, 33, 43, 51}));
}

TEST(WebGpuPipelines, KeepTheHostsConstantsAndRefuseInstanceSteps) {
  Rig rig;
  const Probe probe{"object(draw).row", {"object(draw).id + extra"}, "override extra: u32 = 0;"};
  const auto program = [&](DrawnBy drawn_by, Route route,
                           std::vector<std::string> entry_points = {}) {
    return value_of(rig.context.family({{drawn_by, probe.wgsl(), std::move(entry_points)}},
                                       {per_draw<Object>("object", route)}))
        .front();
  };
  const WGPUConstantEntry extra{.key = webgpu::string_of("extra"), .value = 100};
  const WGPUColorTargetState target{.format = WGPUTextureFormat_RG32Uint,
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .constantCount = 1, .constants = &extra, .targetCount = 1, .targets = &target};
  WGPURenderPipelineDescriptor descriptor{
      .vertex = {.constantCount = 1, .constants = &extra},
      .primitive = {.topology = WGPUPrimitiveTopology_PointList},
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = &fragment};
  const webgpu::Program batched = program(DrawnBy::ferry, Route::batch);
  const Pipeline pipeline{batched, wgpu::own(value_of(batched.create_render_pipeline(descriptor)))};
  Shot shot(rig);
  shot.batch(pipeline, [&](auto& batch) {
    for (Count row = 0; row < 3; ++row) batch.draw(points(1), Object{row, row});
  });
  EXPECT_EQ(shot.submit().column(3), (Words{100, 101, 102}));

  using enum ErrorCode;
  expect_error(batched.create_compute_pipeline(), invalid_argument, {"create_render_pipeline"});
  expect_error(program(DrawnBy::ferry, Route::batch, {"vertex"}).create_render_pipeline(descriptor),
               invalid_argument, {"no fragment entry point"});
  const WGPUVertexAttribute attribute{.format = WGPUVertexFormat_Float32, .shaderLocation = 4};
  const WGPUVertexBufferLayout instances{.stepMode = WGPUVertexStepMode_Instance,
                                         .arrayStride = 4,
                                         .attributeCount = 1,
                                         .attributes = &attribute};
  descriptor.vertex.bufferCount = 1;
  descriptor.vertex.buffers = &instances;
  for (const Route route : {Route::batch, Route::dynamic})
    expect_error(program(DrawnBy::ferry, route).create_render_pipeline(descriptor),
                 invalid_argument, {"location 4", "buffer 0", "DrawnBy::host"});
  EXPECT_TRUE(wgpu::own(
      value_of(program(DrawnBy::host, Route::dynamic).create_render_pipeline(descriptor))));
}

}  // namespace
}  // namespace ferry::test::shaders_test
