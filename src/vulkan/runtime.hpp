#pragma once

#include <ferry/vulkan/context.hpp>

#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "vulkan/heap.hpp"
#include "vulkan/recording.hpp"
#include "vulkan/workspace.hpp"

namespace ferry::vk {

/// What stands behind a Context: it leases workspaces to frames, and takes them back for reuse when
/// the host says that a frame has finished. Safe on any thread.
class Runtime {
 public:
  Runtime(const Device& device, const Options& options);

  [[nodiscard]] const std::shared_ptr<const Device>& device() const { return device_; }
  [[nodiscard]] Statistics statistics() const { return heap_.statistics(); }

  Result<void> begin_frame(FrameNumber number, FrameNumber last_finished);

  /// The caller has the recording and its workspace to itself until give_back().
  Result<Recording*> lease(FrameNumber frame);
  /// Fails if the frame was reported finished in the meantime.
  Result<void> give_back(const Recording& recording);

 private:
  struct Entry {
    explicit Entry(Runtime& runtime);

    Workspace workspace;
    Recording recording;
    /// The frame that it serves; nothing if it is free.
    std::optional<FrameNumber> frame;
    bool leased = false;
  };

  [[nodiscard]] Result<void> check_unfinished(FrameNumber frame) const;
  void release_spare(Workspace& asking);

  std::shared_ptr<const Device> device_;
  MemoryOptions options_;
  Heap heap_;

  std::mutex mutex_;
  std::list<Entry> entries_;
  std::optional<FrameNumber> newest_;
  FrameNumber finished_ = INT64_MIN;
  Tick tick_ = 0;
};

}  // namespace ferry::vk
