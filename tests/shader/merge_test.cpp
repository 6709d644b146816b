#include <gmock/gmock.h>

#include "shader/helpers.hpp"

namespace ferry::test::merge_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Result<Interface> join(const std::string& in_vertex, const std::string& in_fragment) {
  return merge(vertex(in_vertex + "void main() {}").resources(),
               fragment(in_fragment + "void main() {}").resources());
}

std::string block(const std::string& members) {
  return "layout(binding = 0) uniform B {" + members + "} b;";
}

TEST(Merge, JoinsPartsOfABlockByOffset) {
  const Interface all = value_of(join("struct S { float x; };" + block("vec4 a; S s[2];"),
                                      R"(struct S { float x; int y; };
         layout(binding = 0) uniform C { vec4 first; S s[3]; layout(offset = 80) float z; } c;
         layout(binding = 1) uniform sampler2D only_here;)"));
  EXPECT_EQ(block_at(all, {0, 0}), "{a|first@0 vec4, s@16 [3/16]{x@0 float, y@4 int}, z@80 float}");
  EXPECT_THAT(all.find({0, 0})->names, ElementsAre("b", "c"));
  EXPECT_THAT(all.find({0, 0})->type_names, ElementsAre("B", "C"));
  EXPECT_EQ(all.find({0, 0})->declared_in, mask_of(Stage::vertex) | mask_of(Stage::fragment));
  EXPECT_EQ(all.find({0, 1})->declared_in, mask_of(Stage::fragment));
  EXPECT_EQ(all.find({0, 2}), nullptr);
}

TEST(Merge, SeesThroughABlockThatOnlyWrapsAStructure) {
  const Interface all =
      value_of(join("struct S { vec4 a; float c; };" + block("S s;"), block("vec4 a;")));
  EXPECT_EQ(block_at(all, {0, 0}), "{a@0 vec4, c@16 float}");
}

/// A block with a vec4 at each offset, declared in that order.
Interface declaring(std::initializer_list<int> offsets, DebugInfo debug = DebugInfo::stripped) {
  std::string members;
  for (const int offset : offsets)
    members +=
        "layout(offset = " + std::to_string(offset) + ") vec4 at" + std::to_string(offset) + ";";
  return vertex(block(members) + "void main() {}", {.debug = debug}).resources();
}

TEST(Merge, KeepsTheDeclaredOrderOrRefuses) {
  const auto ranks = [](const Interface& first, const Interface& second) {
    std::vector<std::uint32_t> all;
    const Interface both = value_of(merge(first, second));
    for (const ShaderMember& member : both.resources.at(0).block->members)
      all.push_back(member.rank);
    return all;
  };
  const Interface whole = declaring({32, 0, 16});
  const Interface rising = declaring({0, 16});
  const Interface falling = declaring({16, 0});
  const Interface last = declaring({32});
  EXPECT_THAT(ranks(whole, whole), ElementsAre(1, 2, 0));
  EXPECT_THAT(ranks(whole, rising), ElementsAre(1, 2, 0));
  EXPECT_THAT(ranks(last, whole), ElementsAre(1, 2, 0));
  EXPECT_THAT(ranks(last, rising), ElementsAre(0, 0, 0));
  for (const Interface* other : {&whole, &rising, &last})
    EXPECT_THAT(error_of(merge(falling, *other)),
                AllOf(HasSubstr("ambiguous"), HasSubstr("order")));
  EXPECT_THAT(ranks(falling, declaring({0, 16}, DebugInfo::names)), ElementsAre(0, 0));
  EXPECT_FALSE(same_layout(*rising.resources.at(0).block, *falling.resources.at(0).block));
}

TEST(Merge, NamesBothSidesOfAConflict) {
  EXPECT_EQ(error_of(join(block("vec4 a;"), block("ivec4 i;"))),
            "stage_conflict: uniform block 'b' (set 0, binding 0) in the vertex stage conflicts "
            "with uniform block 'b' (set 0, binding 0) in the fragment stage: vec4 'a' at offset 0 "
            "against ivec4 'i' at offset 0");
  EXPECT_THAT(error_of(join(block("vec4 a;"), block("layout(offset = 12) float w;"))),
              HasSubstr("vec4 'a' at offset 0 overlaps float 'w' at offset 12"));
  EXPECT_THAT(error_of(join(block("mat4 m;"), block("layout(row_major) mat4 m;"))),
              HasSubstr("against row-major mat4 'm'"));
  EXPECT_THAT(error_of(join(block("vec4 a;"), "layout(binding = 0) uniform sampler2D t;")),
              AllOf(HasSubstr("stage_conflict: uniform block 'b'"), HasSubstr("sampler 't'")));
}

Interface blocks() {
  return vertex(R"(
    layout(set = 0, binding = 2) uniform A { float a; };
    layout(set = 0, binding = 1) uniform B { dvec4 b; float c; };
    layout(set = 2, binding = 0) uniform C { mat3 d; double e; };
    layout(push_constant) uniform P { vec3 p; };
    void main() {})")
      .resources();
}

TEST(RecordLayout, AlignsFieldsTo16) {
  const RecordLayout record =
      lay_out_record(blocks(), std::vector<Slot>{{2, 0}, push_slot, {0, 2}});
  EXPECT_EQ(record.slot, (Slot{0, 2}));
  EXPECT_EQ(record.fields.at(1).offset, 64U);
  EXPECT_EQ(record.fields.at(2).offset, 80U);
  EXPECT_EQ(record.stride, 96U);
}

TEST(RecordLayout, AlignsWideVectorsTo32) {
  const RecordLayout record = lay_out_record(blocks(), std::vector<Slot>{{0, 2}, {0, 1}});
  EXPECT_EQ(record.fields.at(1).offset, 32U);
  EXPECT_EQ(record.stride, 96U);
}

TEST(RecordLayout, FindsASlotForAPushBlock) {
  EXPECT_EQ(lay_out_record(blocks(), {&push_slot, 1}).slot, (Slot{1, 0}));
  Interface crowded;
  for (std::uint32_t set = 0; set < 4; ++set) crowded.resources.push_back({.slot = {set, 0}});
  crowded.resources.push_back(*blocks().find(push_slot));
  EXPECT_EQ(lay_out_record(crowded, {&push_slot, 1}).slot, (Slot{0, 1}));
}

}  // namespace
}  // namespace ferry::test::merge_test
