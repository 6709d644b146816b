add_library(ferry_fake STATIC
  binding.cpp command_buffer.cpp descriptors.cpp device.cpp draws.cpp driver.cpp features.cpp
  images.cpp layouts.cpp memory.cpp pipelines.cpp pools.cpp profiles.cpp registry.cpp shading.cpp
  transfers.cpp)
ferry_strict(ferry_fake)
ferry_unity(ferry_fake)
target_include_directories(ferry_fake PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(ferry_fake SYSTEM PUBLIC "${FERRY_VULKAN_HEADERS}")
target_link_libraries(ferry_fake PUBLIC ferry::core PRIVATE fmt::fmt)
if(NOT MSVC)
  target_compile_options(ferry_fake PRIVATE -O1) # it takes longer to optimise than to run
endif()

ferry_test(fake SOURCES driver_test.cpp LIBRARIES ferry_fake ferry_test_support)
