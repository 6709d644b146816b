// Values that a shader overwrites, that are overridden or empty, or that are arrays themselves.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fake/profiles.hpp"
#include "strict/rig.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::values_test {
namespace {

using Declare = BlockDeclaration (*)(Address, Route);

/// By whether it is a compute shader.
using Overwritten = testing::TestWithParam<bool>;
INSTANTIATE_TEST_SUITE_P(Computes, Overwritten, testing::Bool());

Shaders shaders_of(bool computes, const std::vector<Part>& parts) {
  return computes ? Shaders{.compute = parts} : Shaders{parts};
}

template <class... Values>
void run_twice(vk::Recorder& pass, bool computes, const Values&... values) {
  for (int i = 0; i < 2; ++i)
    computes ? pass.dispatch({}, values...) : pass.draw(triangle, values...);
}

TEST_P(Overwritten, BlocksStartFromTheirValueEachTime) {
  const bool computes = GetParam();
  for (const Declare declare : {per_draw<Tint>, per_material<Tint>, per_frame<Tint>}) {
    for (const Route route : {Route::automatic, Route::uniform, Route::dynamic}) {
      Rig rig(bindless_device());
      const Pipeline pipeline =
          rig.program(shaders_of(computes, {overwritten(storage_block("job", {0, 0}, 8)),
                                            uniform_block("object", object_slot)}),
                      {declare("job", route), per_draw<Object>("object")});
      const auto material = value_of(rig.context().material(pipeline.program, {}, Tint{3}));
      auto table = value_of(rig.context().table<Tint>(pipeline.program, "job"));
      const RowHandle row = value_of(table.insert({4}));
      const auto body = [&](vk::Recorder& pass) {
        pass.upload(table);
        pipeline.use(pass);
        pass.set(Object{0});
        pass.batch([&](vk::Batch&) {
          run_twice(pass, computes, Tint{1});
          pass.set(Tint{2});
          run_twice(pass, computes);
          run_twice(pass, computes, Object{1});
          run_twice(pass, computes, material);
          run_twice(pass, computes, table[row]);
          pass.set(material);
          run_twice(pass, computes, Object{1});
        });
      };
      for (int frame = 0; frame < 2; ++frame)
        EXPECT_EQ(ids_in(rig.frame(body), "job"), (Ids{1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 3, 3}));
    }
  }
}

TEST_P(Overwritten, RuntimeArraysStartFromTheirValueEachTime) {
  const bool computes = GetParam();
  for (const Declare declare : {per_draw<Ids>, per_frame<Ids>}) {
    Rig rig;
    const Pipeline pipeline =
        rig.program(shaders_of(computes, {overwritten(id_list("list", {0, 0}))}),
                    {declare("list", Route::automatic)});
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set(sequence(5, 300));
      run_twice(pass, computes, Ids{1, 2});
      run_twice(pass, computes);
    });
    ASSERT_EQ(seen.draws.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i)
      EXPECT_EQ(words_in(seen.draws[i], "list"), i < 2 ? (Ids{1, 2}) : sequence(5, 300));
  }
}

TEST(OverwrittenByInstances, ABlockStartsFromItsValueInTheNextDraw) {
  Rig rig(bindless_device());
  const Pipeline pipeline = rig.program(
      {{overwritten(storage_block("job", {0, 0}, 8)), uniform_block("object", object_slot)}},
      {per_frame<Tint>("job"), per_draw<Object>("object", Route::batch)});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set(Tint{2});
    pass.draw(triangle.instanced(3), Object{0});
    pass.draw(triangle, Object{1});
  });
  ASSERT_EQ(ids_in(seen, "object"), (Ids{0, 0, 0, 1}));
  EXPECT_EQ(words_in(seen.draws.front(), "job").front(), 2);
  EXPECT_EQ(words_in(seen.draws.back(), "job").front(), 2);
}

struct Half {
  std::uint16_t bits;
};
FERRY_SCALAR(Half, f16);

struct Three {
  std::uint32_t a, b, c;
};
FERRY_FIELDS(Three, a, b, c);

struct Four {
  std::uint32_t a, b, c, d;
};
FERRY_FIELDS(Four, a, b, c, d);

Pipeline array_reader(Rig& rig, std::string_view element,
                      const std::vector<BlockDeclaration>& blocks) {
  const auto code = compile(Stage::vertex, fmt::format(R"(#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
struct Three {{ uint a, b, c; }};
struct Four {{ uint a, b, c, d; }};
layout(binding = 0) readonly buffer Items {{ {} all[]; }} items;
void main() {{ gl_Position = vec4(items.all.length()); }})",
                                                       element));
  return rig.pipeline(value_of(rig.context().program(DrawnBy::ferry, {code}, blocks)));
}

/// Each count of elements is the shader's length, as a value and as a table. An empty array may be
/// refused instead, unless `can_be_empty`.
template <class T>
void expect_true_lengths(const fake::Config& device, std::string_view element, bool can_be_empty) {
  Rig rig(device);
  const Pipeline declared =
      array_reader(rig, element, {per_draw<std::vector<T>>("items", Route::dynamic)});
  const Pipeline bound = array_reader(rig, element, {});
  for (const std::size_t count : {3U, 0U, 1U, 2U, 0U}) {
    SCOPED_TRACE(fmt::format("{} of {}", count, element));
    const std::vector<T> values(count, T{7});
    auto table = value_of(rig.context().table<T>(bound.program, "items"));
    for (const T& value : values) value_of(table.insert(value));
    const auto check = [&](const Pipeline& pipeline, const Rig::Body& draw) {
      const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
        pass.upload(table);
        pipeline.use(pass);
        draw(pass);
      });
      if (!seen.result && count == 0 && !can_be_empty) {
        expect_error(seen.result, ErrorCode::invalid_argument, {"'items'", "is empty"});
        EXPECT_TRUE(seen.draws.empty());
        return;
      }
      value_of(seen.result);
      const fake::Bytes& read = seen.draws.at(0).blocks.at("items");
      ASSERT_EQ(read.size() / sizeof(T), count);
      EXPECT_TRUE(std::ranges::equal(std::span(read).first(count * sizeof(T)),
                                     std::as_bytes(std::span(values))));
    };
    check(declared, [&](auto& pass) { pass.draw(triangle, values); });
    check(declared, [&](auto& pass) {
      pass.set(values);
      pass.draw(triangle);
    });
    check(bound, [&](auto& pass) {
      pass.bind("items", table);
      pass.draw(triangle);
    });
  }
}

TEST(RuntimeArrays, HaveTheirTrueLengthOrAreRefusedAsEmpty) {
  for (const fake::Config& device : {fake::Config{}, unmappable_device()}) {
    expect_true_lengths<std::uint8_t>(device, "uint8_t", false);
    expect_true_lengths<Half>(device, "float16_t", false);
    expect_true_lengths<std::uint32_t>(device, "uint", true);
    expect_true_lengths<Three>(device, "Three", true);
    expect_true_lengths<Four>(device, "Four", true);
  }
  // This driver rounds a descriptor's range up to 4 bytes.
  expect_true_lengths<std::uint32_t>(fake::profile("amd_radv"), "uint", false);
}

TEST(Overrides, EndWhenTheSameMaterialIsSetAgainAndAnotherPartIsOverridden) {
  for (const fake::Config& device : {fake::Config{}, bindless_device()}) {
    Rig rig(device);
    const Part object = uniform_block("object", object_slot);
    const Part surface = uniform_block("material", material_slot, 8);
    const auto family = rig.family(
        {{{object}, {surface}}, {{object}, {surface, sampled_texture("albedo", albedo_slot)}}},
        {per_material<Surface>("material"), per_draw<Object>("object")});
    const vk::Texture texture = rig.texture();
    const auto material =
        value_of(rig.context().material(family[0].program, {{"albedo", texture}}, Surface{1}));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      family[0].use(pass);
      pass.set(material);
      pass.set(Surface{2});
      pass.draw(triangle, Object{0});
      pass.set(material);
      pass.bind("albedo", texture);  // The program in use does not read it.
      pass.draw(triangle, Object{0});
    });
    EXPECT_EQ(ids_in(seen, "material"), (Ids{2, 1}));
  }
}

TEST(Overrides, OfAPerDrawBlockHoldForTheOtherProgramsOfTheFamily) {
  for (const Route route : {Route::uniform, Route::dynamic, Route::push, Route::inline_block}) {
    Rig rig;
    const Part tint = uniform_block("tint", {0, 0}, 8);
    const auto family = rig.family({{{tint}}, {{tint, uniform_block("object", object_slot)}}},
                                   {per_draw<Object>("object"), per_draw<Tint>("tint", route)});
    const auto material = value_of(rig.context().material(family[0].program, {}, Tint{1}));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      family[0].use(pass);
      pass.set(material);
      pass.set(Tint{2});
      pass.draw(triangle);
      family[1].use(pass);
      pass.draw(triangle, Object{0});
      pass.draw(triangle, Object{0}, material);
      pass.draw(triangle, Object{0});
    });
    EXPECT_EQ(ids_in(seen, "tint"), (Ids{2, 2, 1, 2})) << route;
  }
}

TEST(CArrays, ServeAsTheValuesOfMaterials) {
  using Palette = std::uint32_t[3];  // NOLINT(modernize-avoid-c-arrays)
  for (const Route route : {Route::automatic, Route::uniform, Route::push, Route::inline_block}) {
    Rig rig(bindless_device());
    const Pipeline pipeline = rig.program(
        {{uniform_block("object", object_slot)},
         {{material_slot, "uniform Palette { uint colors[3]; } palette", "palette.colors[2]"}}},
        {per_material<Palette>("palette", route), per_draw<Object>("object")});
    const Palette first{1, 2, 3};
    const Palette second{4, 5, 6};
    const auto made = value_of(rig.context().material(pipeline.program, {}, first));
    vk::Material edited = made;
    value_of(edited.set(second));
    vk::Material named = edited;
    value_of(named.set("palette", first));

    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      for (const vk::Material& each : {made, edited, named}) pass.draw(triangle, each, Object{0});
      pass.draw(triangle, second, Object{0});
    });
    ASSERT_EQ(seen.draws.size(), 4U);
    for (std::uint32_t i = 0; i < 4; ++i) {
      const Ids words = words_in(seen.draws[i], "palette");
      EXPECT_EQ((Ids{words.at(0), words.at(4), words.at(8)}), sequence(1 + i % 2 * 3, 3));
    }
    Palette read{};
    value_of(edited.read(read));
    EXPECT_THAT(read, testing::ElementsAre(4, 5, 6));
    value_of(named.read("palette", read));
    EXPECT_THAT(read, testing::ElementsAre(1, 2, 3));
  }
}

TEST(Bytes, OfAnotherLayoutsIdGoByItsNameThoughABlockLiesAlike) {
  Rig rig;
  const Pipeline objects = rig.object_program(Route::batch);
  const Pipeline others =
      rig.program({{uniform_block("other", object_slot)}}, {per_draw<Object>("other")});
  const Object value{1};
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    pass.batch([&](vk::Batch& batch) {
      objects.use(batch);
      batch.draw(triangle, Object{0});
      batch.draw(triangle, Bytes{value_of(others.program.find("other")),
                                 std::as_bytes(std::span(&value, 1))});
    });
  });
  expect_error(seen.result, ErrorCode::not_found, {"'other'"});
  EXPECT_EQ(ids_in(seen, "object"), Ids{0});
}

}  // namespace
}  // namespace ferry::test::values_test
