// What a shader debugger would show for a block that has moved. Each shader draws from a private
// stand-in that it never writes. The test then edits the rewritten module, so that those reads go
// to whatever a debug variable refers to.
#include <map>
#include <spirv/unified1/spirv.hpp11>

#include "gpu/pipeline.hpp"
#include "vulkan/skinned.hpp"

namespace ferry::test::debug_variables_test {
namespace {

using Words = std::vector<std::uint32_t>;

/// Has each read of the variable `shown_NAME` read what the debug variable `NAME` refers to.
Words with_debug_reads(std::span<const std::uint32_t> module) {
  constexpr std::uint32_t debug_global_variable = 18;
  Words words(module.begin(), module.end());
  std::map<std::uint32_t, std::string> strings;
  std::map<std::uint32_t, std::string> names;
  std::map<std::string, std::uint32_t> described;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    if (op == spv::Op::OpString || op == spv::Op::OpName) {
      (op == spv::Op::OpName ? names : strings)[words[at + 1]] =
          reinterpret_cast<const char*>(&words[at + 2]);
    }
    if (op == spv::Op::OpExtInst && words[at + 4] == debug_global_variable)
      described[strings[words[at + 5]]] = words[at + 12];
    if (op != spv::Op::OpLoad && op != spv::Op::OpAccessChain) continue;
    if (const std::string& name = names[words[at + 3]]; name.starts_with("shown_"))
      words[at + 3] = described.at(name.substr(name.find('_') + 1));
  }
  return words;
}

Pipeline debugged(const Rig& rig, const Probe& probe, const std::vector<BlockDeclaration>& blocks,
                  std::string_view target = "vulkan1.1") {
  const vk::Program program = value_of(rig.program(
      probe, blocks, DrawnBy::ferry, {.debug = DebugInfo::non_semantic, .target = target}));
  for (const BlockRoute& each : program.routes()) EXPECT_EQ(each.route, Route::batch);
  const Words vertex = with_debug_reads(program.spirv(Stage::vertex));
  const Words fragment = with_debug_reads(program.spirv(Stage::fragment));
  EXPECT_EQ(spirv_val(vertex) + spirv_val(fragment), "");
  return {program, gpu::make_pipeline(rig.device(), rig.target(),
                                      {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex},
                                                  {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
                                       .layout = program.layout()})};
}

class DebugVariables : public MaterialTest<testing::Test> {
 protected:
  void SetUp() override {
    if (rig.device().api_version() < VK_API_VERSION_1_3)
      GTEST_SKIP() << "the rig takes non-semantic instructions only with Vulkan 1.3";
  }
};

TEST_F(DebugVariables, HoldEachDrawsObjectAndSurfaceInBothStages) {
  const Probe probe{
      object_block + surface_block + R"(
        struct O { int row; vec4 value; } shown_object;
        struct S { vec4 tint; } shown_surface;)",
      "object.row",
      {"shown_object.value", "shown_object.value", "shown_surface.tint", "shown_surface.tint",
       "object.value", "object.value", "surface.tint", "surface.tint"}};
  for (const char* target : {"vulkan1.0", "vulkan1.2"}) {
    const Pipeline pipeline = debugged(
        rig, probe, {per_material<Surface>("surface"), per_draw<Object>("object")}, target);
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 8; ++i) batch.draw(triangle, Surface{shade(i)}, numbered(i));
    });
    for (std::uint32_t i = 0; i < 8; ++i) {
      const Pixel value = numbered(i).value;
      EXPECT_EQ(picture.row(i, 8),
                (Row{value, value, shade(i), shade(i), value, value, shade(i), shade(i)}));
    }
    EXPECT_EQ(picture.counts().draw_calls, 1U);
  }
}

struct Skin {
  int row;
  Layers<6> inner;
  std::vector<Pixel> joints;
};
FERRY_FIELDS(Skin, row, inner, joints);

TEST_F(DebugVariables, HoldNestedMembersAndThePlaceOfARuntimeArray) {
  const Probe probe{R"(
    struct Inner { vec4 layers[6]; };
    layout(binding = 0) readonly buffer Skin { int row; Inner inner; vec4 joints[]; } skin;
    struct S { int row; Inner inner; } shown_skin;
    uint shown_ferry_first_of_joints, shown_ferry_length_of_joints;)",
                    "skin.row",
                    {"shown_skin.inner.layers[4]", "vec4(shown_ferry_length_of_joints)",
                     "skin.joints[0]", "vec4(shown_ferry_first_of_joints)"},
                    ReadIn::vertex};
  const Pipeline pipeline = debugged(rig, probe, {per_draw<Skin>("skin")});
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 4; ++i)
      batch.draw(triangle, Skin{static_cast<int>(i), Layers<6>::from(i), joints_of(i, 2 + i)});
  });
  for (std::uint32_t i = 0; i < 4; ++i)
    EXPECT_EQ(picture.row(i, 3), (Row{shade(i + 4), all(2 + i), shade(i)}));
  if (!pixels_are_drawn()) return;
  for (std::uint32_t i = 0; i < 3; ++i)
    EXPECT_GE(picture.row(i + 1, 4)[3][0], picture.row(i, 4)[3][0] + all(2 + i)[0]);
}

TEST_F(DebugVariables, HoldTheElementOfABindlessTexture) {
  if (!rig.features().descriptor_indexing) GTEST_SKIP() << "the device has no descriptor indexing";
  const Probe probe{object_block + surface_block + albedo_sampler + "uint shown_albedo;",
                    "object.row",
                    {sample_albedo, "surface.tint", "vec4(shown_albedo)"},
                    ReadIn::fragment};
  const Pipeline pipeline =
      debugged(rig, probe, {per_material<Surface>("surface"), per_draw<Object>("object")});
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 4; ++i) {
      batch.bind("albedo", textures.alternate(i));
      batch.draw(triangle, Surface{shade(i)}, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 4; ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{alternate_colour(i), shade(i)}));
  if (!pixels_are_drawn()) return;
  // Within a frame, equal textures share an element.
  const auto element = [&](std::uint32_t draw) { return picture.row(draw, 3)[2]; };
  EXPECT_NE(element(0), element(1));
  EXPECT_EQ(element(0), element(2));
  EXPECT_EQ(element(1), element(3));
}

}  // namespace
}  // namespace ferry::test::debug_variables_test
