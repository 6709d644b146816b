# Configure with emcmake, and serve the folder `site` of the build.
cmake_minimum_required(VERSION 3.22)
project(ferry_web LANGUAGES CXX)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "This example runs in a browser: configure it with `emcmake cmake`")
endif()

# In a project of your own, this is wherever you keep ferry. Linking ferry::webgpu also gives a target
# Emscripten's WebGPU: the emdawnwebgpu port, or -sUSE_WEBGPU before version 4.0.10.
add_subdirectory(../.. ferry EXCLUDE_FROM_ALL)

# A copy of GLM, since the folder that holds it may also hold the machine's own C library.
find_path(GLM_HEADERS glm/glm.hpp PATHS /usr/include /usr/local/include /opt/homebrew/include
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY "${GLM_HEADERS}/glm/" DESTINATION include/glm)
add_library(web_glm INTERFACE)
target_include_directories(web_glm SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/include")

add_executable(galaxy browser.cpp galaxy.cpp recipe.cpp renderer.cpp)
target_link_libraries(galaxy PRIVATE ferry::webgpu web_glm embind)
target_link_options(galaxy PRIVATE -sALLOW_MEMORY_GROWTH -sEXPORT_ES6 -sENVIRONMENT=web --no-entry)
set_target_properties(galaxy PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/site")
foreach(file index.html page.js)
  configure_file(${file} "${CMAKE_BINARY_DIR}/site/${file}" COPYONLY)
endforeach()
