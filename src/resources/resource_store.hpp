#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "memory/deletion_queue.hpp"
#include "memory/slot_allocator.hpp"
#include "resources/backend.hpp"

namespace ferry {

/// A page with one owner, and the newest frame that uses it. Any thread may raise that.
class LastingPage {
 public:
  LastingPage(DeviceMemory& memory, const Page& made) : page(made), memory_(memory) {}
  LastingPage(const LastingPage&) = delete;
  LastingPage& operator=(const LastingPage&) = delete;
  ~LastingPage() { memory_.destroy_page(page); }

  void use_in(FrameNumber frame) const {
    FrameNumber seen = last_use();
    while (seen < frame &&
           !last_use_.compare_exchange_weak(seen, frame, std::memory_order_relaxed)) {
    }
  }
  [[nodiscard]] FrameNumber last_use() const { return last_use_.load(std::memory_order_relaxed); }

  const Page& page;

 private:
  DeviceMemory& memory_;
  mutable std::atomic<FrameNumber> last_use_ = INT64_MIN;
};

/// Memory that its owner keeps only for speed.
class SpareMemory {
 public:
  /// Gives back what has not been used since `cutoff`.
  virtual void trim(Tick cutoff) = 0;

 protected:
  ~SpareMemory() = default;
};

/// The memory of what outlives a frame: materials, tables, lists and arrays. Safe on any thread.
///
/// What the host holds keeps the store alive. What waits in its deletion queue must not, so the
/// parts of a material only refer to it.
class ResourceStore : public std::enable_shared_from_this<ResourceStore> {
 public:
  ResourceStore(std::shared_ptr<Backend> backend, const MemoryOptions& options);

  /// `release_spare` is called, with none of the store's locks held, before it gives up on memory.
  void on_shortage(std::function<void()> release_spare) {
    release_spare_ = std::move(release_spare);
  }

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] SlabAllocator<std::byte> material_memory() const {
    return backend_->material_memory();
  }
  [[nodiscard]] DeletionQueue& deletions() { return deletions_; }
  /// For its `with_retry()`, and for pages that their owner frees itself.
  [[nodiscard]] PageAllocator& pages() { return pages_; }
  /// Never 0, and never the same twice.
  std::uint64_t next_id() { return ++last_id_; }
  [[nodiscard]] Tick now() const { return now_; }

  /// A pointer to `object` for the host's handles. When its last copy goes, the object waits in the
  /// deletion queue. With `by_host`, the host uses the object out of ferry's sight.
  template <class T>
  std::shared_ptr<T> share(std::shared_ptr<T> object, bool by_host = false) {
    T* const pointer = object.get();
    return {pointer, [store = shared_from_this(), owned = std::move(object), by_host,
                      born = deletions_.now()](T* dropped) mutable {
              store->deletions_.retire(std::move(owned),
                                       {born, by_host ? INT64_MAX : last_use_of(dropped), by_host});
              store.reset();
            }};
  }

  /// A slot that holds `bytes`, aligned for any descriptor. It is freed as soon as it is dropped.
  Result<std::shared_ptr<const Placement>> create_slot(std::span<const std::byte> bytes);

  /// A shared page. With `tries_once`, no other memory gives way for it.
  Result<std::shared_ptr<const LastingPage>> create_page(std::uint32_t size, PageUse use,
                                                         std::string_view name,
                                                         bool tries_once = false);

  /// Has trim() cover `spare` for as long as it lives.
  void watch(std::weak_ptr<SpareMemory> spare);
  /// Gives back what has been idle since before `cutoff`.
  void trim(Tick cutoff);
  /// Says that another frame has begun, from which on what is freed counts as idle.
  void advance(Tick now) {
    now_ = now;
    backend_->advance(now);
  }

 private:
  struct HeldSlot;

  static FrameNumber last_use_of(const LastingPage* page) { return page->last_use(); }
  static FrameNumber last_use_of(const void* /*other*/) { return INT64_MAX; }

  std::shared_ptr<Backend> backend_;
  MemoryOptions options_;
  std::function<void()> release_spare_;
  PageAllocator pages_;
  std::atomic<std::uint64_t> last_id_ = 0;
  std::atomic<Tick> now_ = 0;

  std::mutex spares_mutex_;
  std::vector<std::weak_ptr<SpareMemory>> spares_;

  std::mutex slots_mutex_;
  /// It tries once, since it runs under the lock that giving way takes.
  PageAllocator slot_pages_;
  SlotAllocator slots_;

  /// It is last, so that what it still holds goes before all that it refers to.
  DeletionQueue deletions_;
};

}  // namespace ferry
