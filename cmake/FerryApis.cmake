# Finds the headers of each graphics API. A side of the library is built if its headers are there.
if(PROJECT_IS_TOP_LEVEL)
  set(FERRY_CONDA_PREFIX "${PROJECT_SOURCE_DIR}/build/env" CACHE PATH
    "Where environment.yml is installed, for wgpu-native and the current lavapipe and layers")
  # Copies, so that nothing else in that prefix is found in place of the system's.
  if(NOT EMSCRIPTEN AND EXISTS "${FERRY_CONDA_PREFIX}/include/wgpu.h")
    set(ferry_wgpu_folder "${PROJECT_BINARY_DIR}/wgpu")
    file(GLOB wgpu_library "${FERRY_CONDA_PREFIX}/lib/libwgpu_native.*")
    file(COPY "${FERRY_CONDA_PREFIX}/include/webgpu.h" "${FERRY_CONDA_PREFIX}/include/wgpu.h"
      ${wgpu_library} DESTINATION "${ferry_wgpu_folder}")
  endif()
endif()

# Emscripten gets webgpu.h from a flag. Version 4.0.10 brought the port, and 4.0.18 dropped the
# setting. Their headers differ, so the flag also reaches whatever links ferry.
if(EMSCRIPTEN)
  set(ferry_flag --use-port=emdawnwebgpu)
  if(EMSCRIPTEN_VERSION VERSION_LESS 4.0.10)
    set(ferry_flag -sUSE_WEBGPU)
  endif()
  set(FERRY_EMSCRIPTEN_WEBGPU "${ferry_flag}" CACHE STRING
    "--use-port=emdawnwebgpu, --use-port=PATH for a copy of that port, or -sUSE_WEBGPU")
  # A setting is for the linker alone, and the compiler would warn of it.
  string(REGEX REPLACE "^-s.*" "" ferry_webgpu_compile_flag "${FERRY_EMSCRIPTEN_WEBGPU}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/FerryApiHeaders.cmake")
find_path(FERRY_SPIRV_HEADERS spirv/unified1/spirv.hpp11 HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
find_library(FERRY_WGPU_LIBRARY wgpu_native HINTS ${ferry_wgpu_folder}
  DOC "The shared library of wgpu-native or of Dawn, for the program and the tests")

include(CMakeDependentOption)
cmake_dependent_option(FERRY_VULKAN "Build ferry::vulkan" ON
  "FERRY_VULKAN_HEADERS;FERRY_SPIRV_HEADERS" OFF)
cmake_dependent_option(FERRY_WEBGPU "Build ferry::webgpu" ON "FERRY_WEBGPU_HEADERS OR EMSCRIPTEN" OFF)

if(NOT FERRY_VULKAN AND (FERRY_BUILD_PROGRAM OR NOT FERRY_WEBGPU))
  message(FATAL_ERROR "ferry needs Vulkan-Headers and SPIRV-Headers (FERRY_VULKAN_HEADERS, "
    "FERRY_SPIRV_HEADERS); or, for the library alone, webgpu.h (FERRY_WEBGPU_HEADERS)")
endif()
