#include "bench/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <ostream>
#include <random>
#include <stdexcept>
#include <string_view>

#include "bench/timing.hpp"
#include "gpu/commands.hpp"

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

/// One row, its frame slots, and what has been measured of it.
class Runner {
 public:
  Runner(const Rig& rig, const Entry& entry)
      : rig_(rig),
        row_(entry.make(rig)),
        slots_{gpu::Commands(rig.device()), gpu::Commands(rig.device())},
        result_{.name = entry.name, .method = entry.method} {}

  /// Runs one frame and waits for the GPU, so that no row's work overlaps another's.
  void run(Frame frame, bool measured) {
    gpu::Commands& commands = slots_[frame.slot()];
    const bool draws = row_->draws();

    const Clock::time_point start = Clock::now();
    if (draws) {
      frame.cmd = commands.begin();
      rig_.begin_pass(frame.cmd);
    }
    result_.draw_calls = row_->record(frame);
    if (draws) {
      gpu::Target::end(frame.cmd);
      commands.submit();
    }
    const std::chrono::duration<double, std::milli> cpu_time = Clock::now() - start;

    commands.wait();
    if (!measured) return;
    cpu_ms_.push_back(cpu_time.count());
    if (!draws) return;
    if (const auto gpu_ms = commands.gpu_ms()) gpu_ms_.push_back(*gpu_ms);
  }

  /// Call it straight after run(), since all rows share one target.
  void take_picture() {
    if (draws()) pictures_.push_back(hash_of(rig_.read_pixels()));
  }

  [[nodiscard]] const RowName& name() const { return result_.name; }
  [[nodiscard]] bool draws() const { return row_->draws(); }
  [[nodiscard]] const std::vector<std::uint64_t>& pictures() const { return pictures_; }

  [[nodiscard]] Measurement summary() const {
    Measurement result = result_;
    result.chosen_route = row_->chosen_route();
    if (!pictures_.empty()) result.picture = pictures_.back();
    result.place = row_->place();
    result.creation = row_->creation();
    result.cpu_ms = median(cpu_ms_);
    if (!gpu_ms_.empty()) result.gpu_ms = median(gpu_ms_);
    return result;
  }

 private:
  const Rig& rig_;
  std::unique_ptr<Row> row_;
  std::array<gpu::Commands, frames_in_flight> slots_;
  Measurement result_;
  std::vector<double> cpu_ms_;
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
void keep_gpu_busy(const Rig& rig, Clock::duration time) {
  if (rig.device().properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return;
  gpu::Commands commands(rig.device());
  for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) {
    VkCommandBuffer cmd = commands.begin();
    for (int pass = 0; pass < 128; ++pass) {
      rig.begin_pass(cmd);
      gpu::Target::end(cmd);
    }
    commands.submit();
    commands.wait();
  }
}

}  // namespace

std::vector<Measurement> measure(const Rig& rig, std::span<const Entry> entries,
                                 std::uint32_t frames, std::ostream& progress) {
  const Workload& workload = rig.workload();
  progress << fmt::format("preparing {} rows of {} objects on {}\n", entries.size(),
                          workload.count(), rig.device().name())
           << std::flush;
  std::deque<Runner> runners;
  std::vector<Runner*> order;
  for (const Entry& entry : entries) order.push_back(&runners.emplace_back(rig, entry));

  std::vector<Object> objects(workload.count());
  std::mt19937 random(1);
  std::int64_t first_number = 0;
  for (std::uint32_t done = 0; done < frames;) {
    const std::uint32_t measured = std::min(frames - done, measured_frames_per_turn);
    const std::uint32_t settling = done == 0 ? warm_up_frames : settling_frames;
    const std::int64_t end_number = first_number + settling + measured;
    const bool last_round = done + measured == frames;
    // A new order each round, so that no row always inherits the caches and clocks of one other.
    std::shuffle(order.begin(), order.end(), random);
    for (Runner* runner : order) {
      const Clock::time_point start = Clock::now();
      for (std::int64_t number = first_number; number < end_number; ++number) {
        // Written anew for each row, so that each finds the objects as a game's update leaves them.
        const Camera camera = animate(workload, number, objects);
        const std::vector<Edit> edits = edits_of(workload.materials, number);
        runner->run(
            {VK_NULL_HANDLE, number, camera, objects, workload.mesh_of, workload.meshes, edits},
            number >= end_number - measured);
        if (last_round && number + frames_in_flight >= end_number) runner->take_picture();
      }
      keep_gpu_busy(rig, Clock::now() - start);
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
