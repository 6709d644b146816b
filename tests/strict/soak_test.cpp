// A whole host, played at random on a GPU that lags.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fake/profiles.hpp"
#include "strict/endurance.hpp"
#include "support/heap.hpp"

namespace ferry::test::soak_test {
namespace {

using testing::HasSubstr;

/// Starting over would hide what piles up, so scene 0 keeps its shaders, scene 1 is only reloaded,
/// and scene 2 is replaced now and then. `calm` makes large events rarer.
/// If `failing` is given, some of its calls fail in some frames.
void play_at_random(Game& game, Dice& dice, std::uint64_t frames, std::uint32_t calm,
                    fake::Driver* failing = nullptr, std::span<const Routes> pairs = route_pairs) {
  Turn turn;
  for (std::uint64_t frame = 0; frame < frames && !testing::Test::HasFailure(); ++frame) {
    if (dice.one_in(20 * calm)) game.set_scene(2, pairs[dice.below(pairs.size())]);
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

/// Plays three scenes on the `pairs` of routes that the seed picks. With an odd seed, the driver
/// fails now and then.
void soak(const fake::Config& device, Dice& dice, std::uint64_t seed,
          std::span<const Routes> families) {
  std::vector<Routes> pairs;
  for (const Routes& routes : families) {
    pairs.push_back(routes);
    pairs.push_back({routes.object, routes.material, true});
  }
  Rig rig(device);
  Game game(rig,
            {.memory = {.first_page_bytes = dice.pick({512U, 8192U}),
                        .idle_frames = dice.pick({0U, 2U, 120U})}},
            static_cast<std::uint32_t>(seed));
  for (std::size_t scene = 0; scene < 3; ++scene)
    game.set_scene(scene, pairs[(scene * seed + seed / 2) % pairs.size()]);
  play_at_random(game, dice, 150, 2, seed % 2 == 0 ? nullptr : &rig.driver, pairs);
  EXPECT_GT(game.draws_checked, 500U);
}

TEST(Soak, OnRandomDevices) {
  for (const std::uint64_t seed : seeds(14)) {
    if (HasFailure()) return;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    fake::Config device = random_device(dice);
    device.features = indirect_features;
    device.inline_uniform_block = true;
    soak(device, dice, seed, route_pairs);
  }
}

using SoakOn = testing::TestWithParam<fake::Profile>;

TEST_P(SoakOn, EveryRouteThatTheDeviceHas) {
  const fake::Config& device = GetParam().config;
  std::vector<Routes> pairs(route_pairs.begin(), route_pairs.end());
  std::erase_if(pairs, [&](const Routes& pair) {
    const auto takes = [&](Route route) { return pair.object == route || pair.material == route; };
    return (takes(Route::inline_block) && !device.inline_uniform_block) ||
           (takes(Route::push_descriptor) &&
            !device.has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME));
  });
  for (const std::uint64_t seed : seeds(2)) {
    if (HasFailure()) return;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    soak(device, dice, seed, pairs);
  }
}
INSTANTIATE_TEST_SUITE_P(Profiles, SoakOn, testing::ValuesIn(fake::profiles()),
                         testing::PrintToStringParamName());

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
    if (heap != 0) measures["heap bytes"].push_back(heap);
  }
  if (!measures.contains("heap bytes")) fmt::print("The heap is not measured in this build.\n");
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
}  // namespace ferry::test::soak_test
