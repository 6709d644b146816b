// Shaders that would read each other's data, or past their own, make no program.
#include <gtest/gtest.h>

#include "strict/rig.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::conflicts_test {
namespace {

Part block_of(const std::string& name, const std::string& members, const std::string& read) {
  return {object_slot, "uniform " + name + "Block { " + members + " } " + name, name + "." + read};
}

TEST(Conflicts, TwoMembersOfOneStructAtOneOffset) {
  Rig rig;
  const Shaders shaders{{block_of("object", "uint id;", "id")},
                        {block_of("object", "uint last;", "last")}};
  expect_error(rig.try_program(shaders, {per_draw<Object>("object")}), ErrorCode::stage_conflict,
               {"'id'", "'last'", "offset 0"});
}

TEST(Conflicts, TwoProgramsOfAFamilyWithDifferentBlocksInOneSlot) {
  Rig rig;
  const auto first = compile_stages({{uniform_block("object", object_slot, 8)}});
  const auto second = compile_stages({{uniform_block("tint", object_slot, 8)}});
  expect_error(rig.context().family({{DrawnBy::ferry, {first[0]}}, {DrawnBy::ferry, {second[0]}}},
                                    {per_draw<Object>("object")}),
               ErrorCode::stage_conflict, {"program 1", "'tint'", "'object'"});
}

TEST(Conflicts, ALengthWhoseConstantHasNoValue) {
  Rig rig;
  const ShaderCode code(compile(Stage::vertex, R"(#version 460
    layout(constant_id = 7) const int count = 2;
    layout(set = 0, binding = 0) uniform Object { uint ids[count]; } object;
    void main() { gl_Position = vec4(object.ids[0]); })"));
  const std::vector blocks{per_draw<std::array<std::uint32_t, 3>>("object")};
  expect_error(rig.context().program(DrawnBy::ferry, {code}, blocks), ErrorCode::missing_value,
               {"'object'", "constant 7"});
  EXPECT_TRUE(rig.context().program(DrawnBy::ferry, {code.specialized({{7, 3}})}, blocks));
}

}  // namespace
}  // namespace ferry::test::conflicts_test
