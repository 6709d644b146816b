#pragma once

#include <memory>
#include <unordered_map>

#include "vulkan/family_state.hpp"
#include "vulkan/frame_pages.hpp"
#include "vulkan/supply.hpp"

namespace ferry::vk {

/// The pages and pools that one thread records into during one frame. Recorders lease it one after
/// another, so nothing in it needs a lock.
class Workspace {
 public:
  Workspace(Heap& heap, const MemoryOptions& options, std::function<void()> release_spare)
      : supply_(heap, std::move(release_spare)), pages_(supply_, options) {}

  [[nodiscard]] FramePages& pages() { return pages_; }

  /// Starts a recorder, for which every family's state is empty.
  void begin_recorder() { ++recorder_; }
  FamilyState& state_of(const std::shared_ptr<const Family>& family);

  /// Makes all that was written visible to the GPU.
  Result<void> publish();
  /// Frees what the frame used, once the GPU has finished with it.
  void rewind(Tick now, Tick cutoff);
  /// Gives back what holds nothing, and has not since `cutoff`.
  void trim(Tick cutoff);

  /// Whether a frame has used anything of it since rewind().
  [[nodiscard]] bool in_use() const;
  [[nodiscard]] bool holds_nothing() const;

 private:
  struct KeptFamily {
    std::unique_ptr<FamilyState> state;
    /// The last recorder that used it.
    std::uint64_t recorder = 0;
    /// Nothing while the frame uses it.
    std::optional<Tick> idle_since = {};
  };

  Supply supply_;
  FramePages pages_;
  /// A state keeps its family alive, and so its layouts, and its address from being reused.
  std::unordered_map<const Family*, KeptFamily> families_;
  std::uint64_t recorder_ = 0;
  bool uses_families_ = false;
};

}  // namespace ferry::vk
