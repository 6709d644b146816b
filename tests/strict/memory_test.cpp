// Where pages come from, and how pages and pools grow, recycle and shrink.
#include <gmock/gmock.h>

#include <algorithm>

#include "strict/rig.hpp"

namespace ferry::test::memory_test {
namespace {

using testing::ElementsAre;

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr std::uint32_t page = 4096;

/// Video memory, two kinds of system memory, and a window of video memory that can be mapped.
fake::Config discrete_gpu(fake::Heap window = {}) {
  return {.heaps = {{}, {}, window},
          .memory_types = {{local, 0}, {cached, 1}, {coherent, 1}, {local | coherent, 2}}};
}

/// How many of a frame's 8 pages are in each memory type.
std::vector<VkDeviceSize> place_pages(Rig& rig) {
  rig.object_frame(rig.object_program(Route::dynamic), sequence(1, 8 * page / 256));
  std::vector<VkDeviceSize> pages = rig.driver.memory_in_use();
  for (VkDeviceSize& bytes : pages) bytes /= page;
  return pages;
}

std::vector<VkDeviceSize> place_pages(const fake::Config& config) {
  Rig rig(config, pages_of(page));
  return place_pages(rig);
}

std::uint64_t objects_created(const fake::Driver& driver) {
  return driver.calls("vkCreateBuffer") + driver.calls("vkAllocateMemory") +
         driver.calls("vkCreateDescriptorPool") + driver.calls("vkAllocateDescriptorSets");
}

vk::Options with_budget(std::uint64_t bytes) {
  vk::Options options = pages_of(page);
  options.memory.budget_bytes = bytes;
  return options;
}

TEST(MemoryType, IsMappedDeviceLocalWhereThereIsOne) {
  Rig rig(discrete_gpu(), pages_of(page));
  EXPECT_THAT(place_pages(rig), ElementsAre(0, 0, 0, 8));
  EXPECT_EQ(rig.context().statistics().device_local_bytes, 8 * page);
  EXPECT_EQ(rig.driver.calls("vkFlushMappedMemoryRanges"), 0U) << "it is coherent";
}

TEST(MemoryType, IsUncachedSystemMemoryWithoutOne) {
  fake::Config config = discrete_gpu();
  config.memory_types.pop_back();
  Rig rig(config, pages_of(page));
  EXPECT_THAT(place_pages(rig), ElementsAre(0, 0, 8));
  EXPECT_EQ(rig.context().statistics().device_local_bytes, 0U);
}

TEST(MemoryType, IsOneThatBuffersCanLiveIn) {
  fake::Config config = discrete_gpu();
  config.buffer_memory_types = 0b0011;
  EXPECT_THAT(place_pages(config), ElementsAre(0, 8, 0, 0));
}

TEST(MemoryType, LeavesHalfOfASmallHeapToOthers) {
  EXPECT_THAT(place_pages(discrete_gpu({.size = 6 * page})), ElementsAre(0, 0, 5, 3));
  EXPECT_THAT(place_pages(discrete_gpu({.size = page / 2})), ElementsAre(0, 0, 8, 0));
}

TEST(MemoryType, FallsBackWhenAHeapRefuses) {
  EXPECT_THAT(place_pages(discrete_gpu({.available = 2 * page})), ElementsAre(0, 0, 6, 2));
}

TEST(MemoryType, FallsBackWhenMappingFails) {
  Rig rig(discrete_gpu(), pages_of(page));
  rig.driver.fail({.function = "vkMapMemory", .result = VK_ERROR_MEMORY_MAP_FAILED});
  EXPECT_THAT(place_pages(rig), ElementsAre(0, 0, 1, 7));
}

using Memory = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, Memory, testing::ValuesIn(memory_routes), route_name);

TEST_P(Memory, GrowsByDoublingAndMapsEachPageOnce) {
  Rig rig({}, {.memory = {.first_page_bytes = page}});
  const Pipeline pipeline = rig.object_program(GetParam(), 256);
  for (int i = 0; i < 3; ++i) rig.object_frame(pipeline, sequence(1, 1000), 0);
  const vk::Statistics held = rig.context().statistics();
  EXPECT_EQ(held.pages, 6U);
  EXPECT_EQ(held.page_bytes, 63 * page);
  EXPECT_THAT(rig.driver.memory_in_use(), ElementsAre(held.page_bytes));
  EXPECT_LE(held.descriptor_pools, 7U);
  EXPECT_EQ(rig.driver.calls("vkMapMemory"), held.pages);
}

TEST_P(Memory, ASteadyFrameCreatesNothingAndWritesNoSet) {
  Rig rig({}, {.memory = {.first_page_bytes = page, .idle_frames = 4}});
  const Pipeline pipeline = rig.object_program(GetParam());
  for (std::uint32_t i = 0; i < 6; ++i) rig.object_frame(pipeline, sequence(i, 200));
  const std::uint64_t created = objects_created(rig.driver);
  const std::uint64_t updates = rig.set_writes();
  for (std::uint32_t i = 6; i < 20; ++i) rig.object_frame(pipeline, sequence(i, 200));
  EXPECT_EQ(objects_created(rig.driver), created);
  EXPECT_EQ(rig.set_writes(), updates);
}

TEST_P(Memory, ShrinksAfterASpike) {
  vk::Options options = pages_of(512);
  options.memory.idle_frames = 5;
  Rig rig({}, options);
  const Pipeline pipeline = rig.object_program(GetParam());
  const auto calm = [&](std::uint32_t frames) {
    for (std::uint32_t i = 0; i < frames; ++i) rig.object_frame(pipeline, {i, i + 1});
    return rig.context().statistics();
  };
  const vk::Statistics before = calm(4);
  rig.object_frame(pipeline, sequence(1, 1000));
  const vk::Statistics soon_after = calm(4);
  EXPECT_GT(soon_after.pages, 100U) << "kept for a while, in case it comes again";
  EXPECT_GT(soon_after.descriptor_pools, before.descriptor_pools);

  const vk::Statistics later = calm(8);
  EXPECT_EQ(later.page_bytes, before.page_bytes);
  EXPECT_EQ(later.descriptor_pools, before.descriptor_pools);
}

TEST_P(Memory, IsAllGivenBackWhenNothingIsDrawn) {
  Rig rig({}, {.memory = {.idle_frames = 3}});
  rig.object_frame(rig.object_program(GetParam()), {1, 2});
  for (int i = 0; i < 8; ++i) rig.begin_frame();
  EXPECT_THAT(rig.driver.leaks(), testing::IsEmpty());
}

TEST_P(Memory, FiveHundredOneDrawRecordersShareTheirPagesAndPools) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(GetParam());
  const vk::Frame frame = rig.begin_frame();
  for (std::uint32_t id = 0; id < 512; ++id) {
    const Outcome seen = rig.record(frame, [&](auto& pass) { draw_objects(pass, pipeline, {id}); });
    ASSERT_THAT(ids_in(seen, "object"), ElementsAre(id));
  }
  EXPECT_EQ(rig.context().statistics().pages, 1U);
  EXPECT_LE(rig.context().statistics().descriptor_pools, 6U);
}

TEST_P(Memory, StopsAtTheBudgetAndRecoversWhenFramesFinish) {
  constexpr std::uint64_t budget = 16 * page;
  Rig rig({}, with_budget(budget));
  const Pipeline pipeline = rig.object_program(GetParam(), 256);
  const Ids ids = sequence(1, 40);
  const auto unfinished_frame = [&] {
    return rig.record(rig.begin_frame(100), [&](auto& pass) { draw_objects(pass, pipeline, ids); });
  };
  Outcome last = unfinished_frame();
  ASSERT_TRUE(last.result);
  for (int i = 0; i < 16 && last.result; ++i) last = unfinished_frame();

  expect_error(last.result, ErrorCode::over_budget, {"65536", "begin_frame"});
  EXPECT_LT(last.draws.size(), ids.size());
  EXPECT_EQ(ids_in(last, "object"), sequence(1, static_cast<std::uint32_t>(last.draws.size())));
  EXPECT_LE(rig.context().statistics().page_bytes, budget);

  // More than any one frame had, so it needs what the others keep for reuse.
  rig.object_frame(pipeline, sequence(1, 100), 0);
}

TEST(Stream, HandsOutAlignedSlicesThatShadersCanRead) {
  Rig rig({}, pages_of(1024));
  const Pipeline pipeline = rig.program({{id_list("list", {0, 0})}}, {});
  const vk::Frame frame = rig.begin_frame();
  vk::Stream stream = frame.stream();
  const std::vector<Ids> lists{sequence(1, 3), sequence(10, 100), sequence(7, 1000), {5}};
  std::vector<vk::Buffer> buffers;
  for (const Ids& list : lists) {
    const auto bytes = std::as_bytes(std::span(list));
    const vk::Slice slice = value_of(stream.allocate(bytes.size()));
    std::copy(bytes.begin(), bytes.end(), slice.bytes.begin());
    buffers.push_back({slice.buffer, slice.offset, slice.bytes.size()});
  }
  ASSERT_TRUE(stream.finish());

  const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (const vk::Buffer& buffer : buffers) {
      pass.bind("list", buffer);
      pass.draw(triangle);
    }
  });
  for (std::size_t i = 0; i < lists.size(); ++i) {
    EXPECT_EQ(words_in(seen.draws.at(i), "list"), lists[i]);
  }
}

TEST(Stream, RefusesWhatItCannotServeAndCarriesOn) {
  Rig rig({}, with_budget(4 * page));
  vk::Stream stream = rig.begin_frame().stream();
  const vk::Slice empty = value_of(stream.allocate(0));
  EXPECT_TRUE(empty.bytes.empty() && empty.buffer != VK_NULL_HANDLE);
  expect_error(stream.allocate((std::size_t{1} << 31) + 1), ErrorCode::limit_exceeded,
               {"2147483649"});
  expect_error(stream.allocate(std::size_t{1} << 31), ErrorCode::over_budget, {"16384"});
  EXPECT_TRUE(stream.allocate(3 * page));
  EXPECT_TRUE(stream.finish());
  expect_error(stream.allocate(4), ErrorCode::wrong_order, {"finished"});
}

}  // namespace
}  // namespace ferry::test::memory_test
