#include "memory/slab_pool.hpp"

#include <cassert>
#include <cstdint>
#include <new>

#include "align.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace ferry {
namespace {

bool fits_a_slab(std::size_t size) { return size != 0 && size <= SlabPool::largest_block; }

std::size_t size_class_of(std::size_t size) { return (size - 1) / SlabPool::alignment; }

}  // namespace

/// The start of a slab. That is aligned to its size, so a block's address tells its slab.
struct alignas(SlabPool::alignment) SlabPool::Slab {
  struct FreeBlock {
    FreeBlock* next;
  };

  static Slab& of(void* block) {
    return *reinterpret_cast<Slab*>(reinterpret_cast<std::uintptr_t>(block) / slab_bytes *
                                    slab_bytes);
  }

  [[nodiscard]] bool is_full() const { return used == (slab_bytes - sizeof(Slab)) / block_size; }

  void* take() {
    // Without a free block, those in use are the first ones.
    void* const block = freed != nullptr
                            ? static_cast<void*>(freed)
                            : reinterpret_cast<std::byte*>(this + 1) + used * block_size;
    ASAN_UNPOISON_MEMORY_REGION(block, block_size);
    if (freed != nullptr) freed = freed->next;
    ++used;
    return block;
  }

  void give_back(void* block) {
    freed = new (block) FreeBlock{freed};
    --used;
    ASAN_POISON_MEMORY_REGION(block, block_size);
  }

  std::size_t block_size;
  /// Its index among the slabs with room, while it is one.
  std::size_t index = 0;
  std::size_t used = 0;
  FreeBlock* freed = nullptr;
};

SlabPool::~SlabPool() {
  for (const std::vector<Slab*>& slabs : with_room_) {
    for (Slab* const slab : slabs) destroy(*slab);
  }
  assert(slabs_ == 0);
}

void SlabPool::destroy(Slab& slab) {
  assert(slab.used == 0);
  ASAN_UNPOISON_MEMORY_REGION(&slab, slab_bytes);
  ::operator delete (&slab, std::align_val_t{slab_bytes});
  --slabs_;
}

void* SlabPool::allocate(std::size_t size) {
  if (!fits_a_slab(size)) return ::operator new(size);
  const std::lock_guard lock(mutex_);
  std::vector<Slab*>& slabs = with_room_[size_class_of(size)];
  if (slabs.empty()) {
    void* const memory = ::operator new (slab_bytes, std::align_val_t{slab_bytes});
    slabs.push_back(new (memory) Slab{align_up(size, alignment)});
    ASAN_POISON_MEMORY_REGION(slabs.back() + 1, slab_bytes - sizeof(Slab));
    ++slabs_;
  }
  void* const block = slabs.back()->take();
  if (slabs.back()->is_full()) slabs.pop_back();
  return block;
}

void SlabPool::free(void* block, std::size_t size) {
  if (!fits_a_slab(size)) return ::operator delete(block);
  const std::lock_guard lock(mutex_);
  std::vector<Slab*>& slabs = with_room_[size_class_of(size)];
  Slab& slab = Slab::of(block);
  if (slab.is_full()) {
    slab.index = slabs.size();
    slabs.push_back(&slab);
  }
  slab.give_back(block);
  if (slab.used != 0 || slabs.size() == 1) return;
  slabs.back()->index = slab.index;
  slabs[slab.index] = slabs.back();
  slabs.pop_back();
  destroy(slab);
}

std::size_t SlabPool::slabs() const {
  const std::lock_guard lock(mutex_);
  return slabs_;
}

}  // namespace ferry
