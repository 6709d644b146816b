#pragma once

#include <atomic>

#include "memory/leases.hpp"
#include "webgpu/recording.hpp"

namespace ferry::webgpu {

/// What stands behind a Context: its device, its memory, and its frames' workspaces. Safe on any
/// thread.
class Runtime {
 public:
  static std::shared_ptr<Runtime> create(Device device, const Options& options, RouteRules rules) {
    auto runtime = std::make_shared<Runtime>(std::move(device), options, std::move(rules));
    // Materials and tables keep the heap alive, and may outlive the runtime.
    runtime->heap->on_shortage([weak = std::weak_ptr(runtime)] {
      if (const auto alive = weak.lock()) alive->release_spare(nullptr);
    });
    return runtime;
  }

  Runtime(Device device, const Options& options, RouteRules route_rules)
      : memory(within_limits(options.memory, device)),
        rules(std::move(route_rules)),
        log(options.log),
        heap(std::make_shared<Heap>(std::move(device), memory.budget_bytes)),
        slots(std::make_shared<SlotStore>(heap, memory)),
        leases_(memory.idle_frames) {}

  Result<void> begin_frame(FrameNumber number, FrameNumber last_submitted) {
    const std::lock_guard lock(mutex_);
    if (auto begun = leases_.begin_frame(number, last_submitted); !begun) return begun;
    newest = number;
    submitted = leases_.finished();
    slots->begin_frame(number, leases_.finished(), leases_.tick());
    slots->trim(leases_.cutoff());
    return {};
  }

  Result<void> abandon(FrameNumber frame) {
    const std::lock_guard lock(mutex_);
    auto abandoned = leases_.abandon(frame);
    if (abandoned) slots->abandon_frame(leases_.tick());
    return abandoned;
  }

  /// The caller has the recording and its workspace to itself until finish().
  Result<Recording*> lease(FrameNumber frame) {
    const std::lock_guard lock(mutex_);
    const auto tenant = leases_.lease(frame, *this);
    if (!tenant) return tenant.error();
    return &(*tenant)->recording;
  }

  Result<RecordCounts> finish(Recording& recording) {
    auto counts = recording.finish();
    slots->upload();
    const std::lock_guard lock(mutex_);
    const auto returned = leases_.give_back(recording.workspace());
    if (counts && !returned) return returned.error();
    if (counts) recorded_ += *counts;
    return counts;
  }

  [[nodiscard]] Statistics statistics() {
    Statistics statistics = heap->statistics();
    const std::lock_guard lock(mutex_);
    statistics.recorded = recorded_;
    return statistics;
  }

  const MemoryOptions memory;
  const RouteRules rules;
  const std::function<void(std::string_view)> log;
  const std::shared_ptr<Heap> heap;
  const std::shared_ptr<SlotStore> slots;
  /// What begin_frame() was last told.
  std::atomic<FrameNumber> newest = INT64_MIN;
  std::atomic<FrameNumber> submitted = INT64_MIN;

 private:
  struct Tenant {
    explicit Tenant(Runtime& runtime)
        : workspace(*runtime.heap, runtime.memory,
                    [this, &runtime] { runtime.release_spare(&workspace); }),
          recording(*runtime.heap, workspace) {}

    Workspace workspace;
    Recording recording;
  };

  void release_spare(const Workspace* asking) {
    const std::lock_guard lock(mutex_);
    leases_.release_spare(asking);
    slots->trim(leases_.tick() + 1);
  }

  static MemoryOptions within_limits(MemoryOptions options, const Device& device) {
    options.largest_page_bytes = std::min(options.largest_page_bytes, device.largest_page);
    options.first_page_bytes = std::min(options.first_page_bytes, options.largest_page_bytes);
    return options;
  }

  std::mutex mutex_;
  Leases<Tenant> leases_;
  RecordCounts recorded_;
};

}  // namespace ferry::webgpu
