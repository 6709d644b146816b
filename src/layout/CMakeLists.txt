target_sources(ferry_core PRIVATE
  conversion.cpp copy_plan.cpp dump.cpp host_type.cpp match.cpp moves.cpp nearest_name.cpp
  owned_type.cpp packing.cpp shader_type.cpp step_list.cpp type.cpp vectors.cpp)
