target_sources(ferry_core PRIVATE
  block_shape.cpp budgets.cpp declaration.cpp family_routes.cpp member.cpp planner.cpp
  program_layout.cpp route.cpp route_rules.cpp schema.cpp)
if(FERRY_VULKAN)
  target_sources(ferry_core PRIVATE
    preview.cpp spirv_layout.cpp spirv_material_table.cpp spirv_source.cpp)
endif()
