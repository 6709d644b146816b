// A whole host on a driver that fails each of its calls in turn.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "strict/endurance.hpp"

namespace ferry::test::faults_test {
namespace {

/// Puts each buffer some way into a memory object of the last type.
class HostAllocator final : public vk::Allocator {
 public:
  explicit HostAllocator(const fake::Driver& driver) : driver_(driver) {}

  VkResult create(const VkBufferCreateInfo& info, vk::MemoryUse, vk::Allocation& made) override {
    const std::vector<VkMemoryType>& types = driver_.config().memory_types;
    made = {.memory_offset = 256, .memory_size = 256 + info.size};
    made.properties = types.back().propertyFlags;
    const VkMemoryAllocateInfo memory{
        .allocationSize = made.memory_size,
        .memoryTypeIndex = static_cast<std::uint32_t>(types.size() - 1)};
    VkDevice device = driver_.device();
    void* mapped = nullptr;
    VkResult result = FERRY_FAKE(driver_, vkCreateBuffer)(device, &info, nullptr, &made.buffer);
    if (result != VK_SUCCESS) return result;
    result = FERRY_FAKE(driver_, vkAllocateMemory)(device, &memory, nullptr, &made.memory);
    if (result != VK_SUCCESS) made.memory = VK_NULL_HANDLE;
    if (result == VK_SUCCESS)
      result = FERRY_FAKE(driver_, vkMapMemory)(device, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    if (result == VK_SUCCESS)
      result = FERRY_FAKE(driver_, vkBindBufferMemory)(device, made.buffer, made.memory, 256);
    if (result == VK_SUCCESS) {
      made.mapped = static_cast<std::byte*>(mapped) + made.memory_offset;
    } else {
      destroy(made);
    }
    return result;
  }

  void destroy(const vk::Allocation& allocation) override {
    FERRY_FAKE(driver_, vkDestroyBuffer)(driver_.device(), allocation.buffer, nullptr);
    FERRY_FAKE(driver_, vkFreeMemory)(driver_.device(), allocation.memory, nullptr);
  }

 private:
  const fake::Driver& driver_;
};

/// Each number below 28 is another pair of a device and routes. The first 7 have each of either.
struct Trial {
  explicit Trial(std::uint32_t number) : routes(route_pairs[number % route_pairs.size()]) {
    const std::uint32_t kind = number % 4;
    if (kind == 2) device = unmappable_device();
    if (kind == 1 || kind == 3) device.memory_types = {{mapped_video, 0}};
    device.features = indirect_features;
    device.max_bindless = kind < 2 ? 1000 : 0;
    device.debug_utils = kind == 3;
    has_own_allocator = kind == 1;
    routes.is_open = number % 3 == 0;
  }

  fake::Config device;
  Routes routes;
  bool has_own_allocator;
};

/// Tables grow, take turns and change their layout, and the material table grows.
constexpr std::array script{
    Turn{.rows = 8, .materials = 2, .dispatches = true, .runs = 7},
    Turn{.rows = 70, .materials = 66, .reloads = true, .dispatches = true, .runs = 0},
    Turn{.materials = 3, .abandons = true, .runs = 1},
    Turn{.dispatches = true, .runs = 7},
    Turn{.scatters = true, .runs = 1},
    Turn{.in_flight = 1, .scatters = true, .runs = 1}};
/// It changes little, so that it hides nothing that a failure left wrong.
constexpr Turn audit{.dispatches = true, .audits = true, .runs = 7};

/// An object does without its debug name, what needs memory is tried a second time, and a bindless
/// array is tried again at half the length.
bool may_pass_unreported(const std::string& call, const fake::Failure& failure, bool is_bindless) {
  if (is_bindless && call == "vkCreateDescriptorSetLayout" && failure.times == 1)
    return failure.result != VK_ERROR_DEVICE_LOST;
  const std::set<std::string> retried{"vkAllocateDescriptorSets", "vkAllocateMemory",
                                      "vkBindBufferMemory",       "vkCreateBuffer",
                                      "vkCreateDescriptorPool",   "vkMapMemory"};
  if (failure.result == VK_ERROR_DEVICE_LOST) return false;
  return call == "vkSetDebugUtilsObjectNameEXT" || (failure.times == 1 && retried.contains(call));
}

/// Plays the script until a call fails. Returns its function, or nothing if none did.
std::optional<std::string> play_until(const Trial& trial, const fake::Failure& failure) {
  Rig rig(trial.device);
  HostAllocator allocator(rig.driver);
  Game game(rig,
            {.memory = {.first_page_bytes = 2048, .idle_frames = 2},
             .allocator = trial.has_own_allocator ? &allocator : nullptr},
            1);
  game.set_scene(0, trial.routes);
  game.gives_up_frames = failure.times > 1 && failure.after % 2 == 0;
  rig.driver.fail(failure);
  const auto check = [&](const std::vector<Error>& errors) {
    expect_caused_by(errors, rig.driver.failed_calls(), failure.result, trial.has_own_allocator);
  };

  std::vector<Error> errors;
  auto turn = script.begin();
  for (; rig.driver.failed_calls().empty(); ++turn) {
    expect_none(errors);
    if (turn == script.end()) return std::nullopt;
    errors = game.play(*turn);
  }
  check(errors);
  const bool is_lost = failure.result == VK_ERROR_DEVICE_LOST && game.context;
  if (!may_pass_unreported(rig.driver.failed_calls().front(), failure,
                           trial.device.max_bindless != 0)) {
    EXPECT_FALSE(errors.empty()) << rig.driver.failed_calls().front() << " failed unreported";
  }
  if (failure.times > 1) check(game.play(turn[-1]));

  rig.driver.fail({.times = 0});
  if (is_lost) {
    const std::vector<Error> later = game.play({.dispatches = true, .runs = 7});
    EXPECT_FALSE(later.empty()) << "the loss was forgotten";
    check(later);
  } else {
    expect_none(game.play(audit));
  }
  return rig.driver.failed_calls().front();
}

// The game checks each draw, and the rig that nothing leaks.
TEST(Faults, EachDriverCallMayFail) {
  std::set<std::string> functions;
  std::uint64_t runs = 0;
  for (std::uint32_t number = 0; number < setting("FERRY_FAULT_TRIALS", 7); ++number) {
    const Trial trial(number);
    for (const VkResult result : {VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_DEVICE_LOST}) {
      for (const std::uint64_t times : {std::uint64_t{1}, UINT64_MAX}) {
        for (std::uint64_t after = 0; !HasFailure(); ++after, ++runs) {
          SCOPED_TRACE(fmt::format("trial {}: {} times result {} after {} calls", number, times,
                                   static_cast<int>(result), after));
          const auto failed = play_until(trial, {.after = after, .times = times, .result = result});
          if (!failed) break;
          functions.insert(*failed);
        }
      }
    }
  }
  fmt::print("{} runs, each with another failure\n", runs);
  EXPECT_THAT(functions,
              testing::ElementsAre(
                  "vkAllocateDescriptorSets", "vkAllocateMemory", "vkBindBufferMemory",
                  "vkCreateBuffer", "vkCreateDescriptorPool", "vkCreateDescriptorSetLayout",
                  "vkCreateDescriptorUpdateTemplate", "vkCreatePipelineLayout",
                  "vkEnumerateDeviceExtensionProperties", "vkFlushMappedMemoryRanges",
                  "vkMapMemory", "vkSetDebugUtilsObjectNameEXT"));
}

// Only a driver that crashes on unwritten samplers gets a texture of ferry's own.
TEST(Faults, EachCallForThePlaceholderTextureMayFail) {
  fake::Config config = vulkan_1_3_device();
  config.driver = {VK_DRIVER_ID_MESA_LLVMPIPE, "Mesa 22.3.6"};
  fake::Driver driver(config);
  std::vector<std::string> functions;
  for (std::uint64_t after = 0;; ++after) {
    driver.fail({.after = after});
    const auto context = vk::Context::adopt(device_info(driver));
    if (context) break;
    functions.push_back(driver.failed_calls().back());
    expect_caused_by({context.error()}, {functions.back()}, VK_ERROR_OUT_OF_DEVICE_MEMORY, false);
    EXPECT_THAT(driver.leaks(), testing::IsEmpty());
  }
  EXPECT_THAT(functions,
              testing::ElementsAre("vkCreateImage", "vkAllocateMemory", "vkBindImageMemory",
                                   "vkCreateImageView", "vkCreateSampler"));
  EXPECT_THAT(driver.leaks(), testing::IsEmpty());
  EXPECT_THAT(driver.take_violations(), testing::IsEmpty());
}

}  // namespace
}  // namespace ferry::test::faults_test
