find_package(Threads REQUIRED)

ferry_tool_library(ferry_bench
  crew.cpp
  lit.cpp
  materials.cpp
  plan.cpp
  report.cpp
  scene_workload.cpp
  script.cpp
  selection.cpp
  turns.cpp
  vulkan/bench.cpp
  vulkan/entries.cpp
  vulkan/ferry_materials.cpp
  vulkan/ferry_row.cpp
  vulkan/hand/bindless.cpp
  vulkan/hand/copy.cpp
  vulkan/hand/dynamic.cpp
  vulkan/hand/inline.cpp
  vulkan/hand/material_sets.cpp
  vulkan/hand/materials.cpp
  vulkan/hand/merged.cpp
  vulkan/hand/push.cpp
  vulkan/hand/push_descriptor.cpp
  vulkan/hand/setup.cpp
  vulkan/hand/sparse.cpp
  vulkan/hand/storage.cpp
  vulkan/hand/uniform.cpp
  vulkan/hand/writers.cpp
  vulkan/lineup.cpp
  vulkan/measure.cpp
  vulkan/rig.cpp
  workload.cpp)
target_link_libraries(ferry_bench
  PUBLIC ferry_host glm::glm
  PRIVATE ferry_scene fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
ferry_embed_shaders(ferry_bench NAME bench_shaders SHADERS
  shaders/color.frag shaders/plain.vert shaders/push.vert shaders/storage.vert
  shaders/loose.vert shaders/loose_storage.vert shaders/packed.vert
  shaders/lit.vert shaders/lit_push.vert shaders/lit_bindless.vert
  shaders/lit.frag shaders/lit_push.frag shaders/lit_bindless.frag
  shaders/surface64.frag shaders/surface128.frag shaders/surface192.frag shaders/surface256.frag)

if(TARGET ferry_wgpu)
  ferry_tool_library(ferry_bench_webgpu
    webgpu/bench.cpp webgpu/ferry_rows.cpp webgpu/hand.cpp webgpu/rig.cpp)
  target_link_libraries(ferry_bench_webgpu PRIVATE ferry_bench ferry::webgpu ferry_wgpu fmt::fmt)
endif()
