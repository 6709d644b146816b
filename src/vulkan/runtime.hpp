#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/vulkan/context.hpp>

#include <map>
#include <memory>
#include <mutex>

#include "memory/leases.hpp"
#include "vulkan/heap.hpp"
#include "vulkan/recording.hpp"
#include "vulkan/workspace.hpp"

namespace ferry::vk {

/// What stands behind a Context: its device, its memory, and its frames' workspaces. Safe on any
/// thread.
class Runtime {
 public:
  static std::shared_ptr<Runtime> create(const Device& device, const Options& options,
                                         RouteRules rules);
  Runtime(const Device& device, const Options& options, RouteRules rules);

  [[nodiscard]] const std::shared_ptr<const Device>& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<LastingStore>& store() const { return store_; }
  [[nodiscard]] const RouteRules& rules() const { return rules_; }
  [[nodiscard]] Language stripped_language() const { return stripped_language_; }
  [[nodiscard]] Statistics statistics();
  void log(std::string_view line) const {
    if (log_) log_(line);
  }

  Result<void> begin_frame(FrameNumber number, FrameNumber last_finished);
  Result<void> abandon(FrameNumber frame);
  /// Fails if it was reported finished, or the device is lost.
  Result<void> check_open(FrameNumber frame);

  /// Whether `frame` has finished, or was abandoned after the store's abandoned_frames() was
  /// `abandoned_before`.
  bool is_over(FrameNumber frame, std::uint64_t abandoned_before);

  /// The caller has the recording and its workspace to itself until give_back().
  Result<Recording*> lease(FrameNumber frame);
  /// Fails if the frame was reported finished in the meantime, or the device is lost.
  Result<void> give_back(Recording& recording, const RecordCounts& counts);

 private:
  struct Tenant {
    explicit Tenant(Runtime& runtime);

    Workspace workspace;
    Recording recording;
  };

  void release_spare(const Workspace* asking);

  std::shared_ptr<const Device> device_;
  MemoryOptions options_;
  RouteRules rules_;
  Language stripped_language_;
  std::function<void(std::string_view)> log_;
  std::shared_ptr<Heap> heap_;
  std::shared_ptr<LastingStore> store_;

  std::mutex mutex_;
  Leases<Tenant> leases_;
  RecordCounts recorded_;
  /// For each unfinished frame that was abandoned, the count after the last time.
  std::map<FrameNumber, std::uint64_t> abandoned_;
};

}  // namespace ferry::vk
