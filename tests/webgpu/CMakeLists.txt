add_library(ferry_webgpu_rig STATIC rig.cpp)
ferry_strict(ferry_webgpu_rig)
target_link_libraries(ferry_webgpu_rig PUBLIC
  ferry::webgpu ferry_wgpu ferry_test_support GTest::gmock)
if(NOT MSVC)
  target_compile_options(ferry_webgpu_rig PRIVATE -O1)
endif()
if(FERRY_WGPU_LIBRARY MATCHES "dawn[^/]*$") # rig.cpp says why
  target_link_options(ferry_webgpu_rig INTERFACE "LINKER:--wrap=wgpuDeviceGetLimits")
endif()

ferry_test(webgpu DEVICE
  SOURCES compatibility_test.cpp draws_test.cpp lasting_test.cpp shaders_test.cpp structs_test.cpp
  LIBRARIES ferry_webgpu_rig ferry_test_random glm::glm Threads::Threads)
ferry_test(webgpu_recorder DEVICE
  SOURCES layouts_test.cpp lists_test.cpp material_table_test.cpp merging_test.cpp model_test.cpp
    recorder_test.cpp reload_test.cpp
  LIBRARIES ferry_webgpu_rig glm::glm Threads::Threads)
if(TARGET ferry_test_costs)
  target_sources(webgpu_recorder_test PRIVATE calls.cpp endurance_test.cpp steady_test.cpp)
  set(calls DeviceGetQueue TextureCreateView)
  foreach(type BindGroup BindGroupLayout Buffer ComputePipeline PipelineLayout RenderPipeline
      Sampler ShaderModule Texture)
    list(APPEND calls DeviceCreate${type} ${type}AddRef ${type}Release)
  endforeach()
  foreach(call IN LISTS calls ITEMS QueueRelease TextureViewAddRef TextureViewRelease)
    target_link_options(webgpu_recorder_test PRIVATE "LINKER:--wrap=wgpu${call}")
  endforeach()
  target_link_libraries(webgpu_recorder_test PRIVATE ferry_test_costs)
endif()
