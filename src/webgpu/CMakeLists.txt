ferry_library(ferry_webgpu webgpu
  block_array.cpp
  context.cpp
  device.cpp
  family.cpp
  family_entries.cpp
  family_source.cpp
  family_state.cpp
  family_wgsl.cpp
  frame.cpp
  given_values.cpp
  group_contents.cpp
  heap.cpp
  material.cpp
  pass_writer.cpp
  pipeline.cpp
  program.cpp
  recorder.cpp
  recording.cpp
  resources.cpp
  slot_store.cpp
  table_state.cpp
  texture_types.cpp)
# The host links its own WebGPU. Emscripten has the header on its path.
target_link_libraries(ferry_webgpu PUBLIC ferry::core)
if(NOT EMSCRIPTEN)
  target_include_directories(ferry_webgpu SYSTEM PUBLIC "$<BUILD_INTERFACE:${FERRY_WEBGPU_HEADERS}>")
endif()
