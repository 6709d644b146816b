target_sources(ferry_core PRIVATE names.cpp source.cpp types.cpp)
