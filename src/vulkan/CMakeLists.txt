ferry_library(ferry_vulkan vulkan
  block_array.cpp
  command_writer.cpp
  context.cpp
  conversions.cpp
  default_allocator.cpp
  descriptor.cpp
  descriptor_limits.cpp
  descriptors.cpp
  device.cpp
  draw_lane.cpp
  driver_faults.cpp
  family.cpp
  family_plan.cpp
  family_source.cpp
  family_state.cpp
  features.cpp
  frame.cpp
  functions.cpp
  given_values.cpp
  heap.cpp
  lasting_store.cpp
  layout.cpp
  lineage.cpp
  material.cpp
  material_version.cpp
  pipeline_layout.cpp
  placeholder_texture.cpp
  pool_chain.cpp
  program.cpp
  recorder.cpp
  recording.cpp
  row_lane.cpp
  runtime.cpp
  set_contents.cpp
  set_ring.cpp
  set_shape.cpp
  set_state.cpp
  stream.cpp
  table.cpp
  table_state.cpp
  workspace.cpp)
find_package(Threads REQUIRED)
target_link_libraries(ferry_vulkan PUBLIC ferry::core PRIVATE Threads::Threads)
target_include_directories(ferry_vulkan SYSTEM PUBLIC "$<BUILD_INTERFACE:${FERRY_VULKAN_HEADERS}>")
