# Finds the headers that ferry's public ones include, both for its build and for a project that uses
# the installed package.
find_path(FERRY_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
if(NOT EMSCRIPTEN) # there a flag chooses the header
  find_path(FERRY_WEBGPU_HEADERS NAMES webgpu/webgpu.h webgpu.h HINTS ${ferry_wgpu_folder})
endif()
