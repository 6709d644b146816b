// A rewrite that is valid is not yet right: it must draw the picture of the original.
#include <gmock/gmock.h>
#include <stb_image_write.h>
#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <iostream>
#include <set>

#include "corpus/comparison.hpp"
#include "corpus/modules.hpp"
#include "quickstart.hpp"
#include "support/files.hpp"
#include "support/language.hpp"
#include "support/pixels.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test {
namespace {

/// For people to look at: each original with its rewrite to the right, in rows.
void write_sheet(const char* file, const std::vector<Comparison>& comparisons) {
  constexpr std::size_t across = 32;
  constexpr std::size_t cell = Picture::side + 2;
  constexpr std::size_t width = across * cell;
  const std::size_t height = (2 * comparisons.size() / across + 1) * cell;
  std::vector<std::uint8_t> rgb(3 * width * height, 64);
  for (std::size_t index = 0; index < 2 * comparisons.size(); ++index) {
    const Comparison& both = comparisons[index / 2];
    const std::vector<float>& numbers = (index % 2 == 0 ? both.original : both.rewritten).numbers;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      const std::size_t x = index % across * cell + at / 4 % Picture::side;
      const std::size_t y = index / across * cell + at / 4 / Picture::side;
      const float size = std::abs(numbers[at]);
      if (at % 4 != 3 && size < 1e30F)
        rgb[3 * (y * width + x) + at % 4] = static_cast<std::uint8_t>(255 * size / (size + 1));
    }
  }
  EXPECT_NE(stbi_write_png(file, width, static_cast<int>(height), 3, rgb.data(), 0), 0) << file;
}

std::string compiler_of(std::span<const std::uint32_t> words) {
  const std::map<std::uint32_t, std::string> known{
      {8, "glslang"}, {13, "glslang"}, {14, "DXC"}, {40, "Slang"}};
  const auto found = known.find(words[2] >> 16);
  return found == known.end() ? "another compiler" : found->second;
}

/// The routes that were compared, each of which must have shown the same picture.
std::string expect_same_pictures(StandIns& stand_ins, const ShaderCode& vertex,
                                 const ShaderCode& fragment) {
  std::string routes;
  for (const Comparison& each : compare_routes(stand_ins, vertex, fragment)) {
    EXPECT_EQ(each.faults, "") << to_string(each.route) << each.blocks;
    EXPECT_TRUE(each.conclusive || !pixels_are_drawn()) << to_string(each.route) << each.blocks;
    routes += (routes.empty() ? "" : " ") + std::string(to_string(each.route));
  }
  return routes;
}

ShaderCode passing_vertex() {
  return compile(Stage::vertex, R"(#version 460
    layout(location = 0) in vec4 position;
    void main() { gl_Position = position; })");
}

TEST(Pictures, OfTheQuickstartSurviveRewriting) {
  StandIns stand_ins;
  EXPECT_EQ(expect_same_pictures(stand_ins, quickstart::tile_vert, quickstart::tile_frag),
            "batch push batch push batch");
}

TEST(Pictures, OfDescriptorsThatAreMarkedNonuniformSurviveMerging) {
  const auto fragment = compile(Stage::fragment, R"(#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform Object { int map; } object;
    layout(binding = 1) uniform sampler2D maps[3];
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(maps[nonuniformEXT(object.map)], gl_FragCoord.xy / 48); })");
  StandIns stand_ins;
  if (!stand_ins.has_nonuniform_textures()) GTEST_SKIP() << "the device has no nonuniform indexing";
  EXPECT_EQ(expect_same_pictures(stand_ins, passing_vertex(), fragment), "batch push");
}

// Unlike a discarded fragment, a demoted one still has to read the block for its neighbours.
TEST(Pictures, OfDerivativesBesideDemotedFragmentsSurviveRewriting) {
  const auto fragment = compile(Stage::fragment, R"(#version 460
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(binding = 0) uniform Object { vec4 slope; } object;
    layout(location = 0) out vec4 colour;
    void main() {
      if (int(gl_FragCoord.x + gl_FragCoord.y) % 3 == 0) demote;
      colour = fwidth(object.slope * gl_FragCoord.x);
    })");
  StandIns stand_ins;
  if (stand_ins.device().api_version() < VK_API_VERSION_1_3)
    GTEST_SKIP() << "the device can't demote";
  EXPECT_THAT(expect_same_pictures(stand_ins, passing_vertex(), fragment),
              testing::EndsWith("push"));
}

// Full of what the rewriter could disturb, and of what could tell instances from draws.
TEST(Pictures, OfUnusualInterfacesSurviveRewriting) {
  const std::string blocks = R"(#version 460
    #extension GL_EXT_multiview : require
    #extension GL_EXT_scalar_block_layout : require
    struct Light { vec3 colour; float gain[2]; };
    layout(binding = 0, scalar) uniform A { float x; vec3 y; layout(row_major) mat4 m; int i; } a;
    layout(set = 1, binding = 1) uniform B { Light lights[3]; dvec3 wide; } b;
    layout(push_constant) uniform P { layout(offset = 20) float scale; vec4 tints[3]; } p;
    vec3 shine(Light light) { return light.colour * light.gain[1]; }
    #define VARYINGS(way) \
      layout(location = 0, component = 2) way vec2 packed; \
      layout(location = 1) flat way dvec3 wide; \
      layout(location = 3) way Between { vec3 lit; layout(location = 5) mat2 turn; } between; \
      layout(location = 4, component = 1) flat way int first;
  )";
  const std::string vertex = blocks + R"(VARYINGS(out)
    layout(location = 0) in vec4 position;
    void main() {
      packed = position.xy * a.x;
      wide = b.wide;
      between.lit = shine(b.lights[a.i]) + gl_ViewIndex;
      between.turn = mat2(a.m);
      first = gl_BaseVertex;
      gl_Position = a.m * position;
      gl_ClipDistance[0] = p.scale - position.x;
      if (a.x > 0.5) return;
      gl_Position.x *= -1;
    })";
  const std::string fragment = blocks + R"(VARYINGS(in)
    layout(location = 0) out vec4 colour;
    void main() {
      colour = vec4(between.lit + vec3(wide * b.wide) + a.y, gl_PrimitiveID + first) * p.tints[a.i];
      colour.xy += between.turn * packed;
    })";
  StandIns stand_ins;
  if (!stand_ins.device().features().shaderFloat64) GTEST_SKIP() << "the device has no doubles";
  for (const CompileOptions& way :
       {CompileOptions{.target = "vulkan1.2"}, {.debug = DebugInfo::stripped, .optimize = true}}) {
    EXPECT_EQ(
        expect_same_pictures(stand_ins, {compile(Stage::vertex, vertex, way), "", Language::glsl},
                             {compile(Stage::fragment, fragment, way), "", Language::glsl}),
        "batch batch batch");
  }
}

/// Whether `batch` accepts one of the blocks that they use, drawable here or not.
bool can_batch(const ShaderCode& vertex, const ShaderCode& fragment) {
  const auto first = Shader::read(vertex);
  const auto second = Shader::read(fragment);
  if (!first || !second) return false;
  const auto all = merge(first->resources(), second->resources());
  const std::array stages{*first, *second};
  return all && std::ranges::any_of(all->resources, [&](const Resource& each) {
           return each.block && each.used_in != 0 &&
                  !batch_obstacle(stages, each.slot, Limits().varying_locations);
         });
}

/// The pairs of one compiler on `batch`.
struct Batched {
  int accepted = 0;
  int compared = 0;
};

void expect_enough(std::map<std::string, Batched> by_compiler, const gpu::Device& device) {
  if (!pixels_are_drawn()) return;
  // Lavapipe has had Vulkan 1.4 since Mesa 25.
  const bool is_old_lavapipe = device.name().starts_with("llvmpipe") &&
                               device.properties().apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
  if (is_old_lavapipe && by_compiler.erase("Slang") != 0)
    std::cout << "skipped: no pair from Slang is required, since this lavapipe can't draw them\n";
  Batched all;
  for (const auto& [compiler, pairs] : by_compiler) {
    EXPECT_GT(pairs.compared, 0) << "of " << pairs.accepted << " pairs from " << compiler;
    all.accepted += pairs.accepted;
    all.compared += pairs.compared;
  }
  constexpr int enough = 30;
  std::cout << all.compared << " of " << all.accepted << " accepted pairs compared on batch\n";
  EXPECT_GE(all.compared, all.accepted >= enough ? enough : 1);
}

/// Why each uniform block that a valid pair reads can't take `batch`; nothing for those that can.
std::vector<std::optional<std::string>> obstacles_of(const ShaderCode& vertex,
                                                     const ShaderCode& fragment) {
  const auto first = Shader::read(vertex);
  const auto second = Shader::read(fragment);
  const auto all =
      first && second ? merge_views(first->resources(), second->resources()) : Interface{};
  std::vector<std::optional<std::string>> obstacles;
  if (!all) return obstacles;
  for (const Resource& each : all->resources) {
    // An array of blocks is the host's to bind.
    if (each.kind == ResourceKind::uniform_block && each.count == 1 && each.used_in != 0)
      obstacles.push_back(
          batch_obstacle(std::array{*first, *second}, each.slot, Limits().varying_locations, true));
  }
  if (!obstacles.empty() && !(spirv_val(vertex.words) + spirv_val(fragment.words)).empty())
    obstacles.clear();
  return obstacles;
}

TEST(Batch, TakesNearlyAllOfOtherPeoplesShaders) {
  const auto folder = corpus_folder();
  if (!folder) GTEST_SKIP() << "FERRY_SHADERS names no folder of compiled shaders";
  int pairs = 0;
  int batched = 0;
  for (const auto& [vertex, fragment] : find_pairs(*folder)) {
    const auto obstacles = obstacles_of(glsl_if_ambiguous(read_words(vertex)),
                                        glsl_if_ambiguous(read_words(fragment)));
    if (obstacles.empty()) continue;
    ++pairs;
    const auto worst = std::ranges::max(obstacles);
    batched += !worst;
    if (worst) std::cout << vertex.string() << ": " << *worst << "\n";
  }
  std::cout << batched << " of " << pairs << " valid pairs can have every uniform block on batch\n";
  EXPECT_GE(100 * batched, 98 * pairs);
}

TEST(Pictures, OfOtherPeoplesShadersSurviveRewriting) {
  const auto folder = corpus_folder();
  if (!folder) GTEST_SKIP() << "FERRY_SHADERS names no folder of compiled shaders";
  StandIns stand_ins;
  std::map<std::string, int> tally;
  std::map<std::string, Batched> by_compiler;
  std::vector<Comparison> shown;
  for (const auto& [vertex, fragment] : find_pairs(*folder)) {
    std::cout << vertex.string() << ": " << std::flush;
    std::set<std::string> outcomes;
    const ShaderCode first = glsl_if_ambiguous(read_words(vertex));
    const ShaderCode second = glsl_if_ambiguous(read_words(fragment));
    bool compared_on_batch = false;
    try {
      const auto all = compare_routes(stand_ins, first, second);
      for (const Comparison& each : all) {
        EXPECT_EQ(each.faults, "") << vertex << " on " << to_string(each.route) << each.blocks;
        if (!each.conclusive) continue;
        compared_on_batch = compared_on_batch || each.route == Route::batch;
        if (outcomes.empty() || !each.faults.empty()) shown.push_back(each);
        outcomes.insert("compared on " + std::string(to_string(each.route)) + ", from " +
                        compiler_of(first.words));
      }
      if (outcomes.empty()) outcomes = {all.empty() ? "declined" : "no value shows"};
    } catch (const Undrawable& reason) {
      std::cout << std::string_view(reason.what()).substr(0, 200) << "; ";
      outcomes = {"not drawn"};
    }
    if (can_batch(first, second)) {
      Batched& pairs = by_compiler[compiler_of(first.words)];
      ++pairs.accepted;
      pairs.compared += compared_on_batch;
    }
    for (const std::string& outcome : outcomes) ++tally[outcome];
    std::cout << *outcomes.begin() << "\n";
  }
  for (const auto& [outcome, pairs] : tally) std::cout << pairs << " pairs: " << outcome << "\n";
  expect_enough(by_compiler, stand_ins.device());
  write_sheet("pictures.png", shown);
}

}  // namespace
}  // namespace ferry::test
