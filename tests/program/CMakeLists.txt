ferry_test(program DEVICE SOURCES chart.cpp command_line_test.cpp pixels_test.cpp program.cpp
  LIBRARIES ferry_test_gltf)
target_compile_definitions(program_test PRIVATE "FERRY_PROGRAM=\"$<TARGET_FILE:ferry_program>\"")
add_dependencies(program_test ferry_program)
