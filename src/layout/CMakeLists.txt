target_sources(ferry_core PRIVATE
  copy_plan.cpp dump.cpp host_type.cpp match.cpp moves.cpp owned_type.cpp packing.cpp shader_type.cpp
  step_list.cpp vectors.cpp)
