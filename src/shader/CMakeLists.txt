target_sources(ferry_core PRIVATE interface.cpp members.cpp record_layout.cpp)
