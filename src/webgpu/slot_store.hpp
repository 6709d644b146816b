#pragma once

#include <deque>
#include <map>
#include <span>

#include "memory/slot_pool.hpp"
#include "webgpu/heap.hpp"

namespace ferry::webgpu {

/// The slots of materials' values, in shared buffers. Safe on any thread.
class SlotStore : public std::enable_shared_from_this<SlotStore> {
 public:
  SlotStore(std::shared_ptr<Heap> heap, const MemoryOptions& options);

  [[nodiscard]] Heap& heap() const { return *heap_; }

  /// A slot that holds `bytes` from the next upload() on. Once it is dropped, it is reused when the
  /// newest frame begun by then has been submitted.
  Result<std::shared_ptr<const Placement>> slot(std::span<const std::byte> bytes);
  /// Sends the slots that are new.
  void upload();
  void begin_frame(FrameNumber number, FrameNumber submitted, Tick now);
  /// Gives back the pages that have been empty since before `cutoff`.
  void trim(Tick cutoff);
  /// Says that the newest frame has used nothing so far.
  void abandon_frame(Tick now);

 private:
  Result<std::shared_ptr<const Placement>> try_slot(std::span<const std::byte> bytes);
  /// These two require the lock.
  void upload_locked();
  void free_submitted(Tick now);

  std::shared_ptr<Heap> heap_;
  MemoryOptions options_;
  std::mutex mutex_;
  Supply supply_;
  SlotPool slots_;
  std::map<const Page*, std::vector<Span>> changed_;
  std::deque<std::pair<FrameNumber, Placement>> retired_;
  /// Nothing before the first frame.
  std::optional<FrameNumber> newest_;
  FrameNumber previous_ = INT64_MIN;
  FrameNumber submitted_ = INT64_MIN;
};

}  // namespace ferry::webgpu
