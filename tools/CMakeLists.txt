find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)
find_package(draco REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(ferry_gltf_libraries INTERFACE)
target_link_libraries(ferry_gltf_libraries INTERFACE
  TinyGLTF::TinyGLTF draco::draco meshoptimizer::meshoptimizer)
# Debian's Draco exports its own copies of stb and tinygltf, and that tinygltf's structs have another
# layout. The library that is loaded first serves our calls, so Draco must come after those two.
# CMake keeps the order above, but would move stb to the end for Dear ImGui.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(JOIN stb_LINK_LIBRARIES "," stb_files)
  target_link_options(ferry_gltf_libraries INTERFACE
    "LINKER:--push-state,--no-as-needed,${stb_files},--pop-state")
endif()

find_package(glfw3 3.3 QUIET)
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui>=1.86)
cmake_dependent_option(FERRY_VIEWER "Build `ferry view`" ON "glfw3_FOUND;imgui_FOUND" OFF)
if(NOT glfw3_FOUND OR NOT imgui_FOUND)
  message(NOTICE "ferry: `ferry view` is left out, since it needs GLFW 3.3 and Dear ImGui 1.86 "
    "(Debian: libglfw3-dev libimgui-dev)")
endif()

# One part of the program. Its headers are included as "part/file.hpp".
function(ferry_tool_library target)
  add_library(${target} STATIC ${ARGN})
  ferry_strict(${target})
  ferry_unity(${target})
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/tools")
endfunction()

add_subdirectory(gpu)
add_subdirectory(host)
if(FERRY_WEBGPU AND FERRY_WGPU_LIBRARY)
  add_subdirectory(wgpu)
endif()
add_subdirectory(scene)
add_subdirectory(render)
add_subdirectory(bench)
add_subdirectory(doctor)
add_subdirectory(shader)
if(FERRY_VIEWER)
  add_subdirectory(view)
endif()
add_subdirectory(cli)
