#include "memory/deletion_queue.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace ferry {

DeletionQueue::Frame& DeletionQueue::frame_of(FrameNumber number) {
  // It is usually the newest.
  auto after = frames_.end();
  while (after != frames_.begin() && after[-1].number > number) --after;
  Frame& frame = after != frames_.begin() && after[-1].number == number
                     ? after[-1]
                     : *frames_.insert(after, {number, ++now_});
  frame.is_abandoned = false;
  return frame;
}

void DeletionQueue::begin_frame(FrameNumber number, FrameNumber last_finished) {
  std::unique_lock lock(mutex_);
  newest_ = number;
  finished_ = std::max(finished_.load(), last_finished);
  frame_of(number);
  const auto is_gone = [&](const Frame& frame) {
    return frame.open == 0 && (frame.number <= finished_ || frame.is_abandoned);
  };
  if (std::erase_if(frames_, is_gone) != 0) collect(lock);
}

// The frame starts afresh, since the host may record it again without beginning it again.
void DeletionQueue::abandon(FrameNumber frame) {
  std::unique_lock lock(mutex_);
  last_abandoned_ = frame;
  ++abandoned_frames_;
  Frame& abandoned = frame_of(frame);
  assert(abandoned.open == 0);
  abandoned = {.number = frame, .begun = ++now_, .is_abandoned = true};
  collect(lock);
}

void DeletionQueue::open(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  Frame& opened = frame_of(frame);
  if (opened.first_opened == UINT64_MAX) opened.first_opened = ++now_;
  ++opened.open;
}

void DeletionQueue::close(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  Frame& closed = frame_of(frame);
  assert(closed.open != 0);
  --closed.open;
  closed.last_closed = now_.load(std::memory_order_relaxed) + 1;
  now_.store(closed.last_closed, std::memory_order_release);
}

bool DeletionQueue::is_over(FrameNumber frame, Time time) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(frames_, frame, &Frame::number);
  return frame <= finished_ || found == frames_.end() || found->begun > time;
}

bool DeletionQueue::is_in_use(const Retired& retired) const {
  const Usage& usage = retired.usage;
  return std::any_of(frames_.rbegin(), frames_.rend(), [&](const Frame& frame) {
    const bool overlaps = usage.by_host ? frame.begun <= retired.died
                                        : frame.first_opened <= retired.died &&
                                              (frame.open != 0 || frame.last_closed > usage.born);
    return overlaps && frame.number <= usage.last_frame;
  });
}

void DeletionQueue::retire(std::shared_ptr<const void> object, const Usage& usage) {
  Retired retired{std::move(object), usage, 0};
  const std::lock_guard lock(mutex_);
  retired.died = now_;
  if (is_in_use(retired)) retired_.push_back(std::move(retired));
}

void DeletionQueue::collect(std::unique_lock<std::mutex>& lock) {
  for (Retired& retired : retired_) {
    if (!is_in_use(retired)) releasing_.push_back(std::move(retired.object));
  }
  std::erase_if(retired_, [](const Retired& retired) { return !retired.object; });
  lock.unlock();
  releasing_.clear();
}

}  // namespace ferry
