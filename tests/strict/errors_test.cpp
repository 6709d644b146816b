// Misuse gets one error that names its cause. No draw follows it, unless a draw only lacked a
// value.
#include <gtest/gtest.h>

#include "strict/rig.hpp"

namespace ferry::test::errors_test {
namespace {

struct Stranger {
  std::uint32_t id = 0;
};
FERRY_FIELDS(Stranger, id);

using Words = std::initializer_list<std::string_view>;

class Misuse : public testing::TestWithParam<Route> {
 protected:
  static fake::Config config() {
    fake::Config config;
    config.limits.maxStorageBufferRange = 1U << 20;
    return config;
  }

  /// Gives all that the program reads, but for the one named.
  void give_all(vk::Recorder& pass, std::string_view but = {}) const {
    pipeline.use(pass);
    if (but != "eye") pass.set("eye", Camera{1});
    pass.set("sun", Camera{2});
    if (but != "list") pass.set(Ids{3});
    if (but != "own") pass.bind("own", vk::Buffer{buffer});
    if (but != "maps") pass.bind("maps", texture, 1);
    pass.bind("maps", texture, 0);
  }

  /// Makes the mistake in a batch, between draws that are right. Only those before it happen.
  void expect_refused(ErrorCode code, Words words, const Rig::Body& mistake) {
    SCOPED_TRACE(*std::rbegin(words));
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      give_all(pass);
      pass.batch([&](vk::Batch& batch) {
        for (const std::uint32_t id : {1U, 2U}) batch.draw(triangle, Object{id});
        mistake(pass);
        for (const std::uint32_t id : {3U, 4U}) batch.draw(triangle, Object{id});
      });
      pass.set("a later mistake", Camera{0});
      give_all(pass);
      pass.draw(triangle, Object{5});
    });
    expect_error(seen.result, code, words);
    EXPECT_EQ(ids_in(seen, "object"), (Ids{1, 2}));
  }

  /// The same for a mistake that comes before any draw.
  void expect_nothing_drawn(const vk::Frame& frame, ErrorCode code, Words words,
                            const Rig::Body& start) {
    SCOPED_TRACE(*std::rbegin(words));
    const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
      start(pass);
      pass.draw(triangle, Object{1});
      give_all(pass);
      pass.draw(triangle, Object{2});
    });
    expect_error(seen.result, code, words);
    EXPECT_TRUE(seen.draws.empty());
  }

  void expect_dead_frame(const vk::Frame& frame, ErrorCode code, Words words) {
    expect_nothing_drawn(frame, code, words, [&](auto& pass) { give_all(pass); });
    expect_error(frame.stream().allocate(4), code, words);
    expect_error(frame.stream().finish(), code, words);
  }

  Rig rig{config()};
  const Pipeline pipeline =
      rig.program({{uniform_block("eye", {0, 0}), uniform_block("sun", {0, 1}),
                    id_list("list", {0, 2}), uniform_block("object", object_slot)},
                   {uniform_block("own", {2, 0}),
                    {{2, 1}, "uniform sampler2D maps[2]", "texture(maps[1], vec2(0)).x"}}},
                  {per_frame<Camera>("eye"), per_frame<Camera>("sun"), per_frame<Ids>("list"),
                   per_draw<Object>("object", GetParam())});
  const vk::Texture texture = rig.texture();
  VkBuffer buffer = rig.driver.create_buffer(fake::Bytes(1024));
};

INSTANTIATE_TEST_SUITE_P(Each, Misuse, testing::ValuesIn(every_route), route_name);

TEST_P(Misuse, OfValues) {
  using enum ErrorCode;
  expect_refused(not_found, {"Stranger"}, [](auto& pass) { pass.set(Stranger{}); });
  expect_refused(not_found, {"Stranger"}, [](auto& pass) { pass.draw(triangle, Stranger{}); });
  expect_refused(not_found, {"'eye'", "'moon'"}, [](auto& pass) { pass.set("moon", Camera{1}); });
  expect_refused(not_found, {"set 3, binding 9"}, [](auto& pass) {
    pass.set(Slot{3, 9}, Camera{1});
  });
  expect_refused(not_found, {"'own'"}, [](auto& pass) { pass.set("own", Camera{1}); });
  expect_refused(type_mismatch, {"'eye'", "Camera", "Surface"},
                 [](auto& pass) { pass.set("eye", Surface{1}); });
  expect_refused(ambiguous, {"'eye'", "'sun'"}, [](auto& pass) { pass.set(Camera{1}); });
  expect_refused(ambiguous, {"'eye'", "'sun'"},
                 [](auto& pass) { pass.draw(triangle, Camera{1}, Object{9}); });
  expect_refused(ambiguous, {"'object'", "two values"},
                 [](auto& pass) { pass.draw(triangle, Object{8}, Object{9}); });
  expect_refused(limit_exceeded, {"'list'", "1048580", "1048576"},
                 [](auto& pass) { pass.set(Ids((1U << 18) + 1)); });
}

TEST_P(Misuse, OfAnArgumentForALaterDrawSkipsThatDraw) {
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    give_all(pass);
    pass.batch([&](vk::Batch& batch) {
      batch.draw(triangle, Object{1});
      batch.draw(triangle);
      batch.draw(triangle, Object{2});
      batch.set("moon", Camera{0});
      batch.draw(triangle, Object{3});
    });
  });
  expect_error(seen.result, ErrorCode::missing_value, {"'object'", "Object", "stopped", "'moon'"});
  EXPECT_EQ(ids_in(seen, "object"), (Ids{1, 2}));
}

TEST_P(Misuse, OfHostObjects) {
  using enum ErrorCode;
  const auto binding = [](const char* name, auto object, std::uint32_t element = 0) {
    return [=](vk::Recorder& pass) { pass.bind(name, object, element); };
  };
  expect_refused(not_found, {"'maps'", "'mop'"}, binding("mop", texture));
  expect_refused(type_mismatch, {"'eye'", "set()"}, binding("eye", vk::Buffer{buffer}));
  expect_refused(type_mismatch, {"'own'", "Texture"}, binding("own", texture));
  expect_refused(type_mismatch, {"'maps'", "Buffer"}, binding("maps", vk::Buffer{buffer}));
  expect_refused(type_mismatch, {"'maps'", "Sampler"},
                 binding("maps", vk::Sampler{texture.sampler}));
  expect_refused(type_mismatch, {"'maps'", "TexelBuffer"},
                 binding("maps", vk::TexelBuffer{rig.driver.create_buffer_view()}));
  expect_refused(invalid_argument, {"'maps'", "element 2"}, binding("maps", texture, 2));
  expect_refused(invalid_argument, {"'maps'", "null image view"}, binding("maps", vk::Texture{}));
  expect_refused(invalid_argument, {"'maps'", "null sampler"},
                 binding("maps", vk::Texture{texture.view}));
  expect_refused(invalid_argument, {"'own'", "null buffer"}, binding("own", vk::Buffer{}));
  expect_refused(invalid_argument, {"'own'", "64", "256"}, binding("own", vk::Buffer{buffer, 64}));
  expect_refused(invalid_argument, {"'own'", "80", "79"},
                 binding("own", vk::Buffer{buffer, 0, 79}));
  expect_refused(limit_exceeded, {"'own'", "16385", "16384"},
                 binding("own", vk::Buffer{buffer, 0, 16385}));
}

TEST_P(Misuse, OfPrograms) {
  using enum ErrorCode;
  Rig other;
  const Pipeline foreign = other.object_program(GetParam());
  expect_refused(invalid_argument, {"another context"}, [&](auto& pass) { foreign.use(pass); });
  expect_refused(invalid_argument, {"null pipeline"},
                 [&](auto& pass) { pass.use(pipeline.program, VK_NULL_HANDLE); });
  expect_refused(wrong_order, {"prepare()", "DrawnBy::host"},
                 [](auto& pass) { EXPECT_FALSE(pass.prepare(Object{9})); });
  expect_refused(wrong_order, {"finish()", "batch()"},
                 [](auto& pass) { EXPECT_FALSE(pass.finish()); });
}

TEST_P(Misuse, ByLeavingSomethingOut) {
  // An earlier recorder, whose pages pass to the next, must not pass on its values too.
  const vk::Frame frame = rig.begin_frame();
  EXPECT_TRUE(rig.record(frame, [&](auto& pass) { give_all(pass); }).result);
  for (const std::string name : {"eye", "list", "own", "maps"}) {
    const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
      give_all(pass, name);
      pass.draw(triangle, Object{1});
      give_all(pass);
      pass.draw(triangle, Object{2});
    });
    expect_error(seen.result, ErrorCode::missing_value,
                 {"'" + name + "'", name == "maps" ? "element 1" : ""});
    EXPECT_EQ(ids_in(seen, "object"), Ids{2});
  }
}

TEST_P(Misuse, BeforeAProgramIsInUse) {
  const auto expect = [&](const std::string& call, const Rig::Body& start) {
    expect_nothing_drawn(rig.begin_frame(), ErrorCode::wrong_order, {"use()", call}, start);
  };
  expect("draw()", [](auto&) {});
  expect("set()", [](auto& pass) { pass.set(Object{1}); });
  expect("bind()", [&](auto& pass) { pass.bind("maps", texture); });
  expect("prepare()", [](auto& pass) { EXPECT_FALSE(pass.prepare()); });
}

TEST_P(Misuse, AfterFinishing) {
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    give_all(pass);
    pass.draw(triangle, Object{1});
    EXPECT_TRUE(pass.finish());
    pass.draw(triangle, Object{2});
    draw_objects(pass, pipeline, {3, 4});
  });
  expect_error(seen.result, ErrorCode::wrong_order, {"finished"});
  EXPECT_EQ(ids_in(seen, "object"), Ids{1});
}

TEST_P(Misuse, OfFrameNumbers) {
  const vk::Context& context = rig.context();
  expect_dead_frame(context.begin_frame(0, 0), ErrorCode::invalid_argument, {"frame 0"});
  const vk::Frame seventh = context.begin_frame(7, 4);
  expect_dead_frame(context.begin_frame(6, 4), ErrorCode::wrong_order, {"frame 6", "frame 7"});
  expect_error(seventh.record(VK_NULL_HANDLE).finish(), ErrorCode::invalid_argument, {"null"});

  VkCommandBuffer commands = rig.driver.begin();
  vk::Recorder late = seventh.record(commands);
  give_all(late);
  late.draw(triangle, Object{1});
  EXPECT_TRUE(context.begin_frame(9, 8).stream().finish());
  expect_error(late.finish(), ErrorCode::wrong_order, {"frame 7", "frame 8"});
  EXPECT_EQ(context.statistics().recorded.draws, 0U);
  rig.driver.retire(commands);
  expect_dead_frame(seventh, ErrorCode::wrong_order, {"frame 7", "frame 8"});
}

TEST(ResultDeathTest, NamesItsErrorWhenUsedUntested) {
  const auto context = vk::Context::adopt({});
  EXPECT_DEATH(static_cast<void>(context->limits()), "failed Result.*invalid_argument.*instance");
  EXPECT_DEATH(static_cast<void>(Result<void>().error()), "a Result that succeeded");
}

TEST(Adopting, RefusesADeviceThatCannotServe) {
  const auto adopt = [](const fake::Config& config, const vk::Options& options = {}) {
    const fake::Driver driver(config);
    const auto context = vk::Context::adopt(device_info(driver), options);
    return context ? Result<void>() : context.error();
  };
  expect_error(adopt({.api_version = VK_API_VERSION_1_0}), ErrorCode::unsupported,
               {"Fake GPU", "1.1"});
  for (const char* name : {"vkGetDeviceProcAddr", "vkCmdDrawIndirect"}) {
    expect_error(adopt({.missing_function = name}), ErrorCode::unsupported, {name});
  }
  expect_error(adopt({}, pages_of(0)), ErrorCode::invalid_argument, {"pages of 0"});
  expect_error(adopt({}, {.memory = {.budget_bytes = 100}}), ErrorCode::invalid_argument, {"100"});
  expect_error(vk::Context::adopt({}), ErrorCode::invalid_argument, {"instance"});
}

TEST(Programs, PastTheDevicesLimitsNeverReachTheDriver) {
  Rig rig;
  const auto make = [&](const Part& part) {
    return rig.context().program(DrawnBy::ferry, {compile_stages({{part}}).front()}, {});
  };
  expect_error(make(uniform_block("far", {4, 0})), ErrorCode::limit_exceeded, {"'far'", "only 4"});
  expect_error(make({{0, 0}, "uniform sampler2D maps[17]", "textureLod(maps[0], vec2(0), 0).x"}),
               ErrorCode::limit_exceeded, {"vertex", "17", "16"});
}

TEST(PushConstants, ThatStagesSplitAreSaidToBeOneBlock) {
  const Rig rig;
  const auto stages = compile_stages(
      {{{push_slot, "uniform First { uint id; } first", "float(first.id)"}},
       {{push_slot, "uniform Second { layout(offset = 4) float gloss; } second", "second.gloss"}}});
  const auto with = [&](const std::vector<BlockDeclaration>& blocks) {
    return rig.context().program(DrawnBy::ferry, {stages.begin(), stages.end()}, blocks);
  };
  const Words advice{"one block", "push_slot", "'id' at offset 0", "'gloss' at offset 4"};
  expect_error(with({per_draw<Stranger>("first"), per_material<float>("second")}),
               ErrorCode::missing_member, advice);
  expect_error(with({per_draw("first"), per_material("second")}), ErrorCode::invalid_argument,
               advice);
  EXPECT_TRUE(with({per_draw(push_slot)}));
  expect_error(rig.context().layout({.blocks = {per_draw<Stranger>(push_slot)}}),
               ErrorCode::not_found, {".at(push_slot)"});
}

}  // namespace
}  // namespace ferry::test::errors_test
