# Checks ferry.h and the shared libraries against each other. It is given FERRY, WORK, C_COMPILER,
# COMPILER, NM, HEADERS (the graphics APIs' folders), LIBRARY, and WEBGPU_LIBRARY if there is one.
include("${CMAKE_CURRENT_LIST_DIR}/../examples/run.cmake")
list(TRANSFORM HEADERS PREPEND -I OUTPUT_VARIABLE flags)
list(APPEND flags "-I${FERRY}/include" -pedantic-errors -Wall -Wextra -Wconversion -Werror)

# Compiles the header as C99 and as C++17 after the headers named, and leaves the calls that it then
# declares in `declared`.
function(compile_after)
  list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
  string(JOIN "" text ${lines} "#include <ferry/ferry.h>\n")
  file(WRITE "${WORK}/header.c" "${text}")
  run("${COMPILER}" -std=c++17 -x c++ -fsyntax-only ${flags} "${WORK}/header.c")
  run("${C_COMPILER}" -std=c99 -Wstrict-prototypes -fsyntax-only ${flags} "${WORK}/header.c")
  run("${C_COMPILER}" -std=c99 -E -P ${flags} "${WORK}/header.c")
  string(REGEX MATCHALL "ferry_[a-z0-9_]+" calls "${log}")
  list(SORT calls)
  set(declared "${calls}" PARENT_SCOPE)
endfunction()

function(expect_exports library)
  run("${NM}" --dynamic --defined-only --portability "${library}")
  string(REGEX REPLACE " [^\n]*\n" ";" exported "${log}")
  list(REMOVE_ITEM exported "")
  list(SORT exported)
  expect("the symbols of ${library}" "${exported}" "${declared}")
endfunction()

compile_after()
if(NOT "ferry_draw" IN_LIST declared OR declared MATCHES "_vk_|_wgpu_")
  message(FATAL_ERROR "alone, the header declares ${declared}")
endif()

compile_after(vulkan/vulkan.h)
expect_exports("${LIBRARY}")
run("${NM}" --dynamic --undefined-only "${LIBRARY}")
if(log MATCHES " (vk|wgpu)[A-Z][A-Za-z]*")
  message(FATAL_ERROR "${LIBRARY} needs${CMAKE_MATCH_0}")
endif()

if(WEBGPU_LIBRARY)
  find_file(in_folder webgpu/webgpu.h PATHS ${HEADERS} NO_DEFAULT_PATH)
  set(webgpu webgpu.h)
  if(in_folder)
    set(webgpu webgpu/webgpu.h)
  endif()
  compile_after(${webgpu})
  # A second inclusion adds the calls of a graphics API that came since the first.
  compile_after(ferry/ferry.h ${webgpu} vulkan/vulkan.h)
  expect_exports("${WEBGPU_LIBRARY}")
endif()
