target_sources(ferry_core PRIVATE planner.cpp route.cpp schema.cpp)
