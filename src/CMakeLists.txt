find_path(FERRY_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
find_path(FERRY_SPIRV_HEADERS spirv/unified1/spirv.hpp11 HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

function(ferry_library target alias)
  add_library(${target} STATIC ${ARGN})
  add_library(ferry::${alias} ALIAS ${target})
  ferry_strict(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE "${PROJECT_SOURCE_DIR}/src")
  if(MSVC)
    target_compile_options(${target} PUBLIC /Zc:preprocessor) # FERRY_FIELDS uses __VA_OPT__
  else()
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# The parts that include no graphics API header.
ferry_library(ferry_core core error.cpp)
target_include_directories(ferry_core SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
add_subdirectory(layout)
add_subdirectory(shader)
add_subdirectory(memory)
add_subdirectory(plan)
add_subdirectory(record)

add_subdirectory(vulkan)
