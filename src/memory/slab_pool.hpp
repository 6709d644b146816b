// The CPU's memory for the parts of materials.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace ferry {

/// Keeps small blocks together, in slabs that each have one size of block. Safe on any thread, and
/// takes no other lock. The standard's pools give no memory back, and macOS has them only from
/// version 14.
class SlabPool {
 public:
  static constexpr std::size_t slab_bytes = 32U << 10;
  static constexpr std::size_t alignment = 16;
  /// A larger block comes from the heap.
  static constexpr std::size_t largest_block = 512;

  SlabPool() = default;
  SlabPool(const SlabPool&) = delete;
  SlabPool& operator=(const SlabPool&) = delete;
  /// Requires that all its blocks were freed.
  ~SlabPool();

  [[nodiscard]] void* allocate(std::size_t size);
  /// Takes the size that the block was allocated with. An empty slab goes back to the heap, unless
  /// it is the only one of its size with room.
  void free(void* block, std::size_t size);

  [[nodiscard]] std::size_t slabs() const;

 private:
  struct Slab;

  void destroy(Slab& slab);

  mutable std::mutex mutex_;
  /// For each size of block, the slabs that have room.
  std::array<std::vector<Slab*>, largest_block / alignment> with_room_;
  std::size_t slabs_ = 0;
};

/// A standard allocator for a pool that outlives its blocks. Without one, it takes from the heap.
template <class T>
struct SlabAllocator {
  using value_type = T;

  SlabAllocator() = default;
  SlabAllocator(SlabPool& from) : pool(&from) {}
  template <class Other>
  SlabAllocator(const SlabAllocator<Other>& other) : pool(other.pool) {}

  [[nodiscard]] T* allocate(std::size_t count) const {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    if (pool == nullptr) return std::allocator<T>().allocate(count);
    return static_cast<T*>(pool->allocate(count * sizeof(T)));
  }
  void deallocate(T* block, std::size_t count) const {
    if (pool == nullptr) return std::allocator<T>().deallocate(block, count);
    pool->free(block, count * sizeof(T));
  }

  bool operator==(const SlabAllocator&) const = default;

  SlabPool* pool = nullptr;
};

template <class T>
using SlabVector = std::vector<T, SlabAllocator<T>>;
template <class Key, class T>
using SlabMap = std::map<Key, T, std::less<>, SlabAllocator<std::pair<const Key, T>>>;

template <class T, class... Arguments>
std::shared_ptr<T> make_shared_in(SlabAllocator<std::byte> memory, Arguments&&... arguments) {
  return std::allocate_shared<T>(memory, std::forward<Arguments>(arguments)...);
}

}  // namespace ferry
