ferry_test(program DEVICE
  SOURCES animation_test.cpp chart.cpp command_line_test.cpp doctor_test.cpp pixels_test.cpp
    program.cpp puppet.cpp routes_test.cpp
  LIBRARIES ferry_doctor ferry_fake ferry_render ferry_test_gltf ferry_test_support)
ferry_embed_shaders(program_test NAME program_shaders SHADERS swapped.frag)
target_compile_definitions(program_test PRIVATE "FERRY_PROGRAM=\"$<TARGET_FILE:ferry_program>\"")
add_dependencies(program_test ferry_program)
set(apis [["vulkan"]])
if(TARGET ferry_wgpu)
  string(APPEND apis [[,"webgpu"]])
  target_sources(program_test PRIVATE webgpu_test.cpp)
  target_link_libraries(program_test PRIVATE ferry_render_webgpu)
endif()
target_compile_definitions(program_test PRIVATE "FERRY_APIS=${apis}")
