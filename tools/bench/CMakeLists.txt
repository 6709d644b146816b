ferry_tool_library(ferry_bench
  bench.cpp
  ferry_materials.cpp
  ferry_row.cpp
  hand/copy.cpp
  hand/dynamic.cpp
  hand/inline.cpp
  hand/materials.cpp
  hand/push.cpp
  hand/push_descriptor.cpp
  hand/setup.cpp
  hand/storage.cpp
  hand/uniform.cpp
  lineup.cpp
  materials.cpp
  measure.cpp
  plan.cpp
  report.cpp
  rig.cpp
  scene_workload.cpp
  selection.cpp
  turns.cpp
  workload.cpp)
target_link_libraries(ferry_bench
  PUBLIC ferry_host glm::glm
  PRIVATE ferry_scene fmt::fmt nlohmann_json::nlohmann_json)
ferry_embed_shaders(ferry_bench NAME bench_shaders SHADERS
  shaders/color.frag shaders/plain.vert shaders/push.vert shaders/storage.vert
  shaders/surface64.frag shaders/surface128.frag shaders/surface192.frag shaders/surface256.frag)

if(TARGET ferry_wgpu)
  ferry_tool_library(ferry_bench_webgpu
    webgpu/bench.cpp webgpu/ferry_rows.cpp webgpu/hand.cpp webgpu/rig.cpp)
  target_link_libraries(ferry_bench_webgpu PRIVATE ferry_bench ferry::webgpu ferry_wgpu fmt::fmt)
endif()
