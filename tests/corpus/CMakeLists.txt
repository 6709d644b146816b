add_library(ferry_test_corpus STATIC modules.cpp)
ferry_strict(ferry_test_corpus)
target_include_directories(ferry_test_corpus PUBLIC "${PROJECT_SOURCE_DIR}/tests")
