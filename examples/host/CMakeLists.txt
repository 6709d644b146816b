# The examples' Vulkan set-up, for those that call Vulkan through its loader.
find_package(Vulkan REQUIRED)

add_library(example_host STATIC host.c)
target_link_libraries(example_host PUBLIC Vulkan::Vulkan)
