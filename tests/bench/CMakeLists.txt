ferry_test(bench DEVICE
  SOURCES bench_test.cpp gpu_test.cpp logic_test.cpp rows_test.cpp
  LIBRARIES ferry_bench ferry_test_support nlohmann_json::nlohmann_json)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME chart COMMAND Python3::Interpreter
  "${CMAKE_CURRENT_SOURCE_DIR}/chart_test.py" "${PROJECT_SOURCE_DIR}/tools/bench/chart.py")
