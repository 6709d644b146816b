# Most of a build is spent on the standard headers and GoogleTest's, so they are precompiled; but
# not under a compiler cache, which that would defeat.
include(CMakeDependentOption)
cmake_dependent_option(FERRY_PRECOMPILE "Precompile other libraries' headers" ON
  "NOT CMAKE_CXX_COMPILER_LAUNCHER" OFF)

# ferry_precompile(<target> [<header>...]) precompiles the usual standard headers, and those given.
function(ferry_precompile target)
  if(FERRY_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <functional> <map> <memory>
      <mutex> <optional> <span> <string> <unordered_map> <variant> <vector> ${ARGN})
  endif()
endfunction()

# Has <target> use what <owner> precompiled. They need the same compiler flags.
function(ferry_precompile_from target owner)
  if(FERRY_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()

# A target with no code, to own precompiled headers.
function(ferry_header_owner target)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp" CONTENT "")
  add_library(${target} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  ferry_strict(${target})
  ferry_precompile(${target} <chrono> <filesystem> <random> <sstream> ${ARGN})
endfunction()
