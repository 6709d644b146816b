# The manual's snippets that no other example has. They are compiled and never run.
add_library(game OBJECT engine.cpp manual.cpp)
target_sources(game PRIVATE lists.cpp modern.cpp)
target_link_libraries(game PRIVATE ferry::vulkan glm::glm)
ferry_embed_shaders(game NAME shaders STRUCTS SHADERS mesh.vert mesh.frag)
if(TARGET ferry::webgpu)
  target_sources(game PRIVATE webgpu.cpp)
  target_link_libraries(game PRIVATE ferry::webgpu)
endif()
