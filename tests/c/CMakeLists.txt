enable_language(C)
add_subdirectory("${PROJECT_SOURCE_DIR}/examples/c" example)
# The C++ flags have any sanitizer that the library was built with.
set_target_properties(c_tiles PROPERTIES LINKER_LANGUAGE CXX)
if(NOT MSVC)
  target_compile_options(c_tiles PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    $<$<BOOL:${FERRY_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

ferry_test(c DEVICE
  SOURCES errors_test.cpp example_test.cpp vulkan_test.cpp
  LIBRARIES ferry::c ferry_test_rig)
target_compile_definitions(c_test PRIVATE "FERRY_C_EXAMPLE=\"$<TARGET_FILE:c_tiles>\"")
add_dependencies(c_test c_tiles)
target_sources(c_test PRIVATE lists_test.cpp)
# It replaces operator new, and so is a program of its own.
ferry_test(c_steady DEVICE SOURCES steady_test.cpp LIBRARIES ferry::c ferry_test_rig)

set(headers "${FERRY_VULKAN_HEADERS}")
if(TARGET ferry_wgpu)
  ferry_test(c_webgpu DEVICE SOURCES webgpu_test.cpp LIBRARIES ferry::c_webgpu ferry_webgpu_rig)
  target_include_directories(c_webgpu_test SYSTEM PRIVATE "${FERRY_VULKAN_HEADERS}")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(webgpu_library "")
  if(TARGET ferry::c_webgpu)
    set(webgpu_library "$<TARGET_FILE:ferry::c_webgpu>")
    string(APPEND headers "$<SEMICOLON>${FERRY_WEBGPU_HEADERS}")
  endif()
  add_test(NAME c_library COMMAND "${CMAKE_COMMAND}" "-DFERRY=${PROJECT_SOURCE_DIR}"
    "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/library" "-DC_COMPILER=${CMAKE_C_COMPILER}"
    "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DNM=${CMAKE_NM}" "-DHEADERS=${headers}"
    "-DLIBRARY=$<TARGET_FILE:ferry::c>" "-DWEBGPU_LIBRARY=${webgpu_library}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/library_test.cmake")
endif()
