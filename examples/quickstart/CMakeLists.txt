cmake_minimum_required(VERSION 3.22)
project(ferry_quickstart LANGUAGES CXX)

# In a project of your own, this is wherever you keep ferry.
if(NOT TARGET ferry::vulkan)
  add_subdirectory(../.. ferry)
endif()
find_package(Vulkan REQUIRED)
find_package(glm REQUIRED)

add_executable(quickstart main.cpp host.cpp)
target_link_libraries(quickstart PRIVATE ferry::vulkan Vulkan::Vulkan glm::glm)
ferry_embed_shaders(quickstart NAME shaders SHADERS tile.vert tile.frag)
