target_sources(ferry_core PRIVATE counts.cpp lane.cpp lane_driver.cpp options.cpp table_format.cpp)
