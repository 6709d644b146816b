set(quickstart_source "${PROJECT_SOURCE_DIR}/examples/quickstart")

# In this tree, under our warnings.
add_subdirectory("${quickstart_source}" quickstart)
ferry_strict(quickstart)
ferry_test(examples DEVICE SOURCES quickstart_test.cpp)
target_compile_definitions(examples_test PRIVATE
  "FERRY_QUICKSTART=\"$<TARGET_FILE:quickstart>\"" "FERRY_ROOT=\"${PROJECT_SOURCE_DIR}\"")
add_dependencies(examples_test quickstart)

# And on its own, as a user would build it.
add_test(NAME quickstart_alone COMMAND "${CMAKE_CTEST_COMMAND}"
  --build-and-test "${quickstart_source}" "${CMAKE_CURRENT_BINARY_DIR}/alone"
  --build-generator "${CMAKE_GENERATOR}" --build-noclean
  --build-options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
  --test-command quickstart)
set_tests_properties(quickstart_alone PROPERTIES PROCESSORS 2)

# That build has the library and none of the program's dependencies, as a user's has.
add_test(NAME embed_shaders COMMAND "${CMAKE_COMMAND}"
  "-DFERRY=${PROJECT_SOURCE_DIR}" "-DALONE=${CMAKE_CURRENT_BINARY_DIR}/alone"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/embed shaders" "-DGENERATOR=${CMAKE_GENERATOR}"
  "-DCOMPILER=${CMAKE_CXX_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders_test.cmake")
set_tests_properties(quickstart_alone PROPERTIES FIXTURES_SETUP alone)
set_tests_properties(embed_shaders PROPERTIES FIXTURES_REQUIRED alone PROCESSORS 2)

# Emscripten builds these (see tests/web). Here they only give the lint their compile commands.
if(TARGET ferry::webgpu)
  add_library(web_sources OBJECT EXCLUDE_FROM_ALL
    ../../examples/web/galaxy.cpp ../../examples/web/renderer.cpp ../web/probes.cpp)
  ferry_strict(web_sources)
  target_include_directories(web_sources PRIVATE .. "${PROJECT_SOURCE_DIR}/tools")
  target_link_libraries(web_sources PRIVATE ferry::webgpu glm::glm)
endif()
