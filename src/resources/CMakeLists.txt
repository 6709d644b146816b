target_sources(ferry_core PRIVATE
  draw_list.cpp family.cpp layout.cpp material.cpp material_edits.cpp material_object.cpp
  material_table.cpp resource_store.cpp row_store.cpp table.cpp table_copies.cpp table_format.cpp
  table_members.cpp)
target_sources(ferry_core PRIVATE draw_groups.cpp draw_list_groups.cpp gpu_draw_list.cpp)
