ferry_tool_library(ferry_scene
  builtin.cpp
  builtin/landscape.cpp
  builtin/palette.cpp
  builtin/props.cpp
  builtin/shapes.cpp
  camera.cpp
  draw_list.cpp
  gltf.cpp
  gltf/accessor.cpp
  gltf/document.cpp
  gltf/files.cpp
  gltf/materials.cpp
  gltf/meshes.cpp
  gltf/nodes.cpp
  gltf/schema.cpp
  gltf/vertices.cpp
  scene.cpp)
target_link_libraries(ferry_scene
  PUBLIC glm::glm
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::stb TinyGLTF::TinyGLTF)
