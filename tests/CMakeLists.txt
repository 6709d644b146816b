if(NOT FERRY_CROSS_TESTS) # tests/cross makes these targets itself
  find_package(GTest REQUIRED)
  find_package(glm REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

file(GLOB current_lavapipe "${FERRY_CONDA_PREFIX}/share/vulkan/icd.d/lvp_icd*.json")

# Runs a command that needs a Vulkan device: on the machine's own, then on the current lavapipe.
# `./dev test-drivers` finds it by its label.
function(ferry_device_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS device)
  add_test(NAME ${name}.current COMMAND ${ARGN})
  if(current_lavapipe)
    set(environment
      "VK_ICD_FILENAMES=${current_lavapipe}"
      "VK_DRIVER_FILES=${current_lavapipe}"
      "VK_LAYER_PATH=${FERRY_CONDA_PREFIX}/share/vulkan/explicit_layer.d"
      "LD_LIBRARY_PATH=${FERRY_CONDA_PREFIX}/lib")
    set_tests_properties(${name}.current PROPERTIES ENVIRONMENT "${environment}")
  else()
    set_tests_properties(${name}.current PROPERTIES DISABLED ON) # ctest lists it as not run
  endif()
endfunction()

# The lint looks for its rules beside each unity file.
configure_file(.clang-tidy .clang-tidy COPYONLY)

# It has no code, and only owns the precompiled headers.
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(ferry_test_headers OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/headers.cpp")
ferry_strict(ferry_test_headers)
target_link_libraries(ferry_test_headers PRIVATE GTest::gmock)
target_precompile_headers(ferry_test_headers PRIVATE
  <gmock/gmock.h> <filesystem> <functional> <map> <mutex> <random> <span> <thread> <variant>)
if(NOT MSVC)
  target_compile_options(ferry_test_headers PRIVATE -O1)
endif()

# ferry_test(<name> [DEVICE] SOURCES <file>... [LIBRARIES <target>...]) makes the GoogleTest program
# <name>_test. Headers of other test folders are included as "folder/file.hpp".
function(ferry_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DEVICE" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  ferry_strict(${name}_test)
  ferry_unity(${name}_test)
  if(FERRY_UNITY)
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
    target_precompile_headers(${name}_test REUSE_FROM ferry_test_headers)
  endif()
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  if(NOT MSVC)
    target_compile_options(${name}_test PRIVATE -O1) # test bodies take longer to optimise than to run
  endif()
  if(arg_DEVICE)
    ferry_device_test(${name} ${name}_test)
  else()
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endfunction()

# These need only the library and no device, so a cross build has them too.
foreach(folder support fake fuzz random layout shader memory plan strict)
  add_subdirectory(${folder})
endforeach()
if(FERRY_CROSS_TESTS)
  return()
endif()
foreach(folder vulkan property scene bench program corpus commands examples)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(c)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(drivers)
  add_subdirectory(linked)
  add_subdirectory(sanitize)
endif()
if(TARGET ferry_view)
  add_subdirectory(view)
endif()
if(TARGET ferry_wgpu)
  add_subdirectory(webgpu)
endif()
