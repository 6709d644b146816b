#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "record/stored_values.hpp"
#include "resources/table.hpp"

namespace ferry {

/// The pages and groups that one thread records into during one frame. Recorders and streams lease
/// it one after another, so nothing in it needs a lock.
class FrameContext {
 public:
  /// An upload that was recorded, in case its frame is abandoned.
  struct Upload {
    std::shared_ptr<TableState> table;
    TableState::Undo undo;
  };

  FrameContext(Backend& backend, const MemoryOptions& options, std::function<void()> release_spare);

  /// What it keeps for `owner`, which the frame then uses. A new one is what `make()` returns. The
  /// owner is kept alive, which also keeps its address from being reused.
  template <class Owner, class Make>
  auto& kept_for(const Owner& owner, const Make& make) {
    Kept& kept = kept_[&owner];
    if (!kept.resource) kept = {owner.shared_from_this(), make()};
    kept.idle_since.reset();
    uses_kept_ = true;
    return static_cast<typename std::invoke_result_t<Make>::element_type&>(*kept.resource);
  }

  /// Makes all that was allocated visible to the GPU.
  Result<void> publish();
  /// The bytes taken since the last call.
  LinearAllocator::Usage take_usage();

  /// Frees what the frame used, once the GPU has finished with it.
  void rewind(Tick now, Tick cutoff);
  /// Gives back what holds nothing, and has not since `cutoff`.
  void trim(Tick cutoff);
  /// Whether a frame has used anything of it since rewind().
  [[nodiscard]] bool in_use() const;
  [[nodiscard]] bool holds_nothing() const;

  PageAllocator pages;
  StagingAllocator records;
  LinearAllocator links;
  StagingAllocator array_pages;
  LinearAllocator shared;
  ArrayStream arrays;
  StoredValues stored;
  const std::unique_ptr<CommandEncoder> encoder;
  UploadContext uploading;
  std::vector<Upload> uploads;

 private:
  struct Kept {
    std::shared_ptr<const void> owner;
    std::unique_ptr<FrameResource> resource;
    /// Nothing while the frame uses it.
    std::optional<Tick> idle_since = {};
  };

  /// Groups hold references to the host's objects, and so go as soon as a frame does without them.
  bool drops_unused_;
  std::unordered_map<const void*, Kept> kept_;
  bool uses_kept_ = false;
};

}  // namespace ferry
