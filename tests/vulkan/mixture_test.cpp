// Seeded frames that mix instances, runtime arrays, stored values, rows and programs in any order.
#include <random>

#include "vulkan/skinned.hpp"

namespace ferry::test::mixture_test {
namespace {

/// A program is a mask of these.
constexpr std::uint32_t reads_instance = 1;
constexpr std::uint32_t reads_joints = 2;
constexpr std::uint32_t reads_surface = 4;
constexpr std::uint32_t cannot_merge = 8;
constexpr std::array<std::uint32_t, 7> kinds{0, 1, 2, 4, 5, 7, 15};

Probe probe_of(std::uint32_t kind) {
  const auto has = [&](std::uint32_t part) { return (kind & part) != 0; };
  Probe probe{object_block + joints_block + surface_block,
              has(reads_instance) ? row_of_kept_instance : "object.row",
              has(reads_joints) ? joints_values : std::vector<std::string>(4, "vec4(0)")};
  probe.values.emplace_back(has(reads_surface) ? "surface.tint" : "vec4(0)");
  probe.values.emplace_back(has(cannot_merge) ? "subgroupAll(true) ? object.value : vec4(0)"
                                              : "object.value");
  probe.declarations.insert(0, "#extension GL_KHR_shader_subgroup_vote : require\n");
  return probe;
}

struct Setting {
  bool is_open;
  bool has_table;
  DeviceKind device;
};

class Mixture : public testing::TestWithParam<Setting> {
 protected:
  Mixture() {
    const std::vector blocks{
        per_draw<Object>("object"), per_draw<Joints>(Slot{1, 1}),
        per_material<Surface>("surface", GetParam().has_table ? Route::automatic : Route::dynamic)};
    std::vector<vk::ProgramCode> code;
    for (const std::uint32_t kind : kinds) {
      const Probe probe = probe_of(kind);
      code.push_back({DrawnBy::ferry,
                      {compile(Stage::vertex, probe.vertex_source()),
                       compile(Stage::fragment, probe.fragment_source())}});
    }
    if (GetParam().is_open) {
      const vk::Layout layout =
          value_of(rig.context().layout({.blocks = blocks, .shaders = code.back().stages}));
      for (const auto& each : code)
        pipelines.push_back(rig.pipeline(rig.context().program(layout, each)));
    } else {
      for (const auto& each : value_of(rig.context().family(code, blocks)))
        pipelines.push_back(rig.pipeline(each));
    }
    const vk::Program& program = pipelines[0].program;
    table = value_of(rig.context().table<Object>(program, "object"));
    for (std::uint32_t y = 0; y < Picture::height; ++y) {
      objects.push_back(keeping(y, y % 3 * 600));
      rows.push_back(value_of(table->insert(objects.back())));
      materials.push_back(value_of(rig.context().material(program, {}, Surface{shade(y)})));
    }
  }

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); }

  /// Calls `then` with the object of row `y` as some kind of argument, or with none after set().
  template <class Then>
  void give_object(vk::Recorder& pass, std::uint32_t y, const Then& then) {
    const std::uint32_t way = below(5);
    if (way == 0) pass.set(objects[y]);
    if (way == 0) return then();
    if (way == 1) return then(objects[y]);
    if (way == 2) return then((*table)[rows[y]]);
    then(way == 3 ? stored[y] : pass.store(objects[y]));
  }

  /// Draws row `y` somehow, and returns what it must show.
  Row draw(vk::Recorder& pass, std::uint32_t y, std::uint32_t kind) {
    const std::uint32_t count =
        std::array{1U, 1U, 3U, 700U, 1300U}[below((kind & reads_instance) != 0 ? 5 : 3)];
    const InstancedMesh mesh =
        Mesh::vertices(3, below(2) * 3).instanced(count, below(3) == 0 ? 599 : 0);
    const std::uint32_t surface = below(3);
    const std::uint32_t way = below(5);
    std::vector<Pixel> joints =
        way < 2 && !standing.empty() ? standing : joints_of(below(99), 1 + below(40));
    if (way < 3 && (way != 0 || standing.empty())) pass.set(standing = joints);
    give_object(pass, y, [&](const auto&... object) {
      const auto call = [&](const auto&... values) {
        count == 1 && mesh.first_instance == 0 ? pass.draw(mesh.mesh, materials[surface], values...)
                                               : pass.draw(mesh, materials[surface], values...);
      };
      way < 3    ? call(object...)
      : way == 3 ? call(object..., joints)
                 : call(pass.store(joints), object...);
    });
    if ((kind & reads_instance) != 0 && y % 3 * 600 - mesh.first_instance >= count)
      return Row(6, undrawn);
    Row row = (kind & reads_joints) != 0 ? shown(joints) : Row(4, Pixel{});
    row.push_back((kind & reads_surface) != 0 ? shade(surface) : Pixel{});
    row.push_back(objects[y].value);
    return row;
  }

  /// Its pages are so small that they run out in the middle of everything.
  Rig rig{{.memory = {.first_page_bytes = 256, .largest_page_bytes = 2048}}, GetParam().device};
  std::vector<Pipeline> pipelines;
  std::optional<vk::Table<Object>> table;
  std::vector<Object> objects;
  std::vector<RowHandle> rows;
  std::vector<vk::Material> materials;
  FrameValues<Object> stored;
  /// The joints that set() gave.
  std::vector<Pixel> standing;
  std::minstd_rand random;
};

INSTANTIATE_TEST_SUITE_P(On, Mixture,
                         testing::Values(Setting{false, true, DeviceKind::full},
                                         Setting{false, false, DeviceKind::full},
                                         Setting{true, true, DeviceKind::no_multi_draw},
                                         Setting{true, false, DeviceKind::no_extensions}));

TEST_P(Mixture, GivesEachDrawItsOwnValues) {
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    random.seed(seed);
    std::vector<Row> expected;
    const Picture picture = rig.shoot([&](Shot& shot) {
      vk::Recorder& pass = shot.pass();
      pass.upload(*table);
      stored = value_of(shot.frame().store_each(pipelines[0].program, objects));
      standing.clear();
      shot.render([&] {
        std::uint32_t program = 0;
        for (std::uint32_t y = 0; y < Picture::height; ++y) {
          if (y == 8) pass.begin_batch(seed % 2 == 0 ? Order::any : Order::as_given);
          if (y == 0 || below(1 + seed / 2) == 0)
            pipelines[program = below(kinds.size())].use_in(pass);
          expected.push_back(draw(pass, y, kinds[program]));
        }
        pass.end_batch();
      });
    })[0];
    for (std::uint32_t y = 0; y < Picture::height; ++y)
      EXPECT_EQ(picture.row(y, 6), expected[y]) << "seed " << seed << ", row " << y;
    EXPECT_EQ(picture.counts().draws, Picture::height);
    EXPECT_EQ(picture.counts().run_ends.total(), picture.counts().draw_calls);
  }
}

}  // namespace
}  // namespace ferry::test::mixture_test
