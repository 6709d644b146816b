ferry_test(plan SOURCES planner_test.cpp LIBRARIES ferry::core)
