ferry_test(memory SOURCES linear_allocator_test.cpp slab_pool_test.cpp
  staging_allocator_test.cpp LIBRARIES ferry::core)
target_include_directories(memory_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
