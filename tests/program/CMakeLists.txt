add_library(ferry_test_program STATIC program.cpp)
ferry_strict(ferry_test_program)
target_link_libraries(ferry_test_program PUBLIC ferry_test_gltf ferry_test_support)
target_compile_definitions(ferry_test_program PRIVATE
  "FERRY_PROGRAM=\"$<TARGET_FILE:ferry_program>\"")
add_dependencies(ferry_test_program ferry_program)
if(NOT MSVC)
  target_compile_options(ferry_test_program PRIVATE -O1)
endif()

ferry_test(program DEVICE
  SOURCES animation_test.cpp chart.cpp command_line_test.cpp doctor_test.cpp pixels_test.cpp
    puppet.cpp routes_test.cpp
  LIBRARIES ferry_doctor ferry_fake ferry_render ferry_test_program)
ferry_embed_shaders(program_test NAME program_shaders SHADERS swapped.frag)
set(apis [["vulkan"]])
if(TARGET ferry_wgpu)
  string(APPEND apis [[,"webgpu"]])
  target_sources(program_test PRIVATE webgpu_test.cpp)
  target_link_libraries(program_test PRIVATE ferry_render_webgpu)
endif()
target_compile_definitions(program_test PRIVATE "FERRY_APIS=${apis}")
