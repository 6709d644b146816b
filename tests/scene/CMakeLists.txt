add_library(ferry_test_gltf STATIC compression.cpp gltf_writer.cpp)
ferry_strict(ferry_test_gltf)
target_include_directories(ferry_test_gltf PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(ferry_test_gltf
  PUBLIC nlohmann_json::nlohmann_json PkgConfig::stb
  PRIVATE ferry_gltf_libraries)
if(NOT MSVC)
  target_compile_options(ferry_test_gltf PRIVATE -O1)
endif()

ferry_test(scene
  SOURCES bad_motion_test.cpp compression_test.cpp files_test.cpp gltf_test.cpp motion_test.cpp
    view_test.cpp
  LIBRARIES ferry_scene ferry_test_gltf ferry_test_support ferry_gltf_libraries)
