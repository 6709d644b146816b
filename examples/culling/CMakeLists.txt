cmake_minimum_required(VERSION 3.22)
project(ferry_culling LANGUAGES C CXX)

if(NOT TARGET ferry::vulkan)
  find_package(ferry REQUIRED COMPONENTS vulkan)
endif()
if(NOT TARGET example_host)
  add_subdirectory(../host host) # it stands in for your renderer
endif()
find_package(glm REQUIRED)

add_executable(culling main.cpp)
target_link_libraries(culling PRIVATE ferry::vulkan example_host glm::glm)
ferry_embed_shaders(culling NAME shaders SHADERS cull.comp tile.vert tile.frag)
