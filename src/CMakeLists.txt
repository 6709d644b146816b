function(ferry_library_options target)
  ferry_strict(${target})
  ferry_unity(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE "${PROJECT_SOURCE_DIR}/src")
  if(MSVC)
    target_compile_options(${target} PUBLIC /Zc:preprocessor) # FERRY_FIELDS uses __VA_OPT__
  else()
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

function(ferry_library target alias)
  add_library(${target} STATIC ${ARGN})
  add_library(ferry::${alias} ALIAS ${target})
  ferry_library_options(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
endfunction()

# The parts that include no graphics API header.
ferry_library(ferry_core core error.cpp)
foreach(folder layout shader wgsl plan memory resources record)
  add_subdirectory(${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  file(GLOB_RECURSE library_files CONFIGURE_DEPENDS *.?pp "${PROJECT_SOURCE_DIR}/include/*.hpp")
  set(check "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake")
  add_custom_command(OUTPUT layers.stamp DEPENDS ${library_files} "${check}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${check}"
    COMMAND "${CMAKE_COMMAND}" -E touch layers.stamp
    COMMENT "Checking that the library's includes point one way")
  add_custom_target(ferry_layers DEPENDS layers.stamp)
  add_dependencies(ferry_core ferry_layers)
endif()

if(FERRY_VULKAN)
  target_include_directories(ferry_core SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
  target_compile_definitions(ferry_core PRIVATE SPV_ENABLE_UTILITY_CODE) # for spv::HasResultAndType
  add_subdirectory(spirv)
  add_subdirectory(vulkan)
endif()
if(FERRY_WEBGPU)
  add_subdirectory(webgpu)
endif()
if(FERRY_C)
  add_subdirectory(c)
endif()
