# A project of its own, for cross compilers: the library, the header generator and a program that
# links them. With FERRY_CROSS_TESTS, also the tests that need no device.
cmake_minimum_required(VERSION 3.22)
project(ferry_cross_test LANGUAGES CXX)
set(root "${PROJECT_SOURCE_DIR}/../..")

# Copies of the libraries' headers, since the folder that holds them also holds the machine's C library.
set(headers "${PROJECT_BINARY_DIR}/include")
foreach(part vulkan vk_video spirv webgpu.h fmt glm)
  find_file(HOST_${part} ${part} PATHS "$ENV{VULKAN_SDK}/include" /usr/include
    "${root}/build/env/include" NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH)
  if(HOST_${part})
    file(COPY "${HOST_${part}}" DESTINATION "${headers}")
  endif()
endforeach()
set(FERRY_VULKAN_HEADERS "${headers}")
set(FERRY_SPIRV_HEADERS "${headers}")
if(HOST_webgpu.h)
  set(FERRY_WEBGPU_HEADERS "${headers}")
else()
  message(WARNING "There is no webgpu.h, so ferry::webgpu is left out. `./dev build` installs one.")
endif()

option(FERRY_CROSS_TESTS "Build the tests that need no device" OFF)
if(FERRY_CROSS_TESTS)
  enable_testing()
  set(FERRY_CONDA_PREFIX "${root}/build/env") # for its spirv-val
  # Debian has these libraries for no other platform, so they are compiled here.
  set(FERRY_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source")
  add_subdirectory("${FERRY_GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
  foreach(library fmt glm)
    add_library(${library}::${library} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${library}::${library} INTERFACE "${headers}")
  endforeach()
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
  if(MINGW)
    add_compile_options(-Wa,-mbig-obj) # a unity file has more sections than plain COFF holds
  endif()
endif()
set(FERRY_INSTALL ON) # which builds the generator too
add_subdirectory("${root}" ferry)

# Games include windows.h, with all its macros, before anything else.
file(GLOB_RECURSE public CONFIGURE_DEPENDS RELATIVE "${root}/include" "${root}/include/*.hpp")
list(FILTER public EXCLUDE REGEX "vma")
if(NOT TARGET ferry::webgpu)
  list(FILTER public EXCLUDE REGEX "webgpu")
endif()
list(TRANSFORM public REPLACE ".+" "#include <\\0>\n")
string(JOIN "" public ${public})
if(WIN32)
  string(PREPEND public "#include <windows.h>\n")
endif()
file(CONFIGURE OUTPUT headers.cpp CONTENT "${public}")

add_executable(cross main.cpp "${PROJECT_BINARY_DIR}/headers.cpp")
ferry_strict(cross)
target_link_libraries(cross PRIVATE ferry::vulkan)
add_test(NAME cross COMMAND cross)
