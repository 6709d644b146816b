# The install rules and CPack. Each file finds the others from where it lies, so a package can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(Threads REQUIRED)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ferry")

function(ferry_install_side side pc_name)
  install(TARGETS ferry_${side} EXPORT ferry)
  # The paths hang from `prefix`, as tools that rearrange a package expect.
  file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  file(RELATIVE_PATH pc_libraries "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  file(RELATIVE_PATH pc_headers "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  set(pc_flags "")
  if(MSVC)
    set(pc_flags /Zc:preprocessor)
  endif()
  configure_file(cmake/ferry.pc.in package/${pc_name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${pc_name}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

install(DIRECTORY include/ferry TYPE INCLUDE)
install(FILES README.md LICENSE CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(TARGETS ferry_core EXPORT ferry INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(FERRY_VULKAN)
  ferry_install_side(vulkan ferry)
  install(TARGETS ferry_header EXPORT ferry BUNDLE DESTINATION "${CMAKE_INSTALL_BINDIR}")
endif()
if(FERRY_WEBGPU)
  ferry_install_side(webgpu ferry-webgpu)
endif()

install(EXPORT ferry NAMESPACE ferry:: FILE ferry-targets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(package/ferry-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/ferry-config-version.cmake" cmake/ferry-config.cmake
  cmake/FerryApiHeaders.cmake cmake/FerryShaders.cmake cmake/FerryWords.cmake
  DESTINATION "${package_folder}")

if(FERRY_BUILD_PROGRAM)
  if(TARGET wgpu_native)
    # Few systems have it, so the program brings its own, where no other program will find it.
    file(REAL_PATH "${FERRY_WGPU_LIBRARY}" wgpu_file)
    cmake_path(GET FERRY_WGPU_LIBRARY FILENAME wgpu_name)
    install(FILES "${wgpu_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/ferry" RENAME "${wgpu_name}")
    file(RELATIVE_PATH to_wgpu "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/ferry")
    set_property(TARGET ferry_program APPEND PROPERTY
      INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_wgpu}")
  endif()
  install(TARGETS ferry_program)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_GENERATOR TGZ)
  string(REGEX REPLACE "[][.*+?^$()|]" "\\\\\\0" root_pattern "${PROJECT_SOURCE_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES "^${root_pattern}/(\\.git|\\.cache|build|build-[^/]*)(/|$)")
  include(CPack)
endif()
