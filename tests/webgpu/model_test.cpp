// Every style of call at random, checked against a plain model of what the headers promise.
#include <glm/mat2x2.hpp>
#include <glm/vec3.hpp>

#include "random/dice.hpp"
#include "webgpu/scene.hpp"

namespace ferry::test::model_test {
namespace {

using namespace scene;

/// The ids of "object", "camera", "surface" and "map"; 0 for what is not given.
using Ids = std::array<std::uint32_t, 4>;
enum Part : std::uint8_t { object, camera, surface, map };

struct KnownMaterial {
  webgpu::Material material;
  Ids ids{};
};

/// A family, and what a recorder has given it.
struct Known {
  Programs family;
  std::vector<RowHandle> rows = {};
  std::array<KnownMaterial, 4> materials = {};
  Ids direct{};
  /// What the material that set() gave has, less what was given since.
  Ids standing{};
};

constexpr std::uint32_t first_table_id = 1'000'000;

/// Each draw takes a row of the picture of its own.
class Script {
 public:
  explicit Script(Way way) : rig_(way, DeviceKind::small) {
    for (const Route surface_route : {Route::automatic, Route::dynamic}) {
      for (const bool is_open : {false, true})
        families_.push_back({Programs(rig_, way.route, surface_route, is_open)});
    }
    for (Known& known : families_) {
      for (std::uint32_t row = 0; row < Picture::height; ++row)
        known.rows.push_back(value_of(known.family.table->insert({row, first_table_id + row})));
    }
  }

  void play(std::uint64_t seed) {
    dice_ = Dice(seed);
    expected_.clear();
    Shot shot(rig_);
    for (Known& known : families_) {
      known_ = &known;
      shot.upload(*known.family.table);
      for (KnownMaterial& each : known.materials) renew(each);
    }
    for (int passes = 0; passes < 3; ++passes) {
      shot.raw_pass([&](WGPURenderPassEncoder raw) {
        webgpu::Recorder pass = shot.frame().record(raw_ = raw);
        pass_ = &pass;
        for (Known& known : families_) {
          use(known, 0);
          known.standing = {};
          for (const Part part : {camera, surface, map}) give(part);
        }
        for (int steps = 0; steps < 12; ++steps) {
          const bool begins = dice_.one_in(3);
          if (begins) pass.begin_batch(dice_.pick({Order::as_given, Order::any}));
          dice_.one_in(2) ? draw_runs() : pass.batch([&](webgpu::Batch&) { draw_runs(); });
          if (begins) pass.end_batch();
        }
        value_of(pass.finish());
      });
    }
    const Picture picture = shot.submit();
    ASSERT_GT(expected_.size(), 100U);
    for (std::size_t row = 0; row < expected_.size(); ++row)
      ASSERT_EQ(picture.row(row, 4), expected_[row]) << "draw " << row << " of seed " << seed;
  }

 private:
  /// Often one that was given before, since ferry skips work for those.
  std::uint32_t random_id() { return dice_.one_in(2) ? 1 + dice_.below(2) : next_id_++; }

  void renew(KnownMaterial& known) {
    known = {value_of(rig_.context.material(known_->family.program(), {}))};
    if (!dice_.one_in(4)) value_of(known.material.set(Surface{known.ids[surface] = random_id()}));
    if (dice_.one_in(4)) return;
    known.ids[map] = 1 + dice_.below(2);
    value_of(known.material.bind("map", textures_[known.ids[map] - 1].get()));
  }

  void use(Known& known, std::size_t program) {
    known_ = &known;
    known.family.pipelines[program_ = program].use_in(*pass_);
  }

  template <class T>
  void set(const char* name, const T& value) {
    if (!dice_.one_in(4)) return dice_.one_in(3) ? pass_->set(name, value) : pass_->set(value);
    if constexpr (std::is_same_v<T, Object>) pass_->set("object.row", value.row);
    pass_->set(std::string(name) + ".id", value.id);
  }

  void give(Part part) {
    const std::uint32_t id = part == map ? 1 + dice_.below(2) : random_id();
    if (part == camera) set("camera", Camera{id});
    if (part == surface) set("surface", Surface{id});
    if (part == map) pass_->bind("map", textures_[id - 1].get());
    known_->direct[part] = id;
    known_->standing[part] = 0;
  }

  void change(std::uint32_t what) {
    KnownMaterial& known = known_->materials[dice_.below(4)];
    if (what == 0 || what == 4) {
      pass_->set(known.material);
      known_->standing = known.ids;
    }
    if (what >= camera && what <= map) give(static_cast<Part>(what));
    if (what == 5) use(*known_, dice_.below(reads.size()));
    if (what == 6) use(families_[dice_.below(families_.size())], dice_.below(reads.size()));
    if (what == 7) renew(known);
    if (what == 8) pass_->forget_bindings();
  }

  void draw_runs() {
    for (int runs = 0; runs < 3; ++runs) {
      const std::uint32_t style = dice_.below(10);
      const std::uint32_t habit = dice_.below(14);
      for (std::uint32_t left = dice_.pick({1U, 2U, 6U}); left > 0; --left) {
        change(habit);
        change(dice_.below(30));
        draw_in(style);
      }
    }
  }

  /// Notes the next draw, and returns its object.
  Object expect(std::uint32_t id, const Ids& material) {
    Words& row = expected_.emplace_back();
    for (const Part part : {object, camera, surface, map}) {
      const std::uint32_t given = material[part] != 0 ? material[part] : known_->direct[part];
      row.push_back((reads[program_] >> part & 1) != 0 ? given : 0);
    }
    row[object] = id;
    return {static_cast<std::uint32_t>(expected_.size() - 1), id};
  }

  void draw_in(std::uint32_t style) {
    const Ids& standing = known_->standing;
    const auto& [material, ids] = known_->materials[dice_.below(4)];
    const std::uint32_t id = random_id();
    const auto row = static_cast<std::uint32_t>(expected_.size());
    const TableRow stored = (*known_->family.table)[known_->rows.at(row)];
    if (style == 0) draw(expect(id, standing));
    if (style == 1) draw(material, expect(id, ids));
    if (style == 2) draw(Surface{id}, expect(id, {0, 0, id, standing[map]}));
    if (style == 3 || style == 4) set("object", expect(id, style == 3 ? standing : ids));
    if (style == 5 || style == 6) expect(first_table_id + row, style == 5 ? standing : ids);
    if (style == 3) draw();
    if (style == 4) draw(material);
    if (style == 5) draw(stored);
    if (style == 6) draw(stored, material);
    if (style == 7) draw(Camera{id}, material, expect(id, {0, id, ids[surface], ids[map]}));
    if (style == 8)
      pass_->draw_each(all_values, std::array{expect(id, ids), expect(1, ids)}, material);
    if (style == 9) draw(material, known_->family.as_bytes(expect(id, ids)));
  }

  template <class... Values>
  void draw(const Values&... values) {
    if (!known_->family.host_draws_last || program_ != reads.size() - 1)
      return pass_->draw(all_values, values...);
    if (pass_->prepare(values...)) wgpuRenderPassEncoderDraw(raw_, all_values.count, 1, 0, 0);
  }

  Rig rig_;
  std::array<wgpu::Owned<WGPUTextureView>, 2> textures_{rig_.texture(1), rig_.texture(2)};
  std::vector<Known> families_;
  Dice dice_{0};
  std::uint32_t next_id_ = 3;
  std::vector<Words> expected_;

  WGPURenderPassEncoder raw_ = nullptr;
  webgpu::Recorder* pass_ = nullptr;
  Known* known_ = nullptr;
  std::size_t program_ = 0;
};

using Model = testing::TestWithParam<Way>;
INSTANTIATE_TEST_SUITE_P(On, Model, testing::ValuesIn(every_way), way_name);

TEST_P(Model, EveryDrawReadsWhatItWasGiven) {
  Script script(GetParam());
  for (const std::uint64_t seed : seeds(12)) ASSERT_NO_FATAL_FAILURE(script.play(seed));
}

TEST(Immediates, EveryDrawReadsWhatItWasGiven) {
  if (Rig().context.limits().max_push_bytes == 0) GTEST_SKIP() << "the device has no immediates";
  Script script({Route::push});
  for (const std::uint64_t seed : seeds(12)) ASSERT_NO_FATAL_FAILURE(script.play(seed));
}

struct Mixed {
  bool is_on;
  glm::vec3 tint;
  glm::mat2 turn;
};
FERRY_FIELDS(Mixed, is_on, tint, turn);

TEST(Immediates, CarryAMaterialAndADispatchButNoArray) {
  Rig rig;
  if (rig.context.limits().max_push_bytes == 0) GTEST_SKIP() << "the device has no immediates";
  const Pipeline pipeline = rig.pipeline(
      {"object(draw).row",
       {"u32(mixed(draw).is_on)", "u32(mixed_tint(draw).z)", "u32(mixed(draw).turn[1].x)"}},
      {per_draw<Object>("object"), per_material<Mixed>("mixed", Route::push)});
  const Pipeline kernel = rig.pipeline(rig.context.program(
      DrawnBy::ferry, "@compute @workgroup_size(1) fn main() { sum += object(0).id; }",
      {per_draw<Object>("object", Route::push)},
      {webgpu::storage_buffer("sum", Frequency::per_frame, "u32", webgpu::Access::read_write)}));
  const auto sum = rig.device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, 4);
  Shot shot(rig);
  shot.compute(kernel, [&](webgpu::Recorder& pass) {
    pass.bind("sum", webgpu::Buffer{sum.get()});
    for (const std::uint32_t id : {3U, 40U}) pass.dispatch({}, Object{0, id});
  });
  shot.batch(pipeline, [&](webgpu::Batch& batch) {
    batch.draw(
        points(3), Object{0},
        value_of(rig.context.material(pipeline.program, {}, Mixed{true, {1, 2, 3}, {4, 5, 6, 7}})));
    batch.draw(points(3), Object{1}, Mixed{false, {0, 0, 8}, {0, 0, 9, 0}});
  });
  const Picture picture = shot.submit();
  EXPECT_EQ(picture.row(0, 3), (Words{1, 3, 6}));
  EXPECT_EQ(picture.row(1, 3), (Words{0, 8, 9}));
  EXPECT_EQ(rig.device.read(sum.get(), 4)[0], std::byte{43});
  expect_error(rig.context.program(DrawnBy::ferry, Probe{"pair_at(draw, 0u)"}.wgsl(),
                                   {per_draw<std::array<std::uint32_t, 2>>("pair", Route::push)}),
               ErrorCode::route_unavailable, {"array"});
}

}  // namespace
}  // namespace ferry::test::model_test
