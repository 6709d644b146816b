#pragma once

#include <list>

#include "webgpu/family_state.hpp"

namespace ferry::webgpu {

/// The pages and bind groups that one thread records into during one frame. Recorders lease it one
/// after another, so nothing in it needs a lock.
class Workspace {
 public:
  /// An upload that was recorded, in case its frame is abandoned.
  struct Upload {
    std::shared_ptr<TableState> table;
    TableState::Undo undo;
  };

  Workspace(Heap& heap, const MemoryOptions& options, std::function<void()> release_spare)
      : supply_(heap, "per-frame data", std::move(release_spare)), pages_(supply_, options) {}

  [[nodiscard]] FramePages& pages() { return pages_; }
  [[nodiscard]] const Supply& supply() const { return supply_; }
  [[nodiscard]] std::vector<Upload>& uploads() { return uploads_; }

  FamilyState& state_of(const std::shared_ptr<const Family>& family) {
    auto kept = std::ranges::find(families_, family.get(),
                                  [](const Kept& each) { return &each.state.family(); });
    if (kept == families_.end()) kept = families_.emplace(kept, family, pages_);
    kept->is_used = true;
    return kept->state;
  }
  void end_recorder() {
    for (Kept& kept : families_) kept.state.end_recorder();
  }

  /// Frees what the frame used. The groups of a family that it did not use go at once, since they
  /// may hold the host's objects.
  void rewind(Tick now, Tick /*cutoff*/) {
    families_.remove_if([](Kept& kept) { return !std::exchange(kept.is_used, false); });
    for (Kept& kept : families_) kept.state.end_frame();
    pages_.rewind(now);
    uploads_.clear();
    rewound_ = now;
  }
  void trim(Tick cutoff) {
    pages_.trim(cutoff);
    if (!in_use() && rewound_ < cutoff) families_.clear();
  }

  [[nodiscard]] bool in_use() const {
    return pages_.in_use() || std::ranges::any_of(families_, &Kept::is_used);
  }
  [[nodiscard]] bool holds_nothing() const { return families_.empty() && !pages_.has_pages(); }

 private:
  struct Kept {
    Kept(std::shared_ptr<const Family> family, FramePages& pages)
        : state(std::move(family), pages) {}

    FamilyState state;
    bool is_used = false;
  };

  Supply supply_;
  FramePages pages_;
  std::list<Kept> families_;
  std::vector<Upload> uploads_;
  Tick rewound_ = 0;
};

}  // namespace ferry::webgpu
