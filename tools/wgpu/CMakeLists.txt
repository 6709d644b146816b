ferry_tool_library(ferry_wgpu device.cpp pipeline.cpp stopwatch.cpp target.cpp texture.cpp)
target_include_directories(ferry_wgpu SYSTEM PUBLIC "${FERRY_WEBGPU_HEADERS}")
# The target has this name even where FERRY_WGPU_LIBRARY is Dawn.
add_library(wgpu_native SHARED IMPORTED GLOBAL)
set_target_properties(wgpu_native PROPERTIES
  IMPORTED_LOCATION "${FERRY_WGPU_LIBRARY}" IMPORTED_NO_SONAME ON)
target_link_libraries(ferry_wgpu PUBLIC wgpu_native)
