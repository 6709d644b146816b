cmake_minimum_required(VERSION 3.22)
project(ferry_culling LANGUAGES CXX)

if(NOT TARGET ferry::vulkan)
  find_package(ferry REQUIRED COMPONENTS vulkan)
endif()
find_package(Vulkan REQUIRED)
find_package(glm REQUIRED)

add_executable(culling main.cpp ../quickstart/host.cpp)
target_link_libraries(culling PRIVATE ferry::vulkan Vulkan::Vulkan glm::glm)
ferry_embed_shaders(culling NAME shaders SHADERS cull.comp tile.vert tile.frag)
