#include "bench/turns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <ostream>
#include <random>
#include <string_view>

#include "bench/script.hpp"
#include "host/clock.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench {
namespace {

/// Rows take turns of several frames, so that each is measured with its own memory and the driver's
/// as warm as in a program that does nothing else. The first frames of a turn don't count.
constexpr std::uint32_t settling_frames = frames_in_flight;
constexpr std::uint32_t measured_frames_per_turn = 5;
/// The longest that a brief pause keeps the GPU busy between two turns.
constexpr Clock::duration brief_pause = std::chrono::milliseconds(15);
/// Cold caches make no difference to a frame that takes more CPU time than this. Such rows take
/// turns frame by frame instead, so that a machine whose speed drifts treats them alike.
constexpr double slow_frame_ms = 25;

/// Each distinct picture by its hash. Rows that agree share one, so there are usually two.
class Pictures {
 public:
  /// Returns the hash.
  std::uint64_t add(std::vector<std::uint8_t> pixels) {
    const std::uint64_t hash = std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(pixels.data()), pixels.size()});
    all_.try_emplace(hash, std::move(pixels));
    return hash;
  }

  /// Says in words how far two of them are apart.
  [[nodiscard]] std::string difference(std::uint64_t one_hash, std::uint64_t other_hash) const {
    constexpr std::size_t channels = 4;
    const std::vector<std::uint8_t>& one = all_.at(one_hash);
    const std::vector<std::uint8_t>& other = all_.at(other_hash);
    if (one.size() != other.size()) return "the pictures differ in size";
    std::size_t differing = 0;
    int most = 0;
    for (std::size_t pixel = 0; pixel + channels <= one.size(); pixel += channels) {
      int apart = 0;
      for (std::size_t at = pixel; at < pixel + channels; ++at)
        apart = std::max(apart, std::abs(one[at] - other[at]));
      differing += apart != 0 ? 1 : 0;
      most = std::max(most, apart);
    }
    return fmt::format("{} of {} pixels differ, by at most {} of 255", differing,
                       one.size() / channels, most);
  }

 private:
  std::map<std::uint64_t, std::vector<std::uint8_t>> all_;
};

/// The frames that each row plays in one round.
struct Turn {
  std::int64_t first = 0;
  std::int64_t first_measured = 0;
  std::int64_t end = 0;
  /// If not 0, the pictures are read of the frames just before this one, one for each frame slot.
  std::int64_t pictured_end = 0;
  bool submitted = true;
  std::optional<double> row_ms = {};
};

/// One row, and what has been measured of it.
class Runner {
 public:
  explicit Runner(const Contender& contender)
      : player_(contender.make()), result_{.name = contender.name, .method = contender.method} {}

  /// Plays the rest of the turn, or while it is slow just one frame. A failure ends this row alone.
  void take(const Turn& turn, Script& script, Pictures& pictures) {
    try {
      do {
        const bool all_pictured = next_frame_ >= turn.pictured_end;
        if (turn.row_ms && slow_ && all_pictured && spent_ms_ > *turn.row_ms) return;
        run(script.advance(next_frame_, player_->row().form()), turn);
        if (!all_pictured && next_frame_ + frames_in_flight >= turn.pictured_end &&
            player_->row().draws()) {
          pictures_.push_back(pictures.add(player_->read_pixels()));
        }
      } while (++next_frame_ < turn.end && !slow_);
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  [[nodiscard]] std::int64_t next_frame() const { return next_frame_; }
  [[nodiscard]] const RowName& name() const { return result_.name; }
  [[nodiscard]] const std::vector<std::uint64_t>& pictures() const { return pictures_; }
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
  /// The time that its measured frames took, with the waits for the GPU.
  [[nodiscard]] double spent_ms() const { return spent_ms_; }

  [[nodiscard]] Measurement summary() const {
    const RowFacts& row = player_->row();
    Measurement result = result_;
    result.chosen_route = row.chosen_route();
    if (!pictures_.empty()) result.picture = pictures_.back();
    result.place = row.place();
    result.creation = row.creation();
    result.held = row.held();
    result.frames = cpu_ms_.size();
    if (!record_ms_.empty()) result.record_ms = median(record_ms_);
    result.cpu_ms = median(cpu_ms_);
    if (!gpu_ms_.empty()) result.gpu_ms = median(gpu_ms_);
    return result;
  }

 private:
  void run(const FrameData& frame, const Turn& turn) {
    const bool warm = frame.number >= turn.first_measured;
    const Clock::time_point start = Clock::now();
    const FrameCost cost = player_->play(frame, {.measured = warm, .submitted = turn.submitted});
    result_.draw_calls = cost.draw_calls;
    result_.bytes_written = cost.bytes_written;
    slow_ = slow_ && cost.cpu_ms > slow_frame_ms;
    // The first frame in each slot allocates, so it never counts.
    const bool hurried = turn.row_ms && slow_ && frame.number >= frames_in_flight;
    if (!warm && !hurried) return;
    spent_ms_ += ms_since(start);
    if (cost.record_ms) record_ms_.push_back(*cost.record_ms);
    cpu_ms_.push_back(cost.cpu_ms);
    if (cost.gpu_ms) gpu_ms_.push_back(*cost.gpu_ms);
  }

  std::unique_ptr<Player> player_;
  Measurement result_;
  std::vector<double> cpu_ms_;
  std::vector<double> record_ms_;
  std::vector<double> gpu_ms_;
  std::vector<std::uint64_t> pictures_;
  std::optional<std::string> failure_;
  double spent_ms_ = 0;
  std::int64_t next_frame_ = 0;
  /// Whether every frame so far was slow.
  bool slow_ = true;
};

void collect(const std::deque<Runner>& runners, const Pictures& pictures, Results& results) {
  const Runner* reference = nullptr;
  for (const Runner& runner : runners) {
    if (runner.failure()) {
      results.failed.push_back({runner.name(), *runner.failure()});
      continue;
    }
    results.rows.push_back(runner.summary());
    if (runner.pictures().empty()) continue;
    if (reference == nullptr) reference = &runner;
    const auto [own, expected] = std::ranges::mismatch(runner.pictures(), reference->pictures());
    if (own == runner.pictures().end()) continue;
    results.failed.push_back(
        {runner.name(), fmt::format("it did not draw what {} drew: {}", reference->name().text(),
                                    pictures.difference(*own, *expected))});
  }
}

/// Most rows leave the GPU idle most of the time, and its driver answers by lowering its clock (to
/// a third, on an H200). Empty passes between the turns hold the clock where a game would have it.
void keep_gpu_busy(const Venue& venue, Clock::duration time) {
  if (venue.is_cpu) return;
  for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) venue.clear(128);
}

void play_rounds(const Venue& venue, const Workload& workload, std::vector<Runner*> order,
                 const Schedule& schedule, Pictures& pictures, std::ostream& progress) {
  Script script(workload);
  Script played = script;
  std::mt19937 random(1);
  Turn turn{.submitted = !schedule.record_only, .row_ms = schedule.row_ms};
  for (std::uint32_t done = 0; done < schedule.frames && !order.empty();) {
    const std::uint32_t measured = std::min(schedule.frames - done, measured_frames_per_turn);
    turn.first = turn.end;
    turn.first_measured = turn.first + (done == 0 ? warm_up_frames : settling_frames);
    turn.end = turn.first_measured + measured;
    if (schedule.row_ms) {
      // These are the only frames that every row is sure to play with its slots used before.
      turn.pictured_end = turn.submitted ? warm_up_frames : 0;
    } else if (turn.submitted && done + measured == schedule.frames) {
      turn.pictured_end = turn.end;
    }
    // A new order each round, so that no row always inherits the caches and clocks of one other.
    std::shuffle(order.begin(), order.end(), random);
    for (std::int64_t number = turn.first; number < turn.end; ++number) {
      for (Runner* runner : order) {
        if (runner->failure() || runner->next_frame() != number) continue;
        played = script;  // Each row plays the same frames, and so sees every change.
        const Clock::time_point start = Clock::now();
        runner->take(turn, played, pictures);
        const Clock::duration taken = Clock::now() - start;
        keep_gpu_busy(venue, schedule.pauses_briefly ? std::min(taken, brief_pause) : taken);
      }
      script.advance(number, Form::object);
    }
    std::erase_if(order, [&](const Runner* runner) {
      return runner->failure() || (schedule.row_ms && runner->spent_ms() > *schedule.row_ms);
    });
    done += measured;
    progress << fmt::format("frame {} of {}\n", done, schedule.frames) << std::flush;
  }
}

}  // namespace

void measured_recording(const std::function<void()>& record) { record(); }

void take_turns(const Venue& venue, const Workload& workload, std::span<const Contender> contenders,
                const Schedule& schedule, Results& results, std::ostream& progress) {
  progress << fmt::format("preparing {} rows of {} objects on {}\n", contenders.size(),
                          workload.count(), venue.device)
           << std::flush;
  const Clock::time_point start = Clock::now();
  std::deque<Runner> runners;
  std::vector<Runner*> order;
  for (const Contender& contender : contenders) {
    try {
      order.push_back(&runners.emplace_back(contender));
    } catch (const Unavailable& error) {
      results.left_out.push_back({contender.name, error.what()});
    } catch (const std::exception& error) {
      results.failed.push_back({contender.name, error.what()});
    }
  }
  results.preparation_ms = ms_since(start);
  Pictures pictures;
  play_rounds(venue, workload, order, schedule, pictures, progress);
  collect(runners, pictures, results);
}

}  // namespace ferry::tool::bench
