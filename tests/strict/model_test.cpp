// Random calls on random devices, checked against a plain model of what the header promises.
#include <gtest/gtest.h>

#include "fake/profiles.hpp"
#include "random/dice.hpp"
#include "strict/world.hpp"

namespace ferry::test::model_test {
namespace {

Ids describe(const Mesh& mesh) {
  return {mesh.count, mesh.first, static_cast<std::uint32_t>(mesh.source)};
}

Facts facts_of(const fake::Draw& draw) {
  const auto narrow = [](std::uint64_t number) { return Ids{static_cast<std::uint32_t>(number)}; };
  Facts facts{{"pipeline", narrow(draw.pipeline)},
              {"mesh", describe(draw.mesh)},
              {"scissor", {draw.scissor.extent.width}},
              {"indices", narrow(draw.index_buffer.offset)},
              {"vertices", narrow(draw.vertex_buffers.at(0).offset)}};
  for (const auto& [name, bytes] : draw.blocks) {
    facts[name] = name == "list" ? words_in(draw, name) : Ids{id_in(draw, name)};
  }
  for (const auto& [where, bound] : draw.descriptors) {
    if (bound.sampler != 0) facts["map"] = narrow(bound.object);
  }
  return facts;
}

/// One recorder. Each call goes to ferry and to the model.
class Script {
 public:
  Script(World& world, Dice& dice, const vk::Frame& frame)
      : world_(world), dice_(dice), frame_(frame), pass_(frame.record(commands_)) {
    for (std::uint32_t part = 0; part < 3; ++part) change_state(part);
    use(random_member());
  }

  void step(vk::Batch* batch = nullptr) {
    const std::uint32_t roll = dice_.below(22);
    if (roll < 1) return dice_.one_in(2) ? draw_list() : draw_each();
    if (roll < 7) return draw_run();
    if (roll < 11) return give(dice_.below(8));
    if (roll < 14) return use(random_member());
    if (roll < 16) return change_state(dice_.below(3));
    if (roll < 17) return intrude(batch);
    if (roll < 19) return world_.change_material(dice_, *member_);
    if (batch != nullptr) return batch->flush();
    pass_.batch([&](vk::Batch& opened) {
      for (std::uint32_t left = dice_.below(16); left > 0; --left) step(&opened);
    });
  }

  /// Returns how many draws it compared.
  std::size_t submit_and_check() {
    const Outcome seen = world_.rig.submit(pass_, commands_);
    if (stopped_) {
      expect_error(seen.result, ErrorCode::missing_value, {});
    } else {
      EXPECT_EQ(value_of(seen.result).draws, draw_count_);
    }
    EXPECT_EQ(seen.draws.size(), expected_.size());
    for (std::size_t i = 0; i < expected_.size() && !testing::Test::HasFailure(); ++i) {
      EXPECT_EQ(facts_of(seen.draws[i]), expected_[i]) << "draw " << i;
    }
    return expected_.size();
  }

  void abandon() {
    static_cast<void>(pass_.finish());
    world_.rig.driver.retire(commands_);
  }

 private:
  const Member& random_member() { return world_.members[dice_.below(world_.members.size())]; }
  /// Often one that was given before, since ferry skips work for those.
  std::uint32_t random_id() { return dice_.one_in(2) ? dice_.below(2) : world_.next_id++; }
  Ids random_list() {
    const std::uint32_t first = random_id();
    // RADV would find one element in an empty array of these, so ferry refuses that there.
    const bool may_be_empty = world_.rig.driver.config().driver.id != VK_DRIVER_ID_MESA_RADV;
    return sequence(first, dice_.pick({may_be_empty ? 0U : 2U, 1U, 3U, 70U}));
  }

  const KnownMaterial& random_material() {
    return stock().materials[dice_.below(stock().materials.size())];
  }
  Stock& stock() { return world_.stocks[member_->family]; }

  static void note(Facts& facts, const Camera& value) { facts["camera"] = {value.id}; }
  static void note(Facts& facts, const Surface& value) { facts["material"] = {value.id}; }
  static void note(Facts& facts, const Object& value) { facts["object"] = {value.id}; }
  static void note(Facts& facts, const Tint& value) { facts["tint"] = {value.id}; }
  static void note(Facts& facts, const Ids& value) { facts["list"] = value; }
  static void note(Facts&, const vk::Material&) {}
  void note(Facts& facts, const vk::TableRow& row) {
    for (const auto& [handle, id] : stock().rows) {
      if (handle == row.handle) facts["object"] = {id};
    }
  }

  void use(const Member& member) {
    member_ = &member;
    member.pipeline.use(pass_);
    if (!given_.try_emplace(member.family).second) return;
    for (std::uint32_t what = 0; what < 6; ++what) {
      if (!dice_.one_in(100)) give(what);
    }
  }

  template <class T>
  void set(const T& value) {
    pass_.set(value);
    Facts part;
    note(part, value);
    note_given(part.begin()->first, part.begin()->second);
  }

  void note_given(const std::string& name, const Ids& value) {
    given_[member_->family].direct[name] = value;
    given_[member_->family].material.erase(name);
  }

  void give(std::uint32_t what) {
    if (what == 0) return set(Camera{random_id()});
    if (what == 1) return set(Surface{random_id()});
    if (what == 2) return set(Object{random_id()});
    if (what == 3) return set(Tint{random_id()});
    if (what == 4) return set(random_list());
    if (what > 5) {
      const KnownMaterial& known = random_material();
      pass_.set(known.material);
      given_[member_->family].material = known.facts;
      return;
    }
    const vk::Texture& texture = world_.textures[dice_.below(2)];
    pass_.bind(member_->map_slot, texture);
    note_given("map", world_.identity(texture.view));
  }

  void change_state(std::uint32_t part) {
    const std::uint32_t value = 4 * dice_.below(2);
    if (part == 0) pass_.scissor({.extent = {value, 1}});
    if (part == 1) pass_.index_buffer(world_.geometry, VK_INDEX_TYPE_UINT32, value);
    if (part == 2) pass_.vertex_buffer(0, world_.geometry, value);
    state_[std::array{"scissor", "indices", "vertices"}[part]] = {value};
  }

  /// The host records commands of its own, which replace the sets, push constants and pipeline.
  void intrude(vk::Batch* batch) {
    if (stopped_) return;
    if (batch != nullptr) batch->flush();
    vk::Recorder other = frame_.record(commands_);
    const Member& member = random_member();
    member.pipeline.use(other);
    other.bind("map", world_.textures[0]);
    other.draw(triangle, Camera{7}, Surface{7}, Object{7}, Tint{7}, Ids{7});
    value_of(other.finish());
    Facts given{{"map", world_.identity(world_.textures[0].view)}};
    for (const std::string& name : member.reads) given.try_emplace(name, Ids{7});
    expect_draw(member, triangle, given);

    pass_.forget_bindings();
    use(*member_);
  }

  /// Draws with one list of argument types, as a loop would.
  void draw_run() {
    const std::uint32_t arguments = dice_.below(16);
    const Camera camera{random_id()};
    Surface material{random_id()};
    const KnownMaterial* known = &random_material();
    for (std::uint32_t left = dice_.pick({1U, 2U, 5U, 12U}); left > 0; --left) {
      if (dice_.one_in(5)) material = Surface{random_id()};
      if (dice_.one_in(8)) give(dice_.below(8));
      if (dice_.one_in(3)) known = &random_material();
      if (dice_.one_in(12)) world_.change_material(dice_, *member_);
      const vk::TableRow row = stock().table[stock().rows[dice_.below(stock().rows.size())].first];
      const Object object{random_id()};
      const Tint tint{random_id()};
      if (arguments == 0) draw();
      if (arguments == 1 || arguments == 2) draw(object);
      if (arguments == 3) draw(tint);
      if (arguments == 4) draw(tint, object);
      if (arguments == 5) draw(material, object);
      if (arguments == 6) draw(material, tint);
      if (arguments == 7) draw(camera, object, material, tint);
      if (arguments == 8) draw(random_list(), object);
      if (arguments == 9 || arguments == 10) draw(row);
      if (arguments == 11) draw(row, tint);
      if (arguments == 12) draw_with(known, known->material);
      if (arguments == 13) draw_with(known, known->material, object);
      if (arguments == 14) draw_with(known, row, known->material);
      if (arguments == 15) draw_with(known, material, known->material, object);
    }
  }

  void draw_list() {
    for (const auto& [place, listed] : stock().listed) {
      Facts given = given_[member_->family].resolve(listed.material ? &*listed.material : nullptr);
      note(given, stock().table[listed.row]);
      expect_draw(*member_, listed.mesh, given);
      ++draw_count_;
    }
    pass_.draw(stock().list);
  }

  void draw_each() {
    const KnownMaterial* known = dice_.one_in(2) ? &random_material() : nullptr;
    std::vector<Object> objects;
    for (std::uint32_t left = dice_.pick({0U, 1U, 3U, 30U}); left > 0; --left) {
      Facts given = given_[member_->family].resolve(known);
      note(given, objects.emplace_back(Object{random_id()}));
      expect_draw(*member_, mesh_, given);
      ++draw_count_;
    }
    if (known != nullptr) return pass_.draw_each(mesh_, objects, known->material);
    pass_.draw_each(mesh_, objects);
  }

  template <class... Values>
  void draw(const Values&... values) {
    draw_with(nullptr, values...);
  }

  /// `known` is the material among `values`.
  template <class... Values>
  void draw_with(const KnownMaterial* known, const Values&... values) {
    if (dice_.one_in(3)) mesh_ = dice_.pick({triangle, Mesh::vertices(6, 3), Mesh::indexed(9)});
    Facts given = given_[member_->family].resolve(known);
    (note(given, values), ...);
    if (member_->host_draws && !dice_.one_in(4)) {
      expect_draw(*member_, triangle, given);
      if (pass_.prepare(values...)) FERRY_FAKE(world_.rig.driver, vkCmdDraw)(commands_, 3, 1, 0, 5);
    } else {
      expect_draw(*member_, mesh_, given);
      pass_.draw(mesh_, values...);
      ++draw_count_;
    }
  }

  void expect_draw(const Member& member, const Mesh& mesh, const Facts& given) {
    Facts facts = state_;
    facts["pipeline"] = world_.identity(member.pipeline.handle);
    facts["mesh"] = describe(mesh);
    for (const std::string& name : member.reads) {
      stopped_ = stopped_ || !given.contains(name);
      if (stopped_) return;
      facts[name] = given.at(name);
    }
    expected_.push_back(std::move(facts));
  }

  World& world_;
  Dice& dice_;
  vk::Frame frame_;
  VkCommandBuffer commands_ = world_.rig.driver.begin();
  vk::Recorder pass_;
  Mesh mesh_ = triangle;

  const Member* member_ = nullptr;
  std::map<std::size_t, Given> given_;
  Facts state_;
  bool stopped_ = false;
  std::uint64_t draw_count_ = 0;
  std::vector<Facts> expected_;
};

/// Recorders that open, take turns and end at random. Returns how many draws it compared.
std::size_t play_frame(World& world, const vk::Frame& frame, Dice dice, bool abandoned) {
  std::size_t compared = 0;
  std::vector<std::unique_ptr<Script>> open;
  for (std::uint32_t unopened = dice.below(4); unopened > 0 || !open.empty();) {
    if (open.empty()) {
      // Only now, since a draw that waits for its submit would see the upload on some routes.
      const auto upload = [&](vk::Recorder& pass) { world.change_tables(dice, pass); };
      value_of(abandoned ? world.rig.discard(frame, upload)
                         : world.rig.record(frame, upload).result);
    }
    if (unopened > 0 && (open.empty() || dice.one_in(20))) {
      open.push_back(std::make_unique<Script>(world, dice, frame));
      --unopened;
    }
    const auto script = open.begin() + dice.below(open.size());
    (*script)->step();
    if (!dice.one_in(12)) continue;
    if (dice.one_in(10) || abandoned) {
      (*script)->abandon();
    } else {
      compared += (*script)->submit_and_check();
    }
    open.erase(script);
  }
  if (abandoned) value_of(frame.abandon());
  return compared;
}

/// Plays a few frames for each seed, on the device that `choose` gives. Returns how many draws it
/// compared.
std::size_t play_seeds(std::span<const std::uint64_t> all,
                       const std::function<fake::Config(Dice&)>& choose) {
  const std::vector casts{Cast(false, false), Cast(false, true), Cast(true, false),
                          Cast(true, true)};
  std::size_t compared = 0;
  for (const std::uint64_t seed : all) {
    if (testing::Test::HasFailure()) break;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    World world(dice, choose(dice), casts);
    std::uint64_t frame_seed = seed;
    for (int frame = 0; frame < 12; ++frame) {
      // A frame that repeats the last one's calls, with new values, finds its sets written.
      if (dice.one_in(2)) frame_seed = dice.below(UINT32_MAX);
      const FrameNumber in_flight = dice.below(4);
      compared +=
          play_frame(world, world.rig.begin_frame(in_flight), Dice(frame_seed), dice.one_in(6));
    }
  }
  return compared;
}

TEST(Model, EveryDrawReadsWhatItWasGiven) {
  const std::vector<std::uint64_t> all = seeds(100);
  const std::size_t compared = play_seeds(all, random_device);
  if (all.size() >= 100) {  // a few seeds may draw little
    EXPECT_GT(compared, 200 * all.size());
  }
}

using ModelOn = testing::TestWithParam<fake::Profile>;

TEST_P(ModelOn, EveryDrawReadsWhatItWasGiven) {
  const std::vector<std::uint64_t> all = seeds(10);
  const std::size_t compared = play_seeds(all, [](Dice&) { return GetParam().config; });
  if (all.size() >= 10) {
    EXPECT_GT(compared, 100 * all.size());
  }
}
INSTANTIATE_TEST_SUITE_P(Profiles, ModelOn, testing::ValuesIn(fake::profiles()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ferry::test::model_test
