find_package(Threads REQUIRED)

ferry_tool_library(ferry_bench
  bench.cpp
  crew.cpp
  entries.cpp
  ferry_materials.cpp
  ferry_row.cpp
  hand/bindless.cpp
  hand/copy.cpp
  hand/dynamic.cpp
  hand/inline.cpp
  hand/material_sets.cpp
  hand/materials.cpp
  hand/merged.cpp
  hand/push.cpp
  hand/push_descriptor.cpp
  hand/setup.cpp
  hand/sparse.cpp
  hand/storage.cpp
  hand/uniform.cpp
  hand/writers.cpp
  lineup.cpp
  lit.cpp
  materials.cpp
  measure.cpp
  plan.cpp
  report.cpp
  rig.cpp
  scene_workload.cpp
  script.cpp
  selection.cpp
  turns.cpp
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
