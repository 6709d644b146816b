// Work beyond one thread's draws: dispatches, a second queue, and secondaries on several threads.
#include <future>

#include "vulkan/tables.hpp"

namespace ferry::test::work_test {
namespace {

class Work : public RouteTest {
 protected:
  Rig rig;
};

INSTANTIATE_TEST_SUITE_P(On, Work, testing::ValuesIn(every_route), route_name);

const Probe both_blocks{
    object_block + surface_block, "object.row", {"object.value", "surface.tint"}};

TEST_P(Work, ADispatchReadsItsValuesAndHasItsGroups) {
  const Probe probe{object_block + surface_block,
                    "object.row + int(gl_WorkGroupID.y)",
                    {"object.value", "surface.tint", "vec4(gl_NumWorkGroups, 0)"}};
  const auto program =
      rig.kernel(probe, {per_draw<Object>("object", GetParam()), per_material<Surface>("surface")});
  if (GetParam() == Route::batch) {
    expect_error(program, ErrorCode::route_unavailable, {"batch", "'object'"});
    return;
  }
  const Pipeline kernel = rig.pipeline(program);
  const vk::Material material = value_of(rig.context().material(kernel.program, {}, Surface{red}));
  const auto pictures = rig.shoot([&](Shot& shot) {
    kernel.use_in(shot.pass());
    shot.pass().bind("canvas", shot.canvas());
    shot.pass().set(Surface{green});
    for (std::uint32_t i = 0; i < 8; i += 2) {
      if (i == 4) shot.pass().set(material);
      shot.pass().dispatch({1, 2, 1}, numbered(i));
      gpu::full_barrier(shot.cmd());
    }
  });
  for (std::uint32_t y = 0; y < 8; ++y) {
    EXPECT_EQ(pictures[0].row(y, 3),
              (Row{numbered(y / 2 * 2).value, y < 4 ? green : red, {1, 2, 1, 0}}));
  }
  EXPECT_EQ(pictures[0].row(8), Row{undrawn});
}

// Sets are bound apart for compute and graphics, while push constants are shared.
TEST_P(Work, AFamilyTakesTurnsToDispatchAndDraw) {
  const Route surface_route = GetParam() == Route::batch ? Route::automatic : GetParam();
  const Route object_route = GetParam() == Route::batch ? Route::batch : Route::automatic;
  const Probe compute{surface_block, "0", {"surface.tint"}};
  const auto programs = value_of(rig.context().family(
      {{DrawnBy::ferry, {compile(Stage::compute, compute.compute_source(Picture::width))}},
       {DrawnBy::ferry,
        {compile(Stage::vertex, both_blocks.vertex_source()),
         compile(Stage::fragment, both_blocks.fragment_source())}}},
      {per_material<Surface>("surface", surface_route), per_draw<Object>("object", object_route)}));
  const Pipeline kernel = rig.pipeline(programs[0]);
  const Pipeline pipeline = rig.pipeline(programs[1]);

  const auto pictures = rig.shoot([&](Shot& shot) {
    for (std::uint32_t turn = 0; turn < 4; ++turn) {
      kernel.use_in(shot.pass());
      if (turn == 0) shot.pass().set(Surface{shade(0)});
      if (turn == 3)
        shot.pass().set(value_of(rig.context().material(programs[1], {}, Surface{shade(3)})));
      shot.pass().bind("canvas", shot.canvas());
      shot.pass().dispatch({});
      shot.batch(pipeline, [&](auto& batch) {
        if (turn == 1) batch.set(Surface{shade(1)});
        batch.draw(triangle, numbered(turn));
      });
    }
  });
  const std::array<std::uint32_t, 4> dispatched{0, 0, 1, 3};
  const std::array<std::uint32_t, 4> drawn{0, 1, 1, 3};
  for (std::uint32_t turn = 0; turn < 4; ++turn) {
    EXPECT_EQ(pictures[turn * 2].row(0), Row{shade(dispatched[turn])}) << turn;
    EXPECT_EQ(pictures[turn * 2 + 1].row(turn, 2), (Row{numbered(turn).value, shade(drawn[turn])}));
  }
}

TEST_P(Work, ThreeHundredSecondariesAreRecordedOnFourThreads) {
  constexpr std::uint32_t threads = 4;
  constexpr std::uint32_t count = 300;
  const Probe probe{object_block + surface_block, "object.row",
                    std::vector<std::string>(5, "vec4(object.value.xy, surface.tint.xy)")};
  const Pipeline pipeline = rig.pipeline(rig.program(
      probe, {per_material<Surface>("surface"), per_draw<Object>("object", GetParam())}));
  std::vector<vk::Material> materials(7);
  for (std::uint32_t i = 0; i < 7; ++i) {
    materials[i] = value_of(rig.context().material(pipeline.program, {}, Surface{shade(i)}));
  }
  std::vector<Secondaries> pools;
  pools.reserve(threads);
  for (std::uint32_t thread = 0; thread < threads; ++thread) pools.emplace_back(rig);

  // Each secondary draws one pixel of its own.
  const auto draw = [&](vk::Recorder pass, std::uint32_t i) {
    pipeline.use_in(pass);
    pass.scissor({{static_cast<int>(i / Picture::height), 0}, {1, Picture::height}});
    pass.draw(triangle, materials[i % 7], numbered(i));
    value_of(pass.finish());
  };
  const auto pictures = rig.shoot([&](Shot& shot) {
    std::vector<VkCommandBuffer> secondaries(count);
    std::vector<std::future<void>> workers(threads);
    for (std::uint32_t thread = 0; thread < threads; ++thread) {
      workers[thread] = std::async(std::launch::async, [&, thread] {
        for (std::uint32_t i = thread; i < count; i += threads) {
          secondaries[i] =
              pools[thread].record([&](auto cmd) { draw(shot.frame().record(cmd), i); });
        }
      });
    }
    for (auto& worker : workers) worker.get();
    shot.execute(secondaries);
  });
  for (std::uint32_t i = 0; i < count; ++i) {
    const Pixel object = numbered(i).value;
    EXPECT_EQ(Row{pictures[0].row(i % Picture::height, 5)[i / Picture::height]},
              (Row{Pixel{object[0], object[1], shade(i % 7)[0], shade(i % 7)[1]}}))
        << i;
  }
}

/// 256 bytes, so that a storage array's stride is one that every device takes for uniform blocks.
struct Particle {
  int row;
  Pixel value;
  std::array<Pixel, 14> trail;
};
FERRY_FIELDS(Particle, row, value, trail);

const std::string particle_members = "{ int row; vec4 value; vec4 trail[14]; }";
const std::string particle_struct = "struct Particle " + particle_members + ";\n";

/// A compute shader adds to a table's rows, and draws read them.
class Particles : public TableTest, public testing::WithParamInterface<Memory> {
 protected:
  Particles() : TableTest(GetParam()) {}

  /// Pixel 0 is the draw's row, and pixel 1 the same row read as storage.
  [[nodiscard]] Pipeline viewer(Route route) const {
    const Probe probe{particle_struct + "layout(set = 1, binding = 0) uniform One " +
                          particle_members +
                          " one; layout(set = 0, binding = 0) readonly buffer All { Particle "
                          "each[]; } particles;",
                      "one.row",
                      {"one.value", "particles.each[one.row].value"}};
    return rig.pipeline(rig.program(probe, {per_draw<Particle>("one", route)}));
  }

  void add(vk::Table<Particle>& table, int count) {
    for (int i = 0; i < count; ++i) {
      const auto row = static_cast<int>(table.size());
      handles.push_back(value_of(table.insert({row, {static_cast<float>(row), 0, 0, 0}, {}})));
    }
  }

  void move(vk::Recorder& pass, VkCommandBuffer cmd, vk::Table<Particle>& table) const {
    pass.upload(table);
    mover.use_in(pass);
    pass.bind("particles", table);
    pass.dispatch({moved}, Surface{{0, 1, 2, 3}});
    gpu::full_barrier(cmd);
  }

  /// Draws the rows that move, and one more.
  void view(Shot& shot, const Pipeline& pipeline, const vk::Table<Particle>& table) const {
    shot.batch(pipeline, [&](auto& batch) {
      batch.bind("particles", table);
      for (std::uint32_t i = 0; i <= moved; ++i) batch.draw(triangle, table[handles[i]]);
    });
  }

  static void expect_moved(const Picture& picture, float times) {
    for (std::uint32_t y = 0; y <= moved; ++y) {
      const float n = y < moved ? times : 0;
      EXPECT_EQ(picture.row(y, 2), Row(2, {static_cast<float>(y), n, 2 * n, 3 * n})) << y;
    }
  }

  /// Moves the particles on `queue`, and draws them on the first, for two frames.
  void move_on(const gpu::Queue& queue) {
    const Pipeline pipeline = viewer(Route::batch);
    auto table = make_table<Particle>(mover, "particles");
    gpu::Commands commands(rig.device(), queue);
    for (const float times : {1.0F, 2.0F}) {
      add(table, 500);
      const auto pictures = rig.shoot([&](Shot& shot) {
        VkCommandBuffer cmd = commands.begin();
        vk::Recorder pass = shot.frame().record(cmd);
        move(pass, cmd, table);
        value_of(pass.finish());
        commands.submit();
        view(shot, pipeline, table);
        commands.wait();
      });
      expect_moved(pictures[0], times);
    }
  }

  static constexpr std::uint32_t moved = 5;
  std::vector<RowHandle> handles;
  Pipeline mover = rig.pipeline(rig.context().program(
      DrawnBy::ferry,
      {compile(Stage::compute, "#version 460\n" + particle_struct + surface_block + R"(
    layout(set = 1, binding = 0) buffer All { Particle each[]; } particles;
    void main() { particles.each[gl_WorkGroupID.x].value += surface.tint; })")},
      {per_draw<Surface>("surface")}));
};

INSTANTIATE_TEST_SUITE_P(In, Particles, testing::Values(Memory::ferrys_own, Memory::unmapped),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(Particles, WhatAShaderWroteIsDrawnAndSurvivesGrowth) {
  for (const Route route : {Route::batch, Route::dynamic, Route::uniform, Route::push_descriptor}) {
    if (!rig.has(route)) continue;
    SCOPED_TRACE(to_string(route));
    const Pipeline pipeline = viewer(route);
    auto table = make_table<Particle>(pipeline, "one");
    handles.clear();
    add(table, 6);
    const auto in_flight = rig.frames(3, [&](Shot& shot, std::uint32_t frame) {
      move(shot.pass(), shot.cmd(), table);
      add(table, 20 << 2 * frame);
      shot.pass().upload(table);
      view(shot, pipeline, table);
    });
    for (std::uint32_t i = 0; i < 3; ++i) expect_moved(in_flight[i], static_cast<float>(i + 1));

    add(table, 2000);
    const auto idle = rig.shoot([&](Shot& shot) {
      shot.pass().upload(table);
      view(shot, pipeline, table);
    });
    expect_moved(idle[0], 3);
  }
}

TEST_P(Particles, AreNotDrawnFromTheCpusCopyOnceAShaderWroteThem) {
  if (!rig.has(Route::inline_block)) GTEST_SKIP() << "the device has no inline uniform blocks";
  const Pipeline pipeline = viewer(Route::inline_block);
  auto table = make_table<Particle>(mover, "particles");
  add(table, 6);
  Shot shot(rig);
  move(shot.pass(), shot.cmd(), table);
  view(shot, pipeline, table);
  shot.finish();
  shot.submit();
  const Picture picture = shot.wait().front();
  expect_error(picture.finished, ErrorCode::unsupported, {"'particles'", "inline"});
  EXPECT_THAT(picture.pixels, testing::Each(undrawn));
}

TEST_P(Particles, MoveInASubmitOfTheirOwn) {
  move_on({rig.device().queue(), rig.device().queue_family()});
}

TEST_P(Particles, MoveOnASecondQueue) {
  const auto& second = rig.device().second_queue();
  if (!second) GTEST_SKIP() << rig.device().name() << " has only one queue";
  move_on(*second);
}

}  // namespace
}  // namespace ferry::test::work_test
