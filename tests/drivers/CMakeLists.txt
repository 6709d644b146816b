# drm-shim has 4 GiB for a whole process, which the benchmark's many devices use up. So for RADV,
# `./dev test-drivers` runs those tests in several processes.
foreach(part RANGE 7)
  add_test(NAME bench.part${part} CONFIGURATIONS radv COMMAND bench_test)
  set_tests_properties(bench.part${part} PROPERTIES
    LABELS device ENVIRONMENT "GTEST_TOTAL_SHARDS=8;GTEST_SHARD_INDEX=${part}")
endforeach()

# The program and the examples on a stand-in for MoltenVK.
add_test(NAME examples.portability COMMAND examples_test)
add_test(NAME program.portability COMMAND program_test "--gtest_filter=Doctor.*:CommandLine.Json*:Pixels.*")
set(tests examples.portability program.portability)

find_library(FERRY_LAVAPIPE vulkan_lvp)
if(NOT FERRY_LAVAPIPE)
  set_tests_properties(${tests} PROPERTIES DISABLED ON) # ctest lists them as not run
  return()
endif()
add_library(portability_driver MODULE portability_driver.cpp)
ferry_strict(portability_driver)
target_include_directories(portability_driver SYSTEM PRIVATE "${FERRY_VULKAN_HEADERS}")
target_compile_definitions(portability_driver PRIVATE "FERRY_LAVAPIPE=\"${FERRY_LAVAPIPE}\"")
target_link_libraries(portability_driver PRIVATE ${CMAKE_DL_LIBS})

set(manifest "${CMAKE_CURRENT_BINARY_DIR}/portability_driver.json")
file(GENERATE OUTPUT "${manifest}" CONTENT [[{"file_format_version": "1.0.1", "ICD": {
  "library_path": "./$<TARGET_FILE_NAME:portability_driver>", "api_version": "1.3.0",
  "is_portability_driver": true}}]])
set_tests_properties(${tests} PROPERTIES
  ENVIRONMENT "VK_ICD_FILENAMES=${manifest};VK_DRIVER_FILES=${manifest}")
