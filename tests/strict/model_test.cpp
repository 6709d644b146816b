// Random calls on random devices, checked against a plain model of what the header promises.
#include <gmock/gmock.h>

#include <cstring>
#include <deque>

#include "fake/profiles.hpp"
#include "random/dice.hpp"
#include "strict/world.hpp"

namespace ferry::test::model_test {
namespace {

Ids describe(const Mesh& mesh) {
  return {mesh.count, mesh.first, static_cast<std::uint32_t>(mesh.source)};
}

constexpr std::array state_names{"scissor", "indices", "vertices", "viewport",
                                 "bias",    "stencil", "cull"};

Facts facts_of(const fake::Draw& draw) {
  const auto narrow = [](auto number) { return Ids{static_cast<std::uint32_t>(number)}; };
  Facts facts;
  if (draw.groups[0] == 0) {
    facts = {{"mesh", describe(draw.mesh)},
             {"scissor", {draw.scissor.extent.width}},
             {"indices", narrow(draw.index_buffer.offset)},
             {"vertices", narrow(draw.vertex_buffers.at(0).offset)},
             {"viewport", narrow(draw.raster.viewport.x)},
             {"bias", narrow(draw.raster.depth_bias[2])},
             {"stencil", {draw.raster.stencil_reference[1]}},
             {"cull", {draw.raster.cull_mode}}};
  }
  facts["pipeline"] = narrow(draw.pipeline);
  for (const auto& [name, bytes] : draw.blocks) {
    facts[name] = name == "list" ? words_in(draw, name) : Ids{id_in(draw, name)};
  }
  for (const auto& [where, bound] : draw.descriptors) {
    if (bound.sampler != 0) facts["textures"].push_back(narrow(bound.object)[0]);
  }
  return facts;
}

/// One recorder. Each call goes to ferry and to the model.
class Script {
 public:
  Script(World& world, Dice& dice, const vk::Frame& frame)
      : world_(world), dice_(dice), frame_(frame), pass_(frame.record(commands_)) {
    for (std::uint32_t part = 0; part < state_names.size(); ++part) change_state(part);
    use(random_member());
  }

  void step(vk::Batch* batch = nullptr) {
    const std::uint32_t roll = dice_.below(24);
    if (roll < 2 && !member_->computes) return dice_.one_in(2) ? draw_list() : draw_each();
    if (roll < 4) return dwell();
    if (roll < 8) return draw_run();
    if (roll < 11) return give(dice_.below(gifts));
    if (roll < 14) return use(dice_.one_in(2) ? random_sibling() : random_member());
    if (roll < 15) return check_dump();
    if (roll < 16) return change_state(dice_.below(state_names.size()));
    if (roll < 17) return intrude();
    if (roll < 19) return world_.change_material(dice_, *member_);
    if (roll < 20) return repeat_member();
    if (roll < 21) return begin_or_end_batch();
    if (batch != nullptr) {
      ++stretch_;
      return batch->flush();
    }
    pass_.batch(note_begin(true), [&](vk::Batch& opened) {
      for (std::uint32_t left = dice_.below(16); left > 0; --left) step(&opened);
    });
    note_end(true);
  }

  /// Returns how many draws it compared.
  std::size_t submit_and_check() {
    const Outcome seen = world_.rig.submit(pass_, commands_);
    if (skipped_ != 0) {
      expect_error(seen.result, ErrorCode::missing_value, {});
    } else {
      value_of(seen.result);
    }
    EXPECT_EQ(pass_.counts().draws, draw_count_);
    EXPECT_EQ(pass_.counts().draws_skipped, skipped_);
    EXPECT_EQ(seen.draws.size(), expected_.size());
    EXPECT_EQ(pass_.counts().run_ends.total(), pass_.counts().draw_calls);
    if (testing::Test::HasFailure()) return 0;
    std::vector<std::pair<std::size_t, Facts>> read;
    for (const fake::Draw& draw : seen.draws)
      read.emplace_back(expected_[read.size()].first, facts_of(draw));
    std::ranges::sort(read);
    std::ranges::sort(expected_);
    for (std::size_t i = 0; i < expected_.size() && !testing::Test::HasFailure(); ++i) {
      EXPECT_EQ(read[i], expected_[i]) << "draw " << i;
    }
    return expected_.size();
  }

  void abandon() {
    static_cast<void>(pass_.finish());
    world_.rig.driver.retire(commands_);
  }

 private:
  /// The choices of give(). All but the last two give one block or texture.
  static constexpr std::uint32_t gifts = 9;

  const Member& random_member() { return world_.members[dice_.below(world_.members.size())]; }
  /// One of the family in use, which draws if that in use does.
  const Member& random_sibling() {
    while (true) {
      const Member& member = random_member();
      if (member.family == member_->family && (member_->computes || !member.computes))
        return member;
    }
  }
  Address random_address(const std::string& name) {
    return dice_.one_in(3) ? Address(member_->slots.at(name)) : Address(name);
  }
  /// Often one that was given before, since ferry skips work for those.
  std::uint32_t random_id() { return dice_.one_in(2) ? dice_.below(2) : world_.next_id++; }
  Ids random_list() {
    const std::uint32_t first = random_id();
    return sequence(first, dice_.pick({world_.shortest_list(), 1U, 3U, 70U}));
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
  static void note(Facts& facts, const Bytes& value) {
    std::memcpy((facts[value.block.path()] = {0}).data(), value.bytes.data(), 4);
  }
  static void note(Facts&, const vk::Material&) {}
  template <class T>
  void note(Facts& facts, const FrameValue<T>& /*value*/) {
    Facts named;
    note(named, std::conditional_t<std::is_same_v<T, std::span<const std::uint32_t>>, Ids, T>{});
    facts[named.begin()->first] = stored_.at(named.begin()->first);
  }
  /// The model knows only the newest that was stored for each block.
  template <class T>
  auto store(const T& value) {
    note(stored_, value);
    return pass_.store(value);
  }
  void note(Facts& facts, const vk::TableRow& row) {
    for (const Stock& each : world_.stocks) {
      if (each.side_rows[0].second == row.handle) facts["material"] = {side_id};
      if (each.side_rows[1].second == row.handle) facts["tint"] = {side_id};
      if (!each.table.contains(row.handle)) continue;
      facts["object"] = {std::ranges::find(each.rows, row.handle, [](const auto& known) {
                           return known.first;
                         })->second};
    }
  }

  /// Now and then another family's, whose rows may be laid out for another route.
  const Stock& random_tables() {
    return dice_.one_in(6) ? world_.stocks[dice_.below(world_.stocks.size())] : stock();
  }

  void use(const Member& member) {
    member_ = &member;
    member.pipeline.use(pass_);
    if (!given_.try_emplace(member.family).second) return;
    for (std::uint32_t what = 0; what < gifts - 2; ++what) {
      if (!dice_.one_in(12)) give(what);
    }
  }

  template <class T>
  void set(const T& value) {
    Facts part;
    note(part, value);
    const auto& [name, ids] = *part.begin();
    note_given(name, ids);
    if constexpr (!std::is_same_v<T, Ids>) {
      if (dice_.one_in(6)) return pass_.set(as_bytes(name, value));
      if (dice_.one_in(6)) {
        set_member(name + ".id", value.id);
        return set_member(name + ".last", value.last);
      }
    }
    dice_.one_in(3) ? pass_.set(random_address(name), value) : pass_.set(value);
  }

  template <class T>
  Bytes as_bytes(const std::string& name, const T& value) {
    return {stock().ids.at(name), std::as_bytes(std::span(&value, 1))};
  }

  void set_member(const std::string& path, std::uint32_t value) {
    dice_.one_in(2) ? pass_.set(path, value) : pass_.set(stock().ids.at(path), value);
  }

  /// Gives a member the value that it has, so that the other must come from where that did.
  void repeat_member() {
    const std::string name = dice_.pick({"camera", "material", "object", "tint"});
    const Facts given = given_[member_->family].resolve();
    if (!given.contains(name)) return;
    const std::uint32_t id = given.at(name)[0];
    EXPECT_EQ(value_of(pass_.get<std::uint32_t>(name + ".id")), id);
    set_member(name + ".last", ~id);
    note_given(name, {id});
  }

  void begin_or_end_batch() {
    if (std::ranges::all_of(batches_, &OpenBatch::is_scoped) || dice_.one_in(3))
      return pass_.begin_batch(note_begin(false));
    pass_.end_batch();
    note_end(false);
  }

  /// Returns the order that it chose.
  Order note_begin(bool is_scoped) {
    ++stretch_;
    const Order order = dice_.one_in(2) ? Order::any : Order::as_given;
    batches_.push_front({is_scoped, order});
    return order;
  }

  void note_end(bool is_scoped) {
    ++stretch_;
    batches_.erase(std::ranges::find(batches_, is_scoped, &OpenBatch::is_scoped));
  }

  void note_given(const std::string& name, const Ids& value) {
    given_[member_->family].direct[name] = value;
    given_[member_->family].material.erase(name);
  }

  void give(const KnownMaterial& known) {
    pass_.set(known.material);
    given_[member_->family].material = known.facts;
  }

  void give(std::uint32_t what) {
    if (what == 0) return set(Camera{random_id()});
    if (what == 1) return set(Surface{random_id()});
    if (what == 2) return set(Object{random_id()});
    if (what == 3) return set(Tint{random_id()});
    if (what == 4 && stock().id_tables.empty()) return set(random_list());
    if (what == 4) {
      const auto& [table, ids] = stock().id_tables[dice_.below(2)];
      pass_.bind("list", table);
      return note_given("list", ids);
    }
    if (what > 6) return give(random_material());
    const vk::Texture& texture = world_.textures[dice_.below(2)];
    const std::string name = texture_names[what - 5];
    pass_.bind(random_address(name), texture);
    note_given(name, world_.identity(texture.view));
  }

  void check_dump() {
    const std::string name = dice_.pick({"camera", "material", "object", "tint"});
    const Facts given = given_[member_->family].resolve();

    if (!given.contains(name)) return expect_error(pass_.dump(name), ErrorCode::missing_value);
    EXPECT_THAT(value_of(pass_.dump(name)), testing::HasSubstr(std::to_string(~given.at(name)[0])));
  }

  void change_state(std::uint32_t part) {
    std::uint32_t value = 4 * dice_.below(2);
    if (part == 0) pass_.scissor({.extent = {value, 1}});
    if (part == 1) pass_.index_buffer(world_.geometry, VK_INDEX_TYPE_UINT32, value);
    if (part == 2) pass_.vertex_buffer(0, world_.geometry, value);
    if (part == 3) pass_.viewport({.x = static_cast<float>(value), .width = 1, .height = 1});
    if (part == 4) pass_.depth_bias(1, 0, static_cast<float>(value));
    if (part == 5) pass_.stencil_reference(4, value);
    if (part == 6) {
      const bool can_cull = world_.rig.driver.config().has_vulkan_1_3();
      value = can_cull ? value / 2 : 0;
      if (can_cull) pass_.cull_mode(value);
    }
    state_[state_names[part]] = {value};
  }

  /// The host records commands of its own, which replace the sets, push constants and pipeline.
  void intrude() {
    pass_.flush();
    ++stretch_;
    vk::Recorder other = frame_.record(commands_);
    const Member& member = random_member();
    member.pipeline.use(other);
    Facts given;
    for (const char* name : texture_names) {
      other.bind(name, world_.textures[0]);
      given[name] = world_.identity(world_.textures[0].view);
    }
    if (const auto& tables = world_.stocks[member.family].id_tables; tables.empty()) {
      other.set(Ids{7});
    } else {
      other.bind("list", tables[0].table);
      given["list"] = tables[0].ids;
    }
    const std::uint32_t width = 4 * dice_.below(2);
    other.scissor({.extent = {width, 1}});
    state_["scissor"] = {width};
    if (member.computes) {
      other.dispatch({}, Camera{7}, Surface{7}, Object{7}, Tint{7});
    } else {
      other.draw(triangle, Camera{7}, Surface{7}, Object{7}, Tint{7});
    }
    value_of(other.finish());
    for (const std::string& name : member.reads) given.try_emplace(name, Ids{7});
    expect_draw(member, triangle, given);
    ++stretch_;

    pass_.forget_bindings();
    use(*member_);
  }

  /// Draws with one list of argument types, as a loop would. The same calls precede each draw.
  void draw_run() {
    const std::uint32_t arguments =
        dice_.one_in(3) ? dice_.pick({0U, 0U, 1U, 13U, 21U, 24U}) : dice_.below(28);
    Ids given;
    for (std::uint32_t left = dice_.pick({0U, 0U, 1U, 2U, 3U}); left > 0; --left)
      given.push_back(dice_.one_in(2) ? dice_.pick({2U, gifts - 1}) : dice_.below(gifts));
    const bool changes_programs = dice_.one_in(4);
    const bool changes_state = dice_.one_in(6);
    // The longest fills the recorder's buffer of links, and may fill its queue.
    const std::uint32_t count = dice_.one_in(1000) ? 3000 : dice_.pick({1U, 2U, 5U, 12U});
    const Camera camera{random_id()};
    Surface material{random_id()};
    const KnownMaterial* known = &random_material();
    for (std::uint32_t left = count; left > 0; --left) {
      if (changes_programs) use(random_sibling());
      if (changes_state) change_state(dice_.below(state_names.size()));
      for (const std::uint32_t what : given) give(what);
      if (dice_.one_in(5)) material = Surface{random_id()};
      if (dice_.one_in(8)) give(dice_.below(gifts));
      if (dice_.one_in(3)) known = &random_material();
      if (dice_.one_in(12)) world_.change_material(dice_, *member_);
      const Stock& tables = random_tables();
      const vk::TableRow row = tables.table[tables.rows[dice_.below(tables.rows.size())].first];
      const auto& [side_table, side_handle] = tables.side_rows[dice_.below(2)];
      const vk::TableRow side_row = side_table[side_handle];
      const Object object{random_id()};
      const Tint tint{random_id()};
      if (arguments == 0) draw();
      if (arguments == 1 || arguments == 2) draw(object);
      if (arguments == 3) draw(tint);
      if (arguments == 4) draw(tint, object);
      if (arguments == 5) draw(material, object);
      if (arguments == 6) draw(material, tint);
      if (arguments == 7) draw(camera, object, material, tint);
      if (arguments == 8) stock().id_tables.empty() ? draw(random_list(), object) : draw(material);
      if (arguments == 9 || arguments == 10) draw(row);
      if (arguments == 11) draw(row, tint);
      if (arguments == 12) draw_with(known, known->material);
      if (arguments == 13) draw_with(known, known->material, object);
      if (arguments == 14) draw_with(known, row, known->material);
      if (arguments == 15) draw_with(known, material, known->material, object);
      if (arguments == 16) draw_with(known, object, tint, known->material);
      if (arguments == 17) dice_.one_in(2) ? draw(side_row) : draw(material, tint);
      if (arguments == 18) dice_.one_in(2) ? draw(side_row, row) : draw(object);
      if (arguments == 19) draw_with(known, side_row, known->material, object);
      if (arguments == 20) draw(as_bytes(dice_.one_in(2) ? "tint" : "material", tint));
      if (arguments == 21) draw_with(known, known->material, as_bytes("object", object));
      if (arguments == 22) draw(as_bytes("object", object), as_bytes("tint", tint));
      if (arguments == 23) dice_.one_in(4) ? draw(object) : draw(store(object));
      if (arguments == 24) draw_with(known, known->material, store(object));
      if (arguments == 25) draw(store(material), dice_.one_in(2) ? store(tint) : store(Tint{0}));
      if (arguments == 26) dice_.one_in(2) ? draw(store(camera), row) : draw(camera, store(tint));
      if (arguments == 27 && stock().id_tables.empty() && member_->overwrites != "list")
        dice_.one_in(3) ? draw(random_list()) : draw(store(random_list()), store(object));
    }
  }

  /// Mixes a few calls densely. Their rare orders are where a recorder may think that nothing
  /// changed.
  void dwell() {
    const std::array parts{dice_.below(gifts - 2), dice_.below(gifts - 2)};
    const std::array programs{member_, &random_sibling()};
    const std::array materials{&random_material(), &random_material()};
    for (std::uint32_t left = 40; left > 0; --left) {
      const KnownMaterial* known = materials[dice_.one_in(4) ? 1 : 0];
      const std::uint32_t roll = dice_.below(12);
      if (roll < 3) give(parts[dice_.below(2)]);
      if (roll == 3 || roll == 4) give(*known);
      if (roll == 5 || roll == 6) use(*programs[dice_.below(2)]);
      if (roll == 7 || roll == 8) draw();
      if (roll == 9) draw(Object{random_id()});
      if (roll == 10) draw_with(known, known->material, Object{random_id()});
      if (roll == 11) draw_with(known, known->material);
    }
  }

  void draw_list() {
    for (const auto& [place, listed] : stock().listed) {
      Facts given = given_[member_->family].resolve(listed.material ? &*listed.material : nullptr);
      note(given, stock().table[listed.row]);
      if (expect_draw(*member_, listed.mesh, given)) ++draw_count_;
    }
    pass_.draw(stock().list);
  }

  void draw_each() {
    const KnownMaterial* known = dice_.one_in(2) ? &random_material() : nullptr;
    const std::uint32_t roll = dice_.below(6);
    if (roll == 0) return draw_each_of<Surface>(nullptr, Object{random_id()});
    if (roll == 1) return draw_each_of<Tint>(nullptr);
    if (roll == 2) return draw_each_of<Object>(nullptr, Surface{random_id()});
    if (known != nullptr) return draw_each_of<Object>(known, known->material);
    draw_each_of<Object>(nullptr);
  }

  template <class T, class... Values>
  void draw_each_of(const KnownMaterial* known, const Values&... values) {
    std::vector<T> each;
    for (std::uint32_t left = dice_.one_in(200) ? 1500 : dice_.pick({0U, 1U, 3U, 30U}); left > 0;
         --left) {
      Facts given = given_[member_->family].resolve(known);
      note(given, each.emplace_back(T{random_id()}));
      (note(given, values), ...);
      if (expect_draw(*member_, mesh_, given)) ++draw_count_;
    }
    pass_.draw_each(mesh_, each, values...);
  }

  template <class... Values>
  void draw(const Values&... values) {
    draw_with(nullptr, values...);
  }

  /// `known` is the material among `values`.
  template <class... Values>
  void draw_with(const KnownMaterial* known, const Values&... values) {
    if (!dice_.one_in(3)) mesh_ = dice_.pick({triangle, Mesh::vertices(6, 3), Mesh::indexed(9)});
    Facts given = given_[member_->family].resolve(known);
    (note(given, values), ...);
    if (member_->computes) {
      expect_draw(*member_, {}, given);
      if (!member_->host_draws || dice_.one_in(2)) return pass_.dispatch({}, values...);
      if (pass_.prepare(values...))
        FERRY_FAKE(world_.rig.driver, vkCmdDispatch)(commands_, 1, 1, 1);
    } else if (member_->host_draws && !dice_.one_in(4)) {
      expect_draw(*member_, triangle, given);
      if (pass_.prepare(values...)) FERRY_FAKE(world_.rig.driver, vkCmdDraw)(commands_, 3, 1, 0, 5);
    } else {
      // A later instance would read what an earlier one overwrote.
      const std::uint32_t instances = member_->overwrites.empty() ? dice_.pick({1U, 3U}) : 1;
      const bool is_instanced = dice_.one_in(8);
      if (expect_draw(*member_, mesh_, given)) {
        ++draw_count_;
        for (std::uint32_t i = 1; is_instanced && i < instances; ++i)
          expect_draw(*member_, mesh_, given);
      }
      is_instanced ? pass_.draw(mesh_.instanced(instances, dice_.below(2)), values...)
                   : pass_.draw(mesh_, values...);
    }
  }

  /// Returns false if the draw lacks something, and so is skipped.
  bool expect_draw(const Member& member, const Mesh& mesh, const Facts& given) {
    Facts facts = member.computes ? Facts() : state_;
    facts["pipeline"] = world_.identity(member.pipeline.handle);
    if (!member.computes) facts["mesh"] = describe(mesh);
    for (const std::string& name : member.reads) {
      if (!given.contains(name)) {
        ++skipped_;
        return false;
      }
      if (std::ranges::count(texture_names, name) == 0) {
        facts[name] = given.at(name);
      } else {
        facts["textures"].push_back(given.at(name)[0]);
      }
    }
    const bool may_move =
        !batches_.empty() && batches_.front().order == Order::any && !member.computes;
    if (!may_move) ++stretch_;
    expected_.emplace_back(may_move ? stretch_ : stretch_++, std::move(facts));
    return true;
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
  Facts stored_;
  struct OpenBatch {
    bool is_scoped;
    Order order;
  };
  /// The innermost comes first.
  std::deque<OpenBatch> batches_;
  /// Draws may trade places only within a stretch.
  std::size_t stretch_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t draw_count_ = 0;
  std::vector<std::pair<std::size_t, Facts>> expected_;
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

using ChooseDevice = std::function<fake::Config(Dice&)>;

std::size_t play_seed(std::uint64_t seed, const ChooseDevice& choose,
                      const std::vector<Cast>& casts) {
  std::size_t compared = 0;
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
  return compared;
}

/// Plays a few frames for each seed, on the device that `choose` gives. Returns how many draws it
/// compared.
std::size_t play_seeds(std::span<const std::uint64_t> all, const ChooseDevice& choose) {
  static const std::vector casts{Cast({}),
                                 Cast({.lone_tint = true}),
                                 Cast({.one_set = true, .lone_tint = true}),
                                 Cast({.stored_material = true}),
                                 Cast({.one_set = true}),
                                 Cast({.one_set = true, .stored_material = true}),
                                 Cast({.overwrites = "material"}),
                                 Cast({.overwrites = "object"}),
                                 Cast({.overwrites = "list"})};
  std::size_t compared = 0;
  for (const std::uint64_t seed : all) {
    if (testing::Test::HasFailure()) break;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    // An error or a torn block throws, and is caught here so that the failure names the seed.
    EXPECT_NO_THROW(compared += play_seed(seed, choose, casts));
  }
  return compared;
}

TEST(Model, EveryDrawReadsWhatItWasGiven) {
  const std::vector<std::uint64_t> all = seeds(300);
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
