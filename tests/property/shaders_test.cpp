// Random shaders draw the same pixels on the default routes as they do unrewritten.
#include "property/random_shader.hpp"
#include "vulkan/objects.hpp"

namespace ferry::test::shaders_test {
namespace {

constexpr std::uint32_t draw_count = 16;

std::vector<float> random_numbers(std::size_t count, Dice& dice) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(dice.below(4));
  return numbers;
}

std::vector<float> random_value(const ParameterId& block, Dice& dice) {
  return random_numbers(block.type()->size / sizeof(float), dice);
}

/// Equal dice give equal values, materials and meshes.
Picture draw(Rig& rig, const Textures& textures, const vk::Program& program, Dice dice) {
  const ParameterId camera = value_of(program.find("camera"));
  const ParameterId surface = value_of(program.find("surface"));
  const ParameterId object = value_of(program.find("object"));
  const ParameterId skin = value_of(program.find("skin"));
  std::vector<vk::Material> materials;
  for (std::uint32_t i = 0; i < 4; ++i) {
    materials.push_back(value_of(rig.context().material(
        program, {{"albedo", textures.alternate(i)}, {"glow", textures.alternate(i / 2)}})));
    const std::vector<float> value = random_value(surface, dice);
    value_of(materials[i].set(surface, std::as_bytes(std::span(value))));
  }
  return rig.batch(rig.pipeline(program), [&](vk::Batch& batch) {
    const std::vector<float> view = random_value(camera, dice);
    batch.set(Bytes{camera, std::as_bytes(std::span(view))});
    for (std::uint32_t row = 0; row < draw_count; ++row) {
      std::vector<float> value = random_value(object, dice);
      value.front() = static_cast<float>(row);
      const std::vector<float> joints = random_numbers(4 + 8 * dice.between(1, 5), dice);
      batch.draw(Mesh::vertices(3, row / 8 * 3).instanced(1 + row % 3, row % 2),
                 materials[dice.below(materials.size())],
                 Bytes{object, std::as_bytes(std::span(value))},
                 Bytes{skin, std::as_bytes(std::span(joints))});
    }
  });
}

TEST(RandomShaders, DrawAlikeOnTheDefaultRoutesAndUnrewritten) {
  const std::array<CompileOptions, 3> ways{{{}, {.optimize = true}, {.debug = DebugInfo::lines}}};
  Rig rig;
  const Textures textures(rig.device());
  for (const std::uint64_t seed : seeds(9)) {
    Dice dice(seed);
    const Probe probe = random_shader(dice);
    const CompileOptions& way = ways[seed % ways.size()];
    SCOPED_TRACE(testing::Message() << "seed " << seed << "\n" << probe.fragment_source());
    const auto on = [&](Route route) {
      return value_of(rig.program(probe,
                                  {per_frame("camera"), per_material("surface", route),
                                   per_draw("object", route), per_draw("skin", route)},
                                  DrawnBy::ferry, way));
    };

    const vk::Program original = on(Route::uniform);
    const vk::Program merged = on(Route::automatic);
    ASSERT_THAT(original.spirv(Stage::fragment),
                testing::ElementsAreArray(compile(Stage::fragment, probe.fragment_source(), way)));
    for (const BlockRoute& block : merged.routes().subspan(1))
      EXPECT_EQ(block.route, Route::batch) << block.reason;

    const Picture expected = draw(rig, textures, original, dice);
    const Picture seen = draw(rig, textures, merged, dice);
    if (rig.features().descriptor_indexing) {
      EXPECT_LE(seen.counts().draw_calls, 2U) << merged.routes()[1].reason;
    }
    for (std::uint32_t row = 0; row < draw_count; ++row) {
      ASSERT_EQ(seen.row(row, probe.values.size()), expected.row(row, probe.values.size()))
          << "row " << row;
      ASSERT_TRUE(expected.pixels[std::size_t{row} * Picture::width] != undrawn ||
                  !pixels_are_drawn());
    }
  }
}

}  // namespace
}  // namespace ferry::test::shaders_test
