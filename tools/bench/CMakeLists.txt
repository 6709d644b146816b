find_package(Threads REQUIRED)

ferry_tool_library(ferry_bench
  c_scene.cpp
  crew.cpp
  lit.cpp
  materials.cpp
  plan.cpp
  reloads.cpp
  report.cpp
  run.cpp
  scene_workload.cpp
  script.cpp
  selection.cpp
  shaders.cpp
  turns.cpp
  vulkan/bench.cpp
  vulkan/c_row.cpp
  vulkan/entries.cpp
  vulkan/ferry_materials.cpp
  vulkan/ferry_row.cpp
  vulkan/hand/bindless.cpp
  vulkan/hand/copy.cpp
  vulkan/hand/dispatches.cpp
  vulkan/hand/dynamic.cpp
  vulkan/hand/inline.cpp
  vulkan/hand/material_sets.cpp
  vulkan/hand/materials.cpp
  vulkan/hand/merged.cpp
  vulkan/hand/push.cpp
  vulkan/hand/push_descriptor.cpp
  vulkan/hand/setup.cpp
  vulkan/hand/skinned.cpp
  vulkan/hand/sparse.cpp
  vulkan/hand/storage.cpp
  vulkan/hand/uniform.cpp
  vulkan/lineup.cpp
  vulkan/measure.cpp
  vulkan/rig.cpp
  vulkan/shadow_maps.cpp
  workload.cpp
  writers.cpp)
target_link_libraries(ferry_bench
  PUBLIC ferry_host glm::glm
  PRIVATE ferry_scene fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
# ferry's loops get an inlining budget of their own, and measured_recording() stays a function.
set_source_files_properties(vulkan/c_row.cpp vulkan/ferry_row.cpp webgpu/ferry_rows.cpp turns.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
ferry_embed_shaders(ferry_bench NAME bench_shaders SHADERS
  shaders/color.frag shaders/cover.vert shaders/depth_bits.frag
  shaders/loose.vert shaders/loose_storage.vert shaders/packed.vert
  shaders/surface64.frag shaders/surface128.frag shaders/surface192.frag shaders/surface256.frag)
foreach(path uniform push storage bindless linked sdl)
  ferry_embed_shaders(ferry_bench NAME ${path}_shaders DEFINITIONS PATH_${path} SHADERS
    shaders/plain.vert shaders/lit.vert shaders/lit.frag shaders/textured.frag shaders/job.comp
    shaders/skinned.vert shaders/shadow.vert)
endforeach()

# SDL is loaded at run time, so only its headers are needed here, and the program starts without it.
find_package(SDL3 3.4 QUIET CONFIG HINTS "${FERRY_CONDA_PREFIX}")
if(UNIX AND TARGET SDL3::SDL3-shared)
  # A copy, so that nothing else in that prefix is found in place of the system's.
  get_target_property(sdl_includes SDL3::Headers INTERFACE_INCLUDE_DIRECTORIES)
  list(GET sdl_includes 0 sdl_include)
  file(COPY "${sdl_include}/SDL3" DESTINATION "${CMAKE_CURRENT_BINARY_DIR}/sdl")
  target_include_directories(ferry_bench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/sdl")
  target_sources(ferry_bench PRIVATE sdl/device.cpp sdl/row.cpp)
  target_compile_definitions(ferry_bench
    PRIVATE FERRY_SDL_NAME="$<TARGET_SONAME_FILE_NAME:SDL3::SDL3-shared>"
    INTERFACE FERRY_BENCH_HAS_SDL)
  target_link_libraries(ferry_bench PRIVATE ${CMAKE_DL_LIBS})
  # The program looks for this link beside itself, so that it names no path of the build machine.
  get_target_property(sdl_library SDL3::SDL3-shared LOCATION)
  cmake_path(GET sdl_library PARENT_PATH sdl_folder)
  file(CREATE_LINK "${sdl_folder}" "${PROJECT_BINARY_DIR}/sdl" SYMBOLIC)
else()
  target_sources(ferry_bench PRIVATE sdl/no_sdl.cpp)
endif()

if(TARGET ferry_wgpu)
  ferry_tool_library(ferry_bench_webgpu
    webgpu/bench.cpp
    webgpu/c_row.cpp
    webgpu/entries.cpp
    webgpu/ferry_rows.cpp
    webgpu/hand/dispatches.cpp
    webgpu/hand/materials.cpp webgpu/hand/merged.cpp
    webgpu/hand/objects.cpp
    webgpu/hand/setup.cpp
    webgpu/hand/sparse.cpp
    webgpu/hand/wgsl.cpp
    webgpu/rig.cpp
    webgpu/shaders.cpp)
  target_link_libraries(ferry_bench_webgpu PRIVATE ferry_bench ferry::webgpu ferry_wgpu fmt::fmt)
  target_link_libraries(ferry_bench PRIVATE ferry::c_webgpu wgpu_native)
else()
  target_link_libraries(ferry_bench PRIVATE ferry::c)
endif()
