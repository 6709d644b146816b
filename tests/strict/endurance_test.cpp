// A whole host on a driver that fails, and on a GPU that lags for as long as you like.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "strict/game.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ferry::test::endurance_test {
namespace {

using testing::HasSubstr;

constexpr VkMemoryPropertyFlags mapped_video = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                               VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                               VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr std::array route_pairs{Routes{},
                                 Routes{Route::batch, Route::dynamic},
                                 Routes{Route::uniform, Route::inline_block},
                                 Routes{Route::dynamic, Route::push},
                                 Routes{Route::push, Route::push_descriptor},
                                 Routes{Route::inline_block, Route::uniform},
                                 Routes{Route::push_descriptor, Route::automatic}};

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != 0 ? std::stoull(text) : usual;
}

void expect_none(const std::vector<Error>& errors) {
  for (const Error& error : errors) ADD_FAILURE() << error.code << ": " << error.message;
}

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
    if (result == VK_SUCCESS)
      result = FERRY_FAKE(driver_, vkAllocateMemory)(device, &memory, nullptr, &made.memory);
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

void expect_caused_by(const std::vector<Error>& errors, const std::vector<std::string>& calls,
                      VkResult result, bool has_own_allocator) {
  for (const Error& error : errors) {
    // What could not be uploaded is not drawn.
    if (&error != &errors.front() && error.code == ErrorCode::upload_pending) continue;
    EXPECT_EQ(error.code, ErrorCode::driver_failure) << error.message;
    const std::string tail = result == VK_ERROR_DEVICE_LOST
                                 ? " failed with VK_ERROR_DEVICE_LOST"
                                 : " failed with VK_ERROR_OUT_OF_DEVICE_MEMORY";
    const auto is_named = [&](const std::string& call) {
      return error.message.ends_with(call + tail);
    };
    EXPECT_TRUE(std::ranges::any_of(calls, is_named) ||
                (has_own_allocator && is_named("Allocator::create")))
        << error.message;
  }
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
  if (failure.times > 1) check(game.play(turn[-1]));

  rig.driver.fail({.times = 0});
  if (is_lost) {
    const std::vector<Error> later = game.play({.dispatches = true, .runs = 7});
    EXPECT_FALSE(errors.empty()) << "the loss was not reported";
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

/// Starting over would hide what piles up, so scene 0 keeps its shaders, scene 1 is only reloaded,
/// and scene 2 is replaced now and then. `calm` makes large events rarer.
/// If `failing` is given, some of its calls fail in some frames.
void play_at_random(Game& game, Dice& dice, std::uint64_t frames, std::uint32_t calm,
                    fake::Driver* failing = nullptr) {
  Turn turn;
  for (std::uint64_t frame = 0; frame < frames && !testing::Test::HasFailure(); ++frame) {
    if (dice.one_in(20 * calm)) game.set_scene(2, route_pairs[dice.below(route_pairs.size())]);
    const Turn last = turn;
    turn = {.in_flight = dice.one_in(4) ? dice.below(Game::most_in_flight + 1) : last.in_flight,
            .unexecuted = dice.pick({0, 1, 3, 100, 100}),
            .scene = dice.one_in(8) ? dice.below(3) : last.scene,
            .rows = dice.one_in(4 * calm) ? dice.pick({5U, 70U, 70U, 150U}) : 0,
            .materials = dice.one_in(4 * calm) ? dice.pick({1U, 10U, 60U, 64U, 140U}) : 0,
            .scatters = last.scatters ? !dice.one_in(4) : dice.one_in(6 * calm),
            .reloads = dice.one_in(5 * calm),
            .dispatches = dice.one_in(2 * calm),
            .audits = dice.one_in(8 * calm),
            .abandons = dice.one_in(12),
            .threads = dice.one_in(2 * calm) ? 2 + dice.below(3) : 0};
    if (turn.threads != 0) turn.runs = 7;
    if (turn.scene == 0) turn.reloads = false;
    if (failing == nullptr || !dice.one_in(4)) {
      expect_none(game.play(turn));
      continue;
    }
    game.gives_up_frames = dice.one_in(3);
    failing->fail({.after = dice.below(12), .times = dice.pick({1U, 2U, 4U, 1000U})});
    const std::vector<Error> errors = game.play(turn);
    expect_caused_by(errors, failing->failed_calls(), VK_ERROR_OUT_OF_DEVICE_MEMORY, false);
    failing->fail({.times = 0});
  }
}

TEST(Soak, OnRandomDevices) {
  for (std::uint32_t seed = 0; seed < setting("FERRY_SEEDS", 14) && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    fake::Config device = random_device(dice);
    device.features = indirect_features;
    device.inline_uniform_block = true;
    Rig rig(device);
    Game game(rig,
              {.memory = {.first_page_bytes = dice.pick({512U, 8192U}),
                          .idle_frames = dice.pick({0U, 2U, 120U})}},
              seed);
    for (std::size_t scene = 0; scene < 3; ++scene)
      game.set_scene(scene, route_pairs[scene * seed / 2 % route_pairs.size()]);
    play_at_random(game, dice, 150, 2, seed % 2 == 0 ? nullptr : &rig.driver);
    EXPECT_GT(game.draws_checked, 500U);
  }
}

/// Of ferry, the driver and the test together; 0 where the C library does not say.
std::uint64_t heap_bytes() {
#ifdef __GLIBC__
  const struct mallinfo2 info = mallinfo2();
  return info.uordblks + info.hblkhd;
#else
  return 0;
#endif
}

TEST(Soak, HoldsFlatMemory) {
  const std::uint64_t frames = setting("FERRY_SOAK_FRAMES", 5000);
  fake::Config device = bindless_device();
  device.memory_types = {{mapped_video, 0}};
  Rig rig(device);
  Game game(rig, {.memory = {.first_page_bytes = 4096, .idle_frames = 20}}, 1);
  Dice dice(1);
  std::map<std::string, std::vector<std::uint64_t>> measures;
  for (std::size_t scene = 0; scene < 3; ++scene) game.set_scene(scene, {});
  for (std::uint64_t tenth = 1; tenth <= 10 && !HasFailure(); ++tenth) {
    play_at_random(game, dice, frames / 10, 10);
    // The same frames before each measure, so that only what has piled up can differ.
    game.set_scene(2, {});
    for (std::size_t frame = 0; frame < 60; ++frame) {
      expect_none(game.play(
          {.scene = frame % 2, .rows = 150, .materials = 140, .dispatches = true, .runs = 7}));
    }
    const vk::Statistics held = game.context->statistics();
    const std::uint64_t heap = heap_bytes();
    fmt::print(
        "{:>8} frames, {:>9} draws: {} pages of {} KiB (peak {}), {} pools, {} sets; heap {} KiB\n",
        tenth * (frames / 10), game.draws_checked, held.pages, held.page_bytes >> 10,
        held.peak.page_bytes >> 10, held.descriptor_pools, held.descriptor_sets, heap >> 10);
    std::fflush(stdout);
    measures["page bytes"].push_back(held.page_bytes);
    measures["pools"].push_back(held.descriptor_pools);
    measures["sets"].push_back(held.descriptor_sets);
    measures["heap bytes"].push_back(heap);
  }
  ASSERT_FALSE(HasFailure());
  // A measure may catch a spike that is yet to be given back, but a leak raises the least too.
  for (const auto& [name, values] : measures) {
    const std::span all(values);
    EXPECT_LE(std::ranges::min(all.last(3)), std::ranges::min(all.first(4)) * 3 / 2) << name;
  }
}

TEST(Soak, AHostThatReportsNoFinishedFrameHitsTheBudget) {
  constexpr std::uint64_t budget = 256 << 10;
  for (const Routes& routes : route_pairs) {
    Rig rig(bindless_device());
    Game game(rig, {.memory = {.budget_bytes = budget, .first_page_bytes = 4096}}, 1);
    game.set_scene(0, routes);
    std::vector<Error> errors;
    for (int frame = 0; frame < 1000 && errors.empty(); ++frame)
      errors = game.play({.in_flight = 1000, .unexecuted = 1000});
    ASSERT_FALSE(errors.empty());
    EXPECT_EQ(errors[0].code, ErrorCode::over_budget);
    EXPECT_THAT(errors[0].message, HasSubstr("262144; report finished frames to begin_frame()"));
    EXPECT_LE(game.context->statistics().peak.page_bytes, budget);
    expect_none(game.play({.in_flight = 0, .dispatches = true, .audits = true, .runs = 7}));
  }
}

}  // namespace
}  // namespace ferry::test::endurance_test
