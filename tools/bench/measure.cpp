#include "bench/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <numeric>
#include <ostream>
#include <random>
#include <stdexcept>
#include <string_view>

#include "gpu/commands.hpp"

namespace ferry::tool::bench {
namespace {

using Clock = std::chrono::steady_clock;

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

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
  void run(Frame frame) {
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
    if (frame.number < warm_up_frames) return;
    cpu_ms_.push_back(cpu_time.count());
    if (!draws) return;
    if (const auto gpu_ms = commands.gpu_ms()) gpu_ms_.push_back(*gpu_ms);
  }

  /// Call it straight after run(), since all rows share one target.
  void take_picture() {
    if (row_->draws()) result_.picture = hash_of(rig_.read_pixels());
  }

  [[nodiscard]] const RowName& name() const { return result_.name; }
  [[nodiscard]] std::optional<std::uint64_t> picture() const { return result_.picture; }

  [[nodiscard]] Measurement summary() const {
    Measurement result = result_;
    result.chosen_route = row_->chosen_route();
    result.place = row_->place();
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
};

void require_same_picture(const std::deque<Runner>& runners, std::uint32_t frame) {
  const Runner* reference = nullptr;
  std::string others;
  for (const Runner& runner : runners) {
    if (!runner.picture()) continue;
    if (reference == nullptr) reference = &runner;
    if (runner.picture() == reference->picture()) continue;
    others += (others.empty() ? "" : ", ") + runner.name().text();
  }
  if (others.empty()) return;
  throw std::runtime_error(fmt::format("pictures differ in frame {}: {} did not draw what {} drew",
                                       frame, others, reference->name().text()));
}

/// Reports each tenth of the frames on a line of its own, which reads well in a log too.
void show_progress(std::ostream& progress, std::uint32_t done, std::uint32_t total) {
  if (done * 10 / total == (done - 1) * 10 / total) return;
  progress << fmt::format("frame {} of {}\n", done, total) << std::flush;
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
  const std::uint32_t total = warm_up_frames + frames;
  for (std::uint32_t number = 0; number < total; ++number) {
    // A new order each frame, so that no row always inherits the caches and clocks of one other.
    std::shuffle(order.begin(), order.end(), random);
    const bool compared = number + frames_in_flight >= total;
    for (Runner* runner : order) {
      // Written anew for each row, so that each finds the objects as a game's update leaves them.
      const Camera camera = animate(workload, number, objects);
      runner->run({VK_NULL_HANDLE, number, camera, objects, workload.mesh_of, workload.meshes});
      if (compared) runner->take_picture();
    }
    if (compared) require_same_picture(runners, number);
    show_progress(progress, number + 1, total);
  }

  std::vector<Measurement> results;
  results.reserve(runners.size());
  for (const Runner& runner : runners) results.push_back(runner.summary());
  return results;
}

}  // namespace ferry::tool::bench
