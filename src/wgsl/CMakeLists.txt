target_sources(ferry_core PRIVATE accessors.cpp mentions.cpp names.cpp source.cpp tokens.cpp types.cpp)
