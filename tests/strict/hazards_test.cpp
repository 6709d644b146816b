// Ways in which uniform data has gone wrong in other renderers: offsets, rings, flushes, handles.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "strict/rig.hpp"

namespace ferry::test::hazards_test {
namespace {

using testing::ElementsAre;

const fake::Bound& object_descriptor(const fake::Draw& draw) {
  return draw.descriptors.at({object_slot, 0});
}

/// So that a block of 256 bytes can take every route.
fake::Config with_large_push_constants() {
  fake::Config config;
  config.limits.maxPushConstantsSize = 256;
  return config;
}

/// Puts each buffer at the end of a memory object of its own, at an offset that is on no atom.
struct OffsetAllocator final : vk::Allocator {
  static constexpr VkDeviceSize offset = 68;

  static fake::Config config() {
    fake::Config config;
    config.limits.nonCoherentAtomSize = 64;
    config.limits.minUniformBufferOffsetAlignment = 4;
    config.limits.minStorageBufferOffsetAlignment = 4;
    return config;
  }

  /// Each memory object has 1,000 bytes.
  vk::Options options() { return {pages_of(1000 - offset).memory, this}; }

  VkResult create(const VkBufferCreateInfo& info, vk::MemoryUse, vk::Allocation& made) override {
    VkDevice device = driver->device();
    const VkMemoryAllocateInfo memory_info{.allocationSize = offset + info.size};
    void* mapped = nullptr;
    FERRY_FAKE(*driver, vkCreateBuffer)(device, &info, nullptr, &made.buffer);
    FERRY_FAKE(*driver, vkAllocateMemory)(device, &memory_info, nullptr, &made.memory);
    FERRY_FAKE(*driver, vkBindBufferMemory)(device, made.buffer, made.memory, offset);
    FERRY_FAKE(*driver, vkMapMemory)(device, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    last_memory = static_cast<std::byte*>(mapped);
    made.mapped = last_memory + offset;
    made.memory_offset = offset;
    made.memory_size = memory_info.allocationSize;
    made.properties = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return VK_SUCCESS;
  }

  void destroy(const vk::Allocation& made) override {
    FERRY_FAKE(*driver, vkDestroyBuffer)(driver->device(), made.buffer, nullptr);
    FERRY_FAKE(*driver, vkFreeMemory)(driver->device(), made.memory, nullptr);
  }

  const fake::Driver* driver = nullptr;
  std::byte* last_memory = nullptr;
};

using Hazard = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, Hazard, testing::ValuesIn(every_route), route_name);

TEST(DynamicOffsets, GoInBindingOrderAndCountUnreadBindings) {
  Rig rig;
  const Pipeline pipeline = rig.program(
      {{uniform_block("five", {0, 5}), uniform_block("zero", {0, 0}),
        unread(uniform_block("two", {0, 2}))}},
      {per_material<Object>("five", Route::dynamic), per_material<Object>("zero", Route::dynamic),
       per_material<Object>("two", Route::dynamic)});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set("five", Object{55});
    pass.set("zero", Object{10});
    pass.set("two", Object{22});
    pass.draw(triangle);
  });

  const fake::Draw& draw = seen.draws.at(0);
  EXPECT_EQ(id_in(draw, "zero"), 10U);
  EXPECT_EQ(id_in(draw, "five"), 55U);
  EXPECT_THAT(seen.commands.at(1).dynamic_offsets,
              ElementsAre(draw.descriptors.at({{0, 0}, 0}).offset, testing::_,
                          draw.descriptors.at({{0, 5}, 0}).offset));
}

TEST_P(Hazard, AlignmentComesFromTheDevice) {
  for (const auto& [alignment, stride] : {std::pair(16U, 80U), {64U, 128U}, {256U, 256U}}) {
    fake::Config config;
    config.limits.minUniformBufferOffsetAlignment = alignment;
    Rig rig(config);
    const Outcome seen = rig.object_frame(rig.object_program(GetParam(), 80), {1, 2, 3});
    if (GetParam() == Route::uniform || GetParam() == Route::dynamic) {
      for (std::uint32_t i = 0; i < 3; ++i) {
        EXPECT_EQ(object_descriptor(seen.draws.at(i)).offset, i * stride);
      }
    }
  }
}

TEST_P(Hazard, TheDescriptorRangeIsOneBlock) {
  constexpr std::uint32_t page_bytes = 2000 * 256;
  fake::Config config = with_large_push_constants();
  config.limits.maxUniformBufferRange = 65536;
  Rig rig(config, pages_of(page_bytes));
  const Outcome seen = rig.object_frame(rig.object_program(GetParam(), 256), sequence(1, 2000));
  if (GetParam() == Route::uniform || GetParam() == Route::dynamic) {
    EXPECT_EQ(object_descriptor(seen.draws.at(0)).offset, 0U);
    EXPECT_EQ(object_descriptor(seen.draws.at(1999)).offset, page_bytes - 256);
    EXPECT_EQ(object_descriptor(seen.draws.at(1999)).range, 256U);
  }
}

// The driver reports an overwrite when frame 0 retires.
TEST_P(Hazard, TheRingNeverOverrunsAnUnfinishedFrame) {
  Rig rig(with_large_push_constants(), pages_of(4096));
  const Pipeline pipeline = rig.object_program(GetParam(), 256);
  rig.object_frame(pipeline, sequence(100, 12));
  rig.object_frame(pipeline, sequence(200, 12));
}

TEST_P(Hazard, OneFrameMayOutgrowTheRing) {
  Rig rig(with_large_push_constants(), pages_of(4096));
  rig.object_frame(rig.object_program(GetParam(), 256), sequence(1, 17));
  EXPECT_EQ(rig.context().statistics().pages,
            GetParam() == Route::push || GetParam() == Route::inline_block ? 0U : 2U);
}

TEST(LargeBlock, MayOutgrowTheRing) {
  for (const Route route : memory_routes) {
    SCOPED_TRACE(route);
    Rig rig({}, pages_of(4096));
    rig.object_frame(rig.object_program(route, 8192), {1, 2});
  }
}

TEST(Buffer, MayChangeSeveralTimesWithinAFrame) {
  for (const Route route : memory_routes) {
    SCOPED_TRACE(route);
    vk::Options options = pages_of(2 * 256);
    options.memory.idle_frames = 0;
    Rig rig({}, options);
    const Outcome seen = rig.object_frame(rig.object_program(route, 256), sequence(1, 7));
    std::set<fake::Id> buffers;
    for (const fake::Draw& draw : seen.draws) buffers.insert(object_descriptor(draw).object);
    EXPECT_EQ(buffers.size(), 4U);

    rig.begin_frame(2);
    rig.begin_frame(2);
    EXPECT_EQ(rig.context().statistics().pages, 4U) << "while the frame is unfinished";
  }
}

TEST(Flushes, AreWholeAtomsOfTheMemoryAndStopAtItsEnd) {
  OffsetAllocator allocator;
  Rig rig(OffsetAllocator::config(), allocator.options());
  allocator.driver = &rig.driver;
  const vk::Frame frame = rig.begin_frame();

  // Takes a slice, and writes its end, which must be bytes `first` to `last` of the memory.
  const auto write = [&](std::size_t size, std::ptrdiff_t first, std::ptrdiff_t last) {
    vk::Stream stream = frame.stream();
    const std::span<std::byte> slice = value_of(stream.allocate(size)).bytes;
    const auto bytes = slice.last(static_cast<std::size_t>(last - first + 1));
    EXPECT_EQ(bytes.data() - allocator.last_memory, first);
    std::fill(bytes.begin(), bytes.end(), std::byte{1});
    EXPECT_TRUE(stream.finish());
  };
  write(22, 70, 89);
  write(828, 959, 959);  // only to move on
  write(26, 980, 989);
  EXPECT_THAT(rig.driver.flushes(),
              ElementsAre(fake::Flush{64, 128}, fake::Flush{128, 960}, fake::Flush{960, 1000}));
}

TEST_P(Hazard, DrawsReadBuffersThatStartInsideAnAtom) {
  OffsetAllocator allocator;
  Rig rig(OffsetAllocator::config(), allocator.options());
  allocator.driver = &rig.driver;
  const Pipeline pipeline = rig.object_program(GetParam());
  const vk::Frame frame = rig.begin_frame();
  for (std::uint32_t count = 1; count < 14; ++count) {
    const Ids ids = sequence(100 * count, count);
    const Outcome seen = rig.record(frame, [&](auto& pass) { draw_objects(pass, pipeline, ids); });
    EXPECT_EQ(ids_in(seen, "object"), ids);
  }
}

// With blocks far smaller than an atom, the second recorder must skip the rest of the first's.
TEST_P(Hazard, TwoSubmitsInOneFrameShareNoAtom) {
  fake::Config config{.features = indirect_features};
  config.limits.minUniformBufferOffsetAlignment = 16;
  Rig rig(config);
  const Pipeline pipeline =
      rig.program({{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)}},
                  {per_frame<Camera>("camera"), per_draw<Object>("object", GetParam())});
  const vk::Frame frame = rig.begin_frame();
  for (const std::uint32_t id : {10U, 20U}) {
    const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set(Camera{id});
      pass.batch([&](vk::Batch& batch) {
        batch.draw(Mesh::vertices(3), Object{id + 1});
        batch.draw(Mesh::vertices(6), Object{id + 2});
      });
    });
    EXPECT_THAT(ids_in(seen, "camera"), ElementsAre(id, id));
    EXPECT_THAT(ids_in(seen, "object"), ElementsAre(id + 1, id + 2));
  }
  EXPECT_LE(rig.context().statistics().pages, 2U) << "the submits share their pages";
}

TEST_P(Hazard, RecycledHostHandlesAreWrittenAfresh) {
  Rig rig;
  const Pipeline pipeline = rig.program({{uniform_block("object", object_slot)},
                                         {id_list("list", {1, 1}), sampled_texture("map", {1, 2})}},
                                        {per_draw<Object>("object", GetParam())});
  VkSampler sampler = rig.driver.create_sampler();
  std::set<std::pair<VkBuffer, VkImageView>> handles;
  for (const std::uint32_t id : {1U, 2U, 3U}) {
    VkBuffer buffer = rig.driver.create_buffer(std::as_bytes(std::span(&id, 1)));
    VkImageView view = rig.driver.create_image_view();
    handles.emplace(buffer, view);
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.bind("list", vk::Buffer{buffer});
      pass.bind("map", vk::Texture{view, sampler});
      pass.draw(triangle, Object{7});
    });
    EXPECT_THAT(words_in(seen.draws.at(0), "list"), ElementsAre(id));
    EXPECT_EQ(seen.draws.at(0).descriptors.at({{1, 2}, 0}).object, rig.driver.id_of(view));
    rig.wait_idle();
    rig.driver.destroy(buffer);
    rig.driver.destroy(view);
  }
  EXPECT_EQ(handles.size(), 1U) << "the driver gave each round the same handles";
}

// A set that outlives its frame must not mistake a new page for the one that had its handle.
TEST_P(Hazard, RecycledPageHandlesAreWrittenAfresh) {
  vk::Options options = pages_of(256);
  options.memory.idle_frames = 2;
  Rig rig({}, options);
  const Pipeline pipeline = rig.object_program(GetParam());
  for (std::uint32_t round = 0; round < 3; ++round) {
    rig.object_frame(pipeline, sequence(100 * round, 6), 0);
    for (std::uint32_t i = 0; i < 5; ++i) rig.object_frame(pipeline, {i}, 0);
    EXPECT_LE(rig.context().statistics().pages, 1U);
  }
}

}  // namespace
}  // namespace ferry::test::hazards_test
