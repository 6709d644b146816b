# Installs BUILD, and packs it with CPack. Then it unpacks the archive somewhere else, and uses it
# through find_package(), through pkg-config and as a program. It builds the installed examples,
# and checks the links of the installed manual.
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}/elsewhere")
set(prefix "${WORK}/moved package")

run("${CMAKE_COMMAND}" --install "${BUILD}" --config "${CONFIG}" --prefix "${WORK}/installed")
run("${CMAKE_CPACK_COMMAND}" --config "${BUILD}/CPackConfig.cmake" -C "${CONFIG}" -B "${WORK}/packed")
file(GLOB archive "${WORK}/packed/ferry-${VERSION}-*.tar.gz")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${WORK}/unpacked")
file(GLOB unpacked "${WORK}/unpacked/*")
file(RENAME "${unpacked}" "${prefix}")
run(diff -r "${WORK}/installed" "${prefix}") # so what holds for one holds for both
file(REMOVE_RECURSE "${WORK}/installed" "${WORK}/packed")

function(expect_no_file_names)
  execute_process(COMMAND grep -rlF ${ARGN} "${prefix}" OUTPUT_VARIABLE files RESULT_VARIABLE status)
  if(NOT status EQUAL 1)
    message(FATAL_ERROR "grep ${ARGN} found paths of this machine (${status}):\n${files}")
  endif()
endfunction()
expect_no_file_names(--binary-files=without-match -e "${FERRY}/" -e "${BUILD}/")
expect_no_file_names(--binary-files=without-match --exclude-dir=examples -e /usr/include)
if(CONFIG STREQUAL Release AND NOT FLAGS) # debug information and sanitizers name source files
  expect_no_file_names(-e "${FERRY}/" -e "${BUILD}/")
endif()

set(manual "${prefix}/${DOCDIR}")
run("${PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/check_links.py" "${manual}" "${prefix}")

set(in_elsewhere "${CMAKE_COMMAND}" -E chdir "${WORK}/elsewhere")
run(${in_elsewhere} "${prefix}/bin/ferry" --version)
expect("ferry --version" "${log}" "ferry ${VERSION}\n")
run(${in_elsewhere} "${prefix}/bin/ferry" render --size 32x32 -o vulkan.png)
if(WGPU)
  run(${in_elsewhere} "${prefix}/bin/ferry" render --size 32x32 --api webgpu -o webgpu.png)
  run(ldd "${prefix}/bin/ferry")
  string(FIND "${log}" "libwgpu_native.so => ${prefix}/" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "the program does not use the package's wgpu-native:\n${log}")
  endif()
endif()
run(${in_elsewhere} "${prefix}/bin/ferry" bench --objects 2 --frames 1 --rows ferry/c --record-only)
run(ldd "${prefix}/bin/ferry")
string(FIND "${log}" " => ${prefix}/bin/../${LIBDIR}/libferry_c" found)
if(found EQUAL -1)
  message(FATAL_ERROR "the program does not use the package's C API:\n${log}")
endif()
file(READ "${FERRY}/ports/ferry/vcpkg.json" manifest)
string(JSON port_version GET "${manifest}" version)
expect("the version in vcpkg.json" "${port_version}" "${VERSION}")

set(options "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_CXX_FLAGS=${FLAGS}")
file(COPY "${manual}/examples/quickstart" "${manual}/examples/host" DESTINATION "${WORK}")
configure("${WORK}/quickstart" "${WORK}/quickstart-build" -DFERRY_FROM=package ${options})
run("${CMAKE_COMMAND}" --build "${WORK}/quickstart-build" --parallel 2)
expect_quickstart("${WORK}/quickstart-build/quickstart")

# Compiles the sources that follow `program` with nothing but the pkg-config flags of `module`.
set(compiler "${COMPILER}" -std=c++20)
function(compile_with module program)
  set(ENV{PKG_CONFIG_PATH} "${prefix}/${LIBDIR}/pkgconfig")
  run(pkg-config --cflags --libs "${module} = ${VERSION}")
  separate_arguments(flags UNIX_COMMAND "${FLAGS} ${log}")
  run(${compiler} -o "${WORK}/${program}" ${ARGN} ${flags})
endfunction()
file(GLOB_RECURSE host "${WORK}/quickstart-build/host.c.o") # it knows nothing of ferry
compile_with("vulkan, ferry" by-pkg-config "${WORK}/quickstart/main.cpp" "${host}"
  "-I${WORK}/quickstart-build/embedded/quickstart/shaders")
expect_quickstart("${WORK}/by-pkg-config")

# The rest of the package: versions, components, the header generator and WebGPU.
file(WRITE "${WORK}/game/CMakeLists.txt" [[
cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES CXX)
foreach(request "0.0" "0.2" "COMPONENTS;metal")
  find_package(ferry ${request} QUIET)
  if(ferry_FOUND)
    message(FATAL_ERROR "find_package(ferry ${request}) succeeded")
  endif()
endforeach()
find_package(ferry REQUIRED)
add_executable(game structs.cpp)
target_compile_features(game PRIVATE cxx_std_20)
ferry_embed_shaders(game NAME shaders STRUCTS SHADERS ../quickstart/tile.vert)
if(WGPU)
  find_package(ferry REQUIRED COMPONENTS webgpu)
  add_executable(web web.cpp)
  target_link_libraries(web PRIVATE ferry::webgpu "${WGPU}")
endif()
]])
file(WRITE "${WORK}/game/structs.cpp" [[
#include "shaders_structs.hpp"
static_assert(offsetof(shaders::Object, disc) == 60);
int main() {}
]])
file(WRITE "${WORK}/game/web.cpp" [[
#include <ferry/webgpu/context.hpp>
#include <cstdio>
int main() { std::puts(to_string(ferry::webgpu::Context::adopt({}).error().code).data()); }
]])
if(WGPU)
  cmake_path(GET WGPU PARENT_PATH wgpu_folder)
  list(APPEND options "-DWGPU=${WGPU}" "-DFERRY_WEBGPU_HEADERS=${WEBGPU_HEADERS}")
endif()
configure("${WORK}/game" "${WORK}/game-build" ${options})
run("${CMAKE_COMMAND}" --build "${WORK}/game-build" --parallel 2)
if(WGPU)
  file(GLOB_RECURSE web "${WORK}/game-build/web.cpp.o")
  compile_with(ferry-webgpu web-by-pkg-config "${web}" -Wl,--no-as-needed "${WGPU}")
  foreach(program game-build/web web-by-pkg-config)
    run("${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${wgpu_folder}" "${WORK}/${program}")
    expect("adopting no device" "${log}" "invalid_argument\n")
  endforeach()
endif()

# The C example, in a project that has no C++, must draw what C_EXAMPLE does. c_test checks that.
file(COPY "${manual}/examples/c" DESTINATION "${WORK}")
configure("${WORK}/c" "${WORK}/c-build" "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_C_FLAGS=${FLAGS}")
run("${CMAKE_COMMAND}" --build "${WORK}/c-build")
load_cache("${WORK}/c-build" READ_WITH_PREFIX example_ CMAKE_C_COMPILER)
set(compiler "${example_CMAKE_C_COMPILER}" -std=c99 "-Wl,-rpath,${prefix}/${LIBDIR}")
compile_with("vulkan, ferry-c" c-by-pkg-config "${WORK}/c/main.c" "${WORK}/host/host.c"
  "-I${WORK}/c-build/embedded/c_tiles/shaders")
set(QUICKSTART "${C_EXAMPLE}")
expect_quickstart("${WORK}/c-build/c_tiles")
expect_quickstart("${WORK}/c-by-pkg-config")
run(ldd "${WORK}/c-build/c_tiles")
if(log MATCHES "libwgpu")
  message(FATAL_ERROR "a C program for Vulkan loads a WebGPU library:\n${log}")
endif()

if(WGPU)
  file(WRITE "${WORK}/c-web/CMakeLists.txt" [[
cmake_minimum_required(VERSION 3.22)
project(web LANGUAGES C)
find_package(ferry REQUIRED COMPONENTS c_webgpu)
add_executable(web web.c)
target_link_libraries(web PRIVATE ferry::c_webgpu "${WGPU}")
]])
  file(WRITE "${WORK}/c-web/web.c" [[
#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif
#include <ferry/ferry.h>
#include <stdio.h>
int main(void) {
  FerryError error;
  if (!ferry_wgpu_context_create(&(FerryWgpuContextInfo){0}, &error))
    puts(ferry_result_name(error.code));
}
]])
  configure("${WORK}/c-web" "${WORK}/c-web-build" ${options} "-DCMAKE_C_FLAGS=${FLAGS}")
  run("${CMAKE_COMMAND}" --build "${WORK}/c-web-build")
  compile_with(ferry-c-webgpu c-web-by-pkg-config "${WORK}/c-web/web.c" "-I${WEBGPU_HEADERS}"
    -Wl,--no-as-needed "${WGPU}")
  foreach(program c-web-build/web c-web-by-pkg-config)
    run("${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${wgpu_folder}" "${WORK}/${program}")
    expect("adopting no device in C" "${log}" "invalid_argument\n")
  endforeach()
endif()
