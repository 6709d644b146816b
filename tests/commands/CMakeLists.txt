add_library(ferry_test_header_check STATIC header_check.cpp)
ferry_strict(ferry_test_header_check)
target_link_libraries(ferry_test_header_check PUBLIC ferry::core ferry_test_support)

ferry_test(commands SOURCES commands_test.cpp corpus_test.cpp generated_test.cpp
  LIBRARIES ferry_generator ferry_test_corpus ferry_test_program glm::glm)
ferry_embed_shaders(commands_test NAME own STRUCTS SHADERS
  shaders/layouts.comp shaders/split.vert shaders/split.frag
  "${PROJECT_SOURCE_DIR}/tools/render/shaders/mesh.vert"
  "${PROJECT_SOURCE_DIR}/tools/render/shaders/mesh.frag")
target_compile_definitions(commands_test PRIVATE
  "FERRY_ROOT=\"${PROJECT_SOURCE_DIR}\""
  "FERRY_COMPILER=\"${CMAKE_CXX_COMPILER}\""
  "FERRY_COMPILER_FLAGS=\"${CMAKE_CXX_FLAGS}\""
  "FERRY_CHECK_LIBRARIES=\"$<TARGET_FILE:ferry_test_header_check>\", \"$<TARGET_FILE:ferry_test_support>\", \"$<TARGET_FILE:ferry_core>\"")
add_dependencies(commands_test ferry_test_header_check)

ferry_test(preview DEVICE SOURCES preview_test.cpp LIBRARIES ferry_host ferry_test_program)
