cmake_minimum_required(VERSION 3.22)
project(ferry_renderer LANGUAGES C CXX)

if(TARGET ferry::vulkan)
  # This is a part of ferry's own build.
elseif(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/../../CMakeLists.txt")
  add_subdirectory(../.. ferry)
else()
  find_package(ferry REQUIRED COMPONENTS vulkan) # this is the installed copy of the example
endif()
find_package(glm REQUIRED)
find_path(VOLK_HEADERS volk.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include include/volk REQUIRED)
find_path(VMA_HEADERS vk_mem_alloc.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include/vma vma REQUIRED)

# volk and VMA are headers, and one file of a program holds the code of each.
file(CONFIGURE OUTPUT volk.cpp CONTENT "#define VOLK_IMPLEMENTATION\n#include <volk.h>\n")
add_library(renderer_volk STATIC "${CMAKE_CURRENT_BINARY_DIR}/volk.cpp")
target_include_directories(renderer_volk SYSTEM PUBLIC "${VOLK_HEADERS}" "${FERRY_VULKAN_HEADERS}")
target_link_libraries(renderer_volk PRIVATE ${CMAKE_DL_LIBS})

file(CONFIGURE OUTPUT vma.cpp CONTENT "#define VMA_IMPLEMENTATION\n#include <vk_mem_alloc.h>\n")
add_library(renderer_vma STATIC "${CMAKE_CURRENT_BINARY_DIR}/vma.cpp")
target_compile_features(renderer_vma PRIVATE cxx_std_20)
target_compile_definitions(renderer_vma PRIVATE VMA_STATIC_VULKAN_FUNCTIONS=0)
target_include_directories(renderer_vma SYSTEM PUBLIC "${VMA_HEADERS}" "${FERRY_VULKAN_HEADERS}")

add_library(renderer_host STATIC ../host/host.c)
target_compile_definitions(renderer_host PUBLIC HOST_USES_VOLK)
target_link_libraries(renderer_host PUBLIC renderer_volk)

add_executable(renderer main.cpp engine.cpp engine.hpp sprites.hpp sprites_before.cpp sprites_after.cpp)
target_link_libraries(renderer PRIVATE ferry::vulkan renderer_host renderer_vma glm::glm)
ferry_embed_shaders(renderer NAME shaders SHADERS backdrop.vert colour.frag sprite.vert)
if(NOT MSVC)
  target_compile_options(renderer PRIVATE -fno-exceptions -fno-rtti)
endif()
