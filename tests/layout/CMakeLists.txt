ferry_test(layout SOURCES copy_plan_test.cpp LIBRARIES ferry::core ferry_test_support glm::glm)
