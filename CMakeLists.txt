cmake_minimum_required(VERSION 3.22)
project(ferry VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Carries C++ structs to shaders")

option(FERRY_BUILD_PROGRAM "Build the ferry program" ${PROJECT_IS_TOP_LEVEL})
option(FERRY_BUILD_TESTS "Build the tests and examples (needs the program)" ${PROJECT_IS_TOP_LEVEL})
option(FERRY_WARNINGS_AS_ERRORS "Fail the build on a warning in ferry's own code" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/FerryApis.cmake)
include(cmake/FerryWarnings.cmake)
include(cmake/FerryShaders.cmake)

add_subdirectory(src)
add_subdirectory(tools/shader/generator EXCLUDE_FROM_ALL)
if(FERRY_BUILD_PROGRAM)
  add_subdirectory(tools)
endif()
if(FERRY_BUILD_PROGRAM AND FERRY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
