ferry_test(bench DEVICE
  SOURCES bench_test.cpp gpu_test.cpp rows_test.cpp
  LIBRARIES ferry_bench nlohmann_json::nlohmann_json)
