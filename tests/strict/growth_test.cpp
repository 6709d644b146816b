// A reload adds members to blocks without a type, and all that was made before it goes on serving.
#include <future>

#include "random/dice.hpp"
#include "strict/reader.hpp"

namespace ferry::test::growth_test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

/// The later shaders put `extra` before every other member, at the top and in the array.
Part block(const std::string& name, Slot slot, const std::string& extra) {
  const std::string added = extra.empty() ? "" : "uint " + extra + "; ";
  return block_of(name, slot, added + "uint id; " + name + "_part parts[2];", "id",
                  "struct " + name + "_part { " + added + "uint size; };\n");
}

Shaders shaders_with(const std::string& extra) {
  return {{block("camera", {0, 0}, extra), block("object", object_slot, extra)},
          {block("surface", material_slot, extra), sampled_texture("albedo", albedo_slot)}};
}

std::string old_line(int id, int size = 0) {
  return "id=" + std::to_string(id) + " parts[0].size=0 parts[1].size=" + std::to_string(size);
}

std::string new_line(int id, int size = 0, int extra = 0, int inner = 0) {
  return "extra=" + std::to_string(extra) + " id=" + std::to_string(id) +
         " parts[0].extra=0 parts[0].size=0 parts[1].extra=" + std::to_string(inner) +
         " parts[1].size=" + std::to_string(size);
}

/// The bytes of a block with those members, and zeros elsewhere.
fake::Bytes value_with(const vk::Layout& layout, const std::string& name,
                       const std::map<std::string, std::uint32_t>& members) {
  fake::Bytes bytes(value_of(layout.find(name)).type()->size);
  for (const BlockInfo& info : layout.blocks()) {
    for (const MemberInfo& member : info.members) {
      if (info.name != name) continue;
      const auto given = members.find(member.path.substr(name.size() + 1));
      if (given != members.end()) std::memcpy(&bytes[member.offset], &given->second, 4);
    }
  }
  return bytes;
}

/// By the route of "object" and "surface", and by whether the first program joins a layout().
class Growth : public testing::TestWithParam<std::tuple<Route, bool>> {
 protected:
  Pipeline make_first() {
    const Route route = std::get<Route>(GetParam());
    const std::vector blocks{per_frame("camera").with_default("camera.id", 0U),
                             per_draw("object", route).with_default("object.id", 0U),
                             per_material("surface", route)};
    const vk::FamilyOptions options{.defaults = {{"albedo", rig.texture()}}};
    if (!std::get<bool>(GetParam()))
      return rig.add(rig.try_program(shaders_with(""), blocks, options));
    const vk::LayoutInfo info{.blocks = blocks, .shaders = code_of(shaders_with("")).stages};
    return rig.add(value_of(rig.context().layout(info, options)), shaders_with(""));
  }

  Pipeline grow() { return rig.reload(first, shaders_with("extra")); }

  Lines draw(const std::string& name, const Rig::Body& body) {
    const auto in_batch = [&](vk::Recorder& pass) { pass.batch([&](vk::Batch&) { body(pass); }); };
    return rig.read(rig.frame(in_batch), name);
  }

  Reader rig{bindless_device()};
  Pipeline first = make_first();
  vk::Material material = value_of(rig.context().material(first.program, {}));
};
const auto routes = testing::Values(Route::automatic, Route::dynamic, Route::uniform);
INSTANTIATE_TEST_SUITE_P(On, Growth, testing::Combine(routes, testing::Bool()));

TEST_P(Growth, KeepsMaterialsAndTheirIds) {
  const ParameterId size = value_of(first.program.find("surface.parts[1].size"));
  const ParameterId whole = value_of(first.program.find("surface"));
  value_of(material.set("surface.id", 1U));
  value_of(material.set(size, 2U));
  const Pipeline second = grow();
  EXPECT_EQ(value_of(material.get<std::uint32_t>("surface.extra")), 0U);

  vk::Material edited = material;
  value_of(edited.set("surface.extra", 3U));
  value_of(edited.set("surface.parts[1].extra", 4U));
  value_of(edited.set(size, 5U));
  vk::Material from_bytes = edited;
  value_of(from_bytes.set(whole, value_with(first.program, "surface", {{"id", 6}})));
  const Lines seen = draw("surface", [&](vk::Recorder& pass) {
    for (const Pipeline* pipeline : {&second, &std::as_const(first)}) {
      pipeline->use(pass);
      for (const auto& each : {material, edited, from_bytes}) pass.draw(triangle, each);
    }
  });
  EXPECT_THAT(seen, ElementsAre(new_line(1, 2), new_line(1, 5, 3, 4), new_line(6, 0, 3, 4),
                                old_line(1, 2), old_line(1, 5), old_line(6)));
}

TEST_P(Growth, KeepsTablesAndLists) {
  const ParameterId size = value_of(first.program.find("object.parts[1].size"));
  vk::AnyTable table = value_of(rig.context().table(first.program, "object"));
  vk::DrawList list = value_of(rig.context().draw_list(first.program, table));
  std::vector<RowHandle> rows;
  const auto add_row = [&](std::uint32_t id) {
    value_of(table.set(rows.emplace_back(value_of(table.insert())), "object.id", id));
    value_of(list.insert(triangle, rows.back(), material));
  };
  const auto draw_list = [&](const Pipeline& pipeline, bool uploads = true) {
    return draw("object", [&](vk::Recorder& pass) {
      if (uploads) pass.upload(list);
      pipeline.use(pass);
      pass.draw(list);
    });
  };
  add_row(1);
  value_of(table.set(rows[0], size, 2U));
  EXPECT_THAT(draw_list(first), ElementsAre(old_line(1, 2)));

  const Pipeline second = grow();
  EXPECT_THAT(draw_list(second, false), ElementsAre(new_line(1, 2)));
  EXPECT_THAT(draw_list(second), ElementsAre(new_line(1, 2)));
  EXPECT_EQ(value_of(table.get<std::uint32_t>(rows[0], "object.extra")), 0U);

  add_row(3);
  value_of(table.set(rows[1], "object.parts[1].extra", 4U));
  value_of(table.set(rows[1], size, 5U));
  EXPECT_THAT(draw_list(second), ElementsAre(new_line(1, 2), new_line(3, 5, 0, 4)));
  EXPECT_THAT(draw_list(first), ElementsAre(old_line(1, 2), old_line(3, 5)));
}

TEST_P(Growth, KeepsMembersThatARowGotBeforeItsFirstUploadSince) {
  vk::AnyTable table = value_of(rig.context().table(first.program, "object"));
  const RowHandle row = value_of(table.insert());
  rig.frame([&](vk::Recorder& pass) { pass.upload(table); });
  const Pipeline second = grow();
  value_of(table.set(row, "object.extra", 7U));
  const vk::Frame abandoned = rig.begin_frame();
  value_of(rig.discard(abandoned, [&](vk::Recorder& pass) { pass.upload(table); }));
  value_of(abandoned.abandon());
  const Lines seen = draw("object", [&](vk::Recorder& pass) {
    pass.upload(table);
    second.use(pass);
    pass.draw(triangle, material, table[row]);
  });
  EXPECT_THAT(seen, ElementsAre(new_line(0, 0, 7)));
}

TEST_P(Growth, LetsEitherProgramTakeTheIdsAndBytesOfTheOther) {
  const Pipeline second = grow();
  const ParameterId old_id = value_of(first.program.find("object"));
  const ParameterId new_id = value_of(second.program.find("object"));
  const auto old_bytes = value_with(first.program, "object", {{"id", 1}, {"parts[1].size", 2}});
  const auto new_bytes = value_with(second.program, "object", {{"id", 3}, {"extra", 4}});
  const Lines seen = draw("object", [&](vk::Recorder& pass) {
    second.use(pass);
    pass.draw(triangle, material, Bytes{new_id, new_bytes});
    pass.draw(triangle, material, Bytes{old_id, old_bytes});
    pass.set("object.extra", 5U);
    pass.set(old_id, old_bytes);
    pass.draw(triangle, material);
    first.use(pass);
    pass.draw(triangle, material, Bytes{new_id, new_bytes});
  });
  EXPECT_THAT(seen, ElementsAre(new_line(3, 0, 4), new_line(1, 2), new_line(1, 2, 5), old_line(3)));
}

TEST_P(Growth, FromAnOlderProgramKeepsWhatANewerAdded) {
  const Pipeline second = grow();
  value_of(material.set("surface.extra", 1U));
  const Pipeline third = rig.reload(first, shaders_with("other"));
  value_of(material.set("surface.other", 2U));
  const Lines seen = draw("surface", [&](vk::Recorder& pass) {
    for (const Pipeline* pipeline : {&second, &third}) {
      pipeline->use(pass);
      pass.draw(triangle, material);
    }
  });
  EXPECT_THAT(seen, ElementsAre(new_line(0, 0, 1), testing::HasSubstr("id=0 other=2")));
}

TEST_P(Growth, OnSeveralThreadsAtOnceLosesNoMember) {
  const std::array names{"a", "b", "c", "d"};
  std::vector<vk::ProgramCode> code;
  for (const char* name : names) code.push_back(code_of(shaders_with(name)));
  std::vector<std::future<Result<vk::Program>>> running;
  for (const vk::ProgramCode& each : code) {
    running.push_back(std::async(std::launch::async,
                                 [&] { return rig.context().reload(first.program, each.stages); }));
  }
  std::vector<vk::Program> programs;
  for (auto& each : running) programs.push_back(value_of(each.get()));
  for (const char* name : names) EXPECT_TRUE(material.set(std::string("surface.") + name, 1U));
}

TEST_P(Growth, RefusesAMemberOfAnotherType) {
  Shaders changed = shaders_with("");
  changed.fragment[0] = block_of("surface", material_slot, "float id;", "id");
  expect_error(rig.context().reload(first.program, code_of(changed).stages), type_mismatch,
               {"surface", "id", "float"});
}

TEST(GrownBlock, KeepsMembersThatAreNamedLikeAVectors) {
  Reader rig;
  const auto with = [](const char* members) {
    return Shaders{{block_of("tint", material_slot, members, "r")}};
  };
  const Pipeline first = rig.add(rig.try_program(with("float r, g, b;"), {per_material("tint")}));
  vk::Material material = value_of(rig.context().material(first.program, {}));
  value_of(material.set("tint.g", 2.F));
  const Pipeline second = rig.reload(first, with("float r, g, b, a;"));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    second.use(pass);
    pass.draw(triangle, material);
  });
  EXPECT_THAT(rig.read(seen, "tint"), ElementsAre("a=0 b=0 g=2 r=0"));
}

/// What a recorder is given holds for the old and the new programs of a layout().
using OpenGrowth = Growth;
INSTANTIATE_TEST_SUITE_P(On, OpenGrowth, testing::Combine(routes, testing::Values(true)));

TEST_P(OpenGrowth, LeavesAProgramWithoutNewMembersInItsLayout) {
  EXPECT_EQ(
      rig.reload(first, {{block_of("object", object_slot, "uint id;", "id")}}).program.layout(),
      first.program.layout());
  expect_error(rig.context().program(first.program, code_of(shaders_with("extra"))), missing_member,
               {"extra"});
  const Pipeline second = grow();
  EXPECT_EQ(rig.add(second.program, shaders_with("")).program.layout(), second.program.layout());
}

TEST_P(OpenGrowth, CarriesValuesAndTexturesBothWays) {
  const Pipeline second = grow();
  const vk::Texture texture = rig.texture();
  for (const std::string name : {"camera", "object", "surface"}) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      first.use(pass);
      pass.set("surface.id", 0U);
      pass.set(name + ".id", 1U);
      pass.bind("albedo", texture);
      second.use(pass);
      pass.draw(triangle);
      pass.set(name + ".extra", 2U);
      pass.set(name + ".parts[1].size", 3U);
      first.use(pass);
      pass.draw(triangle);
      pass.set(name + ".id", 4U);
      second.use(pass);
      pass.draw(triangle);
    });
    EXPECT_THAT(rig.read(seen, name), ElementsAre(new_line(1), old_line(1, 3), new_line(4, 3, 2)));
    for (const fake::Draw& drawn : seen.draws) {
      EXPECT_THAT(
          drawn.descriptors,
          testing::Contains(testing::Pair(
              testing::_, testing::Field(&fake::Bound::object, rig.driver.id_of(texture.view)))));
    }
  }
}

TEST_P(OpenGrowth, CarriesAllOfAMaterialThroughAnOlderProgram) {
  const Pipeline second = grow();
  value_of(material.set("surface.extra", 7U));
  const Lines seen = draw("surface", [&](vk::Recorder& pass) {
    const auto draw_with = [&](const Pipeline& pipeline) {
      pipeline.use(pass);
      pass.draw(triangle);
    };
    first.use(pass);
    pass.set(material);
    draw_with(second);
    first.use(pass);
    pass.set(material);
    pass.set("surface.id", 1U);
    draw_with(second);
    pass.set("surface.extra", 8U);
    draw_with(first);
    draw_with(second);
    first.use(pass);
    pass.set(material);
    pass.set("surface.id", 2U);
    draw_with(second);
  });
  EXPECT_THAT(seen, ElementsAre(new_line(0, 0, 7), new_line(1, 0, 7), old_line(1),
                                new_line(1, 0, 8), new_line(2, 0, 7)));
}

TEST_P(OpenGrowth, TakesNewMembersWhileAnOlderProgramIsInUse) {
  const Pipeline second = grow();
  const ParameterId camera = value_of(second.program.find("camera"));
  const Lines seen = draw("camera", [&](vk::Recorder& pass) {
    first.use(pass);
    pass.set(material);
    pass.set(camera, value_with(second.program, "camera", {{"id", 1}, {"extra", 2}}));
    pass.draw(triangle);
    pass.set("camera.parts[1].extra", 3U);
    pass.draw(triangle);
    second.use(pass);
    pass.draw(triangle);
  });
  EXPECT_THAT(seen, ElementsAre(old_line(1), old_line(1), new_line(1, 0, 2, 3)));
  const auto slip = [&](vk::Recorder& pass) {
    first.use(pass);
    pass.set("camera.extar", 1U);
  };
  expect_error(rig.discard(rig.begin_frame(), slip), not_found, {"did you mean 'extra'"});
}

TEST_P(OpenGrowth, GivesEachDrawWhatWasLastGivenInAnyOrderOfCalls) {
  using Value = std::map<std::string, std::uint32_t>;
  const std::array pipelines{first, grow(), rig.reload(first, shaders_with("other"))};
  const std::array<std::string, 3> members{"id", "extra", "other"};
  const auto line_of = [&](std::size_t program, Value value) {
    std::string line = "id=" + std::to_string(value["id"]);
    if (program == 1) line = "extra=" + std::to_string(value["extra"]) + " " + line;
    return line + (program == 2 ? " other=" + std::to_string(value["other"]) : "") + " parts";
  };
  std::array materials{material, material};
  const std::array<Value, 2> held{{{{"id", 1}, {"extra", 2}}, {{"extra", 3}, {"other", 4}}}};
  for (std::size_t i = 0; i < held.size(); ++i) {
    for (const auto& [member, value] : held[i])
      value_of(materials[i].set("surface." + member, value));
  }
  for (const std::uint64_t seed : seeds(100)) {
    Dice dice(seed);
    std::map<std::string, Value> given{{"surface", held[0]}};
    std::map<std::string, std::vector<testing::Matcher<std::string>>> expected;
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      std::size_t program = dice.below(3);
      pipelines[program].use(pass);
      pass.set(materials[0]);
      if (dice.one_in(2)) pass.begin_batch();
      for (std::uint32_t step = 10; step < 70; ++step) {
        const std::string name = dice.pick({"camera", "object", "surface", "surface"});
        const std::string& member = members[dice.below(3)];
        const std::uint32_t roll = dice.below(8);
        if (roll < 2) pipelines[program = dice.below(3)].use(pass);
        const std::string root = name + ".";
        if (roll == 2 || roll == 3) pass.set(root + member, given[name][member] = step);
        if (roll == 4) pass.set(materials[step % 2]);
        if (roll == 4) given["surface"] = held[step % 2];
        if (roll < 5) continue;
        std::map<std::string, Value> read = given;
        if (roll == 5) read["surface"] = held[step % 2];
        roll == 5 ? pass.draw(triangle, materials[step % 2]) : pass.draw(triangle);
        for (const char* each : {"camera", "object", "surface"})
          expected[each].push_back(testing::StartsWith(line_of(program, read[each])));
      }
    });
    for (const auto& [name, lines] : expected)
      ASSERT_THAT(rig.read(seen, name), testing::ElementsAreArray(lines)) << name << " " << seed;
  }
}

TEST(GrownBlock, NeverDrawsWithARuntimeArrayThatWasSinceReplaced) {
  Reader rig;
  const auto with = [](const std::string& head) {
    return Shaders{
        {{{0, 0}, "readonly buffer L { " + head + " uint all[]; } lights", "lights.all[0]"}}};
  };
  const vk::LayoutInfo info{.blocks = {per_frame("lights")}, .shaders = code_of(with("")).stages};
  const Pipeline first = rig.add(value_of(rig.context().layout(info)), with(""));
  const Pipeline second = rig.reload(first, with("uint count;"));
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    first.use(pass);
    pass.set("lights", bytes_of(1U));
    pass.draw(triangle);
    second.use(pass);
    pass.set("lights", bytes_of(std::array{1U, 2U}));
    pass.draw(triangle);
    first.use(pass);
    pass.draw(triangle);
  });
  expect_error(seen.result, missing_value, {"'lights'"});
  EXPECT_THAT(rig.read(seen, "lights"), ElementsAre("all[0]=1", "all[0]=2 count=1"));
}

}  // namespace
}  // namespace ferry::test::growth_test
