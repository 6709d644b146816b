ferry_library(ferry_vulkan vulkan
  device/device.cpp device/driver_faults.cpp device/features.cpp device/functions.cpp
  device/placeholder_texture.cpp
  memory/buffer_memory.cpp memory/default_allocator.cpp
  binding/bindless_array.cpp binding/descriptor_limits.cpp binding/descriptor_pools.cpp
  binding/host_object.cpp binding/pipeline_layout.cpp binding/set_allocator.cpp
  binding/set_layout.cpp binding/set_shape.cpp binding/set_writer.cpp
  program/pipeline.cpp program/vulkan_layout.cpp
  commands/encoder.cpp commands/recorder.cpp
  block_array.cpp context.cpp)
find_package(Threads REQUIRED)
target_link_libraries(ferry_vulkan PUBLIC ferry::core PRIVATE Threads::Threads)
target_include_directories(ferry_vulkan SYSTEM PUBLIC "$<BUILD_INTERFACE:${FERRY_VULKAN_HEADERS}>")
