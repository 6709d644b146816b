ferry_test(bench DEVICE
  SOURCES bench_test.cpp gpu_test.cpp logic_test.cpp rows_test.cpp
  LIBRARIES ferry_bench ferry_test_support nlohmann_json::nlohmann_json)
if(TARGET ferry_wgpu)
  target_sources(bench_test PRIVATE webgpu_test.cpp)
  target_link_libraries(bench_test PRIVATE ferry_bench_webgpu)
endif()

# The benchmark looks for SDL beside the program that it is part of.
file(CREATE_LINK "${PROJECT_BINARY_DIR}/sdl" "${CMAKE_CURRENT_BINARY_DIR}/sdl" SYMBOLIC)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME chart COMMAND Python3::Interpreter
  "${CMAKE_CURRENT_SOURCE_DIR}/chart_test.py" "${PROJECT_SOURCE_DIR}/tools/bench/chart.py")
