#pragma once

#include <ferry/memory/options.hpp>

#include <algorithm>
#include <list>
#include <optional>
#include <vector>

#include "memory/page.hpp"
#include "message.hpp"

namespace ferry {

/// Leases workspaces (pages, and whatever else an API records into) to frames, and takes them back
/// for reuse when the host says that a frame has finished. The caller locks.
///
/// A Tenant has a `workspace`, with the calls of a vk::Workspace from rewind() on.
template <class Tenant>
class Leases {
 public:
  explicit Leases(std::uint32_t idle_frames) : idle_frames_(idle_frames) {}

  [[nodiscard]] FrameNumber finished() const { return finished_; }
  [[nodiscard]] Tick tick() const { return tick_; }
  /// What has been idle since before this is given back.
  [[nodiscard]] Tick cutoff() const { return tick_ - std::min<Tick>(tick_, idle_frames_); }

  Result<void> begin_frame(FrameNumber number, FrameNumber last_finished) {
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
    for (Entry& entry : entries_) {
      if (entry.leased) continue;
      if (entry.frame && *entry.frame <= finished_) rewind(entry);
      entry.workspace.trim(cutoff());
    }
    entries_.remove_if(
        [](const Entry& entry) { return !entry.leased && entry.workspace.holds_nothing(); });
    return {};
  }

  /// Undoes the frame's uploads, newest first, and frees what it used.
  Result<void> abandon(FrameNumber frame) {
    if (auto open = check_unfinished(frame); !open) return open;
    if (frame != newest_) {
      return fail(ErrorCode::wrong_order, "frame ", frame, " can't be abandoned once frame ",
                  *newest_, " has begun");
    }
    std::vector<const typename decltype(Tenant::workspace)::Upload*> uploads;
    for (Entry& entry : entries_) {
      if (entry.frame != frame) continue;
      if (entry.leased) {
        return fail(ErrorCode::wrong_order, "frame ", frame,
                    " can't be abandoned while one of its recorders or streams is open");
      }
      for (const auto& upload : entry.workspace.uploads()) uploads.push_back(&upload);
    }
    std::ranges::sort(uploads, std::greater(),
                      [](const auto* upload) { return upload->undo.sequence; });
    for (const auto* upload : uploads) upload->table->undo(upload->undo);
    for (Entry& entry : entries_) {
      if (entry.frame == frame) rewind(entry);
    }
    return {};
  }

  /// The caller has it to itself until give_back(). A new one is made from `owner`.
  template <class Owner>
  Result<Tenant*> lease(FrameNumber frame, Owner& owner) {
    if (auto open = check_unfinished(frame); !open) return open.error();
    // Always the first that will do, so that those which a spike added go idle.
    auto entry = std::ranges::find_if(
        entries_, [&](const Entry& other) { return !other.leased && other.frame == frame; });
    if (entry == entries_.end()) {
      entry = std::ranges::find_if(entries_, [](const Entry& other) { return !other.frame; });
    }
    if (entry == entries_.end()) {
      if (entries_.size() == most_entries) {
        return fail(
            ErrorCode::over_budget, most_entries,
            " frames and recorders are unfinished; report finished frames to begin_frame()");
      }
      entry = entries_.emplace(entry, owner);
    }
    entry->frame = frame;
    entry->leased = true;
    return &*entry;
  }

  /// Fails if the frame was reported finished in the meantime.
  Result<void> give_back(const decltype(Tenant::workspace)& workspace) {
    Entry& entry = *std::ranges::find_if(
        entries_, [&](const Entry& other) { return &other.workspace == &workspace; });
    const FrameNumber frame = *entry.frame;
    entry.leased = false;
    if (!entry.workspace.in_use()) entry.frame.reset();
    return check_unfinished(frame);
  }

  [[nodiscard]] Result<void> check_unfinished(FrameNumber frame) const {
    if (frame > finished_) return {};
    return fail(ErrorCode::wrong_order, "frame ", frame, " is still being recorded, but frame ",
                finished_, " was reported finished");
  }

  /// Gives back all that is merely kept for reuse, by `asking` (which may be null) and by the
  /// workspaces that nobody has.
  void release_spare(const decltype(Tenant::workspace)* asking) {
    for (Entry& entry : entries_) {
      if (!entry.leased || &entry.workspace == asking) entry.workspace.trim(tick_ + 1);
    }
  }

 private:
  /// Far more than any swap chain or streaming scheme. It bounds frames that use no memory, which
  /// the budget does not see.
  static constexpr std::size_t most_entries = 16384;

  struct Entry : Tenant {
    using Tenant::Tenant;

    /// The frame that it serves; nothing if it is free.
    std::optional<FrameNumber> frame;
    bool leased = false;
  };

  void rewind(Entry& entry) {
    entry.workspace.rewind(tick_, cutoff());
    entry.frame.reset();
  }

  std::uint32_t idle_frames_;
  std::list<Entry> entries_;
  std::optional<FrameNumber> newest_;
  FrameNumber finished_ = INT64_MIN;
  Tick tick_ = 0;
};

}  // namespace ferry
