// Blocks without a C++ type, and their members by path and by id, in materials, rows and recorders.
#include <glm/glm.hpp>

#include "strict/reader.hpp"

namespace ferry::test::members_test {

struct Xyz {
  float x, y, z;
};
FERRY_FIELDS(Xyz, x, y, z);

/// Its members are in another order than the shader's.
struct Layer {
  glm::uvec2 scroll;
  std::uint32_t tint;
};
FERRY_FIELDS(Layer, scroll, tint);

struct Glossy {
  std::uint32_t gloss;
};
FERRY_FIELDS(Glossy, gloss);

namespace {

using enum ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string layer_struct = "struct Layer { uint tint; uvec2 scroll; };\n";
const Part layered =
    block_of("surface", material_slot, "uint gloss; Layer layers[2];", "gloss", layer_struct);

std::string layered_line(int gloss, int second_tint, const std::string& second_scroll = "0,0") {
  return "gloss=" + std::to_string(gloss) + " layers[0].scroll=0,0 layers[0].tint=0" +
         " layers[1].scroll=" + second_scroll + " layers[1].tint=" + std::to_string(second_tint);
}

/// By the route of "surface", and by whether it has a Type or else the shader's members.
class Members : public testing::TestWithParam<std::tuple<Route, bool>> {
 protected:
  BlockDeclaration surface(Frequency frequency = Frequency::per_material) const {
    const Type layer("Layer", {{"scroll", "uvec2"}, {"tint", "uint"}});
    const Type built("Surface", {{"layers", layer.array(2, 20), 8}, {"gloss", "uint", 0}});
    BlockDeclaration block =
        per_material("surface", std::get<bool>(GetParam()) ? built : Type(), route);
    block.frequency = frequency;
    return block;
  }

  Pipeline make(const BlockDeclaration& block) {
    return rig.add(rig.try_program({{object_id()}, {layered}}, {block, per_draw("object")}));
  }

  Lines draw(const Pipeline& pipeline, const Rig::Body& body) {
    const auto whole = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set("object.id", 1U);
      pass.begin_batch();
      body(pass);
      pass.end_batch();
    };
    return rig.read(rig.frame(whole), "surface");
  }

  Route route = std::get<Route>(GetParam());
  Reader rig{bindless_device()};
};
INSTANTIATE_TEST_SUITE_P(On, Members,
                         testing::Combine(testing::ValuesIn(every_route), testing::Bool()));

TEST_P(Members, OfAMaterialStartAtZeroAndAreSetByPathOrId) {
  const Pipeline pipeline = make(surface());
  const ParameterId tint = value_of(pipeline.program.find("surface.layers[1].tint"));
  const vk::Material fresh = value_of(rig.context().material(pipeline.program, {}));
  vk::Material material = fresh;
  value_of(material.set("surface.gloss", 3U));
  value_of(material.set(tint, 4U));
  const vk::Material before = material;
  value_of(material.set("surface.layers[1]", Layer{{6, 7}, 5}));
  value_of(material.set("surface.layers[1].scroll[1]", 8U));

  EXPECT_EQ(value_of(before.get<std::uint32_t>("surface.layers[1].tint")), 4U);
  EXPECT_EQ(value_of(material.get<std::uint32_t>(tint)), 5U);
  EXPECT_EQ(value_of(material.get<Layer>("surface.layers[1]")).scroll, glm::uvec2(6, 8));
  EXPECT_THAT(draw(pipeline,
                   [&](vk::Recorder& pass) {
                     for (const auto& each : {fresh, before, material}) pass.draw(triangle, each);
                   }),
              ElementsAre(layered_line(0, 0), layered_line(3, 4), layered_line(3, 5, "6,8")));
}

TEST_P(Members, OfARecorderKeepWhatWasGivenDirectlyOrInAMaterial) {
  const Pipeline pipeline = make(surface());
  const ParameterId tint = value_of(pipeline.program.find("surface.layers[1].tint"));
  vk::Material material = value_of(rig.context().material(pipeline.program, {}));
  value_of(material.set(tint, 9U));
  const Lines seen = draw(pipeline, [&](vk::Recorder& pass) {
    expect_error(pass.get<std::uint32_t>(tint), missing_value, {"surface.layers[1].tint"});
    pass.set("surface.gloss", 1U);
    pass.draw(triangle);
    pass.set(tint, 2U);
    pass.draw(triangle);
    pass.set(material);
    EXPECT_EQ(value_of(pass.get<std::uint32_t>(tint)), 9U);
    pass.draw(triangle);
    pass.set("surface.gloss", 3U);
    EXPECT_EQ(value_of(pass.get<std::uint32_t>("surface.gloss")), 3U);
    pass.draw(triangle);
    pass.draw(triangle, material);
    pass.draw(triangle);
  });
  EXPECT_THAT(seen, ElementsAre(layered_line(1, 0), layered_line(1, 2), layered_line(0, 9),
                                layered_line(3, 9), layered_line(0, 9), layered_line(3, 9)));
  // The next recorder has nothing of this one's.
  EXPECT_THAT(draw(pipeline,
                   [&](vk::Recorder& pass) {
                     pass.set("surface.gloss", 4U);
                     pass.draw(triangle);
                   }),
              ElementsAre(layered_line(4, 0)));
}

TEST_P(Members, OfRowsAreSetOneByOne) {
  const Pipeline pipeline = make(surface(Frequency::per_draw).with_default("surface.gloss", 7U));
  const ParameterId tint = value_of(pipeline.program.find("surface.layers[1].tint"));
  vk::AnyTable table = value_of(rig.context().table(pipeline.program, "surface"));
  const std::array rows{value_of(table.insert()), value_of(table.insert())};
  const auto draw_rows = [&](vk::Recorder& pass) {
    pass.upload(table);
    for (const RowHandle row : rows) pass.draw(triangle, table[row]);
  };
  value_of(table.set(rows[1], tint, 2U));
  EXPECT_THAT(draw(pipeline, draw_rows), ElementsAre(layered_line(7, 0), layered_line(7, 2)));

  expect_error(table.set(rows[0], tint, 2.F), type_mismatch, {"surface.layers[1].tint", "float"});
  expect_error(table.set(rows[0], "object.id", 2U), not_found, {"'object.id'", "'surface'"});
  expect_error(table.set(RowHandle{}, tint, 2U), stale_handle);
  EXPECT_FALSE(table.pending());

  value_of(table.set(rows[0], "surface.gloss", 1U));
  EXPECT_EQ(value_of(table.get<std::uint32_t>(rows[0], "surface.gloss")), 1U);
  EXPECT_THAT(draw(pipeline, draw_rows), ElementsAre(layered_line(1, 0), layered_line(7, 2)));

  value_of(table.erase(rows[1]));
  EXPECT_EQ(value_of(table.get<std::uint32_t>(value_of(table.insert()), tint)), 0U);
}

TEST_P(Members, StartAtTheirDefaults) {
  const Pipeline pipeline = make(surface()
                                     .with_default("surface.gloss", 5U)
                                     .with_default("surface.layers[1]", Layer{{1, 2}, 3}));
  vk::Material material = value_of(rig.context().material(pipeline.program, {}));
  value_of(material.set("surface.layers[1].tint", 4U));
  const Lines seen = draw(pipeline, [&](vk::Recorder& pass) {
    pass.draw(triangle);
    pass.draw(triangle, material);
    pass.set("surface.gloss", 6U);
    pass.draw(triangle);
  });
  EXPECT_THAT(seen, ElementsAre(layered_line(5, 3, "1,2"), layered_line(5, 4, "1,2"),
                                layered_line(6, 3, "1,2")));
}

TEST_P(Members, AreWhereTheListingSaysInTheBytesOfADraw) {
  const Pipeline pipeline = make(surface(Frequency::per_draw));
  const ParameterId block = value_of(pipeline.program.find("surface"));
  const auto value = [&](std::uint32_t gloss, std::uint32_t tint) {
    fake::Bytes bytes(block.type()->size);
    const std::vector<BlockInfo> blocks = pipeline.program.blocks();
    for (const MemberInfo& member : blocks.at(0).members) {
      if (member.path == "surface.gloss") std::memcpy(&bytes[member.offset], &gloss, 4);
      if (member.path == "surface.layers[1].tint") std::memcpy(&bytes[member.offset], &tint, 4);
    }
    return bytes;
  };
  vk::Material material = value_of(rig.context().material(pipeline.program, {}));
  value_of(material.set(block, value(7, 8)));
  const Lines seen = draw(pipeline, [&](vk::Recorder& pass) {
    pass.set(Bytes{block, value(1, 2)});
    pass.draw(triangle, Bytes{block, value(3, 4)});
    pass.draw(triangle);
    pass.draw(triangle, material);
    pass.draw(triangle, material, Bytes{block, value(5, 6)});
  });
  EXPECT_THAT(seen, ElementsAre(layered_line(3, 4), layered_line(1, 2), layered_line(7, 8),
                                layered_line(5, 6)));
}

class OneSurface : public testing::Test {
 protected:
  explicit OneSurface(const Part& surface = layered)
      : pipeline(rig.add(
            rig.try_program({{object_id()}, {surface, sampled_texture("albedo", albedo_slot)}},
                            {per_material("surface"), per_draw("object")}))) {}

  std::string read(const vk::Material& drawn) {
    const auto draw = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set("object.id", 1U);
      pass.draw(triangle, drawn);
    };
    return rig.read(rig.frame(draw), "surface").at(0);
  }

  Reader rig;
  Pipeline pipeline;
  vk::Material material =
      value_of(rig.context().material(pipeline.program, {{"albedo", rig.texture()}}));
};

class Forms : public OneSurface {
 protected:
  Forms()
      : OneSurface(block_of("surface", material_slot,
                            "bool lit; int level; vec3 tint; float weights[2]; "
                            "layout(row_major) mat2x3 turn;",
                            "level")) {}

  template <class T>
  void expect_read(const char* path, const T& value, const std::string& line) {
    vk::Material edited = material;
    value_of(edited.set(path, value));
    EXPECT_THAT(read(edited) + " ", HasSubstr(line + " "));
  }
};

TEST_F(Forms, OfAValueAllFillAMember) {
  expect_read("surface.lit", true, "lit=1");
  expect_read("surface.level", std::int8_t{-3}, "level=-3");
  expect_read("surface.tint", glm::vec3(1, 2, 3), "tint=1,2,3");
  expect_read("surface.tint", Xyz{1, 2, 3}, "tint=1,2,3");
  expect_read("surface.tint", std::array{1.F, 2.F, 3.F}, "tint=1,2,3");
  expect_read("surface.tint", std::vector{1.F, 2.F, 3.F}, "tint=1,2,3");
  expect_read("surface.tint", bytes_of(Xyz{1, 2, 3}), "tint=1,2,3");
  expect_read("surface.tint[2]", 4.F, "tint=0,0,4");
  expect_read("surface.weights", std::vector{1.F, 2.F}, "weights[0]=1 weights[1]=2");
  expect_read("surface.weights[1]", bytes_of(2.F), "weights[0]=0 weights[1]=2");
  expect_read("surface.turn", glm::mat2x3(1, 2, 3, 4, 5, 6), "turn=1,2,3,4,5,6");
  expect_read("surface.turn", std::vector<float>{1, 2, 3, 4, 5, 6}, "turn=1,2,3,4,5,6");
  expect_read("surface.turn", std::array{Xyz{1, 2, 3}, Xyz{4, 5, 6}}, "turn=1,2,3,4,5,6");
}

TEST_F(Forms, OfAValueAreAllFilledFromAMember) {
  value_of(material.set("surface.turn", glm::mat2x3(1, 2, 3, 4, 5, 6)));
  value_of(material.set("surface.tint", glm::vec3(7, 8, 9)));
  value_of(material.set("surface.lit", 256U));
  std::vector<float> numbers(6);
  value_of(material.read("surface.turn", numbers));
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3, 4, 5, 6));
  Xyz tint{};
  value_of(material.read("surface.tint", std::as_writable_bytes(std::span(&tint, 1))));
  EXPECT_EQ(tint.z, 9);
  EXPECT_EQ(value_of(material.get<Xyz>("surface.tint")).y, 8);
  EXPECT_TRUE(value_of(material.get<bool>("surface.lit")));
}

TEST_F(Forms, OfAnotherShapeAreRefusedAndChangeNothing) {
  const std::string before = read(material);
  const auto expect = [&](const char* path, const auto& value, std::string_view given) {
    expect_error(material.set(path, value), type_mismatch, {path, given});
  };
  expect("surface.level", 1.F, "float");
  expect("surface.level", 1U, "uint");
  expect("surface.level", std::int64_t{1}, "int64_t");
  expect("surface.tint", glm::vec4(1), "vec4");
  expect("surface.tint", glm::dvec3(1), "dvec3");
  expect("surface.tint", std::vector{1.F, 2.F}, "float[2]");
  expect("surface.tint", std::vector<float>{}, "float");
  expect("surface.tint", bytes_of(1.F), "given 4");
  expect("surface.turn", glm::mat3x2(1), "mat3x2");
  expect("surface", Glossy{1}, "Glossy");
  EXPECT_EQ(read(material), before);
}

using Paths = OneSurface;

TEST_F(Paths, ThatAreWrongNameTheMemberAndTheNearestName) {
  const auto expect = [&](const char* path, ErrorCode code,
                          std::initializer_list<std::string_view> words) {
    SCOPED_TRACE(path);
    expect_error(pipeline.program.find(path), code, words);
    expect_error(material.set(path, 1U), code, words);
    expect_error(material.get<std::uint32_t>(path), code, words);
    const auto give = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set(path, 1U);
    };
    expect_error(rig.discard(rig.begin_frame(), give), code, words);
  };
  expect("surface.glos", not_found, {"'glos'", "did you mean 'gloss'"});
  expect("surface.Gloss", not_found, {"did you mean 'gloss'"});
  expect("surfcae.gloss", not_found, {"'surfcae'", "did you mean 'surface'"});
  expect("surface.layers[1].tnit", not_found, {"'surface.layers[1]'", "did you mean 'tint'"});
  expect("surface.layers.tint", not_found, {"'surface.layers'", "'tint'"});
  expect("surface.", not_found, {"gloss, layers"});
  expect("surface.layers[1]tint", not_found, {"'surface.layers[1]'"});
  expect("surface.layers[2].tint", invalid_argument, {"'surface.layers'", "[1]", "'[2]'"});
  expect("surface.layers[-1]", invalid_argument, {"'[-1]'"});
  expect("surface.layers[]", invalid_argument, {"'[]'"});
  expect("surface.layers[", invalid_argument, {"'['"});
  expect("surface.layers[4294967296]", invalid_argument, {"4294967296"});
  expect("surface.gloss[0]", type_mismatch, {"'surface.gloss'"});
  expect("albedo.x", not_found, {"'albedo'"});
  EXPECT_THAT(pipeline.program.find("surface.roughness").error().message,
              testing::Not(HasSubstr("did you mean")));
  expect_error(material.set(ParameterId(), 1U), not_found);
}

TEST_F(Paths, AndResourcesAreListed) {
  Lines listed;
  for (const BlockInfo& block : pipeline.program.blocks()) {
    for (const MemberInfo& member : block.members) {
      listed.push_back(to_string(*member.type) + " " + member.path);
      EXPECT_EQ(value_of(pipeline.program.find(member.path)).type(), member.type);
    }
  }
  EXPECT_THAT(listed, ElementsAre("uint surface.gloss", "uint surface.layers[0].tint",
                                  "uvec2 surface.layers[0].scroll", "uint surface.layers[1].tint",
                                  "uvec2 surface.layers[1].scroll", "uint object.id"));
  const std::vector<ResourceInfo> resources = pipeline.program.resources();
  ASSERT_EQ(resources.size(), 1U);
  EXPECT_EQ(resources[0].name, "albedo");
  EXPECT_EQ(resources[0].slot, albedo_slot);
  EXPECT_EQ(resources[0].frequency, Frequency::per_material);

  const ParameterId albedo = value_of(pipeline.program.find("albedo"));
  const vk::Texture texture = rig.texture();
  EXPECT_EQ(albedo.type(), nullptr);
  value_of(material.bind(albedo, texture));
  EXPECT_EQ(std::get<vk::Texture>(value_of(material.bound("albedo"))).view, texture.view);
}

TEST_F(Paths, OfBadDefaultsFailTheProgram) {
  const auto with = [&](const char* path, const auto& value) {
    return rig.try_program({{object_id()}, {layered}},
                           {per_material("surface").with_default(path, value), per_draw("object")});
  };
  expect_error(with("surface.glos", 1U), not_found, {"default", "did you mean 'gloss'"});
  expect_error(with("surface.gloss", 1.F), type_mismatch, {"default", "'surface.gloss'"});
  expect_error(with("object.id", 1U), invalid_argument, {"'object.id'", "another block"});
}

using Edits = OneSurface;

TEST_F(Edits, BetweenBeginAndEndMakeOneVersion) {
  const auto edit_thrice = [&] {
    for (std::uint32_t gloss = 1; gloss <= 3; ++gloss) {
      value_of(material.set("surface.gloss", gloss));
      value_of(material.bind("albedo", rig.texture()));
    }
  };
  const auto writes = [&] { return rig.context().statistics().material_set_writes; };
  const std::uint64_t before = writes();
  value_of(material.begin_edit());
  edit_thrice();
  EXPECT_EQ(writes(), before);
  value_of(material.end_edit());
  EXPECT_EQ(writes(), before + 1);
  EXPECT_EQ(read(material), layered_line(3, 0));
  edit_thrice();
  EXPECT_GE(writes(), before + 4);
}

TEST_F(Edits, BetweenBeginAndEndTakeOneRowOrSlot) {
  // While a recorder is open, no version's memory can be used again.
  vk::Recorder open = rig.begin_frame().record(rig.driver.begin());
  const auto bytes_taken = [&](bool is_one_edit) {
    const std::uint64_t before = rig.context().statistics().page_bytes;
    if (is_one_edit) value_of(material.begin_edit());
    for (std::uint32_t gloss = 0; gloss < 2000; ++gloss)
      value_of(material.set("surface.gloss", gloss));
    if (is_one_edit) value_of(material.end_edit());
    return rig.context().statistics().page_bytes - before;
  };
  EXPECT_EQ(bytes_taken(true), 0U);
  EXPECT_GT(bytes_taken(false), 0U);
}

TEST_F(Edits, DoNotReachCopiesMadeBeforeOrMeanwhile) {
  const vk::Material before = material;
  value_of(material.begin_edit());
  value_of(material.set("surface.gloss", 1U));
  vk::Material meanwhile = material;
  value_of(material.set("surface.layers[1].tint", 2U));
  expect_error(material.set("surface.gloss", 1.F), type_mismatch);
  EXPECT_EQ(value_of(material.get<std::uint32_t>("surface.layers[1].tint")), 2U);
  expect_error(material.begin_edit(), wrong_order, {"twice"});
  value_of(material.end_edit());
  expect_error(material.end_edit(), wrong_order, {"without"});
  vk::Material twin = meanwhile;
  value_of(meanwhile.end_edit());
  value_of(twin.set("surface.gloss", 3U));
  value_of(twin.end_edit());

  EXPECT_EQ(read(before), layered_line(0, 0));
  EXPECT_EQ(read(meanwhile), layered_line(1, 0));
  EXPECT_EQ(read(twin), layered_line(3, 0));
  EXPECT_EQ(read(material), layered_line(1, 2));
}

TEST_F(Edits, StayOpenIfTheirEndFails) {
  vk::Material bare = value_of(rig.context().material(pipeline.program, {}));
  std::vector<vk::Material> edited;
  rig.driver.fail({.times = UINT64_MAX});
  Result<void> ended;
  while (ended && edited.size() < 10'000) {
    value_of(edited.emplace_back(bare).begin_edit());
    value_of(edited.back().set("surface.gloss", 7U));
    value_of(edited.back().bind("albedo", rig.texture()));
    ended = edited.back().end_edit();
  }
  expect_error(ended, driver_failure);
  rig.driver.fail({.times = 0});
  value_of(edited.back().set("surface.layers[1].tint", 8U));
  value_of(edited.back().end_edit());
  EXPECT_EQ(read(edited.back()), layered_line(7, 8));
}

struct Partial {
  std::uint32_t gloss;
  std::array<Glossy, 2> coats;
};
FERRY_FIELDS(Partial, gloss, coats);

using ZeroMissing = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(On, ZeroMissing, testing::ValuesIn(every_route), route_name);

TEST_P(ZeroMissing, ClearsWhatTheTypeLacksAtAnyDepth) {
  Reader rig;
  const Shaders shaders{
      {block_of("surface", material_slot, "uint first; uint gloss; Coat coats[2]; uvec2 last;",
                "gloss", "struct Coat { uint wet; uint gloss; };\n")}};
  const BlockDeclaration block = per_draw<Partial>("surface", GetParam());
  expect_error(rig.try_program(shaders, {block}), missing_member, {"first"});

  const Pipeline pipeline = rig.add(rig.try_program(shaders, {block.zero_missing()}));
  const Partial value{1, {{{2}, {3}}}};
  const vk::Material material = value_of(rig.context().material(pipeline.program, {}, value));
  auto table = value_of(rig.context().table<Partial>(pipeline.program, "surface"));
  const RowHandle row = value_of(table.insert(value));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.upload(table);
    pipeline.use(pass);
    pass.draw(triangle, value);
    pass.draw(triangle, material);
    pass.draw(triangle, table[row]);
    pass.set(value);
    pass.draw(triangle);
  });
  EXPECT_EQ(rig.read(seen, "surface"),
            Lines(4,
                  "coats[0].gloss=2 coats[0].wet=0 coats[1].gloss=3 coats[1].wet=0 first=0 "
                  "gloss=1 last=0,0"));
}

TEST(RuntimeArrays, TakeBytesThatEndWithAWholeElement) {
  Reader rig;
  const Shaders shaders{
      {{{0, 0}, "readonly buffer Lights { uint count; uvec2 all[]; } lights", "lights.count"}}};
  for (const Type& type : {Type("Lights", {{"count", "uint"}, {"all", "uvec2[]", 8}}), Type()}) {
    const Pipeline pipeline = rig.add(rig.try_program(shaders, {per_frame("lights", type)}));
    const ParameterId lights = value_of(pipeline.program.find("lights"));
    const Ids words{2, 99, 3, 4, 5, 6};
    const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set(lights, bytes);
      pass.draw(triangle, Bytes{lights, bytes.first(16)});
      pass.draw(triangle);
      pass.draw(triangle, Bytes{lights, bytes.first(20)});
    });
    expect_error(seen.result, type_mismatch, {"'lights'", "whole element"});
    EXPECT_THAT(rig.read(seen, "lights"),
                ElementsAre("all[0]=3,4 count=2", "all[0]=3,4 all[1]=5,6 count=2"));
    vk::Material material = value_of(rig.context().material(pipeline.program, {}));
    expect_error(material.set("lights.count", 1U), unsupported, {"runtime array"});
  }
}

class Batches : public testing::Test {
 protected:
  void draw(vk::Recorder& pass, std::uint32_t id) const {
    pass.draw(triangle, Bytes{object, bytes_of(id)});
  }

  Reader rig;
  Pipeline pipeline = rig.add(rig.try_program({{object_id()}}, {per_draw("object")}));
  ParameterId object = value_of(pipeline.program.find("object"));
};

TEST_F(Batches, WithoutALambdaMergeAndNestAndEndWithTheRecorder) {
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.begin_batch();
    pipeline.use(pass);
    for (const std::uint32_t id : {1U, 2U, 3U}) draw(pass, id);
    pass.end_batch();
    for (const std::uint32_t id : {4U, 5U}) draw(pass, id);
    pass.begin_batch();
    pass.begin_batch();
    pass.end_batch();
    for (const std::uint32_t id : {6U, 7U}) draw(pass, id);
  });
  EXPECT_THAT(rig.read(seen, "object"),
              ElementsAre("id=1", "id=2", "id=3", "id=4", "id=5", "id=6", "id=7"));
  EXPECT_EQ(seen.result->draw_calls, 4U);
}

TEST_F(Batches, RefuseAnEndWithoutABeginningAndBytesOfAnotherSizeOrBlock) {
  const auto expect = [&](ErrorCode code, std::string_view word, const Rig::Body& mistake) {
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch&) {
        draw(pass, 1);
        mistake(pass);
        draw(pass, 2);
      });
    });
    expect_error(seen.result, code, {word});
    EXPECT_THAT(rig.read(seen, "object"), ElementsAre("id=1")) << word;
  };
  const auto with = [](const ParameterId& id, std::size_t size) {
    return [=](vk::Recorder& pass) { pass.draw(triangle, Bytes{id, fake::Bytes(size)}); };
  };
  expect(wrong_order, "end_batch()", [](vk::Recorder& pass) { pass.end_batch(); });
  expect(type_mismatch, "given 3", with(object, 3));
  expect(type_mismatch, "given 20", with(object, 20));
  expect(invalid_argument, "is a member", with(value_of(pipeline.program.find("object.id")), 4));
  expect(not_found, "", with(ParameterId(), 4));
}

}  // namespace
}  // namespace ferry::test::members_test
