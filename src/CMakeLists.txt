function(ferry_library target alias)
  add_library(${target} STATIC ${ARGN})
  add_library(ferry::${alias} ALIAS ${target})
  ferry_strict(${target})
  ferry_unity(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${alias})
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE "${PROJECT_SOURCE_DIR}/src")
  if(MSVC)
    target_compile_options(${target} PUBLIC /Zc:preprocessor) # FERRY_FIELDS uses __VA_OPT__
  else()
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# The parts that include no graphics API header.
ferry_library(ferry_core core error.cpp)
add_subdirectory(layout)
add_subdirectory(memory)
add_subdirectory(plan)
add_subdirectory(record)
add_subdirectory(wgsl)

if(FERRY_VULKAN)
  target_include_directories(ferry_core SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
  target_compile_definitions(ferry_core PRIVATE SPV_ENABLE_UTILITY_CODE) # for spv::HasResultAndType
  add_subdirectory(shader)
  add_subdirectory(vulkan)
else()
  # What describes a program without reading SPIR-V.
  target_sources(ferry_core PRIVATE shader/interface.cpp shader/members.cpp shader/record_layout.cpp)
endif()
if(FERRY_WEBGPU)
  add_subdirectory(webgpu)
endif()
