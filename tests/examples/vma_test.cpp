// ferry on the host's VMA: read back from a real device, and from the fake one, whose memory is not
// coherent and can run out.
#include <ferry/vulkan/vma.hpp>

#include <cstring>

#include "fake/driver.hpp"
#include "vulkan/tables.hpp"

namespace ferry::test {
namespace {

constexpr std::uint32_t page = 4096;
constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;

const Probe probe{surface_block + object_block, "object.row", {"object.value", "surface.tint"}};

/// A VMA that holds a small buffer of the host's, so that no page starts its block. Anything else
/// that is left in it fails the test.
class Vma {
 public:
  Vma(VmaAllocatorCreateInfo info, const VmaVulkanFunctions& functions) {
    info.pVulkanFunctions = &functions;
    gpu::check(vmaCreateAllocator(&info, &handle), "vmaCreateAllocator");
    const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                    .size = 20,
                                    .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    const VmaAllocationCreateInfo place{.requiredFlags = visible};
    gpu::check(vmaCreateBuffer(handle, &buffer, &place, &buffer_, &own_, nullptr), "VMA");
  }
  Vma(const Vma&) = delete;
  ~Vma() {
    EXPECT_EQ(pages(), 0U);
    vmaDestroyBuffer(handle, buffer_, own_);
    vmaDestroyAllocator(handle);
  }

  [[nodiscard]] VmaTotalStatistics statistics() const {
    VmaTotalStatistics all{};
    vmaCalculateStatistics(handle, &all);
    return all;
  }
  [[nodiscard]] std::uint32_t pages() const {
    return statistics().total.statistics.allocationCount - 1;
  }

  VmaAllocator handle = nullptr;

 private:
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VmaAllocation own_ = nullptr;
};

vk::Options small_pages(vk::Allocator& allocator) {
  return {.memory = {.first_page_bytes = page, .largest_page_bytes = page},
          .allocator = &allocator};
}

/// Draws 64 objects with one material: the even ones from a table, and the odd ones as values.
/// Each frame changes all three.
struct Scene {
  Scene(const vk::Context& context, const vk::Program& program)
      : table(value_of(context.table<Object>(program, "object"))),
        material(value_of(context.material(program, {}, Surface{}))) {
    grow(table, rows, Picture::height);
  }

  static Object object(std::uint32_t frame, std::uint32_t index) {
    return numbered(frame * Picture::height + index);
  }

  void update(vk::Recorder& pass, std::uint32_t frame) {
    for (std::uint32_t i = 0; i < rows.size(); i += 2)
      value_of(table.set(rows[i], object(frame, i)));
    value_of(material.set(Surface{shade(frame)}));
    pass.upload(table);
  }

  void draw(vk::Batch& batch, std::uint32_t frame) const {
    for (std::uint32_t i = 0; i < rows.size(); i += 2) {
      batch.draw(triangle, material, table[rows[i]]);
      batch.draw(triangle, material, object(frame, i + 1));
    }
  }

  vk::Table<Object> table;
  vk::Material material;
  std::vector<RowHandle> rows;
};

std::vector<BlockDeclaration> blocks_on(Route route) {
  return {per_material<Surface>("surface", Route::dynamic), per_draw<Object>("object", route)};
}

TEST(VmaOnADevice, CarriesValuesTablesAndMaterials) {
  const gpu::Device& device = full_device();
  const Vma vma({.physicalDevice = device.physical(),
                 .device = device.handle(),
                 .instance = device.instance(),
                 .vulkanApiVersion = VK_API_VERSION_1_1},
                {vkGetInstanceProcAddr, vkGetDeviceProcAddr});
  vk::VmaAdapter adapter(vma.handle);
  for (const Route route : {Route::batch, Route::dynamic}) {
    Rig rig(small_pages(adapter));
    const Pipeline pipeline = rig.pipeline(rig.program(probe, blocks_on(route)));
    Scene scene(rig.context(), pipeline.program);
    const auto pictures = rig.frames(6, [&](Shot& shot, std::uint32_t frame) {
      scene.update(shot.pass(), frame);
      shot.batch(pipeline, [&](vk::Batch& batch) { scene.draw(batch, frame); });
    });
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
      for (std::uint32_t y = 0; y < Picture::height; ++y) {
        ASSERT_EQ(pictures.at(frame).row(y, 2), (Row{Scene::object(frame, y).value, shade(frame)}));
      }
    }
    EXPECT_GT(vma.pages(), 3U);
    EXPECT_EQ(vma.pages(), rig.context().statistics().pages);
    // A discrete card has another memory type for tables than for per-frame data.
    EXPECT_LE(vma.statistics().total.statistics.blockCount, 2U);
  }
}

/// Fails the test, when it ends, for each violation and each leak.
struct CheckedDriver : fake::Driver {
  using Driver::Driver;
  ~CheckedDriver() {
    EXPECT_THAT(take_violations(), testing::IsEmpty());
    EXPECT_THAT(leaks(), testing::IsEmpty());
  }
};

VmaVulkanFunctions functions_of(const fake::Driver& driver) {
  // VMA insists on having these, and has no cause to call them.
  constexpr auto never = [](auto...) -> VkResult { std::abort(); };
  constexpr auto never_void = [](auto...) { std::abort(); };
  return {.vkGetInstanceProcAddr = driver.get_instance_proc_addr(),
          .vkGetDeviceProcAddr = FERRY_FAKE(driver, vkGetDeviceProcAddr),
          .vkInvalidateMappedMemoryRanges = never,
          .vkBindImageMemory = never,
          .vkGetImageMemoryRequirements = never_void,
          .vkCreateImage = never,
          .vkDestroyImage = never_void};
}

struct FakeHost {
  explicit FakeHost(fake::Config config) : driver(std::move(config)) {}

  CheckedDriver driver;
  Vma vma{{.physicalDevice = driver.physical_device(),
           .device = driver.device(),
           .preferredLargeHeapBlockSize = 1 << 20,
           .instance = driver.instance()},
          functions_of(driver)};
  vk::VmaAdapter adapter{vma.handle};
};

/// A context that draws the scene on a FakeHost, whose GPU is a frame behind.
class FakeFrames {
 public:
  FakeFrames(FakeHost& host, Route route)
      : driver_(host.driver),
        context_(value_of(vk::Context::adopt({driver_.instance(), driver_.physical_device(),
                                              driver_.device(), driver_.get_instance_proc_addr()},
                                             small_pages(host.adapter)))),
        program_(value_of(context_.program(DrawnBy::ferry,
                                           {compile(Stage::vertex, probe.vertex_source()),
                                            compile(Stage::fragment, probe.fragment_source())},
                                           blocks_on(route)))),
        pipeline_(driver_.create_pipeline(
            {program_.layout(), {program_.spirv(Stage::vertex), program_.spirv(Stage::fragment)}})),
        scene_(context_, program_) {}
  ~FakeFrames() {
    if (pending_ != VK_NULL_HANDLE) driver_.retire(pending_);
  }

  /// Checks what each draw read, unless the recorder failed.
  Result<RecordCounts> frame() {
    const vk::Frame frame = context_.begin_frame(number_, FrameNumber{number_} - 2);
    VkCommandBuffer commands = driver_.begin();
    vk::Recorder pass = frame.record(commands);
    scene_.update(pass, number_);
    pass.use(program_, pipeline_);
    pass.batch([&](vk::Batch& batch) { scene_.draw(batch, number_); });
    auto done = pass.finish();
    if (!done) {
      driver_.retire(commands);
      value_of(frame.abandon());
      return done;
    }
    const fake::Execution seen = driver_.submit(commands);
    EXPECT_EQ(seen.draws.size(), Picture::height);
    for (std::uint32_t i = 0; i < seen.draws.size(); ++i) {
      EXPECT_EQ(last_pixel(seen.draws[i], "object"), Scene::object(number_, i).value);
      EXPECT_EQ(last_pixel(seen.draws[i], "surface"), shade(number_));
    }
    if (pending_ != VK_NULL_HANDLE) driver_.retire(pending_);
    pending_ = commands;
    ++number_;
    return done;
  }

 private:
  static Pixel last_pixel(const fake::Draw& draw, const char* block) {
    Pixel pixel{};
    std::memcpy(pixel.data(), std::span(draw.blocks.at(block)).last(16).data(), 16);
    return pixel;
  }

  fake::Driver& driver_;
  vk::Context context_;
  vk::Program program_;
  VkPipeline pipeline_;
  Scene scene_;
  std::uint32_t number_ = 0;
  VkCommandBuffer pending_ = VK_NULL_HANDLE;
};

/// Host memory is listed first, which is where VMA would settle if left to choose. None is
/// coherent.
fake::Config discrete_gpu() {
  fake::Config config{.heaps = {{}, {}}, .memory_types = {{visible, 0}, {local, 1}}};
  config.limits.minUniformBufferOffsetAlignment = 16;  // less than an atom
  config.limits.minStorageBufferOffsetAlignment = 16;
  return config;
}

TEST(VmaOnTheFake, FlushesPagesThatShareTheirMemory) {
  fake::Config unified = discrete_gpu();
  unified.memory_types = {{local | visible, 0}};
  for (const fake::Config& config : {unified, discrete_gpu()}) {
    for (const Route route : {Route::batch, Route::dynamic}) {
      FakeHost host(config);
      FakeFrames frames(host, route);
      for (int i = 0; i < 5; ++i) value_of(frames.frame());
      EXPECT_GT(host.vma.pages(), host.driver.count(VK_OBJECT_TYPE_DEVICE_MEMORY));
      EXPECT_THAT(host.driver.flushes(), testing::Not(testing::IsEmpty()));
      for (const fake::Flush& flush : host.driver.flushes()) {
        EXPECT_GE(flush.begin, 256U) << "the first atom is the host's";
      }
    }
  }
}

TEST(VmaOnTheFake, UsesVideoMemoryWithinItsBudgetAndThenTheHosts) {
  constexpr VkDeviceSize size = 1 << 20;
  const auto places = [](const fake::Config& config, vk::MemoryUse use) {
    FakeHost host(config);
    std::array<vk::Allocation, 5> pages;
    std::vector<VkMemoryPropertyFlags> flags;
    for (vk::Allocation& made : pages) {
      const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                    .size = size,
                                    .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
      EXPECT_EQ(host.adapter.create(info, use, made), VK_SUCCESS);
      EXPECT_EQ(made.mapped != nullptr, (made.properties & visible) != 0);
      flags.push_back(made.properties);
    }
    for (const vk::Allocation& made : pages) host.adapter.destroy(made);
    return flags;
  };
  using testing::Each;
  using testing::ElementsAre;
  fake::Config config = discrete_gpu();
  EXPECT_THAT(places(config, vk::MemoryUse::mapped), Each(visible));
  EXPECT_THAT(places(config, vk::MemoryUse::device), Each(local));

  // VMA's budget is four fifths of a heap.
  constexpr VkMemoryPropertyFlags window = local | visible;
  config.heaps.push_back({.size = 4 * size});
  config.memory_types.push_back({window, 2});
  EXPECT_THAT(places(config, vk::MemoryUse::mapped),
              ElementsAre(window, window, window, visible, visible));
  config.heaps[1].available = size;
  EXPECT_THAT(places(config, vk::MemoryUse::device),
              ElementsAre(window, window, window, local, visible));
}

TEST(VmaOnTheFake, AFailureIsReportedLeavesNothingAndPasses) {
  for (const char* function :
       {"vkCreateBuffer", "vkAllocateMemory", "vkBindBufferMemory", "vkMapMemory"}) {
    SCOPED_TRACE(function);
    FakeHost host(discrete_gpu());
    host.driver.fail({.function = function, .times = UINT64_MAX});
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = 1 << 20,
                                  .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    vk::Allocation made;
    EXPECT_EQ(host.adapter.create(info, vk::MemoryUse::mapped, made),
              VK_ERROR_OUT_OF_DEVICE_MEMORY);
    EXPECT_EQ(host.vma.pages(), 0U);
  }

  FakeHost host(discrete_gpu());
  FakeFrames frames(host, Route::batch);
  value_of(frames.frame());
  host.driver.fail({.function = "vkBindBufferMemory", .times = UINT64_MAX});
  expect_error(frames.frame(), ErrorCode::driver_failure, {"allocating a page"});
  host.driver.fail({.times = 0});
  value_of(frames.frame());
}

}  // namespace
}  // namespace ferry::test
