find_package(Threads REQUIRED) # glslang's package needs these two, and does not look for them
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(glslang CONFIG REQUIRED)

ferry_tool_library(ferry_shader_commands
  commands.cpp extent.cpp glsl.cpp glsl_apart.cpp isolate.cpp json_report.cpp load.cpp
  map_report.cpp rewrite_command.cpp tighter_order.cpp)
target_link_libraries(ferry_shader_commands PUBLIC ferry_generator PRIVATE
  glslang::SPIRV glslang::glslang-default-resource-limits fmt::fmt nlohmann_json::nlohmann_json)
