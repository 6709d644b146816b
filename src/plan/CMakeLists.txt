target_sources(ferry_core PRIVATE budgets.cpp planner.cpp program_layout.cpp route.cpp route_rules.cpp schema.cpp)
