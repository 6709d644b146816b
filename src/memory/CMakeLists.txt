target_sources(ferry_core PRIVATE deletion_queue.cpp linear_allocator.cpp slab_pool.cpp
  slot_allocator.cpp staging_allocator.cpp)
