// No draw of a steady frame allocates or takes a lock in ferry's code, in any style of call.
#include "linked/costs.hpp"
#include "webgpu/scene.hpp"

namespace ferry::test::steady_test {
namespace {

using namespace scene;

TEST(Steady, DispatchesNeitherAllocateNorLock) {
  Rig rig;
  const Pipeline kernel = rig.pipeline(rig.context.program(
      DrawnBy::ferry, "@compute @workgroup_size(1) fn main() { sum += object(0).id; }",
      {per_draw<Object>("object")},
      {webgpu::storage_buffer("sum", Frequency::per_frame, "u32", webgpu::Access::read_write)}));
  const auto sum = rig.device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, 4);
  std::vector<Costs> frames;
  while (frames.size() < 3) {
    Shot shot(rig);
    shot.compute(kernel, [&](webgpu::Recorder& pass) {
      frames.push_back(costs_of([&] {
        pass.bind("sum", webgpu::Buffer{sum.get()});
        for (std::uint32_t i = 0; i < 5; ++i) pass.dispatch({}, Object{0, i});
      }));
    });
    shot.submit();
  }
  EXPECT_EQ(rig.device.read(sum.get(), 4)[0], std::byte{30});
  EXPECT_EQ(frames.back().allocations + frames.back().locks, 0U);
  // The first frame shows that the counts see ferry's code.
  EXPECT_GT(frames.front().allocations, 0U);
  EXPECT_GT(frames.front().locks, 0U);
}

TEST(Steady, AWholeFrameAllocatesNothing) {
  Rig rig;
  Programs family(rig, Route::batch);
  const auto map = rig.texture(1);
  const auto material =
      value_of(rig.context.material(family.program(), {{"map", map.get()}}, Surface{2}));
  DrawList list = value_of(rig.context.draw_list(family.program(), *family.table));
  const RowHandle row = value_of(family.table->insert({0, 0}));
  value_of(list.insert(all_values, row, material));
  std::uint64_t allocations = 0;
  for (std::uint32_t number = 0; number < 6; ++number) {
    std::optional<Shot> shot;
    allocations = costs_of([&] {
                    shot.emplace(rig);
                    value_of(family.table->set(row, {0, number}));
                    shot->upload(list);
                  }).allocations;
    shot->raw_pass([&](WGPURenderPassEncoder raw) {
      allocations += costs_of([&] {
                       webgpu::Recorder pass = shot->frame().record(raw);
                       family.pipelines[0].use_in(pass);
                       pass.set(Camera{number});
                       pass.draw(list);
                       pass.batch(Order::any, [&](webgpu::Batch& batch) {
                         batch.draw(all_values, material, Object{1, 9});
                       });
                       value_of(pass.finish());
                     }).allocations;
    });
    EXPECT_EQ(shot->submit().column(2), (Words{number, 9}));
  }
  EXPECT_EQ(allocations, 0U);
}

TEST(Steady, AFrameWithALongArrayAndThenAShortOneAllocatesNothing) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline({"object(draw).row", {"arrayLength(&lights)"}},
                                         {per_frame<Words>("lights"), per_draw<Object>("object")});
  const Words many(40'000);
  const Words few(10);
  std::uint64_t allocations = 0;
  for (std::uint32_t frame = 0; frame < 6; ++frame) {
    Shot shot(rig);
    shot.batch(pipeline, [&](webgpu::Batch& batch) {
      allocations = costs_of([&] {
                      batch.set(many);
                      batch.draw(points(1), Object{0, 0});
                      batch.set(few);
                      batch.draw(points(1), Object{1, 0});
                    }).allocations;
    });
    EXPECT_EQ(shot.submit().column(2), (Words{40'000, 10}));
  }
  EXPECT_EQ(allocations, 0U);
}

TEST(MaterialParts, StayOffTheHeapWhereWebGpuHasItsGroups) {
  constexpr std::uint32_t count = 200;
  for (const Route route : {Route::dynamic, Route::batch}) {
    Rig rig;
    Programs family(rig, route);
    std::vector<webgpu::Material> materials;
    materials.reserve(count);
    std::uint64_t allocations = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto map = rig.texture(i);
      allocations += costs_of([&] {
                       materials.push_back(value_of(rig.context.material(
                           family.program(), {{"map", map.get()}}, Surface{i})));
                     }).allocations;
    }
    // One of these is the handle's own, and the others do not last.
    EXPECT_LE(allocations / count, 7U);
  }
}

class SteadyDraws : public testing::TestWithParam<Way> {
 protected:
  static constexpr std::uint32_t count = 24;

  SteadyDraws() {
    for (std::uint32_t i = 0; i < count; ++i) {
      rows.push_back(value_of(family.table->insert(objects.emplace_back(Object{i, 1 + i}))));
      materials.push_back(value_of(
          rig.context.material(family.program(), {{"map", textures[i % 2].get()}}, Surface{i})));
    }
  }

  void check(const char* name, const std::function<void(webgpu::Recorder&, std::uint32_t)>& style) {
    Costs last;
    for (std::uint32_t frame = 0; frame < 3; ++frame) {
      Shot shot(rig);
      shot.upload(*family.table);
      shot.raw_pass([&](WGPURenderPassEncoder encoder) {
        webgpu::Recorder pass = shot.frame().record(raw = encoder);
        last = costs_of([&] {
          family.pipelines[0].use_in(pass);
          pass.set(Camera{frame});
          pass.set(Surface{frame});
          pass.bind("map", textures[0].get());
          pass.batch([&](webgpu::Batch&) {
            for (std::uint32_t i = 0; i < count / 2; ++i) style(pass, i);
          });
          for (std::uint32_t i = count / 2; i < count; ++i) style(pass, i);
        });
        value_of(pass.finish());
      });
      EXPECT_EQ(shot.submit().column(count), sequence(1, count)) << name;
    }
    EXPECT_EQ(last.allocations, 0U) << name;
    EXPECT_EQ(last.locks, 0U) << name;
  }

  Rig rig{GetParam()};
  Programs family{rig, GetParam().route};
  std::array<wgpu::Owned<WGPUTextureView>, 2> textures{rig.texture(1), rig.texture(2)};
  WGPURenderPassEncoder raw = nullptr;
  std::vector<Object> objects;
  std::vector<RowHandle> rows;
  std::vector<webgpu::Material> materials;
};
INSTANTIATE_TEST_SUITE_P(On, SteadyDraws, testing::ValuesIn(every_way), way_name);

TEST_P(SteadyDraws, NeitherAllocateNorLock) {
  const Mesh mesh = all_values;
  const auto geometry = rig.device.buffer(WGPUBufferUsage_Vertex, 64);
  check("arguments", [&](auto& pass, auto i) { pass.draw(mesh, Surface{i}, objects[i]); });
  check("materials", [&](auto& pass, auto i) { pass.draw(mesh, materials[i], objects[i]); });
  check("rows",
        [&](auto& pass, auto i) { pass.draw(mesh, (*family.table)[rows[i]], materials[i]); });
  check("set()", [&](auto& pass, auto i) {
    pass.set(materials[i]);
    if (i % 3 == 0) pass.set(Surface{i});
    pass.set(objects[i]);
    pass.draw(mesh);
  });
  check("by name", [&](auto& pass, auto i) {
    pass.set("surface", Surface{i});
    pass.bind("map", textures[i % 2].get());
    pass.set("object", objects[i]);
    pass.draw(mesh);
  });
  check("bytes",
        [&](auto& pass, auto i) { pass.draw(mesh, materials[i], family.as_bytes(objects[i])); });
  check("members", [&](auto& pass, auto i) {
    pass.set("surface.id", i);
    pass.set("object.row", i);
    pass.set("object.id", i + 1);
    pass.draw(mesh);
  });
  check("pipelines and buffers", [&](auto& pass, auto i) {
    family.pipelines[i % 3].use_in(pass);
    pass.vertex_buffer(0, {geometry.get(), i % 2 * 4});
    pass.draw(mesh, materials[i], objects[i]);
  });
  check("draw_each()", [&](auto& pass, auto i) {
    if (i % 4 == 0) pass.draw_each(mesh, std::span(objects).subspan(i, 4), materials[i]);
  });
  if (!family.host_draws_last) return;
  check("prepare()", [&](auto& pass, auto i) {
    family.pipelines.back().use_in(pass);
    if (pass.prepare(materials[i], objects[i])) wgpuRenderPassEncoderDraw(raw, 4, 1, 0, 0);
  });
}

}  // namespace
}  // namespace ferry::test::steady_test
