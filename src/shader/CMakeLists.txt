target_sources(ferry_core PRIVATE arrangement.cpp interface.cpp members.cpp record_layout.cpp)
