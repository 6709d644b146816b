ferry_tool_library(ferry_bench
  bench.cpp
  ferry_row.cpp
  hand/copy.cpp
  hand/dynamic.cpp
  hand/push.cpp
  hand/setup.cpp
  hand/storage.cpp
  hand/uniform.cpp
  lineup.cpp
  measure.cpp
  report.cpp
  rig.cpp
  scene_workload.cpp
  workload.cpp)
target_link_libraries(ferry_bench
  PUBLIC ferry_gpu glm::glm
  PRIVATE ferry::vulkan ferry_scene fmt::fmt nlohmann_json::nlohmann_json)
ferry_embed_shaders(ferry_bench NAME bench_shaders SHADERS
  shaders/color.frag shaders/plain.vert shaders/push.vert shaders/storage.vert)
