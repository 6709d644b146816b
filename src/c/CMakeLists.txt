# The C API is two shared libraries, of which a program links one. ferry_c has the Vulkan side, and
# needs no graphics library. ferry_c_webgpu has both sides, and calls the host's WebGPU. Each holds
# the whole core, so that the handles of a program never pass between two copies of it.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT FERRY_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()

function(ferry_c_objects target side)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  ferry_library_options(${target})
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${target} PRIVATE FERRY_BUILDING_C_API)
  target_link_libraries(${target} PRIVATE ferry::${side})
endfunction()

# `sides` are those of the C++ library.
function(ferry_c_library name sides)
  set(target ferry_${name})
  if(EMSCRIPTEN)
    add_library(${target} STATIC ${on_demand})
  else()
    add_library(${target} SHARED ${on_demand})
  endif()
  add_library(ferry::${name} ALIAS ${target})
  foreach(side core ${sides})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:ferry_c_${side}_calls>)
    target_link_libraries(${target} PRIVATE ferry::${side})
  endforeach()
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  # Before 1.0, each minor version may change the ABI. CMake refuses a target that links both.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INTERFACE_FERRY_C_LIBRARY ${name} COMPATIBLE_INTERFACE_STRING FERRY_C_LIBRARY)
  if(PROJECT_IS_TOP_LEVEL) # beside the program
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  endif()
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_ferry_*")
  elseif(UNIX AND NOT EMSCRIPTEN)
    set(map "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${map}")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS "${map}")
  endif()
endfunction()

ferry_c_objects(ferry_c_core_calls core
  arguments.cpp draw.cpp lasting.cpp layouts.cpp recording.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC would join the two registers of a FerryMesh on the stack and load them whole, which stalls.
  target_compile_options(ferry_c_core_calls PRIVATE -fno-tree-slp-vectorize)
endif()
if(FERRY_VULKAN)
  ferry_c_objects(ferry_c_vulkan_calls vulkan vulkan_calls.cpp)
  ferry_c_library(c vulkan)
  set(vulkan_side vulkan)
endif()

# A DLL can't leave a function for its host to supply, so there it needs the library itself.
if(FERRY_WEBGPU AND (NOT WIN32 OR FERRY_WGPU_LIBRARY))
  ferry_c_objects(ferry_c_webgpu_calls webgpu webgpu_calls.cpp)
  ferry_c_library(c_webgpu "${vulkan_side};webgpu")
  if(WIN32)
    target_link_libraries(ferry_c_webgpu PRIVATE "${FERRY_WGPU_LIBRARY}")
  elseif(APPLE)
    target_link_options(ferry_c_webgpu PRIVATE "LINKER:-undefined,dynamic_lookup")
  endif()
  if(EMSCRIPTEN)
    target_compile_options(ferry_c_webgpu INTERFACE ${ferry_webgpu_compile_flag})
  else()
    target_include_directories(ferry_c_webgpu SYSTEM INTERFACE
      "$<BUILD_INTERFACE:${FERRY_WEBGPU_HEADERS}>")
  endif()
endif()
