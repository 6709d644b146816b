option(FERRY_BUILD_FUZZER "Build shader_fuzzer (needs Clang; see the preset fuzz)" OFF)

# Always compiled, so that it can't rot. The tests in tests/shader drive exercise() too.
add_library(ferry_fuzz_target STATIC exercise.cpp libfuzzer.cpp)
ferry_strict(ferry_fuzz_target)
target_include_directories(ferry_fuzz_target PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(ferry_fuzz_target PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(ferry_fuzz_target PUBLIC ferry_generator)

if(FERRY_BUILD_FUZZER)
  add_executable(shader_fuzzer $<TARGET_OBJECTS:ferry_fuzz_target>)
  target_link_libraries(shader_fuzzer PRIVATE ferry_generator -fsanitize=fuzzer)
  set_target_properties(shader_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
