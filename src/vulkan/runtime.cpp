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
    : workspace(*runtime.heap_, runtime.options_,
                [this, &runtime] { runtime.release_spare(&workspace); }),
      recording(*runtime.device_, workspace) {}

std::shared_ptr<Runtime> Runtime::create(const Device& device, const Options& options,
                                         RouteRules rules) {
  auto runtime = std::make_shared<Runtime>(device, options, std::move(rules));
  // Materials keep the store alive, and may outlive the runtime.
  runtime->store_->on_shortage([weak = std::weak_ptr(runtime)] {
    if (const auto alive = weak.lock()) alive->release_spare(nullptr);
  });
  return runtime;
}

Runtime::Runtime(const Device& device, const Options& options, RouteRules rules)
    : device_(std::make_shared<Device>(device)),
      options_(options.memory),
      rules_(std::move(rules)),
      log_(options.log),
      heap_(std::make_shared<Heap>(device_, options)),
      store_(std::make_shared<LastingStore>(heap_, options_)) {}

Statistics Runtime::statistics() {
  Statistics statistics;
  heap_->report(statistics);
  statistics.material_set_writes = store_->set_writes();
  const std::lock_guard lock(mutex_);
  statistics.recorded = recorded_;
  return statistics;
}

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

  abandoned_.erase(abandoned_.begin(), abandoned_.upper_bound(finished_));
  store_->begin_frame(number, finished_, tick_);
  for (Entry& entry : entries_) {
    if (entry.leased) continue;
    if (entry.frame && *entry.frame <= finished_) {
      entry.workspace.rewind(tick_, cutoff());
      entry.frame.reset();
    }
    entry.workspace.trim(cutoff());
  }
  store_->trim(cutoff());
  entries_.remove_if(
      [](const Entry& entry) { return !entry.leased && entry.workspace.holds_nothing(); });
  return {};
}

Result<void> Runtime::abandon(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  if (auto open = check_unfinished(frame); !open) return open;
  if (frame != newest_) {
    return fail(ErrorCode::wrong_order, "frame ", frame, " can't be abandoned once frame ",
                *newest_, " has begun");
  }
  std::vector<const Workspace::Upload*> uploads;
  for (Entry& entry : entries_) {
    if (entry.frame != frame) continue;
    if (entry.leased) {
      return fail(ErrorCode::wrong_order, "frame ", frame,
                  " can't be abandoned while one of its recorders or streams is open");
    }
    for (const Workspace::Upload& upload : entry.workspace.uploads()) uploads.push_back(&upload);
  }
  std::ranges::sort(uploads, std::greater(),
                    [](const auto* upload) { return upload->undo.sequence; });
  for (const Workspace::Upload* upload : uploads) upload->table->undo(upload->undo);
  for (Entry& entry : entries_) {
    if (entry.frame != frame) continue;
    entry.workspace.rewind(tick_, cutoff());
    entry.frame.reset();
  }
  abandoned_[frame] = ++abandoned_count_;
  return {};
}

Result<void> Runtime::check_open(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  return check_unfinished(frame);
}

std::uint64_t Runtime::abandoned_count() {
  const std::lock_guard lock(mutex_);
  return abandoned_count_;
}

bool Runtime::is_over(FrameNumber frame, std::uint64_t abandoned_before) {
  const std::lock_guard lock(mutex_);
  const auto abandoned = abandoned_.find(frame);
  return frame <= finished_ ||
         (abandoned != abandoned_.end() && abandoned->second > abandoned_before);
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

Result<void> Runtime::give_back(const Recording& recording, const RecordCounts& counts) {
  const std::lock_guard lock(mutex_);
  recorded_ += counts;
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

void Runtime::release_spare(const Workspace* asking) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    if (!entry.leased || &entry.workspace == asking) entry.workspace.trim(tick_ + 1);
  }
  store_->trim(tick_ + 1);
}

}  // namespace ferry::vk
