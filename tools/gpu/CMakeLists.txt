# The host's side of Vulkan, which ferry leaves to its users. It holds no code of the library.
ferry_tool_library(ferry_gpu
  buffer.cpp commands.cpp device.cpp handle.cpp image.cpp instance.cpp pipeline.cpp
  swap_chain.cpp target.cpp)
target_link_libraries(ferry_gpu PUBLIC Vulkan::Vulkan)
