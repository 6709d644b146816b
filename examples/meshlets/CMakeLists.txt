cmake_minimum_required(VERSION 3.22)
project(ferry_meshlets LANGUAGES C CXX)

if(NOT TARGET ferry::vulkan)
  find_package(ferry REQUIRED COMPONENTS vulkan)
endif()
if(NOT TARGET example_host)
  add_subdirectory(../host host) # it stands in for your renderer
endif()
find_package(glm REQUIRED)

add_executable(meshlets main.cpp)
target_link_libraries(meshlets PRIVATE ferry::vulkan example_host glm::glm)
ferry_embed_shaders(meshlets NAME shaders TARGET_ENV vulkan1.2
  SHADERS ball.task ball.mesh ball.frag)
