ferry_tool_library(ferry_view
  controls.cpp file_watch.cpp live_renderer.cpp material_values.cpp member_shader.cpp members.cpp
  orbit.cpp overlay.cpp screen.cpp shader_folder.cpp view.cpp viewer.cpp window.cpp
  panel/figures.cpp panel/material.cpp panel/members.cpp panel/panel.cpp panel/routes.cpp
  panel/scene.cpp)
target_link_libraries(ferry_view
  PUBLIC ferry_render ferry_shader_commands
  PRIVATE fmt::fmt PkgConfig::imgui glfw)
set_target_properties(ferry_view PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(NOT MSVC)
  target_compile_options(ferry_view PRIVATE -O1) # the frame's work is in the renderer
endif()
ferry_embed_shaders(ferry_view NAME overlay_shaders SHADERS shaders/overlay.frag shaders/overlay.vert)

# The renderer's GLSL as text, for --shaders.
set(glsl_folder "${PROJECT_SOURCE_DIR}/tools/render/shaders")
file(GLOB glsl_files CONFIGURE_DEPENDS "${glsl_folder}/*")
add_custom_command(
  OUTPUT render_sources.inc
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${glsl_folder}" -DOUTPUT=render_sources.inc
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_text.cmake"
  DEPENDS ${glsl_files} embed_text.cmake
  COMMENT "Embedding the renderer's GLSL"
  VERBATIM)
target_sources(ferry_view PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/render_sources.inc")
target_include_directories(ferry_view PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
