// Layouts whose programs come later, on the fake driver.
#include <future>

#include "fake/profiles.hpp"
#include "strict/reader.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::layouts_test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

struct Slots {
  Slot camera{0, 0};
  Slot object = object_slot;
  Slot surface = material_slot;
  Slot albedo = albedo_slot;
};

const Type surface_type("Surface", {{"gloss", "uint"}, {"tint", "uvec3"}, {"id", "uint"}});

vk::LayoutInfo declared(const Slots& slots = {}) {
  return {.blocks = {per_frame<Camera>("camera").at(slots.camera),
                     per_material("surface", surface_type).at(slots.surface),
                     per_draw<Tint>("object").at(slots.object)},
          .resources = {{"albedo", Frequency::per_material, slots.albedo}}};
}

/// Its members are in another order than the layout's.
Shaders permutation(const std::string& surface = "uint id;", const Slots& slots = {}) {
  return {
      {block_of("camera", slots.camera, "uint id;", "id"),
       block_of("object", slots.object, "uint last; uint id;", "id")},
      {block_of("surface", slots.surface, surface, "id"), sampled_texture("albedo", slots.albedo)}};
}

Ids words_of(const vk::Program& program, Stage stage) {
  return {program.spirv(stage).begin(), program.spirv(stage).end()};
}

Ids textures_in(const fake::Execution& execution) {
  Ids views;
  for (const fake::Draw& draw : execution.draws) {
    for (const auto& [where, bound] : draw.descriptors) {
      if (bound.sampler != 0) views.push_back(static_cast<std::uint32_t>(bound.object));
    }
  }
  return views;
}

/// Programs that merge and programs that can't, which share all that lasts.
void expect_programs_to_share(Reader& rig, const Slots& slots, const vk::FamilyOptions& options) {
  constexpr std::uint32_t count = 6;
  const vk::Layout layout = value_of(rig.context().layout(declared(slots), options));
  const std::array textures{rig.texture(), rig.texture()};
  auto table = value_of(rig.context().table<Tint>(layout, "object"));
  vk::DrawList list = value_of(rig.context().draw_list(layout, table));
  std::vector<vk::Material> materials;
  Lines objects;
  Lines surfaces;
  Ids views;
  for (std::uint32_t i = 0; i < count; ++i) {
    const vk::Texture& texture = textures[i * 2 / count];
    materials.push_back(value_of(rig.context().material(layout, {{"albedo", texture}})));
    value_of(materials[i].set("surface.id", 10 + i));
    value_of(list.insert(triangle, value_of(table.insert({i, 0})), materials[i]));
    objects.push_back("id=" + std::to_string(i) + " last=0");
    surfaces.push_back("id=" + std::to_string(10 + i));
    views.push_back(static_cast<std::uint32_t>(rig.driver.id_of(texture.view)));
  }

  const Shaders plain = permutation("uint id;", slots);
  Shaders voting = plain;
  voting.vertex[1].read += subgroup_operation;
  const Shaders kernel{
      .compute = {plain.vertex[0], plain.vertex[1], plain.fragment[0], plain.fragment[1]}};
  const std::array pipelines{rig.add(layout, plain), rig.add(layout, voting),
                             rig.add(layout, plain, DrawnBy::host), rig.add(layout, kernel),
                             rig.add(layout, plain)};
  for (const Pipeline& pipeline : pipelines) {
    const bool merges = &pipeline == &pipelines.front() || &pipeline == &pipelines.back();
    const bool computes = &pipeline == &pipelines[3];
    EXPECT_EQ(pipeline.program.layout(), layout.layout());
    EXPECT_EQ(pipeline.routes()[2] == Route::batch, merges) << pipeline.program.routes()[2].reason;
    for (const bool is_listed : {false, true}) {
      if (computes && is_listed) continue;
      const Outcome seen = rig.frame([&](vk::Recorder& pass) {
        pass.upload(list);
        pass.use(layout);
        pass.set(Camera{7});
        pass.begin_batch();
        pipeline.use(pass);
        if (is_listed) return pass.draw(list);
        for (std::uint32_t i = 0; i < count; ++i) {
          computes ? pass.dispatch({}, materials[i], Tint{i, 0})
                   : pass.draw(triangle, materials[i], Tint{i, 0});
        }
      });
      EXPECT_EQ(rig.read(seen, "camera"), Lines(count, "id=7"));
      EXPECT_EQ(rig.read(seen, "object"), objects);
      EXPECT_EQ(rig.read(seen, "surface"), surfaces);
      EXPECT_EQ(textures_in(seen), views);
      const std::string& reason = layout.routes()[1].reason;
      const bool is_bindless = reason.ends_with("in a bindless array");
      EXPECT_EQ(seen.result->draw_calls, computes      ? 0
                                         : !merges     ? count
                                         : is_bindless ? 1
                                                       : 2)
          << reason;
    }
  }
}

using LayoutOn = testing::TestWithParam<fake::Profile>;
INSTANTIATE_TEST_SUITE_P(Profiles, LayoutOn, testing::ValuesIn(fake::profiles()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Least, LayoutOn,
                         testing::Values(fake::Profile{"plain", plain_device()},
                                         fake::Profile{"bindless", bindless_device()}),
                         testing::PrintToStringParamName());

TEST_P(LayoutOn, ServesProgramsThatMergeBesideThoseThatCannot) {
  Reader rig(GetParam().config);
  expect_programs_to_share(rig, {}, {});
}

TEST_P(LayoutOn, ServesThemFromOneSet) {
  Reader rig(GetParam().config);
  expect_programs_to_share(rig, {{0, 3}, {0, 0}, {0, 1}, {0, 2}}, {});
}

TEST_P(LayoutOn, ServesThemWithFourSetsTaken) {
  Reader rig(GetParam().config);
  expect_programs_to_share(rig, {.albedo = {3, 0}}, {});
}

TEST_P(LayoutOn, ServesThemBesideASetOfTheHosts) {
  Reader rig(GetParam().config);
  const auto own = rig.host_layout({{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, vertex_stage}});
  expect_programs_to_share(rig, {}, {.host_sets = {{3, own}}});
}

class Layouts : public testing::Test {
 protected:
  [[nodiscard]] Result<vk::Program> join(const Shaders& shaders) const {
    return rig.context().program(layout, code_of(shaders));
  }

  Reader rig{bindless_device()};
  vk::Layout layout = value_of(rig.context().layout(declared()));
};

TEST_F(Layouts, PutTexturesInABindlessArray) {
  EXPECT_THAT(layout.routes()[1].reason, testing::EndsWith("in a bindless array"));
}

TEST_F(Layouts, GiveAProgramTheSameWordsWhateverCameBefore) {
  Shaders voting = permutation();
  voting.vertex[1].read += subgroup_operation;
  const std::vector all{permutation(), permutation("uvec3 tint; uint id; uint gloss;"), voting,
                        Shaders{{object_id()}}};
  std::vector<vk::Program> forwards;
  for (const Shaders& shaders : all) forwards.push_back(value_of(join(shaders)));
  Rig other(bindless_device());
  const vk::Layout twin = value_of(other.context().layout(declared()));
  for (std::size_t i = all.size(); i-- != 0;) {
    const vk::Program program = value_of(other.context().program(twin, code_of(all[i])));
    for (const Stage stage : {Stage::vertex, Stage::fragment})
      EXPECT_EQ(words_of(program, stage), words_of(forwards[i], stage)) << i;
  }
}

TEST_F(Layouts, GiveAVertexShaderTheSameWordsBesideAnyFragmentShader) {
  const Shaders whole = permutation();
  const Ids words = words_of(value_of(join(whole)), Stage::vertex);
  for (const std::vector<Part>& fragment : {std::vector{whole.fragment[0]},
                                            {whole.fragment[1]},
                                            {whole.vertex[0]},
                                            {object_id()},
                                            {unread(whole.fragment[0])},
                                            {}}) {
    const vk::Program program = value_of(join({whole.vertex, fragment}));
    EXPECT_TRUE(words_of(program, Stage::vertex) == words)
        << (fragment.empty() ? "no fragment stage" : fragment[0].declaration);
  }
}

TEST_F(Layouts, HoldNoPoolOrPageForAProgram) {
  const vk::Material material =
      value_of(rig.context().material(layout, {{"albedo", rig.texture()}}));
  const vk::ProgramCode code = code_of(permutation());
  std::vector<Pipeline> pipelines;
  const auto objects_after = [&](std::size_t programs) {
    while (pipelines.size() < programs)
      pipelines.push_back(rig.add(rig.context().program(layout, code)));
    for (int frame = 0; frame < 4; ++frame) {
      rig.frame([&](vk::Recorder& pass) {
        pass.use(layout);
        pass.set(Camera{1});
        for (const Pipeline& pipeline : pipelines) {
          pipeline.use(pass);
          pass.draw(triangle, material, Tint{2});
        }
      });
    }
    return rig.driver.objects().size();
  };
  const std::size_t for_one = objects_after(1);
  EXPECT_EQ(objects_after(30), for_one);
}

TEST_F(Layouts, TakeProgramsFromSeveralThreadsWhileOneRecords) {
  Shaders voting = permutation();
  voting.vertex[1].read += subgroup_operation;
  const std::array code{code_of(permutation()), code_of(voting),
                        code_of({{object_id()}, {permutation().fragment[0]}})};
  std::vector<std::future<Result<vk::Program>>> loading;
  for (std::size_t i = 0; i < 12; ++i) {
    loading.push_back(std::async(std::launch::async,
                                 [&, i] { return rig.context().program(layout, code[i % 3]); }));
  }
  vk::Material material = value_of(rig.context().material(layout, {{"albedo", rig.texture()}}));
  std::vector<Pipeline> pipelines;
  for (auto& each : loading) {
    pipelines.push_back(rig.add(each.get()));
    value_of(material.set("surface.id", static_cast<std::uint32_t>(pipelines.size())));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.use(layout);
      pass.set(Camera{1});
      pass.set(material);
      for (const Pipeline& pipeline : pipelines) {
        pipeline.use(pass);
        pass.draw(triangle, Tint{2});
      }
    });
    EXPECT_EQ(rig.read(seen, "surface"),
              Lines(pipelines.size(), "id=" + std::to_string(pipelines.size())));
  }
}

TEST_F(Layouts, LetShadersCallASlotByAnyName) {
  const Pipeline pipeline =
      rig.add(layout, {{block_of("thing", object_slot, "uint id;", "id")},
                       {block_of("look", material_slot, "uvec3 tint;", "tint.x"),
                        sampled_texture("base_colour", albedo_slot)}});
  const vk::Texture texture = rig.texture();
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set("surface.tint", std::array{1U, 2U, 3U});
    pass.bind("albedo", texture);
    pass.draw(triangle, Tint{4});
  });
  EXPECT_THAT(rig.read(seen, "thing"), ElementsAre("id=4"));
  EXPECT_THAT(rig.read(seen, "look"), ElementsAre("tint=1,2,3"));
  EXPECT_THAT(textures_in(seen), ElementsAre(rig.driver.id_of(texture.view)));
}

TEST_F(Layouts, ListWhatEachProgramReads) {
  const vk::Program program = value_of(join({{object_id()}}));
  const auto read_by = [](const vk::Layout& reader) {
    Lines names;
    for (const BlockInfo& block : reader.blocks()) names.push_back(block.is_read ? block.name : "");
    for (const ResourceInfo& each : reader.resources())
      names.push_back(each.is_read ? each.name : "");
    return names;
  };
  EXPECT_THAT(read_by(layout), ElementsAre("camera", "surface", "object", "albedo"));
  EXPECT_THAT(read_by(program), ElementsAre("", "", "object", ""));
}

TEST_F(Layouts, RefuseAProgramThatDoesNotBelong) {
  const auto with = [&](const Part& part) { return join({{object_id()}, {part}}); };
  const auto surface = [&](const char* members) {
    return with(block_of("surface", material_slot, members, "id"));
  };
  expect_error(surface("uint id; uint glos;"), missing_member, {"glos", "did you mean 'gloss'"});
  expect_error(surface("int id;"), type_mismatch, {"int surface_block.id", "has uint"});
  expect_error(surface("uint id; uvec4 tint;"), type_mismatch, {"uvec4", "uvec3"});
  expect_error(surface("uint id; uint gloss[2];"), type_mismatch, {"uint[2]"});
  expect_error(with(sampled_texture("normals", {2, 2})), not_found, {"'normals'", "binding 2"});
  expect_error(with(sampled_texture("albedo", {2, 2})), stage_conflict, {"binding 1", "binding 2"});
  expect_error(with(sampled_texture("map", material_slot)), type_mismatch, {"'map'", "'surface'"});
  expect_error(with(storage_block("surface", material_slot)), type_mismatch,
               {"storage", "uniform"});
  expect_error(with({albedo_slot, "uniform sampler2D maps[2]", "texture(maps[1], vec2(0)).x"}),
               type_mismatch, {"2 of", "1 of"});
  expect_error(with(block_of("own", push_slot, "uint id;", "id")), not_found, {"'own'"});
  EXPECT_TRUE(with(unread(sampled_texture("normals", {2, 2}))));
}

TEST_F(Layouts, RefuseAStageOrAWriteThatWasNotDeclared) {
  const auto in_storage = [&](bool writable) {
    return value_of(
        rig.context().layout({.blocks = {per_frame<Camera>("sums").in_storage_at({0, 0}, writable)},
                              .stages = mask_of(Stage::compute)}));
  };
  const Part sums = storage_block("sums", {0, 0}, 8);
  const vk::ProgramCode writer = code_of({.compute = {overwritten(sums)}});
  expect_error(rig.context().program(in_storage(false), writer), type_mismatch, {"may write"});
  expect_error(rig.context().program(in_storage(false), code_of({{sums}})), unsupported,
               {"vertex", "LayoutInfo::stages"});
  const Pipeline kernel = rig.add(rig.context().program(in_storage(true), writer));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    kernel.use(pass);
    pass.set(Camera{3});
    pass.dispatch({});
    pass.dispatch({});
  });
  EXPECT_THAT(ids_in(seen, "sums"), ElementsAre(3, 3));
}

TEST_F(Layouts, RefuseAProgramThatCannotTakeAForcedRoute) {
  const vk::Layout forced = value_of(
      rig.context().layout({.blocks = {per_draw<Tint>("object", Route::batch).at(object_slot)}}));
  expect_error(rig.context().program(forced, code_of({{object_id()}}, DrawnBy::host)),
               route_unavailable, {"'object'", "the host draws"});
}

TEST_F(Layouts, RefuseDeclarationsThatCannotHold) {
  const auto make = [&](const vk::LayoutInfo& info) { return rig.context().layout(info); };
  const BlockDeclaration camera = per_frame<Camera>("camera").at({0, 0});
  expect_error(make({.blocks = {per_frame<Camera>("camera")}}), not_found, {"'camera'"});
  expect_error(make({.blocks = {per_frame("camera").at({0, 0})}}), invalid_argument, {"no type"});
  expect_error(make({.blocks = {per_frame("camera", "vec5").at({0, 0})}}), invalid_argument,
               {"'camera'", "'vec5'"});
  expect_error(make({.blocks = {camera, per_draw<Tint>("tint").at({0, 0})}}), invalid_argument,
               {"twice"});
  expect_error(make({.blocks = {camera, camera.at({0, 1})}}), ambiguous, {"'camera'"});
  expect_error(make({{camera}, {{"map", Frequency::per_frame, {0, 0}}}}), invalid_argument,
               {"'map'", "twice"});
  expect_error(make({{}, {{"", Frequency::per_frame, {0, 0}}}}), invalid_argument, {"name"});
  expect_error(make({{}, {{"own", Frequency::per_frame, {0, 0}, ResourceKind::uniform_block}}}),
               invalid_argument, {"'own'"});
  for (const std::uint32_t set : {4U, 32U, 70U}) {
    expect_error(make({.blocks = {camera.at({set, 0})}}), limit_exceeded, {"4 descriptor sets"});
    expect_error(make({{}, {{"map", Frequency::per_frame, {set, 0}}}}), limit_exceeded, {"'map'"});
  }
}

TEST_F(Layouts, NameWhatTheSamplesLackOrDisagreeOn) {
  std::vector<ShaderCode> samples = code_of(permutation("uint id;")).stages;
  samples.push_back(code_of(permutation("float id;")).stages[1]);
  const auto made = rig.context().layout({.blocks = {per_material("surface")}, .shaders = samples});
  ASSERT_FALSE(made);
  EXPECT_THAT(made.error().message, testing::HasSubstr("id"));

  // That the samples' offsets differ is no mistake, and must not hide the one that there is.
  samples.back() = code_of(permutation("vec2 wet; uint id;")).stages[1];
  expect_error(
      rig.context().layout({.blocks = {per_material("surface", surface_type)}, .shaders = samples}),
      missing_member, {"wet"});
}

TEST_F(Layouts, AreTheOnlyThingsThatTakePrograms) {
  const vk::ProgramCode code = code_of({{object_id()}});
  expect_error(rig.context().program(rig.object_program(Route::automatic).program, code),
               invalid_argument, {"Context::layout()"});
  expect_error(Rig().context().program(layout, code), invalid_argument, {"another context"});
  expect_error(rig.context().reload_family(value_of(join({{object_id()}})), {code}),
               invalid_argument, {"one by one"});
}

TEST_F(Layouts, DrawNothingThemselves) {
  const Pipeline pipeline = rig.add(layout, {{object_id()}});
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.draw(triangle, Tint{1});
    pass.use(layout);
    pass.draw(triangle, Tint{2});
  });
  expect_error(seen.result, wrong_order, {"use()"});
  EXPECT_THAT(rig.read(seen, "object"), ElementsAre("id=1"));
}

TEST_F(Layouts, TakeTheMembersOfAllTheirSamples) {
  std::vector<ShaderCode> samples = code_of(permutation("uint gloss; uint id;")).stages;
  samples.push_back(code_of(permutation("uint wet; uint id;")).stages[1]);
  layout = value_of(rig.context().layout(
      {.blocks = {per_frame("camera"), per_material("surface"), per_draw("object")},
       .shaders = samples}));
  const Pipeline pipeline = rig.add(layout, permutation("uint id; uint wet; uint gloss;"));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (const char* path : {"camera.id", "object.id", "surface.gloss"}) pass.set(path, 1U);
    pass.set("surface.wet", 2U);
    pass.bind("albedo", rig.texture());
    pass.draw(triangle);
  });
  EXPECT_THAT(rig.read(seen, "surface"), ElementsAre("gloss=1 id=0 wet=2"));
}

TEST_F(Layouts, KeepZerosForTheMembersOfLaterShaders) {
  const Type coated("Surface", {{"id", "uint"}, {"coat", Type("Coat", {{"gloss", "uint"}})}});
  const auto with = [](const std::string& members, const std::string& coat = "uint gloss;") {
    return Shaders{{block_of("surface", material_slot, members + " Coat coat; uint id;", "id",
                             "struct Coat { " + coat + " };\n")}};
  };
  vk::LayoutInfo info{.blocks = {per_draw("surface", coated).at(material_slot).zero_missing(32)}};
  const auto read = [&](const Shaders& shaders) {
    const Pipeline pipeline = rig.add(value_of(rig.context().layout(info)), shaders);
    const ParameterId surface = value_of(pipeline.program.find("surface"));
    EXPECT_EQ(spirv_val(pipeline.program.spirv(Stage::vertex)), "");
    const auto draw = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.draw(triangle, Bytes{surface, bytes_of(std::array{1U, 2U, 9U, 9U})});
    };
    return rig.read(rig.frame(draw), "surface").at(0);
  };
  EXPECT_EQ(read(with("uvec4 a; uint b[1];")), "a=0,0,0,0 b[0]=0 coat.gloss=2 id=1");
  EXPECT_EQ(read(with("uint a; uvec2 b; uvec3 c; uint d;")),
            "a=0 b=0,0 c=0,0,0 coat.gloss=2 d=0 id=1");
  layout = value_of(rig.context().layout(info));
  expect_error(join(with("mat3 a;")), missing_member, {".a", "32 bytes"});

  // The zeros lie outside the struct, so only a sample can add to that.
  const Shaders wet = with("", "uint wet; uint gloss;");
  expect_error(join(wet), missing_member, {"coat.wet"});
  info.shaders = code_of(wet).stages;
  EXPECT_EQ(read(wet), "coat.gloss=2 coat.wet=0 id=1");
}

TEST_F(Layouts, BindATableOnlyForProgramsThatLayItsRowsOutAlike) {
  layout = value_of(rig.context().layout({.resources = {{"all",
                                                         Frequency::per_frame,
                                                         {0, 0},
                                                         ResourceKind::storage_block,
                                                         1,
                                                         Type(host_type<Tint>).array(0)}}}));
  const auto with = [&](const std::string& members) {
    return rig.add(layout, {{{{0, 0},
                              "readonly buffer All { Item items[]; } all",
                              "all.items[0].id",
                              "struct Item { " + members + " };\n"}}});
  };
  vk::AnyTable table = value_of(rig.context().table(layout, "all"));
  value_of(table.set(value_of(table.insert()), "all.last", 5U));
  const std::array pipelines{with("uint id; uint last;"), with("uint last; uint id;")};
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    pass.upload(table);
    pass.use(layout);
    pass.bind("all", table);
    for (const Pipeline& pipeline : pipelines) {
      pipeline.use(pass);
      pass.draw(triangle);
    }
  });
  expect_error(seen.result, type_mismatch, {"'all'", "otherwise"});
  EXPECT_THAT(rig.read(seen, "all"), ElementsAre("items[0].id=0 items[0].last=5"));
}

TEST(Layout, KeepsOnlyTheProgramsThatTakeDerivativesFromADriverThatGetsThemWrong) {
  fake::Config config = vulkan_1_3_device();
  config.driver = {VK_DRIVER_ID_MESA_LLVMPIPE, "Mesa 22.3.6"};
  Reader rig(config);
  const vk::Layout layout = value_of(rig.context().layout(declared()));
  Shaders derived = permutation();
  derived.fragment[0].read = "dFdx(gl_FragCoord.x * surface.id)";
  const std::array pipelines{rig.add(layout, derived), rig.add(layout, permutation())};
  EXPECT_NE(pipelines[0].routes()[1], Route::batch);
  EXPECT_EQ(pipelines[1].routes()[1], Route::batch);
  const vk::Texture texture = rig.texture();
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.use(layout);
    pass.set(Camera{0});
    pass.bind("albedo", texture);
    pass.begin_batch();
    for (const Pipeline& pipeline : pipelines) {
      pipeline.use(pass);
      for (const std::uint32_t id : {1U, 1U, 2U}) {
        pass.set("surface.id", id);
        pass.draw(triangle, Tint{id});
      }
    }
  });
  EXPECT_THAT(rig.read(seen, "surface"),
              ElementsAre("id=1", "id=1", "id=2", "id=1", "id=1", "id=2"));
  EXPECT_EQ(seen.result->draw_calls, 3U);
}

TEST(Family, GivesEachProgramItsOwnOffsetsAndRoutes) {
  for (const Type& type : {surface_type, Type()}) {
    Reader rig;
    const Shaders first{{object_id()},
                        {block_of("surface", material_slot, "uint gloss; uint id;", "id")}};
    const Shaders second{{object_id()},
                         {block_of("surface", material_slot, "uint id; uvec3 tint;", "id")}};
    const auto programs =
        value_of(rig.context().family({code_of(first), code_of(second, DrawnBy::host)},
                                      {per_material("surface", type), per_draw("object")}));
    const std::array pipelines{rig.add(programs[0]), rig.add(programs[1])};
    vk::Material material = value_of(rig.context().material(programs[0], {}));
    value_of(material.set("surface.gloss", 1U));
    value_of(material.set("surface.id", 2U));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.begin_batch();
      for (const Pipeline& pipeline : pipelines) {
        pipeline.use(pass);
        for (const std::uint32_t id : {1U, 2U}) {
          pass.set("object.id", id);
          pass.draw(triangle, material);
        }
      }
    });
    EXPECT_THAT(rig.read(seen, "surface"),
                ElementsAre("gloss=1 id=2", "gloss=1 id=2", "id=2 tint=0,0,0", "id=2 tint=0,0,0"));
    EXPECT_THAT(rig.read(seen, "object"), ElementsAre("id=1", "id=2", "id=1", "id=2"));
    EXPECT_EQ(seen.result->draw_calls, 3U);
  }
}

TEST(Layout, MovesAStructThatABlockWhichIsNotReadShares) {
  Reader rig;
  const auto shaders = [](const std::string& extra, bool reads_camera) {
    const std::string light = "struct Light { " + extra + " uint id; };";
    const Part camera{{0, 0}, "uniform C { Light light; } camera", "camera.light.id", light};
    return Shaders{{reads_camera ? camera : unread(camera),
                    {material_slot, "uniform S { Light light; } surface", "surface.light.id"}}};
  };
  const auto full = compile_stages(shaders("uvec4 extra;", true));
  const vk::Layout layout =
      value_of(rig.context().layout({.blocks = {per_frame("camera"), per_material("surface")},
                                     .shaders = {full.begin(), full.end()}}));
  const Pipeline pipeline = rig.add(layout, shaders("", false));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set("surface.light.id", 7U);
    pass.draw(triangle);
  });
  EXPECT_EQ(words_in(seen.draws.at(0), "surface"), (Ids{0, 0, 0, 0, 7}));
}

TEST(Layout, AsksOnlyForTheTexturesThatAShorterArrayHas) {
  Reader rig;
  const auto maps = [](const char* length) {
    return Shaders{{uniform_block("object", object_slot)},
                   {{albedo_slot, std::string("uniform sampler2D maps[") + length + "]",
                     "textureSize(maps[1], 0).x"}}};
  };
  const auto full = compile_stages(maps("4"));
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {per_draw<Object>("object")}, .shaders = {full.begin(), full.end()}}));
  const std::array textures{rig.texture(), rig.texture()};
  const vk::Material material = value_of(
      rig.context().material(layout, {{"maps", textures[0], 0}, {"maps", textures[1], 1}}));
  const Pipeline shorter = rig.add(layout, maps("2"));
  value_of(shorter.program.check(material));
  expect_error(layout.check(material), missing_value, {"'maps'"});
  expect_error(shorter.program.check(value_of(rig.context().material(layout, {}))), missing_value,
               {"'maps'"});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    shorter.use(pass);
    pass.draw(triangle, material, Object{1});
  });
  EXPECT_EQ(seen.draws.at(0).descriptors.at({albedo_slot, 1}).object,
            rig.driver.id_of(textures[1].view));
}

TEST(Layout, KeepsTheDefaultOfAnEarlierSetOutOfMaterials) {
  Reader rig;
  const Shaders shaders{{uniform_block("object", object_slot)},
                        {sampled_texture("sky", {0, 0}), uniform_block("material", material_slot)}};
  const auto code = compile_stages(shaders);
  const std::array textures{rig.texture(), rig.texture()};
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {per_draw<Object>("object"), per_material<Surface>("material")},
       .shaders = {code.begin(), code.end()}},
      {.defaults = {{"sky", textures[0]}}}));
  const Pipeline pipeline = rig.add(layout, shaders);
  const vk::Material material = value_of(rig.context().material(layout, {}, Surface{1}));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.draw(triangle, material, Object{1});
    pass.bind("sky", textures[1]);
    pass.draw(triangle, material, Object{2});
  });
  EXPECT_THAT(textures_in(seen),
              ElementsAre(rig.driver.id_of(textures[0].view), rig.driver.id_of(textures[1].view)));
}

}  // namespace
}  // namespace ferry::test::layouts_test
