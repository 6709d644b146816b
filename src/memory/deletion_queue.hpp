#pragma once

#include <ferry/memory/options.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace ferry {

/// Keeps what the host has dropped until no frame can be using it. Safe on any thread.
///
/// Draws mark nothing, since a locked instruction would wait for all stores to mapped memory.
/// Instead, a frame counts as using every object that lived while one of its recorders was open.
class DeletionQueue {
 public:
  /// Orders the births and deaths of objects with the beginnings and ends of recorders.
  using Time = std::uint64_t;

  struct Usage {
    Time born = 0;
    /// No later frame uses it.
    FrameNumber last_frame = INT64_MAX;
    /// Whether the host uses it out of ferry's sight, and so in any frame that it has begun.
    bool by_host = false;
  };

  DeletionQueue() = default;
  DeletionQueue(const DeletionQueue&) = delete;
  DeletionQueue& operator=(const DeletionQueue&) = delete;
  ~DeletionQueue() = default;

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] FrameNumber finished() const { return finished_; }
  [[nodiscard]] FrameNumber newest() const { return newest_; }
  /// How often a frame was abandoned, and which was last.
  [[nodiscard]] std::uint64_t abandoned_frames() const { return abandoned_frames_; }
  [[nodiscard]] FrameNumber last_abandoned() const { return last_abandoned_; }

  /// These two release what they leave unused. The caller keeps them from running at once.
  void begin_frame(FrameNumber number, FrameNumber last_finished);
  void abandon(FrameNumber frame);

  /// Each recorder or stream opens its frame, and closes it again.
  void open(FrameNumber frame);
  void close(FrameNumber frame);

  /// Whether all that `frame` had recorded by `time` has finished or was abandoned.
  [[nodiscard]] bool is_over(FrameNumber frame, Time time) const;

  /// Releases `object` once no frame can be using it, which may be at once. No lock is held then.
  void retire(std::shared_ptr<const void> object, const Usage& usage);

 private:
  /// A frame that has not finished, or that still has a recorder.
  struct Frame {
    FrameNumber number;
    Time begun;
    Time first_opened = UINT64_MAX;
    Time last_closed = 0;
    std::uint32_t open = 0;
    bool is_abandoned = false;
  };
  struct Retired {
    std::shared_ptr<const void> object;
    Usage usage;
    Time died;
  };

  Frame& frame_of(FrameNumber number);
  [[nodiscard]] bool is_in_use(const Retired& retired) const;
  void collect(std::unique_lock<std::mutex>& lock);

  mutable std::mutex mutex_;
  std::atomic<Time> now_ = 0;
  std::atomic<FrameNumber> finished_ = INT64_MIN;
  std::atomic<FrameNumber> newest_ = INT64_MIN;
  std::atomic<std::uint64_t> abandoned_frames_ = 0;
  std::atomic<FrameNumber> last_abandoned_ = INT64_MIN;
  std::vector<Frame> frames_;
  std::vector<Retired> retired_;
  /// What collect() is releasing. It is a member for the sake of its capacity.
  std::vector<std::shared_ptr<const void>> releasing_;
};

}  // namespace ferry
