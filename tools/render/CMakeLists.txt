ferry_tool_library(ferry_render assets.cpp pipelines.cpp renderer.cpp)
target_link_libraries(ferry_render PUBLIC ferry_host ferry_scene)
ferry_embed_shaders(ferry_render NAME render_shaders SHADERS
  shaders/cutout_shadow.frag
  shaders/cutout_shadow.vert
  shaders/mesh.frag
  shaders/mesh.vert
  shaders/shadow.vert)
