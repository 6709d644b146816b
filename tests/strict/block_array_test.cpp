// Arrays of blocks behind one dynamic descriptor of the host's.
#include <gmock/gmock.h>

#include "strict/host_pipeline.hpp"

namespace ferry::test::block_array_test {
namespace {

using testing::ElementsAre;
using enum ErrorCode;

/// 80 bytes in std140: the array's stride is 16.
struct Padded {
  std::uint32_t id;
  std::array<std::uint32_t, 3> middle{};
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Padded, id, middle, last);

fake::Config aligned_to(std::uint32_t alignment) {
  fake::Config config;
  config.limits.minUniformBufferOffsetAlignment = alignment;
  config.limits.minStorageBufferOffsetAlignment = alignment;
  config.limits.maxUniformBufferRange = 65536;
  return config;
}

struct Blocks {
  static constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;

  Blocks(const fake::Config& config, const vk::BlockArrayOptions& options)
      : rig(config), array(value_of(rig.context().block_array<Padded>(options))) {
    write_buffer(rig, set.handle(), 0, type, array.descriptor());
  }

  /// Records a draw of each of those blocks.
  VkCommandBuffer record(const Ids& indices, std::optional<std::uint32_t> copy = std::nullopt) {
    VkCommandBuffer commands = rig.driver.begin();
    for (const std::uint32_t index : indices)
      host.draw(commands, set.handle(), {value_of(array.offset(index, copy))});
    return commands;
  }

  /// What a frame reads of them.
  Ids frame(const Ids& indices, FrameNumber in_flight = 1) {
    value_of(array.publish(rig.begin_frame(in_flight)));
    return ids_in(rig.submit(record(indices)), "block");
  }

  Rig rig;
  vk::BlockArray<Padded> array;
  HostPipeline host{rig, {{0, type, 1, vertex_stage}}, {uniform_block("block", {0, 0}, 68)}};
  vk::LastingSet set = value_of(host.set_layout.allocate());
};

// The memory is not coherent, and at the smaller alignments the copies could share an atom.
TEST(BlockArray, TakesItsStrideFromTheDevice) {
  for (const auto& [alignment, stride] : {std::pair(16U, 80U), {64U, 128U}, {256U, 256U}}) {
    Blocks blocks(aligned_to(alignment), {.count = 3});
    EXPECT_EQ(blocks.array.stride(), stride);
    EXPECT_EQ(value_of(blocks.array.offset(2, 0)), 2 * stride);
    for (std::uint32_t first = 0; first < 40; first += 10) {
      for (std::uint32_t i = 0; i < 3; ++i) value_of(blocks.array.update(i, {first + i}));
      EXPECT_EQ(blocks.frame({0, 1, 2}), sequence(first, 3));
    }
  }
}

TEST(BlockArray, HasADescriptorRangeOfOneBlock) {
  Blocks blocks(aligned_to(256), {.count = 2000});
  EXPECT_LE(blocks.array.descriptor().range, 80U);
  value_of(blocks.array.update(0, {1}));
  value_of(blocks.array.update(1999, {2}));
  for (int copy = 0; copy < 2; ++copy) EXPECT_THAT(blocks.frame({0, 1999}), ElementsAre(1, 2));
  EXPECT_EQ(words_in(blocks.rig.submit(blocks.record({1000})).draws.at(0), "block"), Ids(17, 0));
}

TEST(BlockArray, ReplaysCommandBuffersThatWereRecordedOnce) {
  Blocks blocks(aligned_to(16), {.count = 4, .copies = 3});
  fake::Driver& driver = blocks.rig.driver;
  const Ids all = sequence(0, 4);
  const std::array commands{blocks.record(all, 0), blocks.record(all, 1), blocks.record(all, 2)};
  Ids ids = all;
  for (const std::uint32_t i : all) value_of(blocks.array.update(i, {i}));

  // As a swap chain may hand out its images, with one frame in flight beside the newest.
  const Ids images{0, 1, 2, 1, 0, 2, 0, 1, 0, 2};
  for (std::uint32_t frame = 0; frame < images.size(); ++frame) {
    if (frame >= 2) driver.rewind(commands[images[frame - 2]]);
    ids[frame % 4] = 100 + frame;
    value_of(blocks.array.update(frame % 4, {100 + frame}));
    value_of(blocks.array.publish(blocks.rig.begin_frame(1), images[frame]));
    EXPECT_EQ(ids_in(driver.submit(commands[images[frame]]), "block"), ids);
    EXPECT_EQ(value_of(blocks.array.offset(1)), value_of(blocks.array.offset(1, images[frame])));
  }
  for (VkCommandBuffer each : commands) driver.retire(each);
}

TEST(BlockArray, RefusesToOverwriteACopyInFlight) {
  Blocks blocks({}, {.count = 1});
  value_of(blocks.array.update(0, {1}));
  for (int i = 0; i < 3; ++i)
    EXPECT_THAT(blocks.frame({0}, 9), ElementsAre(1)) << "nothing changed";
  value_of(blocks.array.update(0, {2}));
  expect_error(blocks.array.publish(blocks.rig.begin_frame(9)), wrong_order, {"copy 1", "frame 1"});

  const vk::Frame frame = blocks.rig.begin_frame(0);
  value_of(blocks.array.publish(frame));
  EXPECT_THAT(ids_in(blocks.rig.submit(blocks.record({0})), "block"), ElementsAre(2));
  value_of(blocks.array.update(0, {3}));
  expect_error(blocks.array.publish(frame), wrong_order, {"frame 4"});
}

TEST(BlockArray, ReusesTheCopyOfAnAbandonedFrameAndMayBeDroppedInFlight) {
  Blocks blocks({}, {.count = 1, .copies = 1});
  const vk::Frame abandoned = blocks.rig.begin_frame();
  value_of(blocks.array.publish(abandoned));
  value_of(abandoned.abandon());
  value_of(blocks.array.update(0, {1}));
  EXPECT_THAT(blocks.frame({0}, 9), ElementsAre(1));

  VkBuffer buffer = blocks.array.descriptor().buffer;
  const fake::Id identity = blocks.rig.driver.id_of(buffer);
  blocks.array = value_of(blocks.rig.context().block_array<Padded>({.count = 1}));
  blocks.rig.begin_frame(1);
  EXPECT_EQ(blocks.rig.driver.id_of(buffer), identity);
  blocks.rig.begin_frame(1);
  EXPECT_EQ(blocks.rig.driver.id_of(buffer), 0U);
}

TEST(BlockArray, RefusesWhatIsOutOfRange) {
  Blocks blocks({}, {.count = 3});
  const vk::Context& context = blocks.rig.context();
  expect_error(blocks.array.update(3, {0}), limit_exceeded, {"3"});
  expect_error(blocks.array.offset(3), limit_exceeded, {"3"});
  expect_error(blocks.array.offset(0, 2), limit_exceeded, {"copy 2"});
  expect_error(blocks.array.publish(blocks.rig.begin_frame(), 2), limit_exceeded, {"copy 2"});
  Rig other;
  expect_error(blocks.array.publish(other.begin_frame()), invalid_argument, {"another"});
  expect_error(context.block_array<Padded>({}), invalid_argument, {"count"});
  expect_error(context.block_array<Padded>({.count = 1, .copies = 0}), invalid_argument,
               {"copies"});
  expect_error(context.block_array<Padded>({UINT32_MAX, UINT32_MAX}), limit_exceeded,
               {"4294967295"});
  expect_error(context.block_array<std::array<float, 1025>>({.count = 1}), limit_exceeded,
               {"16384"});
  EXPECT_EQ(value_of(context.block_array<Padded>({.count = 1, .packing = Packing::std430}))
                .descriptor()
                .range,
            32U);
}

}  // namespace
}  // namespace ferry::test::block_array_test
