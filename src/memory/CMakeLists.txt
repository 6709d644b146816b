target_sources(ferry_core PRIVATE deletion_queue.cpp linear_allocator.cpp slot_allocator.cpp)
