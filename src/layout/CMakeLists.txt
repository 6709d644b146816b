target_sources(ferry_core PRIVATE copy_plan.cpp host_type.cpp match.cpp shader_type.cpp)
