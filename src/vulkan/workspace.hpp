#pragma once

#include <memory>
#include <unordered_map>

#include "memory/frame_pages.hpp"
#include "vulkan/family_state.hpp"
#include "vulkan/supply.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

/// The pages and pools that one thread records into during one frame. Recorders lease it one after
/// another, so nothing in it needs a lock.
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
  [[nodiscard]] std::vector<Upload>& uploads() { return uploads_; }
  /// The rows that those sent, one upload after another.
  [[nodiscard]] std::vector<std::uint32_t>& uploaded_rows() { return uploaded_rows_; }

  /// A family's state is empty when a recorder first asks for it.
  FamilyState& state_of(const std::shared_ptr<const Family>& family, FrameNumber frame);
  void end_recorder();
  /// A set of one of the host's layouts.
  Result<VkDescriptorSet> allocate_set(const std::shared_ptr<const Layout>& layout);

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
  /// Pools for an owner that it keeps alive, which also keeps the owner's address from being
  /// reused.
  template <class Pools>
  struct Kept {
    std::shared_ptr<const void> owner;
    std::unique_ptr<Pools> pools;
    /// Nothing while the frame uses it.
    std::optional<Tick> idle_since;
  };
  template <class Pools>
  using KeptByOwner = std::unordered_map<const void*, Kept<Pools>>;

  struct Begun {
    FamilyState* state;
    /// Keeps the materials' conversions for it, should the host drop its programs.
    std::shared_ptr<const Family> held;
  };

  Supply supply_;
  FramePages pages_;
  KeptByOwner<FamilyState> families_;
  KeptByOwner<SetRing> host_sets_;
  /// Those that the current recorder has used.
  std::vector<Begun> begun_;
  std::vector<Upload> uploads_;
  std::vector<std::uint32_t> uploaded_rows_;
  bool uses_pools_ = false;
};

}  // namespace ferry::vk
