ferry_test(shader
  SOURCES bad_input_test.cpp helpers.cpp merge_test.cpp mesh_test.cpp obstacle_test.cpp
          reflect_test.cpp rewrite_test.cpp tools_test.cpp
  LIBRARIES ferry_fuzz_target ferry_test_support)
target_include_directories(shader_test SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
