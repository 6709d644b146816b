// Misuses the fake driver on purpose, to show that its checks can fail.
#include "fake/driver.hpp"

#include <gmock/gmock.h>

#include "fake/host.hpp"

namespace ferry::test::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void expect_violation(Host& host, const std::string& words) {
  EXPECT_THAT(host.driver.take_violations(), ElementsAre(HasSubstr(words)));
}

struct FakeDriver : testing::Test, Host {
  void expect(const std::string& words) { expect_violation(*this, words); }
};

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
  FERRY_FAKE(driver, vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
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
  FERRY_FAKE(driver, vkDestroyPipelineLayout)(device, layout, nullptr);
  expect("02004");
  FERRY_FAKE(driver, vkDestroyBuffer)(device, buffer, nullptr);
  driver.submit(commands);
  expect("used after it was destroyed");
}

TEST_F(FakeDriver, ProtectsWhatAPendingSubmitUses) {
  run();
  write(0, 8);
  expect("03047");
  FERRY_FAKE(driver, vkResetDescriptorPool)(device, pool, 0);
  expect("pending");
  FERRY_FAKE(driver, vkDestroyDescriptorPool)(device, pool, nullptr);
  expect("pending");
  FERRY_FAKE(driver, vkDestroyBuffer)(device, buffer, nullptr);
  expect("pending");
  FERRY_FAKE(driver, vkFreeMemory)(device, memory, nullptr);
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
  expect_violation(able, "maxDrawIndirectCount");
  able.draw_indirect(2);
  const std::vector<Draw> draws = able.driver.submit(able.commands).draws;
  ASSERT_EQ(draws.size(), 3U);
  EXPECT_EQ(draws[1].instance, 6U);
  EXPECT_EQ(draws[2].mesh, Mesh::vertices(6, 3));
}

TEST_F(FakeDriver, CountsWhatPoolsHold) {
  VkDescriptorSet second = VK_NULL_HANDLE;
  EXPECT_EQ(allocate(second), VK_ERROR_OUT_OF_POOL_MEMORY);
  FERRY_FAKE(driver, vkResetDescriptorPool)(device, pool, 0);
  EXPECT_EQ(allocate(second), VK_SUCCESS);
  EXPECT_EQ(second, set);
  run();
  expect("never written");

  Host bottomless({.pools = Pools::bottomless});
  EXPECT_EQ(bottomless.allocate(second), VK_SUCCESS);
  expect_violation(bottomless, "past its sizes");
}

TEST_F(FakeDriver, CountsInlineBlocksInBytes) {
  for (const auto& [bytes, rule] : {std::pair(6U, "02209"), {260U, "08004"}}) {
    make_set_layout({0, inline_block, bytes, vertex});
    expect(rule);
  }
  Host newer({.api_version = VK_API_VERSION_1_3});
  newer.make_layout(newer.make_set_layout({0, inline_block, 132, vertex}), 8);
  expect_violation(newer, "06531");
  make_inline_pool(8, 0);
  expect("09424");

  set_layout = make_set_layout({0, inline_block, 8, vertex});
  for (const auto& [bytes, bindings] : {std::pair(12U, 9U), {99 * 4U, 1U}}) {
    make_inline_pool(bytes, bindings);
    VkDescriptorSet second = VK_NULL_HANDLE;
    EXPECT_EQ(allocate(set), VK_SUCCESS);
    EXPECT_EQ(allocate(second), VK_ERROR_OUT_OF_POOL_MEMORY);
  }
  write_inline(0, 1, 0);
  expect("02220");
  write_inline(0, 8, 0);
  expect("02221");
  make_template({0, 2, 4, inline_block});
  expect("02226");

  const std::array<std::uint32_t, 3> words{0, 0, 2};
  write_inline(0, 4, 1);
  FERRY_FAKE(driver, vkUpdateDescriptorSetWithTemplate)
  (device, set, make_template({0, 4, 4, inline_block, 8}), words.data());
  layout = make_layout(set_layout, 8);
  FERRY_FAKE(driver, vkCmdBindPipeline)
  (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, driver.create_pipeline({layout, {spirv}}));
  bind({});
  push(8);
  draw();
  EXPECT_EQ(driver.submit(commands).draws.at(0).blocks.at("block"), bytes_of({1, 2}));
}

TEST_F(FakeDriver, ChecksPushDescriptorLayouts) {
  constexpr auto pushed = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  make_set_layout({0, dynamic_uniform, 1, vertex}, pushed);
  expect("00280");
  make_set_layout({0, VK_DESCRIPTOR_TYPE_SAMPLER, 33, vertex}, pushed);
  expect("00281");
  set_layout = make_set_layout({0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, vertex}, pushed);
  make_layout(set_layout, 8);
  expect("00293");
  allocate(set);
  expect("00308");
  FERRY_FAKE(driver, vkCmdPushDescriptorSetKHR)
  (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 0, nullptr);
  expect("00365");
}

TEST_F(FakeDriver, WantsBarriersOnBothSidesOfACopy) {
  store(0, {1, 2});
  flush();
  prepare();
  copy(0, 256);
  expect("no barrier orders");
  barrier();
  copy(0, 256);
  copy(256, 512);
  expect("overlap");
  barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
  draw();
  expect("no barrier follows");
  barrier();
  draw();
  copy(0, 256);
  expect("no barrier orders");
  EXPECT_EQ(driver.submit(commands).draws.at(0).blocks.at("block"), bytes_of({1, 2}));
  driver.rewind(commands);
  EXPECT_THAT(driver.take_violations(), IsEmpty());

  store(264, {3});  // its atom takes the host's stale view of the copy with it
  flush();
  commands = driver.begin();
  EXPECT_EQ(run().draws.at(0).blocks.at("block"), bytes_of({0xCDCDCDCD, 0xCDCDCDCD}));
}

TEST_F(FakeDriver, KeepsBindPointsAndQueueFamiliesApart) {
  run();
  driver.rewind(commands);
  driver.submit(commands, 1);
  expect("not shared with queue family 1");
  commands = driver.begin();
  prepare();
  FERRY_FAKE(driver, vkCmdDispatch)(commands, 1, 1, 1);
  expect("no pipeline");
}

TEST_F(FakeDriver, ChecksRequestsForADevice) {
  VkPhysicalDeviceInlineUniformBlockFeatures blocks{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES};
  VkPhysicalDeviceVulkan13Features vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            &blocks};
  const VkPhysicalDeviceFeatures2 features2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, {.multiDrawIndirect = VK_TRUE}};
  const auto create = [&](const VkDeviceCreateInfo& info) {
    return FERRY_FAKE(driver, vkCreateDevice)(driver.physical_device(), &info, nullptr, &device);
  };
  EXPECT_EQ(create({.pNext = &features2}), VK_ERROR_FEATURE_NOT_PRESENT);
  create({.pNext = &features2, .pEnabledFeatures = &features2.features});
  expect("00373");
  create({.pNext = &vulkan13});
  expect("06532");
  create({.pNext = &blocks});
  expect("without their extension");
}

TEST_F(FakeDriver, ReusesHandlesButNotIdentities) {
  VkImageView view = driver.create_image_view();
  const Id first = driver.id_of(view);
  driver.destroy(view);
  EXPECT_EQ(driver.create_image_view(), view);
  EXPECT_NE(driver.id_of(view), first);

  const Host other;
  FERRY_FAKE(driver, vkDestroyBuffer)(device, other.buffer, nullptr);
  expect("another device's");
}

TEST_F(FakeDriver, ListsLeaks) {
  FERRY_FAKE(driver, vkDestroyBuffer)(device, buffer, nullptr);
  FERRY_FAKE(driver, vkDestroyDescriptorPool)(device, pool, nullptr);
  FERRY_FAKE(driver, vkDestroyPipelineLayout)(device, layout, nullptr);
  FERRY_FAKE(driver, vkDestroyDescriptorSetLayout)(device, set_layout, nullptr);
  EXPECT_THAT(driver.leaks(), ElementsAre(HasSubstr("device memory")));
  FERRY_FAKE(driver, vkFreeMemory)(device, memory, nullptr);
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
