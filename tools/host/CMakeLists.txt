# Where the plain Vulkan of tools/gpu meets the library.
ferry_tool_library(ferry_host device.cpp)
target_link_libraries(ferry_host PUBLIC ferry::vulkan ferry_gpu)
