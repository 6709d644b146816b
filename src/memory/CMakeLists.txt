target_sources(ferry_core PRIVATE page_chain.cpp)
