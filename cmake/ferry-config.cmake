# What find_package(ferry [COMPONENTS vulkan webgpu]) reads. A component is found if the package has
# it and this machine has its API's headers.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(ferry_FOUND FALSE)
  set(ferry_NOT_FOUND_MESSAGE "ferry needs CMake 3.22 or later")
  return()
endif()
include(CMakeFindDependencyMacro)
find_dependency(Threads)

cmake_policy(VERSION 3.22) # the helpers keep it, whatever the project asks for
include("${CMAKE_CURRENT_LIST_DIR}/ferry-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FerryApiHeaders.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FerryShaders.cmake")

function(ferry_find_component name headers)
  set(ferry_${name}_FOUND FALSE PARENT_SCOPE)
  if(TARGET ferry::${name} AND headers)
    target_include_directories(ferry::${name} SYSTEM INTERFACE "${headers}")
    set(ferry_${name}_FOUND TRUE PARENT_SCOPE)
  endif()
endfunction()
ferry_find_component(vulkan "${FERRY_VULKAN_HEADERS}")
ferry_find_component(webgpu "${FERRY_WEBGPU_HEADERS}")
if(EMSCRIPTEN AND TARGET ferry::webgpu)
  set(ferry_webgpu_FOUND TRUE) # it has the header on its path
endif()

if(NOT ferry_vulkan_FOUND AND NOT ferry_webgpu_FOUND)
  set(ferry_FOUND FALSE)
  set(ferry_NOT_FOUND_MESSAGE
    "ferry needs Vulkan-Headers (set FERRY_VULKAN_HEADERS) or webgpu.h (FERRY_WEBGPU_HEADERS)")
endif()
foreach(ferry_component IN LISTS ferry_FIND_COMPONENTS)
  if(ferry_FIND_REQUIRED_${ferry_component} AND NOT ferry_${ferry_component}_FOUND)
    set(ferry_FOUND FALSE)
    if(ferry_component MATCHES "^(vulkan|webgpu)$" AND TARGET ferry::${ferry_component})
      string(TOUPPER "FERRY_${ferry_component}_HEADERS" ferry_variable)
      set(ferry_NOT_FOUND_MESSAGE
        "ferry::${ferry_component} needs its API's headers: set ${ferry_variable} to their folder")
    else()
      set(ferry_NOT_FOUND_MESSAGE "This package of ferry has no component '${ferry_component}'")
    endif()
  endif()
endforeach()
