// Draws merge across materials that share their textures.
#include "webgpu/scene.hpp"

namespace ferry::test::material_table_test {
namespace {

using namespace scene;

/// The parameter says whether the programs join a layout one by one.
class MaterialTable : public testing::TestWithParam<bool> {
 protected:
  /// Its surface has the id 1000 + `number`.
  [[nodiscard]] webgpu::Material material(std::uint32_t number, std::uint32_t map) const {
    return value_of(rig.context.material(family.program(), {{"map", maps.at(map).get()}},
                                         Surface{1000 + number}));
  }

  /// Draws 300 objects, each with a material of its own, whose map is `map_of(number)`.
  RecordCounts draw(std::size_t program, Order order,
                    const std::function<std::uint32_t(std::uint32_t)>& map_of) {
    std::vector<webgpu::Material> materials;
    for (const std::uint32_t i : sequence(0, 300)) materials.push_back(material(i, map_of(i)));
    Shot shot(rig);
    const RecordCounts counts = value_of(shot.pass([&](webgpu::Recorder& pass) {
      family.pipelines[program].use_in(pass);
      pass.set(Camera{7});
      pass.batch(order, [&](webgpu::Batch& batch) {
        for (const std::uint32_t i : sequence(0, 300))
          batch.draw(all_values, materials[i], Object{i, i + 1});
      });
    }));
    const Picture picture = shot.submit();
    for (const std::uint32_t i : sequence(0, 300))
      EXPECT_EQ(picture.row(i, 4), as_read_by(program, {i + 1, 7, 1000 + i, 10 + map_of(i)})) << i;
    return counts;
  }

  Rig rig;
  const Programs family{rig, Route::batch, Route::automatic, GetParam()};
  const std::array<wgpu::Owned<WGPUTextureView>, 3> maps{rig.texture(10), rig.texture(11),
                                                         rig.texture(12)};
};
INSTANTIATE_TEST_SUITE_P(OpenOrNot, MaterialTable, testing::Bool());

TEST_P(MaterialTable, OnlyAnotherTextureEndsARun) {
  EXPECT_EQ(family.program().routes()[2].route, Route::batch);
  EXPECT_EQ(draw(0, Order::as_given, [](std::uint32_t i) { return i / 100; }).draw_calls, 3U);
}

TEST_P(MaterialTable, AnyOrderGroupsByTextures) {
  const auto in_turns = [](std::uint32_t i) { return i % 3; };
  EXPECT_EQ(draw(0, Order::as_given, in_turns).draw_calls, 300U);
  EXPECT_EQ(draw(0, Order::any, in_turns).draw_calls, 3U);
}

TEST_P(MaterialTable, TexturesThatAProgramDoesNotReadEndNoRun) {
  for (const std::size_t program : {1U, 2U})
    EXPECT_EQ(draw(program, Order::as_given, [](std::uint32_t i) { return i % 3; }).draw_calls, 1U);
}

TEST_P(MaterialTable, ValuesWithoutAMaterialMergeToo) {
  Shot shot(rig);
  const RecordCounts counts = shot.batch(family.pipelines[2], [&](webgpu::Batch& batch) {
    batch.set(Camera{7});
    for (const std::uint32_t i : sequence(0, 40)) {
      batch.set(Surface{500 + i});
      batch.draw(all_values, Object{i, 1});
    }
  });
  const Picture picture = shot.submit();
  for (const std::uint32_t i : sequence(0, 40))
    EXPECT_EQ(picture.row(i, 3), (Words{1, 7, 500 + i}));
  EXPECT_EQ(counts.draw_calls, 1U);
}

TEST_P(MaterialTable, AWriteReachesOnlyLaterDraws) {
  webgpu::Material wood = material(0, 0);
  Shot shot(rig);
  shot.batch(family.pipelines[0], [&](webgpu::Batch& batch) {
    batch.set(Camera{7});
    batch.draw(all_values, wood, Object{0, 1});
    value_of(wood.write("surface", 0, std::as_bytes(std::span<const std::uint32_t>(Words{55}))));
    batch.draw(all_values, wood, Object{1, 2});
  });
  const Picture picture = shot.submit();
  EXPECT_EQ(picture.row(0, 4), (Words{1, 7, 1000, 10}));
  EXPECT_EQ(picture.row(1, 4), (Words{2, 7, 55, 10}));
}

TEST_P(MaterialTable, AProgramMayReadNothingButItsMaterialAndItsInstance) {
  const std::vector blocks{per_draw<Object>("object"), per_material<Surface>("surface")};
  const webgpu::ProgramCode own(
      DrawnBy::ferry,
      Probe{"surface(draw).id + ferry_instance(draw)", {"surface(draw).id"}}.wgsl());
  const webgpu::ProgramCode plain(DrawnBy::ferry,
                                  Probe{"surface(draw).id", {"surface(draw).id"}}.wgsl());
  std::vector<webgpu::Program> programs;
  if (GetParam()) {
    const webgpu::Layout layout = value_of(rig.context.layout({blocks}));
    for (const auto& code : {own, plain})
      programs.push_back(value_of(rig.context.program(layout, code)));
  } else {
    programs =
        value_of(rig.context.family({own, plain, {DrawnBy::ferry, object_probe.wgsl()}}, blocks));
  }
  Shot shot(rig);
  for (const std::uint32_t program : {0U, 1U}) {
    shot.batch(rig.pipeline(programs[program]), [&](webgpu::Batch& batch) {
      for (const std::uint32_t id : {1 + 4 * program, 3 + 4 * program})
        batch.draw(points(1).instanced(2),
                   value_of(rig.context.material(programs[0], {}, Surface{id})));
    });
  }
  EXPECT_EQ(shot.submit().column(9), (Words{0, 1, 1, 3, 3, 5, 0, 7, 0}));
}

TEST(MaterialTableRoom, AStageThatReadsOnlyRecordsNeedsRoomForTheLinks) {
  const Rig rig;
  const auto context = value_of(
      webgpu::Context::adopt({.device = rig.device.handle(), .fragment_storage_buffers = 4}));
  const std::string wgsl = R"(
struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) draw: u32 }
@vertex fn vertex(@builtin(instance_index) draw: u32) -> Out { return Out(vec4f(f32(surface(draw).id)), draw); }
@fragment fn fragment(in: Out) -> @location(0) vec2u { return vec2u(object(in.draw).id, )";
  std::vector<webgpu::ResourceDeclaration> buffers;
  for (const char* name : {"a", "b", "c"})
    buffers.push_back(webgpu::storage_array<std::uint32_t>(name, Frequency::per_frame));
  const auto route_with = [&](const char* reads) {
    return value_of(context.program(DrawnBy::ferry, wgsl + reads + "); }",
                                    {per_draw<Object>("object"), per_material<Surface>("surface")},
                                    buffers))
        .routes()[1]
        .route;
  };
  EXPECT_EQ(route_with("a[0]"), Route::batch);
  EXPECT_EQ(route_with("a[0] + b[0] + c[0]"), Route::dynamic);
}

}  // namespace
}  // namespace ferry::test::material_table_test
