cmake_minimum_required(VERSION 3.22)
project(ferry_c_example LANGUAGES C)

if(NOT TARGET ferry::c) # it is there if this is a part of ferry's own build
  find_package(ferry 0.1 REQUIRED COMPONENTS c)
endif()
find_package(Vulkan REQUIRED)

add_executable(c_tiles main.c ../host/host.c)
set_target_properties(c_tiles PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(c_tiles PRIVATE ferry::c Vulkan::Vulkan)
ferry_embed_shaders(c_tiles NAME shaders SHADERS tile.vert tile.frag)
