// Layouts whose programs come later, types built at run time, and draws that are skipped.
#include <gmock/gmock.h>

#include <future>

#include "webgpu/rig.hpp"

namespace ferry::test::layouts_test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;
using wgpu::own;

const Type layer("Layer", {{"lit", "bool"}, {"tint", "uvec3"}});
const Type surface_type("Surface", {{"gloss", "uint"}, {"layers", layer.array(2, 20), 8}});
const Type object_type("Thing", {{"row", "uint"}, {"id", "uint"}});

const Probe lit_probe{"object(draw).row",
                      {"object(draw).id", "surface(draw).gloss", "surface(draw).layers[1].tint.z",
                       "u32(surface(draw).layers[1].lit)", "textureLoad(map, vec2u(), 0).x"}};
constexpr Mesh all_values = points(5);

webgpu::ResourceDeclaration map_of(const char* name, Frequency frequency) {
  return webgpu::texture(name, frequency, WGPUTextureSampleType_Uint);
}

class Layouts : public testing::TestWithParam<Way> {
 protected:
  webgpu::Layout make_layout(const webgpu::FamilyOptions& options = {}) const {
    const Route route = GetParam().route == Route::batch ? Route::automatic : GetParam().route;
    return value_of(rig.context.layout(
        {{per_material("surface", surface_type).with_default("surface.gloss", 5U),
          per_draw("object", object_type, route)},
         {map_of("map", Frequency::per_material), map_of("shadow", Frequency::per_frame)}},
        options));
  }

  Pipeline add(const Probe& probe, DrawnBy drawn_by = DrawnBy::ferry) const {
    return rig.pipeline(rig.context.program(layout, {drawn_by, probe.wgsl()}));
  }

  webgpu::Material material(std::uint32_t tint, std::size_t texture) const {
    webgpu::Material made =
        value_of(rig.context.material(layout, {{"map", textures[texture].get()}}));
    value_of(made.set("surface.layers[1].tint[2]", tint));
    return made;
  }

  template <class... Values>
  void draw(webgpu::Commands& pass, std::uint32_t row, const Values&... values) const {
    const std::array words{row, row + 1};
    pass.draw(all_values, Bytes{object, std::as_bytes(std::span(words))}, values...);
  }

  /// A map that draw_into() takes.
  wgpu::Owned<WGPUTextureView> target() const {
    const auto texture =
        rig.attachment(WGPUTextureFormat_RG32Uint, WGPUTextureUsage_TextureBinding);
    return own(wgpuTextureCreateView(texture.get(), nullptr));
  }

  template <class Body>
  static void draw_into(Shot& shot, WGPUTextureView view, const Body& body) {
    const WGPURenderPassColorAttachment color{.view = view,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor into_map{.colorAttachmentCount = 1, .colorAttachments = &color};
    const auto raw = own(wgpuCommandEncoderBeginRenderPass(shot.encoder(), &into_map));
    webgpu::Recorder pass = shot.frame().record(raw.get());
    body(pass);
    value_of(pass.finish());
    wgpuRenderPassEncoderEnd(raw.get());
  }

  Rig rig{GetParam()};
  bool merges = GetParam().route == Route::batch;
  webgpu::Layout layout = make_layout();
  ParameterId object = value_of(layout.find("object"));
  std::array<wgpu::Owned<WGPUTextureView>, 2> textures{rig.texture(70), rig.texture(71)};
};
INSTANTIATE_TEST_SUITE_P(On, Layouts, testing::ValuesIn(every_way), way_name);

TEST_P(Layouts, ServeProgramsThatMergeBesideThoseThatCannot) {
  const std::array pipelines{add(lit_probe), add(lit_probe, DrawnBy::host), add(lit_probe)};
  const webgpu::Material first = material(6, 0);
  webgpu::AnyTable table = value_of(rig.context.table(layout, "object"));
  const RowHandle row = value_of(table.insert());
  value_of(table.set(row, "object.row", 3U));
  value_of(table.set(row, "object.id", 4U));
  for (const Pipeline& pipeline : pipelines) {
    EXPECT_EQ(pipeline.program.layout(), layout.layout());
    Shot shot(rig);
    shot.upload(table);
    const RecordCounts counts = value_of(shot.pass([&](webgpu::Recorder& pass) {
      pass.use(layout);
      pass.set(first);
      pass.begin_batch();
      pipeline.use_in(pass);
      draw(pass, 0);
      draw(pass, 1);
      pass.set("surface.layers[1].lit", true);
      pass.bind("map", textures[1].get());
      draw(pass, 2);
      pass.draw(all_values, table[row], first);
      pass.end_batch();
    }));
    const Picture picture = shot.submit();
    EXPECT_THAT(picture.row(1, 5), ElementsAre(2, 5, 6, 0, 70));
    EXPECT_THAT(picture.row(2, 5), ElementsAre(3, 5, 6, 1, 71));
    EXPECT_THAT(picture.row(3, 5), ElementsAre(4, 5, 6, 0, 70));
    EXPECT_EQ(counts.draw_calls, merges && &pipeline != &pipelines[1] ? 3U : 4U);
  }
}

TEST_P(Layouts, MergeAcrossMaterialsOfWhichAProgramReadsNothing) {
  const Pipeline pipeline = add(object_probe);
  const std::array materials{material(1, 0), material(2, 1)};
  Shot shot(rig);
  const RecordCounts counts = shot.batch(pipeline, [&](webgpu::Batch& batch) {
    for (std::uint32_t row = 0; row < 4; ++row) draw(batch, row, materials[row % 2]);
  });
  EXPECT_THAT(shot.submit().column(4), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(counts.draw_calls, merges ? 1U : 4U);
}

TEST_P(Layouts, GiveAProgramTheSameWgslOnAnyThreadWhateverCameBefore) {
  const webgpu::ProgramCode code{DrawnBy::ferry, lit_probe.wgsl()};
  const std::string alone = value_of(rig.context.program(make_layout(), code)).wgsl();
  std::vector<std::future<Result<webgpu::Program>>> loading;
  for (std::size_t i = 0; i < 6; ++i) {
    loading.push_back(std::async(std::launch::async, [&, i] {
      return rig.context.program(
          layout, i % 2 == 0 ? webgpu::ProgramCode{DrawnBy::host, object_probe.wgsl()} : code);
    }));
  }
  for (std::size_t i = 0; i < loading.size(); ++i)
    EXPECT_EQ(value_of(loading[i].get()).wgsl() == alone, i % 2 == 1);
}

TEST_P(Layouts, LetAProgramDrawIntoAMapThatAnotherReads) {
  const auto view = target();
  const webgpu::Material mirror = value_of(rig.context.material(layout, {{"map", view.get()}}));
  const std::array casters{
      add(object_probe), add({"object(draw).row", {"object(draw).id + surface(draw).gloss - 5"}})};
  const Pipeline lit =
      add({"object(draw).row",
           {"textureLoad(shadow, vec2u(0, 7), 0).x", "textureLoad(map, vec2u(0, 8), 0).x"}});
  Shot shot(rig);
  const auto draw_lit = [&](std::uint32_t row) {
    shot.batch(lit, [&](webgpu::Batch& batch) {
      batch.bind("shadow", view.get());
      draw(batch, row, mirror);
    });
  };
  draw_lit(0);
  draw_into(shot, view.get(), [&](webgpu::Recorder& pass) {
    for (std::uint32_t i = 0; i < casters.size(); ++i) {
      casters[i].use_in(pass);
      pass.bind("shadow", view.get());
      draw(pass, 7 + i, mirror);
    }
  });
  draw_lit(1);
  const Picture picture = shot.submit();
  EXPECT_THAT(picture.row(0, 2), ElementsAre(0, 0));
  EXPECT_THAT(picture.row(1, 2), ElementsAre(8, 9));
}

TEST_P(Layouts, LeaveOutAnUnreadMapThatOnlySomeMaterialsHave) {
  layout = value_of(rig.context.layout(
      {{per_draw("object", object_type, GetParam().route)},
       {map_of("map", Frequency::per_material), map_of("mirror", Frequency::per_material)}}));
  object = value_of(layout.find("object"));
  const auto view = target();
  const std::array materials{
      value_of(rig.context.material(layout, {{"map", textures[0].get()}})),
      value_of(rig.context.material(layout, {{"map", textures[1].get()}})),
      value_of(rig.context.material(layout, {{"map", textures[0].get()}, {"mirror", view.get()}}))};
  const Pipeline painter = add({"object(draw).row", {"textureLoad(map, vec2u(), 0).x"}});
  const Pipeline reader =
      add({"object(draw).row", {"textureLoad(mirror, vec2u(0, object(draw).row), 0).x"}});
  constexpr std::uint32_t rows = 6;
  Shot shot(rig);
  draw_into(shot, view.get(), [&](webgpu::Recorder& pass) {
    painter.use_in(pass);
    for (std::uint32_t row = 0; row < rows; ++row) draw(pass, row, materials[row % 3]);
  });
  shot.batch(reader, [&](webgpu::Batch& batch) {
    for (std::uint32_t row = 0; row < rows; ++row) draw(batch, row, materials[2]);
  });
  EXPECT_THAT(shot.submit().column(rows), ElementsAre(70, 71, 70, 70, 71, 70));
}

TEST_P(Layouts, SkipAndCountTheDrawsOfABadMaterial) {
  const Pipeline pipeline = add(lit_probe);
  const Pipeline hosts = add(lit_probe, DrawnBy::host);
  const webgpu::Material good = material(6, 0);
  webgpu::Material bad = value_of(rig.context.material(layout, {}));
  value_of(bad.set_name("rusty"));
  expect_error(layout.check(bad), missing_value, {"'rusty'", "'map'"});
  EXPECT_TRUE(layout.check(good));
  Shot shot(rig);
  const auto finished = shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.begin_batch();
    for (std::uint32_t row = 0; row < 5; ++row) draw(pass, row, row % 2 == 0 ? good : bad);
    hosts.use_in(pass);
    pass.set("object.row", 0U);
    EXPECT_FALSE(pass.prepare(bad));
    EXPECT_TRUE(pass.prepare(good));
    EXPECT_EQ(pass.counts().draws_skipped, 3U);
  });
  expect_error(finished, missing_value, {"material 'rusty'", "'map'", "3 draws"});
  EXPECT_THAT(shot.submit().column(5), ElementsAre(1, 0, 3, 0, 5));
}

TEST_P(Layouts, GiveDefaultTextures) {
  layout = make_layout({.defaults = {{"map", textures[0].get()}, {"shadow", textures[0].get()}}});
  const Pipeline pipeline =
      add({"object(draw).row",
           {"textureLoad(map, vec2u(), 0).x", "textureLoad(shadow, vec2u(), 0).x"}});
  const webgpu::Material plain = value_of(rig.context.material(layout, {}));
  Shot shot(rig);
  shot.batch(pipeline, [&](webgpu::Batch& batch) {
    draw(batch, 0);
    draw(batch, 1, material(0, 1));
    batch.bind("shadow", textures[1].get());
    draw(batch, 2, plain);
  });
  const Picture picture = shot.submit();
  EXPECT_THAT(picture.row(0, 2), ElementsAre(70, 70));
  EXPECT_THAT(picture.row(1, 2), ElementsAre(71, 70));
  EXPECT_THAT(picture.row(2, 2), ElementsAre(70, 71));
}

TEST(Layout, FillsEveryKindOfResourceThatAProgramDoesNotRead) {
  constexpr Frequency often = Frequency::per_material;
  std::vector resources{
      webgpu::texture("many", often, WGPUTextureSampleType_UnfilterableFloat,
                      WGPUTextureViewDimension_2D, true),
      webgpu::texture("depths", often, WGPUTextureSampleType_Depth, WGPUTextureViewDimension_2D,
                      true),
      webgpu::texture("depth", often, WGPUTextureSampleType_Depth, WGPUTextureViewDimension_Cube),
      webgpu::texture("signed_map", often, WGPUTextureSampleType_Sint),
      map_of("map", often),
      webgpu::sampler("smooth_sampler", often),
      webgpu::sampler("sharp", often, WGPUSamplerBindingType_NonFiltering),
      webgpu::sampler("compare", often, WGPUSamplerBindingType_Comparison),
      webgpu::storage_texture("painted", often, WGPUTextureFormat_RGBA16Float),
      webgpu::storage_texture("counted", often, WGPUTextureFormat_R32Uint,
                              WGPUStorageTextureAccess_WriteOnly, WGPUTextureViewDimension_3D),
      webgpu::storage_buffer("first", often, "array<u32>", webgpu::Access::read_write),
      webgpu::storage_buffer("second", often, "u32", webgpu::Access::read_write),
      webgpu::storage_array("matrices", often, "mat4")};
  for (const WGPUTextureViewDimension shape :
       {WGPUTextureViewDimension_1D, WGPUTextureViewDimension_2D, WGPUTextureViewDimension_2DArray,
        WGPUTextureViewDimension_Cube, WGPUTextureViewDimension_CubeArray,
        WGPUTextureViewDimension_3D}) {
    // Compatibility mode has no cube arrays.
    if (shape == WGPUTextureViewDimension_CubeArray && wgpu::in_compatibility_mode()) continue;
    resources.push_back(webgpu::texture("shape" + std::to_string(resources.size()), often,
                                        WGPUTextureSampleType_Float, shape));
  }
  Rig rig;
  const webgpu::Layout layout =
      value_of(rig.context.layout({{per_draw<Object>("object")}, resources}));
  const auto add = [&](const Probe& probe) {
    return rig.context.program(layout, {DrawnBy::ferry, probe.wgsl()});
  };
  const Pipeline bare = rig.pipeline(add(object_probe));
  const Pipeline mapped =
      rig.pipeline(add({"object(draw).row", {"textureLoad(map, vec2u(), 0).x"}}));
  const auto texture = rig.texture(9);
  Shot shot(rig);
  shot.batch(bare, [&](webgpu::Batch& batch) {
    batch.draw(points(1), Object{0, 8});
    mapped.use_in(batch);
    batch.draw(points(1), value_of(rig.context.material(layout, {{"map", texture.get()}})),
               Object{1, 0});
  });
  EXPECT_THAT(shot.submit().column(2), ElementsAre(8, 9));
  expect_error(add({"0", {"first[0]"}}), unsupported, {"vertex", "'first'"});
}

TEST(Layout, SharesItsValuesWithAComputeProgram) {
  Rig rig;
  const webgpu::Layout layout = value_of(rig.context.layout(
      {{per_material("surface", surface_type), per_draw<Object>("object")},
       {webgpu::storage_buffer("sum", Frequency::per_frame, "u32", webgpu::Access::read_write)}}));
  const Pipeline kernel = rig.pipeline(rig.context.program(
      layout,
      {DrawnBy::ferry,
       "@compute @workgroup_size(1) fn main() { sum += object(0).id * surface(0).gloss; }"}));
  webgpu::Material material = value_of(rig.context.material(layout, {}));
  value_of(material.set("surface.gloss", 10U));
  const auto sum = rig.device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, 4);
  Shot shot(rig);
  shot.compute(kernel, [&](webgpu::Recorder& pass) {
    pass.bind("sum", webgpu::Buffer{sum.get()});
    for (const std::uint32_t id : {1U, 2U}) pass.dispatch({}, material, Object{0, id});
  });
  shot.submit();
  EXPECT_EQ(rig.device.read(sum.get(), 4)[0], std::byte{30});
  EXPECT_EQ(layout.routes()[1].route, Route::batch);
}

TEST(Layout, RefusesWhatItCannotDescribe) {
  Rig rig;
  expect_error(rig.context.layout({{per_material("surface")}}), invalid_argument,
               {"'surface'", "ferry::Type"});
  expect_error(rig.context.layout({{per_material("surface", "vec5")}}), invalid_argument,
               {"'surface'", "'vec5'"});
  expect_error(
      rig.context.layout({{}, {webgpu::storage_array("all", Frequency::per_frame, "vec5")}}),
      invalid_argument, {"'all'", "'vec5'"});
  const Pipeline closed = rig.pipeline(object_probe, {per_draw<Object>("object")});
  expect_error(rig.context.program(closed.program, {DrawnBy::ferry, object_probe.wgsl()}),
               invalid_argument, {"Context::layout()"});
}

}  // namespace
}  // namespace ferry::test::layouts_test
