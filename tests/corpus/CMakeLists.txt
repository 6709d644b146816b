add_library(ferry_test_corpus STATIC modules.cpp)
ferry_strict(ferry_test_corpus)
target_include_directories(ferry_test_corpus PUBLIC "${PROJECT_SOURCE_DIR}/tests")

ferry_test(pictures DEVICE
  SOURCES comparison.cpp generated_values.cpp pictures_test.cpp stand_ins.cpp
  LIBRARIES ferry::vulkan ferry_gpu ferry_test_corpus ferry_test_support PkgConfig::stb)
# Vertex inputs and the types of images are no part of the public reflection.
target_include_directories(pictures_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(pictures_test SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
ferry_embed_shaders(pictures_test NAME quickstart SHADERS
  ../../examples/quickstart/tile.frag ../../examples/quickstart/tile.vert)
