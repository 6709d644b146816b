// Permutations whose members lie anywhere read the same values from one layout, on a real driver.
#include <fmt/core.h>

#include "vulkan/objects.hpp"

namespace ferry::test::layouts_test {
namespace {

constexpr Slot surface_slot{0, 0};

/// Every number of it is set to another value.
const Type layer("Layer", {{"scale", "float"}, {"tint", "vec4"}, {"turn", "mat2"}});
const Type surface_type("Surface", {{"gloss", "float"},
                                    {"layers", layer.array(3)},
                                    {"place", "mat4x3"},
                                    {"weights", "float[3]"},
                                    {"bones", "mat2[2]"}});

/// A member's expression, and the pixel that it gives.
struct Reading {
  std::string value;
  Pixel pixel;
};
const Reading gloss{"vec4(S.gloss)", {1, 1, 1, 1}};
const Reading tint{"S.layers[1].tint", {2, 3, 4, 5}};
const Reading turn{"vec4(S.layers[1].turn[0], S.layers[1].turn[1])", {6, 7, 8, 9}};
const Reading place{"vec4(S.place * vec4(0, 1, 0, 0), S.place[3][0])", {13, 14, 15, 19}};
const Reading weights{"vec4(S.weights[0], S.weights[1], 0, 0)", {22, 23, 0, 0}};
const Reading bone{"vec4(S.bones[1][0], S.bones[1][1])", {25, 26, 27, 28}};

void fill(vk::Material& material, const std::string& root = "surface") {
  const auto set = [&](const char* member, const std::vector<float>& numbers) {
    value_of(material.set(root + member, numbers));
  };
  set(".gloss", {1});
  set(".layers[1].tint", {2, 3, 4, 5});
  set(".layers[1].turn", {6, 7, 8, 9});
  set(".place", {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21});
  set(".weights", {22, 23, 24});
  set(".bones[1]", {25, 26, 27, 28});
}

struct Permutation {
  std::string layer;
  std::string members;
  std::vector<Reading> readings;
  CompileOptions options = {};
  /// Whether the block's one member is a struct of the others.
  bool is_wrapped = false;
};

const std::string whole_layer = "float scale; vec4 tint; mat2 turn;";
const std::string all_members =
    "float gloss; Layer layers[3]; mat4x3 place; float weights[3]; mat2 bones[2];";
const std::vector all_readings{gloss, tint, turn, place, weights, bone};

const std::vector<Permutation> permutations{
    {whole_layer, all_members, all_readings},
    {"vec4 tint;", "Layer layers[2]; float weights[2];", {tint, weights}},
    {"mat2 turn; vec4 tint;",
     "mat2 bones[2]; mat4x3 place; Layer layers[3]; float gloss;",
     {gloss, tint, turn, place, bone},
     {.optimize = true}},
    {"mat2 turn;",
     "layout(row_major) mat4x3 place; layout(row_major) mat2 bones[2]; "
     "layout(row_major) Layer layers[2];",
     {turn, place, bone}},
    {"vec4 tint;", "mat4x3 place; Layer layers[2];", {tint, place}, {.target = "vulkan1.1"}, true},
    {whole_layer, all_members, all_readings, {.debug = DebugInfo::stripped}}};

/// `kind` is what comes before the block's name.
Probe probe_of(const Permutation& permutation, const std::string& kind) {
  Probe probe{
      fmt::format("{}struct Layer {{ {} }};\n", object_block, permutation.layer) +
          (permutation.is_wrapped
               ? fmt::format("struct Inner {{ {} }};\n{} Surface {{ Inner inner; }} surface;\n"
                             "#define S surface.inner\n",
                             permutation.members, kind)
               : fmt::format("{} Surface {{ {} }} surface;\n#define S surface\n", kind,
                             permutation.members)),
      "object.row"};
  for (const Reading& reading : permutation.readings) probe.values.push_back(reading.value);
  return probe;
}

Row pixels_of(const Permutation& permutation) {
  Row row;
  for (const Reading& reading : permutation.readings) row.push_back(reading.pixel);
  return row;
}

/// A layout needs it to know that a Pixel is a vector.
ShaderCode sample_of(const std::string& declarations) {
  return stages_of({declarations, "object.row"})[0];
}

class OpenLayout : public testing::Test {
 protected:
  Pipeline add(const vk::Layout& layout, std::vector<ShaderCode> stages,
               DrawnBy drawn_by = DrawnBy::ferry) const {
    const vk::Program program =
        value_of(rig.context().program(layout, {drawn_by, std::move(stages)}));
    for (const Stage stage : {Stage::vertex, Stage::fragment})
      EXPECT_EQ(spirv_val(program.spirv(stage)), "");
    return rig.pipeline(program);
  }

  /// Draws row i with pipeline i.
  Picture draw_each(const std::vector<Pipeline>& pipelines, const vk::Material& material) {
    return rig.batch(pipelines.front(), [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < pipelines.size(); ++i) {
        pipelines[i].use_in(batch);
        batch.draw(triangle, material, numbered(i));
      }
    });
  }

  void expect_permutations(const vk::Layout& layout, const std::string& kind,
                           const std::string& root = "surface") {
    vk::Material material = value_of(rig.context().material(layout, {}));
    fill(material, root);
    std::vector<Pipeline> pipelines;
    for (const Permutation& each : permutations)
      pipelines.push_back(add(layout, stages_of(probe_of(each, kind), each.options)));
    const Picture picture = draw_each(pipelines, material);
    for (std::size_t i = 0; i < permutations.size(); ++i) {
      EXPECT_EQ(picture.row(i, permutations[i].readings.size()), pixels_of(permutations[i]))
          << permutations[i].members;
    }
  }

  vk::Layout layout_of(const BlockDeclaration& surface, std::vector<ShaderCode> samples = {}) {
    samples.push_back(sample_of(object_block));
    return value_of(
        rig.context().layout({.blocks = {surface, per_draw<Object>("object").at({1, 0})},
                              .shaders = std::move(samples)}));
  }

  Rig rig;
};

const std::string uniform = "layout(set = 0, binding = 0) uniform";

TEST_F(OpenLayout, MovesTheMembersOfAUniformBlock) {
  for (const Route route : {Route::automatic, Route::dynamic})
    expect_permutations(layout_of(per_material("surface", surface_type, route).at(surface_slot)),
                        uniform);
}

TEST_F(OpenLayout, MovesTheMembersOfAStorageBlock) {
  expect_permutations(layout_of(per_material("surface", surface_type).in_storage_at(surface_slot)),
                      "layout(set = 0, binding = 0) readonly buffer");
}

TEST_F(OpenLayout, MovesMembersToWhereItsSampleHasThem) {
  const std::string row_major = "layout(set = 0, binding = 0, row_major) uniform";
  expect_permutations(
      layout_of(per_material("surface"), stages_of(probe_of(permutations[0], row_major))), uniform);
}

TEST_F(OpenLayout, TakesItsMembersFromASampleThatWrapsThem) {
  Permutation wrapped = permutations[0];
  wrapped.is_wrapped = true;
  expect_permutations(layout_of(per_material("surface"), stages_of(probe_of(wrapped, uniform))),
                      uniform, "surface.inner");
}

TEST_F(OpenLayout, MatchesStrippedMembersByTheOrderOfASampleThatHasThemAll) {
  const auto probe_with = [](const std::string& members) {
    return Probe{object_block + uniform + " Surface { " + members + " } surface;",
                 "object.row",
                 {"vec4(surface.last)"}};
  };
  const auto stripped =
      stages_of(probe_with("float gloss; float wet; float last;"), {.debug = DebugInfo::stripped});
  std::vector<ShaderCode> samples{stages_of(probe_with("float wet; float last;"))[0],
                                  stages_of(probe_with("float gloss; float last;"))[0]};
  expect_error(rig.context().program(layout_of(per_material("surface"), samples),
                                     {DrawnBy::ferry, stripped}),
               ErrorCode::ambiguous, {"by order", "no shader"});

  samples.push_back(stages_of(probe_with("float gloss; float wet; float last;"))[0]);
  const vk::Layout layout = layout_of(per_material("surface"), samples);
  EXPECT_EQ(layout.blocks().at(0).members.at(0).path, "surface.gloss");
  vk::Material material = value_of(rig.context().material(layout, {}));
  value_of(material.set("surface.last", 1.F));
  std::vector<Pipeline> pipelines;
  pipelines.push_back(add(layout, stripped));
  EXPECT_EQ(draw_each(pipelines, material).row(0), Row{white});
}

TEST_F(OpenLayout, MovesTheMembersOfPushConstants) {
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {per_draw<Object>("object")},
       .shaders = {
           sample_of("layout(push_constant) uniform O { int row; vec4 value; } object;")}}));
  const Probe probe{"layout(push_constant) uniform Object { vec4 value; int row; } object;",
                    "object.row",
                    {"object.value", "object.value"}};
  for (const DrawnBy drawn_by : {DrawnBy::ferry, DrawnBy::host}) {
    const Picture picture =
        rig.batch(add(layout, stages_of(probe), drawn_by), [](vk::Batch& batch) {
          for (std::uint32_t i = 0; i < 3; ++i) batch.draw(triangle, numbered(i));
        });
    expect_numbered(picture, 3, 2);
    EXPECT_EQ(picture.counts().draw_calls, drawn_by == DrawnBy::ferry ? 1U : 3U);
  }
}

TEST_F(OpenLayout, MovesTheMembersOfHlsl) {
  const vk::Layout layout = layout_of(per_material("surface", surface_type).at(surface_slot));
  vk::Material material = value_of(rig.context().material(layout, {}));
  fill(material);
  const Probe probe{object_block, "object.row", {}, ReadIn::vertex};
  std::vector<Pipeline> pipelines;
  for (const char* order : {"row_major", "column_major"}) {
    const std::string source = fmt::format(R"(
      [[vk::binding(0, 0)]] cbuffer Surface {{ float weights[2]; {} float3x4 place; float gloss; }};
      float4 main(float4 at : SV_Position, [[vk::location(0)]] nointerpolation int row : ROW)
          : SV_Target {{
        if (int(at.y) != row) discard;
        return at.x < 1 ? float4(mul(place, float4(0, 1, 0, 0)), place[0][3])
                        : float4(weights[1], gloss, 0, 0);
      }})",
                                           order);
    pipelines.push_back(
        add(layout, {stages_of(probe)[0], compile(Stage::fragment, source, {.hlsl = true})}));
  }
  const Picture picture = draw_each(pipelines, material);
  for (std::size_t i = 0; i < pipelines.size(); ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{place.pixel, {23, 1, 0, 0}})) << i;
}

TEST_F(OpenLayout, RefusesMembersThatItCannotTellOrCannotMove) {
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {per_material("surface", surface_type).at(surface_slot),
                  per_draw<Object>("object").at({1, 0})},
       .resources = {{"own", Frequency::per_frame, {2, 0}, ResourceKind::uniform_block, 1, layer}},
       .shaders = {sample_of(object_block)}}));
  const auto join = [&](const Probe& probe, const CompileOptions& options = {}) {
    return rig.context().program(layout, {DrawnBy::ferry, stages_of(probe, options)});
  };
  Probe probe = probe_of(permutations[1], uniform);
  expect_error(join(probe, {.debug = DebugInfo::stripped}), ErrorCode::ambiguous, {"by order"});
  probe.declarations += "layout(set = 2, binding = 0) uniform Own { Layer layer; } own;\n";
  probe.values.emplace_back("own.layer.tint");
  expect_error(join(probe), ErrorCode::unsupported, {"'Layer'", "its own struct"});
}

TEST_F(OpenLayout, SaysThatOnlyAShaderMakesAVectorOfAnArray) {
  const vk::Layout layout =
      value_of(rig.context().layout({.blocks = {per_draw<Object>("object").at({1, 0})}}));
  expect_error(rig.context().program(layout, {DrawnBy::ferry, {sample_of(object_block)}}),
               ErrorCode::type_mismatch, {"vec4 Object.value", "float[4]", "LayoutInfo::shaders"});
}

using Merging = testing::TestWithParam<DeviceKind>;
INSTANTIATE_TEST_SUITE_P(On, Merging, testing::Values(DeviceKind::full, DeviceKind::no_extensions));

TEST_P(Merging, ProgramsShareAllWithThoseThatCannotMerge) {
  constexpr std::uint32_t count = 4;
  Rig rig({}, GetParam());
  const Textures textures(rig.device());
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {per_material<Surface>("surface").at(surface_slot),
                  per_draw<Object>("object").at({1, 0})},
       .resources = {{"albedo", Frequency::per_material, {0, 1}}},
       .shaders = {sample_of(object_block + surface_block)},
       .stages = mask_of(Stage::vertex) | mask_of(Stage::fragment) | mask_of(Stage::geometry)}));
  const Probe plain{object_block + surface_block + albedo_sampler,
                    "object.row",
                    {"object.value", "surface.tint", sample_albedo, sample_albedo}};
  Probe instanced = plain;
  instanced.row += " + gl_InstanceIndex";
  Probe voting = plain;
  voting.declarations = "#extension GL_KHR_shader_subgroup_vote : require\n" + plain.declarations;
  voting.values[1] = "subgroupAllEqual(surface.tint) ? surface.tint : vec4(0)";
  Probe in_fragment = plain;
  in_fragment.read_in = ReadIn::fragment;
  std::vector<vk::ProgramCode> code{
      {DrawnBy::ferry, stages_of(plain)},       {DrawnBy::ferry, stages_of(instanced)},
      {DrawnBy::host, stages_of(plain)},        {DrawnBy::ferry, stages_of(voting)},
      {DrawnBy::ferry, stages_of(in_fragment)}, {DrawnBy::ferry, stages_of(in_fragment)}};
  code[4].stages.emplace_back(compile(Stage::geometry, R"(#version 460
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
      for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
    })"));
  if (!rig.device().features().geometryShader) code.erase(code.begin() + 4);

  auto table = value_of(rig.context().table<Object>(layout, "object"));
  vk::DrawList list = value_of(rig.context().draw_list(layout, table));
  std::vector<vk::Material> materials;
  for (std::uint32_t i = 0; i < count; ++i) {
    materials.push_back(value_of(rig.context().material(
        layout, {{"albedo", textures.alternate(i / 2)}}, Surface{shade(i)})));
    value_of(list.insert(triangle, value_of(table.insert(numbered(i))), materials[i]));
  }
  for (const vk::ProgramCode& each : code) {
    SCOPED_TRACE(&each - code.data());
    const Pipeline pipeline = rig.pipeline(rig.context().program(layout, each));
    const Picture picture = rig.shoot([&](Shot& shot) {
      shot.pass().upload(list);
      shot.batch(pipeline, [&](vk::Batch& batch) {
        batch.draw(list);
        for (std::uint32_t i = 0; i < count; ++i)
          batch.draw(triangle, materials[i], numbered(count + i));
      });
    })[0];
    for (std::uint32_t i = 0; i < 2 * count; ++i) {
      const Pixel albedo = alternate_colour(i / 2);
      EXPECT_EQ(picture.row(i, 4), (Row{numbered(i).value, shade(i % count), albedo, albedo})) << i;
    }
    const bool merges = &each < &code[2] || &each == &code.back();
    const bool is_bindless = layout.routes()[0].reason.ends_with("in a bindless array");
    // A program that reads its instance walks the list, whose draws then join the others.
    const std::uint32_t fewest = &each == &code[1] ? 1 : 2;
    EXPECT_EQ(picture.counts().draw_calls, !merges ? 2 * count : is_bindless ? fewest : 4);
  }
}

}  // namespace
}  // namespace ferry::test::layouts_test
