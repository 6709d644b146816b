ferry_tool_library(ferry_doctor doctor.cpp facts.cpp report.cpp trial.cpp vulkan_trial.cpp)
target_link_libraries(ferry_doctor PUBLIC ferry_host PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
ferry_embed_shaders(ferry_doctor NAME doctor_shaders STRUCTS SHADERS
  shaders/fullscreen.vert shaders/quarters.frag)

if(TARGET ferry_wgpu)
  ferry_tool_library(ferry_doctor_webgpu webgpu.cpp)
  target_link_libraries(ferry_doctor_webgpu PRIVATE ferry_doctor ferry::webgpu ferry_wgpu glm::glm)
endif()
