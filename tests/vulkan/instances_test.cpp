// Draws with an instance count merge, and their shaders see what they would have seen unmerged.
#include "vulkan/skinned.hpp"

namespace ferry::test::instances_test {
namespace {

Pixel parameters(std::uint32_t instance, std::uint32_t base) {
  return {static_cast<float>(instance), static_cast<float>(base), 0, 0};
}

class Instances : public RouteTest {
 protected:
  void SetUp() override {
    RouteTest::SetUp();
    if (!rig.device().shader_draw_parameters()) GTEST_SKIP() << "the device has no draw parameters";
  }

  [[nodiscard]] Pipeline pipeline(const std::string& row) const {
    return rig.pipeline(
        rig.program({object_block,
                     row,
                     {"vec4(gl_InstanceIndex, gl_BaseInstance, gl_DrawID, 0)", "object.value"}},
                    {per_draw<Object>("object", GetParam())}));
  }
  [[nodiscard]] static bool merges() { return GetParam() == Route::batch; }

  Rig rig;
};

INSTANTIATE_TEST_SUITE_P(On, Instances, testing::ValuesIn(every_route), route_name);

TEST_P(Instances, OfPlainDrawsAreAllTheFirst) {
  const Picture picture = rig.batch(pipeline("object.row"), [](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 64; ++i) batch.draw(Mesh::vertices(3, i / 8 * 3), numbered(i));
  });
  for (std::uint32_t i = 0; i < 64; ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{parameters(0, 0), numbered(i).value})) << i;
  EXPECT_EQ(picture.counts().draw_calls, merges() ? 1 : 64);
}

TEST_P(Instances, AreCountedWithinEachDraw) {
  const Picture picture =
      rig.batch(pipeline("object.row + gl_InstanceIndex - gl_BaseInstance"), [](vk::Batch& batch) {
        for (std::uint32_t i = 0; i < 12; ++i)
          batch.draw(triangle.instanced(i % 4, i % 3 * 100), numbered(4 * i));
      });
  for (std::uint32_t y = 0; y < 48; ++y) {
    const std::uint32_t draw = y / 4;
    const std::uint32_t base = draw % 3 * 100;
    EXPECT_EQ(picture.row(y, 2),
              y % 4 < draw % 4 ? (Row{parameters(base + y % 4, base), numbered(4 * draw).value})
                               : Row(2, undrawn))
        << y;
  }
  EXPECT_EQ(picture.counts().draws, 9U);
  EXPECT_EQ(picture.counts().draw_calls, merges() ? 1 : 9);
  EXPECT_EQ(picture.counts().run_ends.total(), picture.counts().draw_calls);
}

TEST_P(Instances, InTheirThousandsTakeOneCommandAndLittleMemory) {
  constexpr std::uint32_t base = 7;
  const Pipeline kept = pipeline(row_of_kept_instance);
  for (const std::uint32_t count : {1024U, 1025U, 2500U}) {
    const std::array instances{base - 1, base, base + 1023, base + count - 1, base + count};
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      kept.use_in(pass);
      for (std::uint32_t i = 0; i < instances.size(); ++i)
        pass.draw(triangle.instanced(count, base), keeping(i, instances[i]));
    });
    for (std::uint32_t i = 0; i < instances.size(); ++i) {
      EXPECT_EQ(picture.row(i), Row{i % 4 == 0 ? undrawn : parameters(instances[i], base)})
          << count << " " << i;
    }
    EXPECT_EQ(picture.counts().draws, instances.size());
    EXPECT_EQ(picture.counts().draw_calls, instances.size());
    EXPECT_LE(picture.counts().bytes_used, instances.size() * 3 * 48);
  }
}

TEST_P(Instances, PastTheLastIndexAreAnError) {
  const Pipeline any = pipeline("object.row");
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    any.use_in(pass);
    pass.draw(triangle, numbered(0));
    pass.draw(triangle.instanced(2, UINT32_MAX - 1), numbered(1));
  });
  expect_error(picture.finished, ErrorCode::limit_exceeded, {"2 instances"});
}

TEST(InstanceCount, RepeatsADrawWhoseShaderCannotTellItsInstance) {
  Rig rig;
  if (!rig.device().features().fragmentStoresAndAtomics) GTEST_SKIP() << "fragments can't write";
  const Probe probe{object_block + "layout(set = 0, binding = 0) buffer Counter { uint count; };",
                    "object.row",
                    {"vec4(int(gl_FragCoord.y) == object.row ? atomicAdd(count, 1) + 1 : 0)"},
                    ReadIn::fragment};
  const Pipeline pipeline = rig.pipeline(rig.program(
      probe, {per_draw<Object>("object", Route::batch), per_frame<std::uint32_t>(Slot{0, 0})}));
  const Picture picture = rig.batch(pipeline, [](vk::Batch& batch) {
    batch.set(std::uint32_t{0});
    for (std::uint32_t i = 0; i < 4; ++i) batch.draw(triangle.instanced(1 + i * 2, 9), numbered(i));
  });
  for (std::uint32_t i = 0; i < 4; ++i) EXPECT_EQ(picture.row(i), Row{all(1 + i * 2)}) << i;
  EXPECT_EQ(picture.counts().draws, 4U);
  EXPECT_EQ(picture.counts().draw_calls, 4U);
}

TEST(InstanceCount, ReachesHlslAndAVertexStageThatReadsNoBlock) {
  Rig rig;
  const auto vertex = compile(Stage::vertex, R"(
    struct Out { float4 position : SV_Position; nointerpolation uint instance : A; };
    Out main(uint corner : SV_VertexID, uint instance : SV_InstanceID) {
      Out result = {float4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1), instance};
      return result;
    })",
                              {.hlsl = true, .optimize = true});
  const auto fragment = compile(Stage::fragment, "#version 460\n" + object_block + R"(
    layout(location = 0) flat in uint instance;
    layout(location = 0) out vec4 pixel;
    void main() {
      pixel = object.value + instance;
      if (int(gl_FragCoord.y) != object.row + instance) discard;
    })");
  const Pipeline pipeline = rig.pipeline(rig.context().program(
      DrawnBy::ferry, {vertex, fragment}, {per_draw<Object>("object", Route::batch)}));
  const Picture picture = rig.batch(pipeline, [](vk::Batch& batch) {
    batch.draw(triangle.instanced(2), Object{0, all(10)});
    batch.draw(triangle, Object{2, all(20)});
    batch.draw(triangle.instanced(1, 3), Object{0, all(30)});
  });
  for (const auto& [y, value] : {std::pair(0U, 10U), {1, 11}, {2, 20}, {3, 33}})
    EXPECT_EQ(picture.row(y), Row{all(value)}) << y;
  EXPECT_EQ(picture.counts().draw_calls, 1U);
}

}  // namespace
}  // namespace ferry::test::instances_test
