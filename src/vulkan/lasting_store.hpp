#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <variant>

#include "memory/slot_pool.hpp"
#include "vulkan/material_rows.hpp"
#include "vulkan/pool_chain.hpp"
#include "vulkan/set_contents.hpp"
#include "vulkan/supply.hpp"

namespace ferry::vk {

/// Makes the slots, pages and descriptor sets of materials, tables and arrays. When the last
/// pointer to one goes, it is recycled as soon as its last frame has finished. Each keeps the store
/// alive. Safe on any thread.
class LastingStore : public std::enable_shared_from_this<LastingStore> {
 public:
  LastingStore(std::shared_ptr<Heap> heap, const MemoryOptions& options);
  LastingStore(const LastingStore&) = delete;
  LastingStore& operator=(const LastingStore&) = delete;
  ~LastingStore();

  /// `release_spare` is called, with no lock held, before the store gives up on memory.
  void on_shortage(std::function<void()> release_spare) {
    release_spare_ = std::move(release_spare);
  }

  [[nodiscard]] const Heap& heap() const { return *heap_; }
  /// For a table or a material's version: never 0, and never the same twice.
  std::uint64_t next_id() { return ++last_id_; }
  [[nodiscard]] std::uint64_t set_writes() const { return set_writes_; }
  [[nodiscard]] std::uint64_t abandoned_frames() const { return abandoned_frames_; }

  /// A slot that holds `bytes`, visible to the GPU, and aligned for any descriptor.
  Result<std::shared_ptr<const BufferSlot>> slot(std::span<const std::byte> bytes);
  Result<std::shared_ptr<const OwnPage>> page(std::uint32_t size, MemoryUse use,
                                              std::string_view name);
  /// The same for one that its owner can do without: null if there is no room as things are.
  std::shared_ptr<const OwnPage> spare_page(std::uint32_t size, MemoryUse use,
                                            std::string_view name);
  /// Has trim() cover `spare` for as long as it lives.
  void watch(std::weak_ptr<SpareMemory> spare);
  /// A set for the host, which holds whatever it held before.
  Result<std::shared_ptr<const PooledSet>> set(const std::shared_ptr<const Layout>& layout);
  /// A set that holds `contents`, and that only the owners of `readers` can bind. Once they are all
  /// gone, the layout's pools go too, whoever still has its sets.
  Result<std::shared_ptr<const PooledSet>> set(const std::shared_ptr<const Layout>& layout,
                                               SetContents& contents,
                                               const std::weak_ptr<const void>& readers);
  /// A row that goes to `home` in the end.
  std::shared_ptr<const MaterialRow> row(std::shared_ptr<MaterialRows> home, std::uint32_t index,
                                         std::uint32_t generation);
  /// For what its owner frees itself. Use it with no lock of the runtime's held.
  [[nodiscard]] Supply supply(std::string_view page_name) const {
    return {*heap_, page_name, release_spare_};
  }

  /// Recycles what `finished` was the last to use.
  void begin_frame(FrameNumber number, FrameNumber finished, Tick now);
  /// Says that the newest frame has used nothing so far.
  void abandon_frame();
  /// Gives back pages and pools that have been empty since before `cutoff`.
  void trim(Tick cutoff);
  [[nodiscard]] bool has_finished(FrameNumber frame) const;
  [[nodiscard]] Tick now() const;

 private:
  /// The sets of one layout.
  struct Recycler {
    Recycler(std::shared_ptr<const Layout> of, Supply& supply)
        : layout(std::move(of)), pools(*layout, supply) {}

    std::shared_ptr<const Layout> layout;
    PoolChain pools;
    std::vector<VkDescriptorSet> free;
    std::size_t in_use = 0;
    Tick last_freed = 0;
    /// Nothing for the host's sets.
    std::optional<std::weak_ptr<const void>> readers;
    /// The newest frame when the readers were found gone.
    std::optional<FrameNumber> last_read;
  };

  struct RetiredSet {
    const Layout* layout;
    VkDescriptorSet handle;
  };
  struct RetiredRow {
    std::shared_ptr<MaterialRows> home;
    std::uint32_t index;
  };
  using Retired = std::variant<Placement, const Page*, RetiredSet, RetiredRow>;

  template <class Make>
  std::invoke_result_t<Make> with_retry(Make make);
  /// Shares a new `Object`, and retires `what` when the last pointer to it goes.
  template <class Object, class... Parts>
  std::shared_ptr<const Object> share(const Retired& what, Parts... parts);
  void retire(const Retired& what, FrameNumber last_use);
  /// These three require the lock.
  void recycle(const Retired& what);
  Result<VkDescriptorSet> take_set(const std::shared_ptr<const Layout>& layout,
                                   const std::weak_ptr<const void>* readers);
  void recycle_finished();

  std::shared_ptr<Heap> heap_;
  MemoryOptions options_;
  std::function<void()> release_spare_;
  std::atomic<std::uint64_t> last_id_ = 0;
  std::atomic<std::uint64_t> set_writes_ = 0;
  std::atomic<std::uint64_t> abandoned_frames_ = 0;

  /// Is taken before the other.
  std::mutex spares_mutex_;
  std::vector<std::weak_ptr<SpareMemory>> spares_;

  mutable std::mutex mutex_;
  Supply supply_;
  SlotPool slots_;
  std::unordered_map<const Layout*, Recycler> recyclers_;
  std::multimap<FrameNumber, Retired> retired_;
  FrameNumber newest_ = INT64_MIN;
  /// The frame that was begun before it.
  FrameNumber previous_ = INT64_MIN;
  FrameNumber finished_ = INT64_MIN;
  Tick now_ = 0;
};

}  // namespace ferry::vk
