# Most of a build, and of the lint, is spent reading the same headers for each file. So targets are
# compiled several files at a time, and the tests' headers once. A compiler cache does better without.
include(CMakeDependentOption)
cmake_dependent_option(FERRY_UNITY "Use unity builds and precompiled headers" ON
  "NOT CMAKE_CXX_COMPILER_LAUNCHER" OFF)

# The target's files then share their unnamed namespaces, so no two may have a name in common there.
function(ferry_unity target)
  if(FERRY_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      target_compile_options(${target} PRIVATE -Wno-subobject-linkage) # it takes them for headers
    endif()
  endif()
endfunction()
