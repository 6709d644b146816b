ferry_tool_library(ferry_render
  assets.cpp deformer.cpp pipelines.cpp programs.cpp renderer.cpp values.cpp)
target_link_libraries(ferry_render PUBLIC ferry_host ferry_scene)
ferry_embed_shaders(ferry_render NAME render_shaders SHADERS
  shaders/cutout_shadow.frag
  shaders/cutout_shadow.vert
  shaders/deform.comp
  shaders/mesh.frag
  shaders/mesh.vert
  shaders/shadow.vert)

if(TARGET ferry_wgpu)
  ferry_tool_library(ferry_render_webgpu
    webgpu/assets.cpp webgpu/deformer.cpp webgpu/family.cpp webgpu/pipelines.cpp webgpu/renderer.cpp)
  target_link_libraries(ferry_render_webgpu PUBLIC ferry_render ferry::webgpu ferry_wgpu)
endif()
