add_executable(ferry_program arguments.cpp main.cpp png.cpp render_command.cpp)
ferry_strict(ferry_program)
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS "FERRY_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(ferry_program PROPERTIES
  OUTPUT_NAME ferry RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(ferry_program PRIVATE
  ferry_bench ferry_doctor ferry_render ferry_shader_commands
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::stb)
if(TARGET ferry_wgpu)
  target_sources(ferry_program PRIVATE render_webgpu.cpp)
  target_link_libraries(ferry_program PRIVATE
    ferry_bench_webgpu ferry_doctor_webgpu ferry_render_webgpu)
else()
  target_sources(ferry_program PRIVATE no_webgpu.cpp)
endif()
if(TARGET ferry_view)
  target_link_libraries(ferry_program PRIVATE ferry_view)
else()
  target_sources(ferry_program PRIVATE no_viewer.cpp)
endif()
if(NOT MSVC)
  # Optimising CLI11 takes longer than it could ever save.
  set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
