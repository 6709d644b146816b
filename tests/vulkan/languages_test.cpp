// Matrices in modules that lost their debug information, and buffers that stages view differently.
#include <fmt/core.h>
#include <glm/mat4x4.hpp>

#include "from_hlsl.hpp"
#include "from_slang.hpp"
#include "vulkan/objects.hpp"

namespace ferry::test::languages_test {
namespace {

using Words = std::vector<std::uint32_t>;

const glm::mat4 counting{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
/// Each kernel multiplies the matrix by (0, 1, 0, 0).
const Row second_column{{5, 6, 7, 8}};

Words glsl(const char* order, DebugInfo debug = DebugInfo::stripped) {
  const Probe probe{fmt::format("layout(binding = 0, {}) uniform B {{ mat4 m; }};", order),
                    "0",
                    {"m * vec4(0, 1, 0, 0)"}};
  return compile(Stage::compute, probe.compute_source(Picture::width), {.debug = debug});
}

Words hlsl(const char* order, DebugInfo debug = DebugInfo::stripped) {
  return compile(Stage::compute,
                 fmt::format(R"(
    [[vk::binding(0, 0)]] cbuffer B {{ {} float4x4 m; }}
    [[vk::binding(0, 3)]] RWStructuredBuffer<float4> canvas;
    [numthreads(1, 1, 1)] void main() {{ canvas[0] = mul(m, float4(0, 1, 0, 0)); }})",
                             order),
                 {.hlsl = true, .debug = debug});
}

/// What Slang makes of a matrix where it stores one as an array, written in GLSL.
Words slang(bool rows) {
  const Probe probe{
      "struct Stored { vec4 data[4]; }; layout(binding = 0) uniform B { Stored m; };",
      "0",
      {rows ? "vec4(m.data[0].y, m.data[1].y, m.data[2].y, m.data[3].y)" : "m.data[1]"}};
  Words words =
      compile(Stage::compute, probe.compute_source(Picture::width), {.debug = DebugInfo::stripped});
  words[2] = 40 << 16;  // Slang's generator number
  return words;
}

template <class T = glm::mat4>
Result<vk::Program> program_of(const Rig& rig, const ShaderCode& code) {
  return rig.context().program(DrawnBy::ferry, {code}, {per_draw<T>(Slot{0, 0})});
}

Row product(const ShaderCode& code, Language stripped_language = Language::detect) {
  Rig rig({.stripped_language = stripped_language});
  const Pipeline pipeline = rig.pipeline(program_of(rig, code));
  const auto pictures = rig.shoot([&](Shot& shot) {
    pipeline.use_in(shot.pass());
    shot.pass().bind(Slot{3, 0}, shot.canvas());
    shot.pass().dispatch({1}, counting);
  });
  return pictures.front().row(0);
}

TEST(Languages, AStrippedMatrixIsRefusedUntilItsLanguageIsNamed) {
  const std::pair<Words, Language> modules[]{
      {glsl("column_major"), Language::glsl},       {glsl("row_major"), Language::glsl},
      {hlsl("column_major"), Language::hlsl},       {hlsl("row_major"), Language::hlsl},
      {slang(false), Language::slang_column_major}, {slang(true), Language::slang_row_major}};
  for (const auto& [words, language] : modules) {
    SCOPED_TRACE(static_cast<int>(language));
    expect_error(program_of(Rig(), words), ErrorCode::ambiguous,
                 {"name its language", "stripped_language"});
    EXPECT_EQ(product({words, "", language}), second_column);
    EXPECT_EQ(product(words, language), second_column);
  }
}

TEST(Languages, TheContextsAnswerIsOnlyForModulesThatDoNotTell) {
  EXPECT_EQ(product(glsl("row_major", DebugInfo::names), Language::hlsl), second_column);
  EXPECT_EQ(product(hlsl("row_major", DebugInfo::names), Language::glsl), second_column);
  EXPECT_EQ(product({hlsl("row_major"), "", Language::hlsl}, Language::glsl), second_column);
  Words from_dxc = hlsl("row_major");
  from_dxc[2] = 14 << 16;
  EXPECT_EQ(product(from_dxc, Language::glsl), second_column);

  const Rig rig({.stripped_language = Language::hlsl});
  value_of(
      rig.context().reload(value_of(program_of(rig, hlsl("row_major"))), {hlsl("column_major")}));
}

TEST(Languages, EmbeddedShadersCarryTheirOwn) {
  EXPECT_EQ(product(from_hlsl::stripped), second_column);
  EXPECT_EQ(product(from_slang::stripped, Language::glsl), second_column);
  EXPECT_EQ(product(from_hlsl::product_comp, Language::hlsl), second_column);
  EXPECT_EQ(spirv_val(from_hlsl::stripped), "");
  EXPECT_EQ(spirv_val(from_slang::stripped), "");
}

TEST(Languages, SlangsArraysNeedTheirOrder) {
  const Rig rig({.stripped_language = Language::glsl});
  for (const Language language : {Language::detect, Language::hlsl})
    expect_error(program_of(rig, {slang(true), "", language}), ErrorCode::ambiguous,
                 {"slang_row_major"});
  expect_error(
      program_of<std::array<glm::vec4, 4>>(rig, {slang(true), "", Language::slang_row_major}),
      ErrorCode::ambiguous, {"matrix or an array"});
}

TEST(Views, StagesMayReadABufferOfTheHostsAsDifferentTypes) {
  Rig rig;
  const Pixel numbers{1, 2, 3, 4};
  const gpu::Buffer buffer = gpu::Buffer::host_copy(
      rig.device(), std::as_bytes(std::span(numbers)),
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  for (const auto& [kind, length] : {std::pair("readonly buffer", ""), {"uniform", "1"}}) {
    const auto viewing = [&, kind = kind](const std::string& members) {
      return Probe{fmt::format("layout(binding = 0) {} Data {{ {}; }} data;", kind, members),
                   "0",
                   {"data.vectors[0]", "vec4(uintBitsToFloat(data.b))"}};
    };
    const std::vector<ShaderCode> stages{
        compile(Stage::vertex, viewing(fmt::format("vec4 vectors[{}]", length)).vertex_source()),
        compile(Stage::fragment, viewing("uint a, b").fragment_source())};
    const vk::Program program = value_of(rig.context().program(DrawnBy::ferry, stages, {}));
    const Picture picture = rig.batch(rig.pipeline(program), [&](vk::Batch& batch) {
      batch.bind("data", vk::Buffer{buffer.handle()});
      batch.draw(triangle);
    });
    EXPECT_EQ(picture.row(0, 2), (Row{numbers, {2, 2, 2, 2}})) << kind;

    // What ferry fills must have one layout.
    expect_error(
        rig.context().program(DrawnBy::ferry, stages, {per_frame<std::span<const Pixel>>("data")}),
        ErrorCode::stage_conflict, {"vertex", "fragment"});
    expect_error(rig.context().table<Pixel>(program, "data"), ErrorCode::stage_conflict);
  }
}

}  // namespace
}  // namespace ferry::test::languages_test
