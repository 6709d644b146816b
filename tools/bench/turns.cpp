#include "bench/turns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <ostream>
#include <random>
#include <stdexcept>
#include <string_view>

#include "bench/script.hpp"
#include "host/clock.hpp"

namespace ferry::tool::bench {
namespace {

/// Rows take turns of several frames, so that each is measured with its own memory and the driver's
/// as warm as in a program that does nothing else. The first frames of a turn don't count.
constexpr std::uint32_t settling_frames = frames_in_flight;
constexpr std::uint32_t measured_frames_per_turn = 5;

std::uint64_t hash_of(const std::vector<std::uint8_t>& pixels) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(pixels.data()), pixels.size()});
}

/// One row, and what has been measured of it.
class Runner {
 public:
  explicit Runner(const Contender& contender)
      : player_(contender.make()), result_{.name = contender.name, .method = contender.method} {}

  void run(const FrameData& frame, bool measured) {
    const FrameCost cost = player_->play(frame);
    result_.draw_calls = cost.draw_calls;
    result_.bytes_written = cost.bytes_written;
    if (!measured) return;
    if (cost.record_ms) record_ms_.push_back(*cost.record_ms);
    cpu_ms_.push_back(cost.cpu_ms);
    if (cost.gpu_ms) gpu_ms_.push_back(*cost.gpu_ms);
  }

  /// Call it straight after run(), since all rows share one target.
  void take_picture(const Venue& venue) {
    if (draws()) pictures_.push_back(hash_of(venue.read_pixels()));
  }

  [[nodiscard]] const RowName& name() const { return result_.name; }
  [[nodiscard]] Form form() const { return player_->row().form(); }
  [[nodiscard]] bool draws() const { return player_->row().draws(); }
  [[nodiscard]] const std::vector<std::uint64_t>& pictures() const { return pictures_; }

  [[nodiscard]] Measurement summary() const {
    const RowFacts& row = player_->row();
    Measurement result = result_;
    result.chosen_route = row.chosen_route();
    if (!pictures_.empty()) result.picture = pictures_.back();
    result.place = row.place();
    result.creation = row.creation();
    result.held = row.held();
    if (!record_ms_.empty()) result.record_ms = median(record_ms_);
    result.cpu_ms = median(cpu_ms_);
    if (!gpu_ms_.empty()) result.gpu_ms = median(gpu_ms_);
    return result;
  }

 private:
  std::unique_ptr<Player> player_;
  Measurement result_;
  std::vector<double> cpu_ms_;
  std::vector<double> record_ms_;
  std::vector<double> gpu_ms_;
  std::vector<std::uint64_t> pictures_;
};

void require_same_pictures(const std::deque<Runner>& runners) {
  const Runner* reference = nullptr;
  std::string others;
  for (const Runner& runner : runners) {
    if (!runner.draws()) continue;
    if (reference == nullptr) reference = &runner;
    if (runner.pictures() == reference->pictures()) continue;
    others += (others.empty() ? "" : ", ") + runner.name().text();
  }
  if (others.empty()) return;
  throw std::runtime_error(fmt::format("pictures differ: {} did not draw what {} drew", others,
                                       reference->name().text()));
}

/// Most rows leave the GPU idle most of the time, and its driver answers by lowering its clock (to
/// a third, on an H200). Empty passes between the turns hold the clock where a game would have it.
void keep_gpu_busy(const Venue& venue, Clock::duration time) {
  if (venue.is_cpu) return;
  for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) venue.clear(128);
}

}  // namespace

std::vector<Measurement> take_turns(const Venue& venue, const Workload& workload,
                                    std::span<const Contender> contenders, std::uint32_t frames,
                                    std::ostream& progress) {
  progress << fmt::format("preparing {} rows of {} objects on {}\n", contenders.size(),
                          workload.count(), venue.device)
           << std::flush;
  std::deque<Runner> runners;
  std::vector<Runner*> order;
  for (const Contender& contender : contenders) order.push_back(&runners.emplace_back(contender));

  Script script(workload);
  std::mt19937 random(1);
  std::int64_t first_number = 0;
  for (std::uint32_t done = 0; done < frames;) {
    const std::uint32_t measured = std::min(frames - done, measured_frames_per_turn);
    const std::uint32_t settling = done == 0 ? warm_up_frames : settling_frames;
    const std::int64_t end_number = first_number + settling + measured;
    const bool last_round = done + measured == frames;
    // A new order each round, so that no row always inherits the caches and clocks of one other.
    std::shuffle(order.begin(), order.end(), random);
    const Script start_of_round = script;
    for (Runner* runner : order) {
      script = start_of_round;  // Each row plays the same frames, and so sees every change.
      const Clock::time_point start = Clock::now();
      for (std::int64_t number = first_number; number < end_number; ++number) {
        runner->run(script.advance(number, runner->form()), number >= end_number - measured);
        if (last_round && number + frames_in_flight >= end_number) runner->take_picture(venue);
      }
      keep_gpu_busy(venue, Clock::now() - start);
    }
    first_number = end_number;
    done += measured;
    progress << fmt::format("frame {} of {}\n", done, frames) << std::flush;
  }
  require_same_pictures(runners);

  std::vector<Measurement> results;
  results.reserve(runners.size());
  for (const Runner& runner : runners) results.push_back(runner.summary());
  return results;
}

}  // namespace ferry::tool::bench
