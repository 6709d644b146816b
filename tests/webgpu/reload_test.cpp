// Materials, tables and lists outlast a reload, even one that changes their routes.
#include "webgpu/scene.hpp"

namespace ferry::test::reload_test {
namespace {

using namespace scene;
using enum ErrorCode;

const Probe merging{"object(draw).row", {"object(draw).id", "surface(draw).id", "0u"}};
/// A number in place of the index keeps it off the batch route.
const Probe bound{"object(0).row",
                  {"object(0).id", "surface(0).id", "textureLoad(map, vec2u(), 0).x"}};

class Reload : public testing::Test {
 protected:
  [[nodiscard]] Pipeline first(const std::string& wgsl,
                               std::vector<std::string> entry_points = {}) const {
    return rig.pipeline(
        value_of(rig.context.family({{DrawnBy::ferry, wgsl, std::move(entry_points)}}, info.blocks,
                                    info.resources, {.defaults = {{"map", rig.texture(10).get()}}}))
            .front());
  }

  Rig rig;
  const webgpu::LayoutInfo info{
      {per_draw<Object>("object"), per_material<Surface>("surface")},
      {webgpu::texture("map", Frequency::per_material, WGPUTextureSampleType_Uint)}};
};

TEST_F(Reload, OldAndNewProgramsDrawTheSameLastingData) {
  Pipeline old = first(merging.wgsl());
  auto table = value_of(rig.context.table<Object>(old.program, "object"));
  DrawList list = value_of(rig.context.draw_list(old.program, table));
  webgpu::Material wood =
      value_of(rig.context.material(old.program, {{"map", rig.texture(11).get()}}, Surface{5}));
  const webgpu::Material plain = value_of(rig.context.material(old.program, {}, Surface{6}));
  value_of(list.insert(points(3), value_of(table.insert({0, 20})), wood));
  value_of(list.insert(points(3), value_of(table.insert({1, 21})), plain));
  const RowHandle loose = value_of(table.insert({2, 22}));

  for (const std::uint32_t turn : sequence(0, 4)) {
    const bool merges = turn % 2 != 0;
    const Pipeline next =
        rig.pipeline(rig.context.reload(old.program, (merges ? merging : bound).wgsl()));
    EXPECT_EQ(next.program.routes()[0].route, merges ? Route::batch : Route::dynamic);
    value_of(wood.set(Surface{100 + turn}));
    for (const Pipeline* pipeline : {&std::as_const(old), &next}) {
      Shot shot(rig);
      shot.upload(list);
      const RecordCounts counts = shot.batch(*pipeline, [&](webgpu::Batch& batch) {
        batch.draw(list);
        batch.draw(points(3), table[loose], wood);
      });
      const std::uint32_t reads_map = (pipeline == &next) != merges ? 1 : 0;
      const Picture picture = shot.submit();
      EXPECT_EQ(picture.row(0, 3), (Words{20, 5, 11 * reads_map}));
      EXPECT_EQ(picture.row(1, 3), (Words{21, 6, 10 * reads_map}));
      EXPECT_EQ(picture.row(2, 3), (Words{22, 100 + turn, 11 * reads_map}));
      EXPECT_EQ(counts.draws, 3U);
    }
    old = rig.pipeline(next.program);
  }
}

TEST_F(Reload, ItKeepsTheEntryPointsAndAnErrorChangesNothing) {
  const std::string other = "@compute @workgroup_size(1) fn other() {}";
  const Pipeline old = first(merging.wgsl() + other, {"vertex", "fragment"});
  EXPECT_EQ(rig.context.reload(old.program, other).error().code, not_found);
  const Pipeline next = rig.pipeline(rig.context.reload(old.program, bound.wgsl() + other));
  Shot shot(rig);
  shot.batch(old, [](webgpu::Batch& batch) { batch.draw(points(3), Object{0, 1}, Surface{2}); });
  shot.batch(next, [](webgpu::Batch& batch) { batch.draw(points(3), Object{1, 3}, Surface{4}); });
  const Picture picture = shot.submit();
  EXPECT_EQ(picture.row(0, 3), (Words{1, 2, 0}));
  EXPECT_EQ(picture.row(1, 3), (Words{3, 4, 10}));
}

TEST_F(Reload, AFamilyGoesTogetherAndAProgramOfALayoutStaysInIt) {
  const std::vector<webgpu::ProgramCode> both{{DrawnBy::ferry, merging.wgsl()},
                                              {DrawnBy::ferry, bound.wgsl()}};
  const auto family = value_of(rig.context.reload_family(first(merging.wgsl()).program, both));
  ASSERT_EQ(family.size(), 2U);
  EXPECT_EQ(rig.context.reload(family[0], merging.wgsl()).error().code, invalid_argument);

  const webgpu::Program added =
      value_of(rig.context.program(value_of(rig.context.layout(info)), both[0]));
  EXPECT_EQ(value_of(rig.context.reload(added, bound.wgsl())).layout(), added.layout());
  EXPECT_EQ(rig.context.reload_family(added, both).error().code, invalid_argument);
}

}  // namespace
}  // namespace ferry::test::reload_test
