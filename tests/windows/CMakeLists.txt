# A project of its own, for MinGW: the library, the header generator and a program that links them.
cmake_minimum_required(VERSION 3.22)
project(ferry_windows_test LANGUAGES CXX)
set(root "${PROJECT_SOURCE_DIR}/../..")

# Copies of the APIs' headers, since the folder that holds them also holds the machine's C library.
set(headers "${PROJECT_BINARY_DIR}/include")
foreach(part vulkan vk_video spirv webgpu.h)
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
file(CONFIGURE OUTPUT headers.cpp CONTENT "#include <windows.h>\n${public}")

add_executable(windows main.cpp "${PROJECT_BINARY_DIR}/headers.cpp")
ferry_strict(windows)
target_link_libraries(windows PRIVATE ferry::vulkan)
