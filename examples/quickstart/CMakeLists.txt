cmake_minimum_required(VERSION 3.22)
project(ferry_quickstart LANGUAGES C CXX)

# Three ways to get ferry. A project of your own needs one.
set(FERRY_FROM folder CACHE STRING "folder (FERRY_FOLDER), git (FERRY_URL, FERRY_TAG) or package")
set(FERRY_FOLDER ../.. CACHE STRING "Where ferry's source is")
if(TARGET ferry::vulkan)
  # This is a part of ferry's own build.
elseif(FERRY_FROM STREQUAL package)
  find_package(ferry 0.1 REQUIRED COMPONENTS vulkan)
elseif(FERRY_FROM STREQUAL git)
  include(FetchContent)
  FetchContent_Declare(ferry GIT_REPOSITORY "${FERRY_URL}" GIT_TAG "${FERRY_TAG}")
  FetchContent_MakeAvailable(ferry)
else()
  add_subdirectory("${FERRY_FOLDER}" ferry-build)
endif()

if(NOT TARGET example_host)
  add_subdirectory(../host host) # it stands in for your renderer
endif()
find_package(glm REQUIRED)

add_executable(quickstart main.cpp)
target_link_libraries(quickstart PRIVATE ferry::vulkan example_host glm::glm)
ferry_embed_shaders(quickstart NAME shaders SHADERS tile.vert tile.frag)
