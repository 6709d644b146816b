target_sources(ferry_core PRIVATE page_chain.cpp row_store.cpp slot_pool.cpp)
