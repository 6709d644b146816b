cmake_minimum_required(VERSION 3.22)
project(ferry_engine LANGUAGES C CXX)

# The Vulkan set-up is that of examples/renderer, which brings ferry, volk and VMA.
if(NOT TARGET renderer)
  add_subdirectory(../renderer renderer EXCLUDE_FROM_ALL)
endif()
if(NOT TARGET ferry::vulkan) # a package's targets are seen only in the folder that found it
  find_package(ferry REQUIRED COMPONENTS vulkan)
endif()
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt CONFIG QUIET) # glslang's package needs it, and does not look for it
find_package(glslang CONFIG REQUIRED)

# The game is built without ferry's headers or Vulkan's.
add_library(engine_game STATIC game.cpp)
target_compile_features(engine_game PUBLIC cxx_std_20)
target_link_libraries(engine_game PRIVATE Threads::Threads)

add_library(engine_glsl STATIC glsl.cpp)
target_link_libraries(engine_glsl PUBLIC ferry::core
  PRIVATE glslang::SPIRV glslang::glslang-default-resource-limits)

add_executable(engine main.cpp ferry_renderer.cpp material_file.cpp textures.cpp
  ../renderer/engine.cpp)
target_link_libraries(engine PRIVATE
  engine_game engine_glsl ferry::vulkan renderer_host renderer_vma nlohmann_json::nlohmann_json)
ferry_embed_shaders(engine NAME shaders SHADERS ../renderer/backdrop.vert ../renderer/colour.frag)
