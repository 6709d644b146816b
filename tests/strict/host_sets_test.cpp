// The host's own layouts: sets of them from ferry's pools, and their place in ferry's programs.
#include <gmock/gmock.h>

#include <deque>

#include "strict/host_pipeline.hpp"

namespace ferry::test::host_sets_test {
namespace {

using testing::ElementsAre;
using enum ErrorCode;

constexpr VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkDescriptorType inline_block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
constexpr VkDescriptorType combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorSetLayoutCreateInfo pushed{
    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR};

enum class Life : std::uint8_t { one_frame, lasting };

class HostSets : public testing::TestWithParam<std::tuple<Life, fake::Pools>> {
 protected:
  void begin_frame() {
    stream_.reset();
    stream_.emplace(rig.begin_frame().stream());
  }

  VkDescriptorSet allocate(const vk::SetLayout& layout) {
    if (std::get<Life>(GetParam()) == Life::one_frame)
      return value_of(stream_->allocate_set(layout));
    return kept.emplace_back(value_of(layout.allocate())).handle();
  }

  /// Allocates a set for each id, whose binding 0 holds that id, and checks a draw with each.
  void draw_new_sets(const HostPipeline& host, const Ids& ids) {
    std::vector<VkDescriptorSet> sets;
    for (const std::uint32_t id : ids) {
      sets.push_back(allocate(host.set_layout));
      write_buffer(rig, sets.back(), 0, uniform, {rig.buffer_of(Camera{id}), 0, sizeof(Camera)});
    }
    ASSERT_EQ(ids_in(host.draw_each(sets), "block"), ids);
  }

  Rig rig{{.pools = std::get<fake::Pools>(GetParam())}};
  const Part block = uniform_block("block", {0, 0}, sizeof(Camera));
  std::deque<vk::LastingSet> kept;

 private:
  std::optional<vk::Stream> stream_;
};

std::string kind_name(const testing::TestParamInfo<HostSets::ParamType>& kind) {
  const std::string life = std::get<Life>(kind.param) == Life::lasting ? "lasting" : "one_frame";
  return std::get<fake::Pools>(kind.param) == fake::Pools::bottomless ? life + "_bottomless" : life;
}

INSTANTIATE_TEST_SUITE_P(Each, HostSets,
                         testing::Combine(testing::Values(Life::one_frame, Life::lasting),
                                          testing::Values(fake::Pools::unforgiving,
                                                          fake::Pools::bottomless)),
                         kind_name);

// Bottomless pools report over-use; the others refuse it, which costs a call.
TEST_P(HostSets, AThousandOfSixDescriptorsOverfillNoPool) {
  const HostPipeline host(rig,
                          {{0, uniform, 1, vertex_stage},
                           {1, combined, 4, vertex_stage},
                           {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, vertex_stage}},
                          {block});
  begin_frame();
  draw_new_sets(host, sequence(0, 1000));
  EXPECT_LE(rig.driver.calls("vkAllocateDescriptorSets"), 1000U);
  EXPECT_LE(rig.driver.count(VK_OBJECT_TYPE_DESCRIPTOR_POOL), 8U);
  EXPECT_LE(rig.driver.pool_capacity().sets, 3000U);
}

TEST_P(HostSets, OfEveryTypeAndOfArraysShareThePools) {
  const HostPipeline small(rig, {{0, uniform, 1, vertex_stage}}, {block});
  std::vector<vk::SetLayout> layouts{rig.host_layout({}),
                                     rig.host_layout({{0, uniform, 0, vertex_stage}}),
                                     rig.host_layout({{0, combined, 5000, vertex_stage}})};
  std::vector<VkDescriptorSetLayoutBinding> all;
  for (std::uint32_t type = 0; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; ++type) {
    all.push_back(
        {type, static_cast<VkDescriptorType>(type), 1 + type, VK_SHADER_STAGE_FRAGMENT_BIT});
    layouts.push_back(rig.host_layout({all.back()}));
  }
  layouts.push_back(rig.host_layout(all));
  layouts.push_back(
      rig.host_layout({{0, uniform, 1, vertex_stage}},
                      {.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT}));
  std::uint64_t pools = 0;
  for (std::uint32_t frame = 0; frame < 12; ++frame) {
    begin_frame();
    for (std::size_t i = 0; i < 3 * layouts.size(); ++i) {
      EXPECT_NE(rig.driver.id_of(allocate(layouts[i % layouts.size()])), 0U);
    }
    draw_new_sets(small, sequence(frame, 3));
    kept.clear();
    if (frame == 6) pools = rig.driver.calls("vkCreateDescriptorPool");
  }
  EXPECT_EQ(rig.driver.calls("vkCreateDescriptorPool"), pools);
}

TEST_P(HostSets, AVariableSizedBindingGetsItsFullCount) {
  const VkDescriptorBindingFlags variable = VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = 1,
      .pBindingFlags = &variable};
  const HostPipeline host(rig, {{0, uniform, 1, vertex_stage}}, {block}, {.pNext = &flags});
  begin_frame();
  draw_new_sets(host, {1, 2});
}

// The driver refuses a write to a set that is null or in flight.
TEST_P(HostSets, TenAFrameSurviveFragmentationAndLevelOff) {
  const HostPipeline host(rig, {{0, uniform, 1, vertex_stage}}, {block});
  std::uint64_t early = 0;
  for (std::uint32_t frame = 0; frame < 1000 && !HasFailure(); ++frame) {
    begin_frame();
    if (frame % 7 == 0) {
      rig.driver.fail({.function = "vkAllocateDescriptorSets",
                       .after = frame % 4,
                       .result = VK_ERROR_FRAGMENTED_POOL});
    }
    draw_new_sets(host, sequence(frame, 10));
    while (kept.size() > 10) kept.pop_front();
    if (frame == 300) early = rig.context().statistics().peak.descriptor_pools;
  }
  EXPECT_FALSE(rig.driver.failed_calls().empty());
  EXPECT_EQ(rig.context().statistics().peak.descriptor_pools, early);
  EXPECT_LE(rig.driver.count(VK_OBJECT_TYPE_DESCRIPTOR_SET), 64U);
}

struct Words {
  std::array<std::array<std::uint32_t, 4>, 6> words;
};
FERRY_FIELDS(Words, words);

Words words_from(const Ids& ids) {
  Words value{};
  for (std::size_t i = 0; i < ids.size(); ++i) value.words[i / 4][i % 4] = ids[i];
  return value;
}

/// 96 bytes for an inline block, and a buffer after them.
std::vector<Part> inline_parts() {
  return {{{0, 0}, "uniform Inline { uvec4 words[6]; } inlined", "inlined.words[0].x"},
          uniform_block("next", {0, 1}, sizeof(Camera))};
}

/// Draw `i` has the words from 100 `i`, but for bytes 32 to 47 if they were rewritten with zeros.
void expect_inline_draws(const fake::Execution& seen, std::uint32_t first, bool rewritten) {
  ASSERT_EQ(ids_in(seen, "next"), sequence(first, 16));
  for (std::uint32_t i = 0; i < 16; ++i) {
    Ids words = sequence(100 * (first + i), 24);
    if (rewritten) std::fill_n(words.begin() + 8, 4, 0);
    EXPECT_EQ(words_in(seen.draws[i], "inlined"), words);
  }
}

void expect_room_for_two_frames(const Rig& rig) {
  EXPECT_GE(rig.driver.pool_capacity().inline_bytes, 3072U);
  EXPECT_GE(rig.driver.pool_capacity().inline_bindings, 32U);
}

TEST_P(HostSets, InlineBlocksAreBudgetedInBytesAndBindings) {
  const HostPipeline host(rig, {{0, inline_block, 96, vertex_stage}, {1, uniform, 1, vertex_stage}},
                          inline_parts());
  const auto write = [&](VkDescriptorSet set, std::uint32_t offset, const Ids& words) {
    const auto size = static_cast<std::uint32_t>(4 * words.size());
    const VkWriteDescriptorSetInlineUniformBlock data{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
        .dataSize = size,
        .pData = words.data()};
    write_set(rig, {.pNext = &data,
                    .dstSet = set,
                    .dstArrayElement = offset,
                    .descriptorCount = size,
                    .descriptorType = inline_block});
  };
  for (const std::uint32_t first : {1U, 17U}) {
    begin_frame();
    std::vector<VkDescriptorSet> sets;
    for (const std::uint32_t id : sequence(first, 16)) {
      VkDescriptorSet set = sets.emplace_back(allocate(host.set_layout));
      write(set, 0, sequence(100 * id, 24));
      write_buffer(rig, set, 1, uniform, {rig.buffer_of(Camera{id}), 0, sizeof(Camera)});
      write(set, 32, Ids(4));
    }
    expect_inline_draws(host.draw_each(sets), first, true);
  }
  expect_room_for_two_frames(rig);
}

TEST(InlineMaterials, AreBudgetedAndRewrittenInBytes) {
  for (const fake::Config& config :
       {fake::Config{.pools = fake::Pools::bottomless}, vulkan_1_3_device()}) {
    Rig rig(config);
    const Pipeline pipeline =
        rig.program({inline_parts()}, {per_material<Words>("inlined", Route::inline_block)});
    std::vector<vk::Material> materials;
    for (const std::uint32_t id : sequence(1, 16)) {
      const vk::Buffer next{rig.buffer_of(Camera{id})};
      materials.push_back(value_of(rig.context().material(pipeline.program, {{"next", next}},
                                                          words_from(sequence(100 * id, 24)))));
    }
    const auto draw = [&](vk::Recorder& pass) {
      pipeline.use(pass);
      for (const vk::Material& material : materials) pass.draw(triangle, material);
    };
    expect_inline_draws(rig.frame(draw), 1, false);
    for (vk::Material& material : materials)
      value_of(material.write("inlined", 32, fake::Bytes(16)));
    expect_error(materials[0].write("inlined", 34, fake::Bytes(16)), invalid_argument, {"34"});
    expect_error(materials[0].write("inlined", 32, fake::Bytes(18)), invalid_argument, {"18"});
    expect_inline_draws(rig.frame(draw), 1, true);
    expect_room_for_two_frames(rig);
  }
}

TEST(HostLayouts, ThatCannotServeAreRefused) {
  Rig rig;
  const vk::SetLayout layout = rig.host_layout({{0, uniform, 1, vertex_stage}}, pushed);
  expect_error(layout.allocate(), unsupported, {"push"});
  expect_error(rig.begin_frame().stream().allocate_set(layout), unsupported, {"push"});
  expect_error(rig.context().adopt_layout(VK_NULL_HANDLE, {}), invalid_argument, {"null"});
  const VkDescriptorSetLayoutBinding anything{0, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 1, vertex_stage};
  expect_error(
      rig.context().adopt_layout(layout.handle(), {.bindingCount = 1, .pBindings = &anything}),
      unsupported, {"mutable"});

  Rig other;
  const vk::SetLayout foreign = other.host_layout({{0, uniform, 1, vertex_stage}});
  expect_error(rig.begin_frame().stream().allocate_set(foreign), invalid_argument, {"another"});
  const Shaders shaders{{uniform_block("block", {0, 0})}};
  expect_error(rig.try_program(shaders, {}, {.host_sets = {{0, foreign}}}), invalid_argument,
               {"another"});
  expect_error(rig.try_program(shaders, {}, {.host_sets = {{4, layout}}}), limit_exceeded, {"4"});
  expect_error(rig.try_program(shaders, {per_draw<Object>("block")}, {.host_sets = {{0, layout}}}),
               invalid_argument, {"'block'"});
}

TEST(HostLayouts, AndPushRangesInAProgramAreLeftAlone) {
  for (const Route route : every_route) {
    SCOPED_TRACE(route);
    Rig rig;
    const vk::SetLayout layout = rig.host_layout({{0, uniform, 1, vertex_stage}});
    const auto program =
        rig.try_program({{uniform_block("camera", {0, 0}, 8), uniform_block("own", {1, 0}, 8),
                          uniform_block("object", {2, 0}), uniform_block("pushed", push_slot, 8)}},
                        {per_frame<Camera>("camera"), per_draw<Object>("object", route)},
                        {.host_sets = {{1, layout}}, .host_push_ranges = {{vertex_stage, 0, 8}}});
    if (route == Route::push) {
      expect_error(program, route_unavailable, {"'object'", "host"});
      continue;
    }
    const Pipeline pipeline = rig.pipeline(value_of(program));
    EXPECT_EQ(program->set_layouts()[1], layout.handle());
    const vk::LastingSet own = value_of(layout.allocate());
    VkDescriptorSet set = own.handle();
    write_buffer(rig, set, 0, uniform, {rig.buffer_of(Camera{5}), 0, 8});

    VkCommandBuffer commands = rig.driver.begin();
    const Camera constants{6};
    const auto bind_sets = FERRY_FAKE(rig.driver, vkCmdBindDescriptorSets);
    bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->layout(), 1, 1, &set, 0, nullptr);
    FERRY_FAKE(rig.driver, vkCmdPushConstants)
    (commands, program->layout(), vertex_stage, 0, 8, &constants);
    vk::Recorder pass = rig.begin_frame().record(commands);
    pipeline.use(pass);
    pass.set(Camera{4});
    draw_objects(pass, pipeline, {1, 2});
    const Outcome seen = rig.submit(pass, commands);
    value_of(seen.result);
    EXPECT_THAT(ids_in(seen, "object"), ElementsAre(1, 2));
    EXPECT_THAT(ids_in(seen, "own"), ElementsAre(5, 5));
    EXPECT_THAT(ids_in(seen, "pushed"), ElementsAre(6, 6));
  }
}

}  // namespace
}  // namespace ferry::test::host_sets_test
