# An overlay port: it builds the C++ library, for Vulkan, from the source tree that it lies in.
vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../.." ABSOLUTE)

vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS -DFERRY_BUILD_PROGRAM=OFF -DFERRY_WEBGPU=OFF -DFERRY_C=OFF
    "-DFERRY_VULKAN_HEADERS=${CURRENT_INSTALLED_DIR}/include"
    "-DFERRY_SPIRV_HEADERS=${CURRENT_INSTALLED_DIR}/include")
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/ferry)
vcpkg_fixup_pkgconfig()
vcpkg_copy_tools(TOOL_NAMES ferry_header AUTO_CLEAN)

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
  "${CURRENT_PACKAGES_DIR}/share/doc")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
