// Asking a device for features, and the plans that follow from what it has.
#include <gmock/gmock.h>

#include <cstdlib>

#include "strict/rig.hpp"

namespace ferry::test::device_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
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

/// Gives each of `count` blocks, in both stages and in sets 0 to 2, a value, and checks a draw.
std::vector<Route> plan_and_draw(const fake::Config& config, std::uint32_t count,
                                 std::uint32_t size, const std::vector<Frequency>& frequencies) {
  Shaders shaders;
  std::vector<BlockDeclaration> blocks;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto set = static_cast<std::uint32_t>(i % frequencies.size());
    blocks.push_back(per_draw<Object>("block" + std::to_string(i)));
    blocks.back().frequency = frequencies[set];
    shaders.vertex.push_back(uniform_block(blocks.back().name, {set, i}, size));
  }
  shaders.fragment = shaders.vertex;
  Rig rig(config);
  const Pipeline pipeline = rig.program(shaders, blocks);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (std::uint32_t i = 0; i < count; ++i) pass.set(blocks[i].name, Object{i});
    pass.draw(triangle);
  });
  for (std::uint32_t i = 0; i < count; ++i) EXPECT_EQ(id_in(seen.draws.at(0), blocks[i].name), i);
  return pipeline.routes();
}

TEST(Planner, FindsARouteForEachOfManyBlocksAtTheMinimumLimits) {
  using enum Frequency;
  for (const fake::Config& config : {plain_device(), fake::Config{}, vulkan_1_3_device()}) {
    for (const Frequency frequency : {per_frame, per_material, per_draw})
      plan_and_draw(config, 24, 96, {frequency});
    plan_and_draw(config, 36, 96, {per_frame, per_material, per_draw});
  }
}

TEST(Planner, StopsInliningAtEachLimit) {
  const auto inlined = [](fake::InlineBlockLimits limits,
                          std::uint32_t instance = VK_API_VERSION_1_3) {
    const fake::Config config{
        .api_version = VK_API_VERSION_1_3, .instance_version = instance, .inline_limits = limits};
    const std::vector routes = plan_and_draw(config, 7, 96, {Frequency::per_material});
    return std::count(routes.begin(), routes.end(), Route::inline_block);
  };
  EXPECT_EQ(inlined({}), 2);
  EXPECT_EQ(inlined({.total_bytes = 300}), 3);
  EXPECT_EQ(inlined({.total_bytes = 300}, VK_API_VERSION_1_1), 2) << "it can't ask";
  EXPECT_EQ(inlined({.per_stage = 5, .per_layout = 9, .total_bytes = 999}), 5);
  EXPECT_EQ(inlined({.per_stage = 9, .per_layout = 6, .total_bytes = 999}), 6);
}

// The driver checks the pipeline layout of each program that is made.
TEST(Planner, CountsTheHostsSetsAgainstTheBudgetsOfEachRoute) {
  const auto expect_spent = [](Route route,
                               const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                               const VkDescriptorSetLayoutCreateInfo& info = {}) {
    SCOPED_TRACE(route);
    Rig rig(vulkan_1_3_device());
    const Shaders shaders{{uniform_block("object", object_slot)}};
    const vk::FamilyOptions options{.host_sets = {{0, rig.host_layout(bindings, info)}}};
    expect_error(rig.try_program(shaders, {per_draw<Object>("object", route)}, options),
                 route_unavailable, {"'object'"});
    for (const auto declare : {per_frame<Object>, per_material<Object>, per_draw<Object>}) {
      const Pipeline pipeline =
          rig.program(shaders, {declare("object", Route::automatic)}, options);
      EXPECT_NE(pipeline.routes()[0], route);
      rig.object_frame(pipeline, {1, 2});
    }
  };
  const auto tiny = [](std::uint32_t binding) {
    return VkDescriptorSetLayoutBinding{binding, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 4,
                                        vertex_stage};
  };
  expect_spent(Route::dynamic,
               {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 8, VK_SHADER_STAGE_FRAGMENT_BIT}});
  expect_spent(Route::uniform, {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 12, vertex_stage}});
  expect_spent(Route::batch, {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4, vertex_stage}});
  expect_spent(Route::inline_block,
               {{0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 180, vertex_stage}});
  expect_spent(Route::inline_block, {tiny(0), tiny(1), tiny(2), tiny(3)});
  expect_spent(Route::push_descriptor, {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, vertex_stage}},
               {.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR});
}

std::vector<Route> routes_under(const std::optional<std::string>& rules) {
  Rig rig({}, {.route_rules = rules});
  return rig.material_program(Route::automatic).routes();
}

TEST(RouteRules, ForceAndForbidRoutesWithoutARebuild) {
  using enum Route;
  EXPECT_THAT(routes_under(""), ElementsAre(batch, batch));
  EXPECT_THAT(routes_under("object=push"), ElementsAre(inline_block, push));
  EXPECT_THAT(routes_under("-batch,-inline"), ElementsAre(dynamic, push));
  EXPECT_THAT(routes_under("object=push-descriptor, per_material=uniform"),
              ElementsAre(uniform, push_descriptor));

  Rig rig({}, {.route_rules = "object=push"});
  rig.object_frame(rig.object_program(dynamic), {1, 2});
  EXPECT_EQ(rig.driver.calls("vkCmdPushConstants"), 2U) << "a rule outranks the code";
  expect_error(
      rig.try_program({{uniform_block("object", object_slot, 132)}}, {per_draw<Object>("object")}),
      route_unavailable, {"132"});
  expect_error(vk::Context::adopt(device_info(rig.driver), {.route_rules = "object=pull"}),
               invalid_argument, {"object=pull"});
}

#ifndef _WIN32
TEST(RouteRules, ComeFromTheEnvironmentUnlessTheOptionsHaveSome) {
  const fake::Driver driver;
  setenv("FERRY_ROUTES", "material=uniform", 1);
  EXPECT_THAT(routes_under(std::nullopt), ElementsAre(Route::uniform, Route::batch));
  EXPECT_THAT(routes_under("-batch"), ElementsAre(Route::inline_block, Route::push));
  setenv("FERRY_ROUTES", "fast", 1);
  expect_error(vk::Context::adopt(device_info(driver)), invalid_argument,
               {"FERRY_ROUTES", "'fast'"});
  unsetenv("FERRY_ROUTES");
}
#endif

TEST(Log, IsToldTheLimitsAndEachPlan) {
  std::string log;
  fake::Config config{.inline_limits = {.block_bytes = 444}};
  config.limits.maxUniformBufferRange = 22222;
  Rig rig(config, {.log = [&](std::string_view line) { log.append(line).append("\n"); }});
  EXPECT_THAT(log, testing::AllOf(HasSubstr("Fake GPU"), HasSubstr("22222"), HasSubstr("444")));
  log.clear();
  const Pipeline pipeline = rig.program({{uniform_block("object", object_slot)}},
                                        {per_draw<Object>("object")}, {.name = "sky"});
  EXPECT_THAT(log, testing::AllOf(HasSubstr("sky"), HasSubstr("object"), HasSubstr("batch"),
                                  HasSubstr(pipeline.program.routes()[0].reason)));
}

}  // namespace
}  // namespace ferry::test::device_test
