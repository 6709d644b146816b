# A project of its own, for Emscripten: the example, and what web.test.mjs runs beside it.
cmake_minimum_required(VERSION 3.22)
project(ferry_web_test LANGUAGES CXX)
set(root "${PROJECT_SOURCE_DIR}/../..")

add_subdirectory("${root}/examples/web" example)
ferry_strict(galaxy)

add_executable(probes browser.cpp probes.cpp ../random/random_type.cpp ../random/random_value.cpp
  "${root}/tools/render/webgpu/family.cpp")
ferry_strict(probes)
target_include_directories(probes PRIVATE "${root}/tests" "${root}/tools")
target_compile_options(probes PRIVATE -O1 -Wno-shorten-64-to-32) # a count of seeds fits
target_link_libraries(probes PRIVATE ferry::webgpu web_glm embind)
target_link_options(probes PRIVATE -O1 -sALLOW_MEMORY_GROWTH -sEXPORT_ES6 -sENVIRONMENT=web --no-entry)
set_target_properties(probes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/site")
configure_file(probes_page.js "${CMAKE_BINARY_DIR}/site/probes_page.js" COPYONLY)
