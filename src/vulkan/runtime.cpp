#include "vulkan/runtime.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry::vk {
namespace {

/// Far more than any swap chain or streaming scheme. It bounds frames that use no page and no pool,
/// which the budget does not see.
constexpr std::size_t max_workspaces = 16384;

}  // namespace

Runtime::Entry::Entry(Runtime& runtime)
    : workspace(runtime.heap_, runtime.options_,
                [this, &runtime] { runtime.release_spare(workspace); }),
      recording(*runtime.device_, workspace) {}

Runtime::Runtime(const Device& device, const Options& options)
    : device_(std::make_shared<Device>(device)),
      options_(options.memory),
      heap_(*device_, options) {}

Result<void> Runtime::begin_frame(FrameNumber number, FrameNumber last_finished) {
  const std::lock_guard lock(mutex_);
  if (number <= last_finished) {
    return fail(ErrorCode::invalid_argument, "frame ", number, " can't begin with frame ",
                last_finished, " finished; while none has, report any number below the first");
  }
  if (newest_ && number < *newest_) {
    return fail(ErrorCode::wrong_order, "frame ", number, " can't begin after frame ", *newest_,
                "; number frames with a count that never goes back, not with an image's index");
  }
  if (number != newest_) ++tick_;
  newest_ = number;
  finished_ = std::max(finished_, last_finished);

  const Tick cutoff = tick_ - std::min<Tick>(tick_, options_.idle_frames);
  for (Entry& entry : entries_) {
    if (entry.leased) continue;
    if (entry.frame && *entry.frame <= finished_) {
      entry.workspace.rewind(tick_, cutoff);
      entry.frame.reset();
    }
    entry.workspace.trim(cutoff);
  }
  entries_.remove_if(
      [](const Entry& entry) { return !entry.leased && entry.workspace.holds_nothing(); });
  return {};
}

Result<Recording*> Runtime::lease(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  if (auto open = check_unfinished(frame); !open) return open.error();

  // Always the first that will do, so that those which a spike added go idle.
  auto entry = std::ranges::find_if(
      entries_, [&](const Entry& other) { return !other.leased && other.frame == frame; });
  if (entry == entries_.end()) {
    entry = std::ranges::find_if(entries_, [](const Entry& other) { return !other.frame; });
  }
  if (entry == entries_.end()) {
    if (entries_.size() == max_workspaces) {
      return fail(ErrorCode::over_budget, max_workspaces,
                  " frames and recorders are unfinished; report finished frames to begin_frame()");
    }
    entry = entries_.emplace(entry, *this);
  }
  entry->frame = frame;
  entry->leased = true;
  return &entry->recording;
}

Result<void> Runtime::give_back(const Recording& recording) {
  const std::lock_guard lock(mutex_);
  Entry& entry = *std::ranges::find_if(
      entries_, [&](const Entry& other) { return &other.recording == &recording; });
  const FrameNumber frame = *entry.frame;
  entry.leased = false;
  if (!entry.workspace.in_use()) entry.frame.reset();
  return check_unfinished(frame);
}

Result<void> Runtime::check_unfinished(FrameNumber frame) const {
  if (frame > finished_) return {};
  return fail(ErrorCode::wrong_order, "frame ", frame, " is still being recorded, but frame ",
              finished_, " was reported finished");
}

void Runtime::release_spare(Workspace& asking) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    if (!entry.leased || &entry.workspace == &asking) entry.workspace.trim(tick_ + 1);
  }
}

}  // namespace ferry::vk
