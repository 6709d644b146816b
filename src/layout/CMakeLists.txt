target_sources(ferry_core PRIVATE shader_type.cpp)
