# What the scripts in this folder share. They are given FERRY (the source), WORK (a folder of their
# own), GENERATOR and COMPILER.
cmake_minimum_required(VERSION 3.22)

# Leaves the command's output in `log`.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "${ARGN} failed:\n${log}")
  endif()
  set(log "${log}" PARENT_SCOPE)
endfunction()

function(expect what actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${what}: expected '${expected}', but got '${actual}'")
  endif()
endfunction()

function(configure source build)
  run("${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}"
    "-DCMAKE_CXX_COMPILER=${COMPILER}" ${ARGN})
endfunction()

# `program` must draw what QUICKSTART, whose pixels examples_test checks, does.
function(expect_quickstart program)
  file(REMOVE "${WORK}/ours.ppm" "${WORK}/theirs.ppm")
  run("${QUICKSTART}" "${WORK}/ours.ppm")
  run("${program}" "${WORK}/theirs.ppm")
  run("${CMAKE_COMMAND}" -E compare_files "${WORK}/ours.ppm" "${WORK}/theirs.ppm")
endfunction()
