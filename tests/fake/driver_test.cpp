// Misuses the fake driver on purpose, to show that its checks can fail.
#include "fake/driver.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cstring>

#include "support/shader_tools.hpp"

namespace ferry::test::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

#define VK(name) FERRY_FAKE(driver, name)

constexpr VkDescriptorType dynamic_uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
constexpr VkShaderStageFlags vertex = VK_SHADER_STAGE_VERTEX_BIT;
constexpr VkDeviceSize buffer_size = 32768;

constexpr std::string_view shader = R"(#version 450
layout(set = 1, binding = 0) uniform Block { uvec2 words; } block;
layout(push_constant) uniform Pushed { uvec2 words; } pushed;
void main() { gl_Position = vec4(block.words, pushed.words); })";

/// Hand-written Vulkan that is right until a test breaks one step of it.
struct Host {
  explicit Host(Config config = {}) : driver(std::move(config)) {
    const VkBufferCreateInfo buffer_info{
        .size = buffer_size,
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    const VkMemoryAllocateInfo memory_info{.allocationSize = buffer_size};
    VK(vkCreateBuffer)(device, &buffer_info, nullptr, &buffer);
    VK(vkAllocateMemory)(device, &memory_info, nullptr, &memory);
    VK(vkBindBufferMemory)(device, buffer, memory, 0);
    VK(vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);

    const VkDescriptorPoolSize size{dynamic_uniform, 1};
    const VkDescriptorPoolCreateInfo pool_info{
        .maxSets = 2, .poolSizeCount = 1, .pPoolSizes = &size};
    VK(vkCreateDescriptorPool)(device, &pool_info, nullptr, &pool);
    allocate(set);
    write(0, 8);
    pipeline = driver.create_pipeline({layout, {spirv}});
  }

  VkDescriptorSetLayout make_set_layout(std::uint32_t count, VkShaderStageFlags stages = vertex) {
    const VkDescriptorSetLayoutBinding binding{0, dynamic_uniform, count, stages};
    const VkDescriptorSetLayoutCreateInfo info{.bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout made = VK_NULL_HANDLE;
    VK(vkCreateDescriptorSetLayout)(device, &info, nullptr, &made);
    return made;
  }

  VkPipelineLayout make_layout(VkDescriptorSetLayout each, std::uint32_t push_bytes,
                               std::uint32_t sets = 2) {
    const std::vector<VkDescriptorSetLayout> layouts(sets, each);
    const VkPushConstantRange range{vertex, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{.setLayoutCount = sets,
                                          .pSetLayouts = layouts.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    VkPipelineLayout made = VK_NULL_HANDLE;
    VK(vkCreatePipelineLayout)(device, &info, nullptr, &made);
    return made;
  }

  VkResult allocate(VkDescriptorSet& made) {
    const VkDescriptorSetAllocateInfo info{
        .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    return VK(vkAllocateDescriptorSets)(device, &info, &made);
  }

  void write(VkDeviceSize offset, VkDeviceSize range, VkDescriptorType type = dynamic_uniform) {
    const VkDescriptorBufferInfo info{buffer, offset, range};
    const VkWriteDescriptorSet update{
        .dstSet = set, .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &info};
    VK(vkUpdateDescriptorSets)(device, 1, &update, 0, nullptr);
  }

  void store(std::size_t offset, const std::vector<std::uint32_t>& words) const {
    std::memcpy(static_cast<std::byte*>(mapped) + offset, words.data(), 4 * words.size());
  }

  VkResult flush(VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE) {
    const VkMappedMemoryRange range{.memory = memory, .offset = offset, .size = size};
    return VK(vkFlushMappedMemoryRanges)(device, 1, &range);
  }

  void bind(const std::vector<std::uint32_t>& offsets, VkPipelineLayout with = VK_NULL_HANDLE,
            std::uint32_t number = 1) {
    const auto bind_sets = VK(vkCmdBindDescriptorSets);
    bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, with != VK_NULL_HANDLE ? with : layout,
              number, 1, &set, static_cast<std::uint32_t>(offsets.size()), offsets.data());
  }

  void push(std::uint32_t size, VkShaderStageFlags stages = vertex) {
    const std::array<std::uint32_t, 4> words{7, 8};
    VK(vkCmdPushConstants)(commands, layout, stages, 0, size, words.data());
  }

  void prepare(std::uint32_t push_bytes = 8) {
    VK(vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bind({256});
    push(push_bytes);
  }

  void draw() { VK(vkCmdDraw)(commands, 3, 1, 0, 0); }

  void draw_indirect(std::uint32_t count) {
    VK(vkCmdDrawIndirect)(commands, buffer, 1024, count, sizeof(VkDrawIndirectCommand));
  }

  Execution run() {
    prepare();
    draw();
    return driver.submit(commands);
  }

  void expect(std::string_view violation) {
    EXPECT_THAT(driver.take_violations(), ElementsAre(HasSubstr(std::string(violation))));
  }

  Driver driver;
  VkDevice device = driver.device();
  VkCommandBuffer commands = driver.begin();
  std::vector<std::uint32_t> spirv = compile(Stage::vertex, shader);
  VkDescriptorSetLayout set_layout = make_set_layout(1);
  VkPipelineLayout layout = make_layout(set_layout, 8);
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  void* mapped = nullptr;
  VkDescriptorPool pool = VK_NULL_HANDLE;
  VkDescriptorSet set = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

struct FakeDriver : testing::Test, Host {};

Bytes bytes_of(std::array<std::uint32_t, 2> words) {
  const auto bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

TEST_F(FakeDriver, GivesWhatTheShaderReads) {
  store(256, {1, 2});
  flush(256, 256);
  const Execution execution = run();
  driver.retire(commands);
  ASSERT_EQ(execution.draws.size(), 1U);
  EXPECT_EQ(execution.draws[0].blocks.at("block"), bytes_of({1, 2}));
  EXPECT_EQ(execution.draws[0].blocks.at("pushed"), bytes_of({7, 8}));
  EXPECT_EQ(execution.commands.size(), 4U);
  EXPECT_THAT(driver.take_violations(), IsEmpty());
}

TEST_F(FakeDriver, PoisonsFreshMemory) {
  EXPECT_EQ(run().draws.at(0).blocks.at("block"), bytes_of({0xCDCDCDCD, 0xCDCDCDCD}));
}

TEST_F(FakeDriver, ChecksFlushes) {
  flush(64, 256);
  expect("00687");
  flush(0, 100);
  expect("01390");
  flush(0, 2 * buffer_size);
  expect("00685");
  VK(vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
  expect("already mapped");
  store(256, {1, 2});
  flush(0, 256);
  run();
  expect("not flushed");
}

TEST_F(FakeDriver, ChecksDescriptorWrites) {
  write(64, 8);
  expect("00327");
  write(0, VK_WHOLE_SIZE);
  expect("00332");
  write(buffer_size - 256, 512);
  expect("00342");
  write(0, 8, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  expect("00319");
  write(0, 4);
  run();
  expect("descriptor range of 4");
}

TEST_F(FakeDriver, ChecksDynamicOffsets) {
  bind({});
  expect("too few");
  bind({0, 0});
  expect("too many");
  bind({64});
  expect("01971");
  bind({buffer_size});
  expect("01979");
}

TEST_F(FakeDriver, ChecksPushConstants) {
  push(6);
  expect("00369");
  push(12);
  expect("01795");
  push(8, VK_SHADER_STAGE_ALL_GRAPHICS);
  expect("01795");
  prepare(4);
  draw();
  expect("byte 4 was never pushed");
}

TEST_F(FakeDriver, ChecksLayouts) {
  make_layout(set_layout, 132);
  expect("00298");
  make_layout(set_layout, 8, 5);
  expect("00286");
  make_layout(make_set_layout(5), 8);
  expect("10 dynamic uniform buffers");
  make_layout(make_set_layout(7), 8);
  expect("14 uniform buffers in one stage");
  driver.create_pipeline({make_layout(set_layout, 4), {spirv}});
  expect("no push range covers");
  driver.create_pipeline(
      {make_layout(make_set_layout(1, VK_SHADER_STAGE_FRAGMENT_BIT), 8), {spirv}});
  expect("hides");
}

TEST_F(FakeDriver, DisturbsSetsOfIncompatibleLayouts) {
  VkPipelineLayout other = make_layout(set_layout, 16, 3);
  prepare();
  bind({0}, other, 1);
  draw();
  expect("incompatible");

  bind({0});
  bind({0}, other, 2);
  draw();
  expect("disturbed");

  bind({0}, layout, 0);
  bind({0});
  bind({0}, other, 0);
  draw();
  expect("disturbed");
}

TEST_F(FakeDriver, ProtectsWhatARecordingUses) {
  prepare();
  draw();
  write(0, 8);
  expect("bound in a recording");
  VK(vkDestroyPipelineLayout)(device, layout, nullptr);
  expect("02004");
  VK(vkDestroyBuffer)(device, buffer, nullptr);
  driver.submit(commands);
  expect("used after it was destroyed");
}

TEST_F(FakeDriver, ProtectsWhatAPendingSubmitUses) {
  run();
  write(0, 8);
  expect("03047");
  VK(vkResetDescriptorPool)(device, pool, 0);
  expect("pending");
  VK(vkDestroyDescriptorPool)(device, pool, nullptr);
  expect("pending");
  VK(vkDestroyBuffer)(device, buffer, nullptr);
  expect("pending");
  VK(vkFreeMemory)(device, memory, nullptr);
  expect("pending");
  store(508, {1});  // not in the block, but in its atom
  driver.retire(commands);
  expect("the host wrote to bytes 256 to 512");
}

TEST_F(FakeDriver, ChecksIndirectDraws) {
  store(1024, {3, 2, 0, 5, 6, 1, 3, 0});
  flush();
  prepare();
  draw_indirect(2);
  expect("multiDrawIndirect");
  draw_indirect(1);
  driver.submit(commands);
  expect("drawIndirectFirstInstance");

  Config config{.features = {.multiDrawIndirect = VK_TRUE, .drawIndirectFirstInstance = VK_TRUE}};
  config.limits.maxDrawIndirectCount = 2;
  Host able(config);
  able.store(1024, {3, 2, 0, 5, 6, 1, 3, 0});
  able.flush();
  able.prepare();
  able.draw_indirect(3);
  able.expect("maxDrawIndirectCount");
  able.draw_indirect(2);
  const std::vector<Draw> draws = able.driver.submit(able.commands).draws;
  ASSERT_EQ(draws.size(), 3U);
  EXPECT_EQ(draws[1].instance, 6U);
  EXPECT_EQ(draws[2].mesh, Mesh::vertices(6, 3));
}

TEST_F(FakeDriver, CountsWhatPoolsHold) {
  VkDescriptorSet second = VK_NULL_HANDLE;
  EXPECT_EQ(allocate(second), VK_ERROR_OUT_OF_POOL_MEMORY);
  VK(vkResetDescriptorPool)(device, pool, 0);
  EXPECT_EQ(allocate(second), VK_SUCCESS);
  EXPECT_EQ(second, set);
  run();
  expect("never written");

  Host bottomless({.pools = Pools::bottomless});
  EXPECT_EQ(bottomless.allocate(second), VK_SUCCESS);
  bottomless.expect("past its sizes");
}

TEST_F(FakeDriver, ReusesHandlesButNotIdentities) {
  VkImageView view = driver.create_image_view();
  const Id first = driver.id_of(view);
  driver.destroy(view);
  EXPECT_EQ(driver.create_image_view(), view);
  EXPECT_NE(driver.id_of(view), first);

  const Host other;
  VK(vkDestroyBuffer)(device, other.buffer, nullptr);
  expect("another device's");
}

TEST_F(FakeDriver, ListsLeaks) {
  VK(vkDestroyBuffer)(device, buffer, nullptr);
  VK(vkDestroyDescriptorPool)(device, pool, nullptr);
  VK(vkDestroyPipelineLayout)(device, layout, nullptr);
  VK(vkDestroyDescriptorSetLayout)(device, set_layout, nullptr);
  EXPECT_THAT(driver.leaks(), ElementsAre(HasSubstr("device memory")));
  VK(vkFreeMemory)(device, memory, nullptr);
  EXPECT_THAT(driver.leaks(), IsEmpty());
}

TEST_F(FakeDriver, FailsTheChosenCall) {
  driver.fail({.function = "vkFlushMappedMemoryRanges", .after = 1});
  make_set_layout(1);
  EXPECT_EQ(flush(), VK_SUCCESS);
  EXPECT_EQ(flush(), VK_ERROR_OUT_OF_DEVICE_MEMORY);
  EXPECT_EQ(flush(), VK_SUCCESS);
  EXPECT_THAT(driver.failed_calls(), ElementsAre("vkFlushMappedMemoryRanges"));
}

}  // namespace
}  // namespace ferry::test::fake
