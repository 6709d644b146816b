// Asking a device for features.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::device_test {
namespace {

using enum ErrorCode;

constexpr const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
constexpr const char* inline_extension = VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME;

enum class Core : std::uint8_t { none, pointer, chained };
enum class Inline : std::uint8_t { none, extension, vulkan13 };

/// A host's request, which asks for things of its own in each struct that it has.
struct HostRequest {
  HostRequest(const fake::Config& config, Core core, Inline blocks, bool lists_all) {
    link(&unknown[0]);
    if (core == Core::chained) link(&features2);
    if (core == Core::pointer) info.pEnabledFeatures = &features2.features;
    link(&unknown[1]);
    if (blocks == Inline::extension) link(&extension);
    if (blocks == Inline::vulkan13) link(&vulkan13);
    for (const std::string& name : config.extensions) {
      if (lists_all || name == swapchain ||
          (name == inline_extension && blocks == Inline::extension)) {
        names.push_back(name.c_str());
      }
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
    info.ppEnabledExtensionNames = names.data();
    if (core == Core::none && blocks == Inline::none && !lists_all) info = {.sType = info.sType};
  }

  void link(void* next) {
    static_cast<VkBaseInStructure*>(next)->pNext =
        static_cast<const VkBaseInStructure*>(info.pNext);
    info.pNext = next;
  }

  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 7};
  std::array<VkBaseInStructure, 2> unknown{
      {{static_cast<VkStructureType>(1000999000)}, {static_cast<VkStructureType>(1000999001)}}};
  VkPhysicalDeviceFeatures2 features2{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .features = {.samplerAnisotropy = VK_TRUE}};
  VkPhysicalDeviceInlineUniformBlockFeatures extension{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES};
  VkPhysicalDeviceVulkan13Features vulkan13{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  std::vector<const char*> names;
};

std::vector<const void*> links_of(const VkDeviceCreateInfo& info) {
  std::vector<const void*> links;
  for (const void* link = info.pNext; link != nullptr;
       link = static_cast<const VkBaseInStructure*>(link)->pNext) {
    links.push_back(link);
  }
  return links;
}

std::vector<std::string> extensions_of(const VkDeviceCreateInfo& info) {
  return {info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount};
}

std::array<bool, 4> flags_of(const vk::Features& features) {
  return {features.multi_draw_indirect, features.draw_indirect_first_instance,
          features.inline_uniform_block, features.push_descriptor};
}

Result<vk::DeviceRequest> extend(const fake::Driver& driver, const VkDeviceCreateInfo& info) {
  return vk::DeviceRequest::extend(
      {driver.instance(), driver.physical_device(), driver.get_instance_proc_addr(),
       driver.config().instance_version},
      info);
}

// The driver refuses what is unsupported, doubled or contradictory.
void check_request(const fake::Config& config, Core core, Inline blocks, bool lists_all) {
  fake::Driver driver(config);
  HostRequest host(config, core, blocks, lists_all);
  const auto links = links_of(host.info);
  const vk::DeviceRequest request = value_of(extend(driver, host.info));
  const VkDeviceCreateInfo& info = request.create_info();
  VkDevice device = VK_NULL_HANDLE;
  EXPECT_EQ(FERRY_FAKE(driver, vkCreateDevice)(driver.physical_device(), &info, nullptr, &device),
            VK_SUCCESS);
  EXPECT_THAT(driver.take_violations(), testing::IsEmpty());
  EXPECT_EQ(flags_of(request.features()), flags_of(device_info(driver).enabled));

  EXPECT_EQ(links_of(host.info), links);
  EXPECT_THAT(links_of(info), testing::IsSupersetOf(links));
  EXPECT_THAT(extensions_of(info), testing::IsSupersetOf(extensions_of(host.info)));
  EXPECT_EQ(info.queueCreateInfoCount, host.info.queueCreateInfoCount);
  EXPECT_EQ(host.vulkan13.dynamicRendering, VK_TRUE);
  const auto* features = core == Core::chained ? &host.features2.features : info.pEnabledFeatures;
  EXPECT_EQ(features != nullptr && features->samplerAnisotropy == VK_TRUE, core != Core::none);
  if (core == Core::pointer) {
    EXPECT_EQ(host.features2.features.multiDrawIndirect, VK_FALSE);
  }
}

TEST(DeviceRequest, AddsWhatTheDeviceHasToEveryKindOfChain) {
  std::vector<fake::Config> devices{{},
                                    plain_device(),
                                    vulkan_1_3_device(),
                                    {.inline_uniform_block = false},
                                    {.api_version = VK_API_VERSION_1_3},
                                    {.instance_version = VK_API_VERSION_1_3}};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    fake::Config& config = devices[i];
    config.features = {.multiDrawIndirect = i % 2 == 0,
                       .drawIndirectFirstInstance = i != 1,
                       .samplerAnisotropy = VK_TRUE};
    config.extensions.emplace_back(swapchain);
    for (const Core core : {Core::none, Core::pointer, Core::chained}) {
      for (const Inline blocks : {Inline::none, Inline::extension, Inline::vulkan13}) {
        if (!config.has_vulkan_1_3() &&
            (blocks == Inline::vulkan13 ||
             (blocks == Inline::extension && !config.has_extension(inline_extension))))
          continue;
        SCOPED_TRACE(testing::Message() << "device " << i << ", core " << static_cast<int>(core)
                                        << ", inline " << static_cast<int>(blocks));
        for (const bool lists_all : {false, true}) check_request(config, core, blocks, lists_all);
      }
    }
  }
}

TEST(DeviceRequest, SetsThePushDescriptorFlagOfVulkan14) {
  struct {
    VkBaseInStructure base{static_cast<VkStructureType>(55)};
    std::array<VkBool32, 21> flags{};
  } features;
  value_of(extend(fake::Driver(), {.pNext = &features}));
  EXPECT_EQ(std::ranges::count(features.flags, VK_TRUE), 1);
  EXPECT_EQ(features.flags.back(), VK_TRUE);
}

TEST(DeviceRequest, SaysWhyTheDeviceCannotBeAsked) {
  const char* const list = "vkEnumerateDeviceExtensionProperties";
  expect_error(vk::DeviceRequest::extend({}, {}), invalid_argument, {"null"});
  expect_error(extend(fake::Driver({.missing_function = list}), {}), unsupported, {"Vulkan 1.1"});
  for (const std::uint64_t after : {0U, 1U}) {
    fake::Driver driver;
    driver.fail({.after = after});
    expect_error(extend(driver, {}), driver_failure, {list});
  }
}

}  // namespace
}  // namespace ferry::test::device_test
