ferry_library(ferry_vulkan vulkan
  command_writer.cpp
  context.cpp
  default_allocator.cpp
  descriptor.cpp
  descriptor_limits.cpp
  device.cpp
  draw_lane.cpp
  driver_faults.cpp
  family.cpp
  family_state.cpp
  features.cpp
  functions.cpp
  heap.cpp
  pipeline_layout.cpp
  placeholder_texture.cpp
  pool_chain.cpp
  program.cpp
  recorder.cpp
  recording.cpp
  runtime.cpp
  set_ring.cpp
  set_state.cpp
  stream.cpp
  workspace.cpp)
find_package(Threads REQUIRED)
target_link_libraries(ferry_vulkan PUBLIC ferry::core PRIVATE Threads::Threads)
target_include_directories(ferry_vulkan SYSTEM PUBLIC "${FERRY_VULKAN_HEADERS}")
