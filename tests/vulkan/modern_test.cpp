// Descriptor arrays of unknown length, and geometry in a frame's memory, read back from a real
// device.
#include "vulkan/modern.hpp"

#if FERRY_HAS_VMA
#include <ferry/vulkan/vma.hpp>
#endif

#include <cstring>

#include "gpu/pipeline.hpp"

namespace ferry::test::modern_test {

struct Job {
  VkDeviceAddress source;
  int row;
};
FERRY_FIELDS(Job, source, row);

namespace {

using enum ErrorCode;

class OpenArrays : public testing::Test {
 protected:
  void SetUp() override {
    if (!rig.features().descriptor_indexing || rig.device().api_version() < VK_API_VERSION_1_2)
      GTEST_SKIP() << "the device has no descriptor indexing of Vulkan 1.2";
  }

  Rig rig;
  const vk::Context& context = rig.context();
  Textures textures{rig.device()};
  const std::vector<ShaderCode> stages{shaders::cover_vert, shaders::textures_frag};
  const std::vector<BlockDeclaration> blocks{per_frame<Surface>("surface"),
                                             per_draw<Object>("object")};
};

TEST_F(OpenArrays, TakeTheHostsLengthAndTheDefaultStandsInForTheUnbound) {
  const vk::Texture red_texture = textures.alternate(0);
  const vk::Texture green_texture = textures.alternate(1);
  // Past 1,024 descriptors, ferry asks the driver about the set.
  const std::uint32_t length =
      std::min(rig.device().limits().maxPerStageDescriptorSamplers / 2, 1100U);
  auto program = context.program(
      DrawnBy::ferry, stages, blocks,
      {.defaults = {{"textures", red_texture}}, .array_lengths = {{"textures", length}}});
  const vk::Layout by_slot =
      value_of(context.layout({blocks, {}, stages}, {.defaults = {{"textures", red_texture}},
                                                     .array_lengths = {{Slot{0, 1}, 12}}}));
  const vk::Layout declared = value_of(context.layout(
      {.blocks = blocks,
       .resources =
           {{.name = "textures", .frequency = Frequency::per_frame, .slot = {0, 1}, .count = 12}},
       .shaders = {shaders::cover_vert}},
      {.defaults = {{"textures", red_texture}}}));
  const vk::Layout without_count = value_of(context.layout(
      {.blocks = blocks,
       .resources = {{"textures", Frequency::per_frame, {0, 1}}},
       .shaders = {shaders::cover_vert}},
      {.defaults = {{"textures", red_texture}}, .array_lengths = {{"textures", 12}}}));
  for (const auto& each : {program, context.program(without_count, {DrawnBy::ferry, stages}),
                           context.reload(value_of(program), stages),
                           context.program(by_slot, {DrawnBy::ferry, stages}),
                           context.program(declared, {DrawnBy::ferry, stages})}) {
    const Picture picture = rig.batch(rig.pipeline(each), [&](vk::Batch& batch) {
      batch.set(Surface{shade(0)});
      batch.bind("textures", green_texture, 11);
      batch.bind("textures", green_texture, 0);
      for (std::uint32_t i = 0; i < 12; ++i) batch.draw(triangle, numbered(i));
    });
    for (std::uint32_t i = 0; i < 12; ++i)
      EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(0), i % 11 == 0 ? green : red}));
    EXPECT_EQ(picture.counts().draw_calls, 1U);
  }
}

TEST_F(OpenArrays, BelongToMaterialsToo) {
  const Pipeline pipeline = rig.pipeline(context.program(
      DrawnBy::ferry, stages, surface_and_object(), {.array_lengths = {{"textures", 4}}}));
  const vk::Material first = value_of(context.material(
      pipeline.program,
      {{"textures", textures.alternate(0)}, {"textures", textures.alternate(1), 1}},
      Surface{shade(0)}));
  const vk::Material second = value_of(
      context.material(pipeline.program, {{"textures", textures.alternate(1)}}, Surface{shade(1)}));
  value_of(pipeline.program.check(second));
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 4; ++i)
      batch.draw(triangle, i == 2 ? second : first, numbered(i));
  });
  const std::array colours{red, green, green, red};
  for (std::uint32_t i = 0; i < 4; ++i)
    EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(i == 2 ? 1 : 0), colours[i]}));
}

TEST_F(OpenArrays, OfAPartlyFilledMaterialAreWrittenOnceUnlessBindFillsAGap) {
  const vk::Texture green_texture = textures.alternate(1);
  const Pipeline pipeline = rig.pipeline(context.program(
      DrawnBy::ferry, stages, surface_and_object(Route::push),
      {.defaults = {{"textures", textures.alternate(0)}}, .array_lengths = {{"textures", 4}}}));
  const auto with_green = [&](std::uint32_t element) {
    return value_of(context.material(pipeline.program, {{"textures", green_texture, element}},
                                     Surface{shade(0)}));
  };
  const std::array materials{with_green(0), with_green(1)};
  for (const bool binds : {true, false}) {
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 4; ++i) {
        if (binds && i == 2) batch.bind("textures", green_texture, 3);
        batch.draw(triangle, materials[i % 2], numbered(i));
      }
    });
    const std::array colours{green, green, red, binds ? green : red};
    for (std::uint32_t i = 0; i < 4; ++i)
      EXPECT_EQ(picture.row(i, 3), (Row{numbered(i).value, shade(0), colours[i]})) << i;
    EXPECT_EQ(picture.counts().set_writes, binds ? 2U : 0U);
  }
}

TEST_F(OpenArrays, HaveNoGapsForAProgramThatGivesThemALength) {
  const auto programs = value_of(
      context.family({{DrawnBy::ferry, stages},
                      {DrawnBy::ferry, {shaders::cover_vert, shaders::four_textures_frag}}},
                     surface_and_object(Route::push), {.array_lengths = {{"textures", 8}}}));
  const vk::Material material =
      value_of(context.material(programs[0], {{"textures", textures.alternate(0)}}, Surface{}));
  const Pipeline fixed = rig.pipeline(programs[1]);
  const auto body = [&](vk::Recorder& pass, VkCommandBuffer) {
    fixed.use_in(pass);
    pass.draw(triangle, material, numbered(1));
  };
  expect_error(rig.frame(body).finished, missing_value, {"element 1"});
}

TEST_F(OpenArrays, MayBeOfBuffersBesideAPerDrawBlock) {
  const Pipeline kernel = rig.pipeline(context.program(DrawnBy::ferry, {shaders::buffers_comp},
                                                       blocks, {.array_lengths = {{"Meshes", 3}}}));
  const auto pictures = rig.shoot([&](Shot& shot) {
    vk::Recorder& pass = shot.pass();
    kernel.use_in(pass);
    pass.bind("canvas", shot.canvas());
    for (const std::uint32_t element : {0U, 2U}) {
      const vk::Slice mesh = value_of(pass.allocate(sizeof(Pixel)));
      std::memcpy(mesh.bytes.data(), shade(element).data(), sizeof(Pixel));
      pass.bind("meshes", vk::Buffer{mesh.buffer, mesh.offset, sizeof(Pixel)}, element);
    }
    for (std::uint32_t i = 0; i < 3; ++i) {
      pass.dispatch({1}, numbered(i));
      gpu::full_barrier(shot.cmd());
    }
  });
  for (std::uint32_t i = 0; i < 3; ++i) EXPECT_EQ(pictures[0].row(i), Row{shade(i == 1 ? 0 : i)});
}

TEST_F(OpenArrays, SayInTheFirstErrorWhatTheHostMustDo) {
  const auto with = [&](std::vector<ArrayLength> lengths) {
    return context.program(DrawnBy::ferry, stages, blocks, {.array_lengths = std::move(lengths)});
  };
  expect_error(with({}), unsupported,
               {"'textures'", "array_lengths", "whole of set 0", "move 'surface'"});
  expect_error(with({{"textures", UINT32_MAX - 1}}), limit_exceeded, {"shorten", "whole of set 0"});
  expect_error(with({{"texture", 4}}), not_found, {"'texture'"});
  expect_error(with({{"textures", 0}}), invalid_argument, {"'textures'"});
  expect_error(with({{"textures", 4}, {Slot{0, 1}, 8}}), invalid_argument, {"4 and 8"});
  expect_error(with({{"textures", 4}, {"surface", 2}}), type_mismatch, {"'surface'", "no array"});
  const auto declared_with = [&](std::uint32_t count) {
    return context.layout({blocks, {{.name = "textures", .slot = {0, 1}, .count = count}}, stages},
                          {.array_lengths = {{"textures", 8}}});
  };
  expect_error(declared_with(4), invalid_argument, {"4 and 8"});
  const vk::Layout lengthened = value_of(declared_with(1));
  EXPECT_THAT(lengthened.resources(), testing::Contains(testing::Field(&ResourceInfo::count, 8U)));
  expect_error(
      context.family({{DrawnBy::ferry, stages},
                      {DrawnBy::ferry, {shaders::cover_vert, shaders::four_textures_frag}}},
                     blocks, {.array_lengths = {{"textures", 3}}}),
      type_mismatch, {"reads 4", "length 3"});

  const Pipeline pipeline = rig.pipeline(with({{"textures", 4}}));
  const auto after_binding = [&](std::uint32_t element) {
    const auto body = [&](vk::Recorder& pass, VkCommandBuffer) {
      pipeline.use_in(pass);
      pass.bind("textures", textures.alternate(0), element);
      pass.draw(triangle, Surface{}, numbered(1));
    };
    return rig.frame(body).finished;
  };
  expect_error(after_binding(4), invalid_argument, {"4 elements"});
  expect_error(after_binding(1), missing_value, {"element 0"});
}

/// Each frame draws the upper half of the target through ferry and the lower half by an indirect
/// command, with all geometry in the frame's memory.
void expect_geometry(const vk::Options& options) {
  Rig rig(options, DeviceKind::modern);
  const vk::Program program =
      value_of(rig.context().program(DrawnBy::host, {shaders::ui_vert, shaders::ui_frag}, {}));
  const auto pipeline =
      gpu::make_pipeline(rig.device(), rig.target(),
                         {.bindings = {{0, sizeof(Pixel)}},
                          .attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT}},
                          .create = [&](const auto& info) {
                            return value_of(program.create_graphics_pipeline(info));
                          }});
  const auto pictures = rig.frames(6, [&](Shot& shot, std::uint32_t frame) {
    const auto n = static_cast<float>(frame);
    const std::array<Pixel, 6> corners{
        {{-1, 0, n, 1}, {3, 0, n, 1}, {-1, -2, n, 1}, {-1, 0, n, 2}, {3, 0, n, 2}, {-1, 2, n, 2}}};
    const std::array<std::uint16_t, 3> order{2, 1, 0};
    const VkDrawIndirectCommand command{3, 1, 3, 0};
    vk::Stream stream = shot.frame().stream();
    const vk::Slice indirect = value_of(stream.allocate(sizeof command));
    std::memcpy(indirect.bytes.data(), &command, sizeof command);
    value_of(stream.finish());
    vk::Recorder& pass = shot.pass();
    shot.render([&] {
      pass.use(program, pipeline.get());
      const vk::Slice empty = value_of(pass.allocate(0));
      EXPECT_TRUE(empty.bytes.empty());
      pass.vertex_buffer(0, empty.buffer, empty.offset);
      pass.draw(Mesh::vertices(0));

      auto vertices = pass.allocate(sizeof corners);
      auto indices = pass.allocate(sizeof order);
      if (!vertices || !indices) return;
      std::memcpy(vertices->bytes.data(), corners.data(), sizeof corners);
      std::memcpy(indices->bytes.data(), order.data(), sizeof order);
      pass.vertex_buffer(0, vertices->buffer, vertices->offset);
      pass.index_buffer(indices->buffer, VK_INDEX_TYPE_UINT16, indices->offset);
      pass.draw(Mesh::indexed(3));

      EXPECT_EQ(vertices->address != 0, options.extra_usage != 0);
      vkCmdDrawIndirect(shot.cmd(), indirect.buffer, indirect.offset, 1, 0);
    });
  });
  for (std::uint32_t frame = 0; frame < pictures.size(); ++frame) {
    const auto n = static_cast<float>(frame);
    EXPECT_EQ(pictures[frame].row(0), (Row{{n, 1, n, 1}}));
    EXPECT_EQ(pictures[frame].row(Picture::height - 1), (Row{{n, 2, n, 2}}));
  }
}

/// Each dispatch reads the end of a slice through its address. They take so many pages that the
/// default allocator starts to share its memory.
void expect_addresses(vk::Allocator* allocator) {
  constexpr std::uint32_t page = 4096;
  vk::Options options{.memory = {.first_page_bytes = page, .largest_page_bytes = page},
                      .allocator = allocator};
  options.extra_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  expect_geometry(options);
  Rig rig(options, DeviceKind::modern);
  const Pipeline kernel = rig.pipeline(
      rig.context().program(DrawnBy::ferry, {shaders::pointer_comp}, {per_draw<Job>("job")}));
  const auto pictures = rig.frames(4, [&](Shot& shot, std::uint32_t frame) {
    kernel.use_in(shot.pass());
    shot.pass().bind("canvas", shot.canvas());
    for (std::uint32_t row = 0; row < Picture::height; ++row) {
      const vk::Slice slice = value_of(shot.pass().allocate(page / 2));
      constexpr std::size_t last = page / 2 - sizeof(Pixel);
      std::memcpy(&slice.bytes[last], shade(100 * frame + row).data(), sizeof(Pixel));
      shot.pass().dispatch({1}, Job{slice.address + last, static_cast<int>(row)});
      gpu::full_barrier(shot.cmd());
    }
  });
  EXPECT_GT(rig.context().statistics().pages, 64U);
  for (std::uint32_t frame = 0; frame < pictures.size(); ++frame) {
    for (std::uint32_t row = 0; row < Picture::height; ++row)
      EXPECT_EQ(pictures[frame].row(row), Row{shade(100 * frame + row)});
  }
}

TEST(FrameMemory, HoldsVerticesIndicesAndIndirectCommands) {
  if (modern_device().api_version() < VK_API_VERSION_1_2)
    GTEST_SKIP() << "its shaders need Vulkan 1.2";
  expect_geometry({});
}

TEST(FrameMemory, IsRefusedToAFinishedRecorder) {
  Rig rig;
  Shot shot(rig);
  value_of(shot.pass().finish());
  expect_error(shot.pass().allocate(16), wrong_order, {"finished"});
}

TEST(FrameMemory, HasAddressesFromTheDefaultAllocator) {
  FERRY_NEED("VK_KHR_buffer_device_address");
  expect_addresses(nullptr);
}

TEST(FrameMemory, HasAddressesFromVma) {
  FERRY_NEED("VK_KHR_buffer_device_address");
#if FERRY_HAS_VMA
  const gpu::Device& device = modern_device();
  const VmaVulkanFunctions functions{vkGetInstanceProcAddr, vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                    .physicalDevice = device.physical(),
                                    .device = device.handle(),
                                    .pVulkanFunctions = &functions,
                                    .instance = device.instance(),
                                    .vulkanApiVersion = VK_API_VERSION_1_2};
  VmaAllocator vma = nullptr;
  gpu::check(vmaCreateAllocator(&info, &vma), "vmaCreateAllocator");
  const std::unique_ptr<VmaAllocator_T, void (*)(VmaAllocator)> owned(vma, vmaDestroyAllocator);
  vk::VmaAdapter adapter(vma);
  expect_addresses(&adapter);
#else
  GTEST_SKIP() << "the build did not find VMA";
#endif
}

}  // namespace
}  // namespace ferry::test::modern_test
