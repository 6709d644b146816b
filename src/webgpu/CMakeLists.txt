ferry_library(ferry_webgpu webgpu
  device/device.cpp device/multi_draw.cpp
  memory/buffer_memory.cpp memory/scatter.cpp
  binding/bind_groups.cpp binding/placeholder.cpp
  program/family_entries.cpp program/family_source.cpp program/family_wgsl.cpp program/pipeline.cpp
  program/resources.cpp program/texture_types.cpp program/webgpu_layout.cpp
  commands/encoder.cpp commands/recorder.cpp
  block_array.cpp context.cpp)
# The host links its own WebGPU. Emscripten has the header on its path.
target_link_libraries(ferry_webgpu PUBLIC ferry::core)
if(NOT EMSCRIPTEN)
  target_include_directories(ferry_webgpu SYSTEM PUBLIC "$<BUILD_INTERFACE:${FERRY_WEBGPU_HEADERS}>")
  # Only the folder that was named counts: another on the path may be that of another WebGPU.
  foreach(header webgpu/wgpu.h wgpu.h)
    if(EXISTS "${FERRY_WEBGPU_HEADERS}/${header}")
      target_compile_definitions(ferry_webgpu PRIVATE "FERRY_WGPU_NATIVE_HEADER=<${header}>")
      break()
    endif()
  endforeach()
else()
  target_compile_options(ferry_webgpu PUBLIC ${ferry_webgpu_compile_flag})
  target_link_options(ferry_webgpu INTERFACE ${FERRY_EMSCRIPTEN_WEBGPU})
endif()
