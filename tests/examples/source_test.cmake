# Builds and runs a copy of the quickstart with FetchContent, and then with add_subdirectory().
#
# The library is compiled once. Both ways start without a CMake cache or a program, but they put
# ferry in the same folders, so the second keeps each object whose command is the same.
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")
set(build "${WORK}/build")

function(expect_build)
  file(REMOVE "${build}/CMakeCache.txt" "${build}/quickstart")
  configure("${WORK}/quickstart" "${build}" ${ARGN})
  run("${CMAKE_COMMAND}" --build "${build}" --parallel 2)
  expect_quickstart("${build}/quickstart")

  file(GLOB_RECURSE built RELATIVE "${build}/ferry-build" "${build}/ferry-build/*.a")
  list(FILTER built EXCLUDE REGEX webgpu) # which is built wherever webgpu.h is found
  expect("what was built" "${built}" "src/libferry_core.a;src/vulkan/libferry_vulkan.a")
  file(STRINGS "${build}/CMakeCache.txt" packages REGEX "^[A-Za-z0-9_-]+_DIR:PATH=")
  list(FILTER packages EXCLUDE REGEX "^(glm|Vulkan|FETCHCONTENT_BASE)_") # the example's own
  expect("packages that ferry looked for" "${packages}" "")
  file(STRINGS "${build}/CMakeCache.txt" type REGEX "^CMAKE_BUILD_TYPE:")
  expect("the project's build type" "${type}" "CMAKE_BUILD_TYPE:STRING=")
  run("${CMAKE_COMMAND}" --install "${build}" --prefix "${WORK}/installed")
  file(GLOB installed "${WORK}/installed/*")
  expect("what ferry adds to the project's install" "${installed}" "")
endfunction()

# A repository of the files as they are now. It is kept, so a later run compiles only what changed.
set(origin "${WORK}/origin")
set(git git "--git-dir=${WORK}/origin.git" "--work-tree=${origin}")
file(REMOVE_RECURSE "${origin}" "${WORK}/quickstart" "${WORK}/installed" "${build}/ferry-build/tools")
foreach(part CMakeLists.txt cmake include src tools)
  file(COPY "${FERRY}/${part}" DESTINATION "${origin}")
endforeach()
file(COPY "${FERRY}/examples/quickstart" "${FERRY}/examples/host" DESTINATION "${WORK}")
set(ENV{GIT_CONFIG_GLOBAL} /dev/null) # no hooks or signatures
unset(ENV{GIT_INDEX_FILE})
run(git init --quiet --bare "${WORK}/origin.git")
run(${git} add --all)
run(${git} -c user.name=test -c user.email=test@localhost commit --quiet --allow-empty -m test)
run(${git} rev-parse HEAD)
string(STRIP "${log}" commit)

expect_build(-DFERRY_FROM=git "-DFERRY_URL=file://${WORK}/origin.git" "-DFERRY_TAG=${commit}"
  "-DFETCHCONTENT_BASE_DIR=${build}")
expect_build(-DFERRY_FROM=folder "-DFERRY_FOLDER=${build}/ferry-src")
