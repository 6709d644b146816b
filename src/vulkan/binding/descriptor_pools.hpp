#pragma once

#include <span>
#include <vector>

#include "vulkan/binding/set_layout.hpp"
#include "vulkan/memory/buffer_memory.hpp"

namespace ferry::vk {

/// Descriptor pools for sets of one layout. They can't fragment, since all their sets are alike and
/// none is freed alone. It counts sets itself, since a driver may let a pool overflow unnoticed.
class DescriptorPools {
 public:
  /// If `pages` is not null, its spare memory gives way for a pool.
  DescriptorPools(const DescriptorSetLayout& layout, BufferMemory& memory,
                  const PageAllocator* pages)
      : layout_(layout), memory_(memory), pages_(pages) {}
  DescriptorPools(const DescriptorPools&) = delete;
  DescriptorPools& operator=(const DescriptorPools&) = delete;
  ~DescriptorPools() { clear(); }

  /// Appends at least one new set to `sets`, and more at a time as it has handed out more.
  Result<void> allocate(std::vector<VkDescriptorSet>& sets);
  /// Frees all sets, and keeps the pools.
  void reset();
  /// Frees all sets and pools.
  void clear();

  /// Whether `sets` would leave most of the room in its pools unused.
  [[nodiscard]] bool is_oversized_for(std::size_t sets) const;

 private:
  struct Pool {
    DescriptorPool pool;
    std::uint32_t capacity = 0;
    std::uint32_t allocated = 0;
    /// The driver said so, whatever the count says.
    bool full = false;
  };

  Result<void> add_pool();
  void forget_sets();

  const DescriptorSetLayout& layout_;
  BufferMemory& memory_;
  const PageAllocator* pages_;
  std::vector<Pool> pools_;
  /// The pools before this one are full.
  std::size_t current_ = 0;
  std::uint32_t allocated_ = 0;
};

}  // namespace ferry::vk
