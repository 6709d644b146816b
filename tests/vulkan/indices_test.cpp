// What a batched draw reads when it indexes its block, or picks a mip level, by a value of the
// block.
#include <fmt/core.h>
#include <glm/mat2x2.hpp>

#include "gpu/image.hpp"
#include "vulkan/objects.hpp"

namespace ferry::test::indices_test {
namespace {

struct Part {
  std::array<float, 2> numbers;
};
FERRY_FIELDS(Part, numbers);

/// Every number tells the draw that it belongs to, in its hundreds, and its place.
struct Indexed {
  Indexed(int draw, int chosen) : row(draw), index(chosen) {
    const auto n = static_cast<float>(100 * draw);
    list = {n + 1, n + 2, n + 3};
    grid = {{{n + 11, n + 12}, {n + 13, n + 14}}};
    parts = {{{{n + 21, n + 22}}, {{n + 23, n + 24}}}};
    matrix = {n + 31, n + 32, n + 33, n + 34};
    vector = {n + 41, n + 42};
  }

  int row;
  int index;
  std::array<float, 3> list{};
  std::array<std::array<float, 2>, 2> grid{};
  std::array<Part, 2> parts{};
  glm::mat2 matrix{};
  glm::vec2 vector{};
};
FERRY_FIELDS(Indexed, row, index, list, grid, parts, matrix, vector);

Probe indexing(const std::string& index, const std::string& more = "") {
  const std::string first = fmt::format(
      "vec4(b.list[{0}], b.grid[{0}][0], b.grid[0][{0}], b.parts[{0}].numbers[{0}])", index);
  const std::string second =
      fmt::format("vec4(b.matrix[{0}].x, b.matrix[0][{0}], b.vector[{0}], 0)", index);
  return {R"(struct Part { float numbers[2]; };
             layout(set = 0, binding = 0) uniform B {
               int row, index; float list[3], grid[2][2]; Part parts[2]; mat2 matrix; vec2 vector;
             } b;)" +
              more,
          "b.row",
          {first, first, second, second}};
}

// Small steps would land in the neighbours' records.
constexpr std::array chosen_indices{0,  1,   3,   14,  15,        16,        29, 60,
                                    -1, -14, -15, -60, INT32_MAX, INT32_MIN, 0};

void expect_own_values(const Picture& picture) {
  for (std::size_t draw = 0; draw < chosen_indices.size(); ++draw) {
    const auto n = static_cast<float>(100 * draw);
    const int index = chosen_indices[draw];
    const Pixel first = index == 0 ? Pixel{n + 1, n + 11, n + 11, n + 21}
                                   : Pixel{n + (index == 1 ? 2.0F : 3.0F), n + 13, n + 12, n + 24};
    const Pixel second =
        index == 0 ? Pixel{n + 31, n + 31, n + 41, 0} : Pixel{n + 33, n + 32, n + 42, 0};
    EXPECT_EQ(picture.row(draw, 4), (Row{first, first, second, second})) << "index " << index;
  }
}

TEST(Indices, StayWithinTheDrawsOwnRecord) {
  Rig rig;
  for (const char* index : {"b.index", "uint(b.index)"}) {
    for (const bool optimize : {false, true}) {
      const Pipeline pipeline =
          rig.pipeline(rig.program(indexing(index), {per_draw<Indexed>("b", Route::batch)},
                                   DrawnBy::ferry, {.optimize = optimize}));
      expect_own_values(rig.batch(pipeline, [](vk::Batch& batch) {
        for (int draw = 0; const int chosen : chosen_indices)
          batch.draw(triangle, Indexed(draw++, chosen));
      }));
    }
  }
}

TEST(Indices, StayWithinTheMaterialsOwnRow) {
  Rig rig;
  Probe probe = indexing("b.index", object_block);
  probe.row = "object.row";
  const Pipeline pipeline = rig.pipeline(rig.program(
      probe, {per_material<Indexed>("b", Route::batch), per_draw<Object>("object", Route::batch)}));
  std::vector<vk::Material> materials;
  for (int draw = 0; const int chosen : chosen_indices)
    materials.push_back(
        value_of(rig.context().material(pipeline.program, {}, Indexed(draw++, chosen))));
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t draw = 0; draw < materials.size(); ++draw)
      batch.draw(triangle, materials[draw], numbered(draw));
  });
  EXPECT_EQ(picture.counts().draw_calls, 1);
  expect_own_values(picture);
}

struct Listed {
  std::array<Pixel, 3> list;
  int index;
};
FERRY_FIELDS(Listed, list, index);

// GLSL has no such indices, so this is assembly. Each draw writes the element that it read.
TEST(Indices, MayBeWideOrConstant) {
  Rig rig;
  if (rig.device().features().shaderInt64 == VK_FALSE)
    GTEST_SKIP() << "the device has no shaderInt64";
  struct Case {
    const char* index;
    float element;
  };
  const auto vertex = compile(Stage::vertex, Probe{"", "0", {}, ReadIn::fragment}.vertex_source());
  for (const auto& [index, element] :
       {Case{"%wide", 1}, {"%wider", 3}, {"%past", 3}, {"%minus", 3}}) {
    const auto fragment = assemble(fmt::format(R"(
      OpCapability Shader
      OpCapability Int64
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %pixel
      OpExecutionMode %main OriginUpperLeft
      OpDecorate %pixel Location 0
      OpDecorate %list ArrayStride 16
      OpMemberDecorate %B 0 Offset 0
      OpMemberDecorate %B 1 Offset 48
      OpDecorate %B Block
      OpDecorate %b DescriptorSet 0
      OpDecorate %b Binding 0
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %float = OpTypeFloat 32
      %vec4 = OpTypeVector %float 4
      %int = OpTypeInt 32 1
      %long = OpTypeInt 64 1
      %zero = OpConstant %int 0
      %one = OpConstant %int 1
      %past = OpConstant %int 3
      %minus = OpConstant %long -4
      %far = OpConstant %long 4294967296
      %list = OpTypeArray %vec4 %past
      %B = OpTypeStruct %list %int
      %to_B = OpTypePointer Uniform %B
      %to_list = OpTypePointer Uniform %list
      %to_vec4 = OpTypePointer Uniform %vec4
      %to_int = OpTypePointer Uniform %int
      %to_pixel = OpTypePointer Output %vec4
      %b = OpVariable %to_B Uniform
      %pixel = OpVariable %to_pixel Output
      %main = OpFunction %void None %fn
      %start = OpLabel
      %at_index = OpAccessChain %to_int %b %one
      %index = OpLoad %int %at_index
      %wide = OpSConvert %long %index
      %wider = OpIAdd %long %wide %far
      %at_list = OpAccessChain %to_list %b %zero
      %at = OpInBoundsAccessChain %to_vec4 %at_list {}
      %value = OpLoad %vec4 %at
      OpStore %pixel %value
      OpReturn
      OpFunctionEnd)",
                                               index));
    const Pipeline pipeline = rig.pipeline(rig.context().program(
        DrawnBy::ferry, {vertex, fragment}, {per_draw<Listed>(Slot{0, 0}, Route::batch)}));
    const Picture picture = rig.batch(pipeline, [](vk::Batch& batch) {
      batch.draw(triangle, Listed{{Pixel{7}, Pixel{8}, Pixel{9}}, 0});
      batch.draw(triangle, Listed{{Pixel{1}, Pixel{2}, Pixel{3}}, 0});
    });
    EXPECT_EQ(picture.row(0), Row{Pixel{element}}) << index;
  }
}

// A driver may take a level from one fragment for its neighbours too, and along a triangle's edge
// that one may be a helper invocation.
TEST(Levels, FromABlockAreRightAtEdges) {
  Rig rig;
  std::array<Pixel, 16> texels{};
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i].fill(i == 0 ? 16.0F : 0.0F);
  const gpu::Image image = gpu::make_texture(rig.device(), {4, 4}, VK_FORMAT_R32G32B32A32_SFLOAT,
                                             std::as_bytes(std::span(texels)));
  const auto sampler = gpu::make_sampler(
      rig.device(), {VK_FILTER_NEAREST, VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST});
  const auto vertex = compile(Stage::vertex, R"(#version 460
    void main() { gl_Position = vec4(gl_VertexIndex == 1 ? -1 : 1, gl_VertexIndex == 2 ? -1 : 1, 0, 1); })");
  // The last level is one texel wide, and that texel is the mean, 1.
  for (const char* read :
       {"vec4(textureSize(tex, object.row).x)", "texelFetch(tex, ivec2(0), object.row)",
        "textureLod(tex, vec2(0.1), float(object.row))",
        "textureGrad(tex, vec2(0.1), vec2(object.row), vec2(object.row))",
        "texture(tex, vec2(0.1) + gl_FragCoord.xy, float(object.row) * 4 - 8)"}) {
    const auto fragment = compile(Stage::fragment, "#version 460\n" + object_block +
                                                       fmt::format(R"(
      layout(set = 0, binding = 0) uniform sampler2D tex;
      layout(location = 0) out vec4 pixel;
      void main() {{ pixel = round({}); }})",
                                                                   read));
    const Pipeline pipeline = rig.pipeline(
        rig.context().program(DrawnBy::ferry, {vertex, fragment}, {per_draw<Object>("object")}));
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      batch.bind("tex", vk::Texture{image.view(), sampler.get()});
      batch.draw(triangle, numbered(2));
    });
    if (!pixels_are_drawn()) continue;
    const auto drawn = std::ranges::count(picture.pixels, Pixel{1, 1, 1, 1});
    EXPECT_GT(drawn, 400) << read;
    EXPECT_EQ(drawn + std::ranges::count(picture.pixels, undrawn), std::ssize(picture.pixels))
        << read;
  }
}

}  // namespace
}  // namespace ferry::test::indices_test
