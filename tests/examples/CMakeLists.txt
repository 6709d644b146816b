set(examples "${PROJECT_SOURCE_DIR}/examples")

# These only have to be right, and take longer to optimise than to run.
function(ferry_unoptimised)
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # those are optimised
    target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  endforeach()
endfunction()

# In this tree, under our warnings.
add_subdirectory("${examples}/quickstart" quickstart)
add_subdirectory("${examples}/culling" culling)
add_subdirectory("${examples}/meshlets" meshlets)
ferry_strict(quickstart)
ferry_strict(culling)
ferry_strict(meshlets)
ferry_unoptimised(culling meshlets)
ferry_test(examples DEVICE SOURCES examples_test.cpp LIBRARIES ferry_test_support)
target_compile_definitions(examples_test PRIVATE "FERRY_QUICKSTART=\"$<TARGET_FILE:quickstart>\""
  "FERRY_CULLING=\"$<TARGET_FILE:culling>\"" "FERRY_MESHLETS=\"$<TARGET_FILE:meshlets>\"")
add_dependencies(examples_test quickstart culling meshlets)

ferry_test(vulkan_hpp DEVICE SOURCES vulkan_hpp_test.cpp LIBRARIES ferry_test_rig)
ferry_unoptimised(vulkan_hpp_test)

find_path(VOLK_HEADERS volk.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include include/volk)
find_path(VMA_HEADERS vk_mem_alloc.h
  HINTS "${FERRY_CONDA_PREFIX}" ENV VULKAN_SDK PATH_SUFFIXES include/vma vma)
if(VOLK_HEADERS AND VMA_HEADERS)
  add_subdirectory("${examples}/renderer" renderer)
  ferry_strict(renderer)
  target_compile_definitions(examples_test PRIVATE "FERRY_RENDERER=\"$<TARGET_FILE:renderer>\"")
  add_dependencies(examples_test renderer)
  ferry_test(vma DEVICE SOURCES vma_test.cpp LIBRARIES ferry_test_rig ferry_fake renderer_vma)
  ferry_unoptimised(renderer renderer_vma renderer_volk vma_test)

  add_subdirectory("${examples}/engine" engine)
  foreach(target engine engine_game engine_glsl)
    ferry_strict(${target})
  endforeach()
  ferry_test(engine DEVICE SOURCES engine_test.cpp hand_renderer.cpp
    LIBRARIES engine_game engine_glsl ferry_gpu ferry_test_support nlohmann_json::nlohmann_json)
  target_include_directories(engine_test PRIVATE "${examples}")
  target_compile_definitions(engine_test PRIVATE "FERRY_ENGINE=\"$<TARGET_FILE:engine>\""
    "FERRY_ENGINE_ASSETS=\"${examples}/engine/assets\"")
  add_dependencies(engine_test engine)
  ferry_unoptimised(engine engine_game engine_glsl engine_test)
else()
  add_test(NAME vma COMMAND false)
  add_test(NAME engine COMMAND false)
  set_tests_properties(vma engine PROPERTIES DISABLED ON) # ctest lists them as not run
endif()

# And from outside, as users build. Each test is the script <name>_test.cmake, given these variables.
function(ferry_script_test name)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE variables)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DFERRY=${PROJECT_SOURCE_DIR}"
    "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
    "-DQUICKSTART=$<TARGET_FILE:quickstart>" ${variables}
    -P "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.cmake")
endfunction()
set(work "${CMAKE_CURRENT_BINARY_DIR}")

# With Clang, where there is one, so that a second compiler sees the library at no further cost.
set(other_compiler "")
if(FERRY_CLANG)
  set(other_compiler "COMPILER=${FERRY_CLANG}")
endif()
ferry_script_test(source "WORK=${work}/source" ${other_compiler})
# That build has the library and none of the program's dependencies, as a user's has.
ferry_script_test(embed_shaders "WORK=${work}/embed shaders" "ALONE=${work}/source/build"
  ${other_compiler})
set_tests_properties(source PROPERTIES FIXTURES_SETUP alone PROCESSORS 2)
set_tests_properties(embed_shaders PROPERTIES FIXTURES_REQUIRED alone PROCESSORS 2)

# The test `package` checks the installed manual in the same way.
find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
add_test(NAME links COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_links.py"
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}")

if(FERRY_INSTALL AND PROJECT_IS_TOP_LEVEL)
  ferry_script_test(package "WORK=${work}/package" "BUILD=${PROJECT_BINARY_DIR}" "CONFIG=$<CONFIG>"
    "FLAGS=${CMAKE_CXX_FLAGS}" "VERSION=${PROJECT_VERSION}" "LIBDIR=${CMAKE_INSTALL_LIBDIR}"
    "DOCDIR=${CMAKE_INSTALL_DOCDIR}" "PYTHON=${Python3_EXECUTABLE}"
    "WGPU=$<$<TARGET_EXISTS:wgpu_native>:${FERRY_WGPU_LIBRARY}>"
    "WEBGPU_HEADERS=${FERRY_WEBGPU_HEADERS}" "C_EXAMPLE=$<TARGET_FILE:c_tiles>")
endif()

# Cross compilers build these (see tests/cross and tests/web). Here they only give the lint
# their compile commands.
add_library(cross_sources OBJECT EXCLUDE_FROM_ALL ../cross/main.cpp)
ferry_strict(cross_sources)
target_link_libraries(cross_sources PRIVATE ferry::vulkan)
if(TARGET ferry::webgpu)
  add_library(web_sources OBJECT EXCLUDE_FROM_ALL
    ../../examples/web/galaxy.cpp ../../examples/web/recipe.cpp
    ../../examples/web/renderer.cpp ../web/probes.cpp)
  ferry_strict(web_sources)
  target_include_directories(web_sources PRIVATE .. "${PROJECT_SOURCE_DIR}/tools")
  target_link_libraries(web_sources PRIVATE ferry::webgpu glm::glm)
endif()

add_subdirectory("${examples}/manual" manual)
ferry_strict(game)
if(NOT MSVC) # a snippet shows what a call returns, and does nothing with it
  target_compile_options(game PRIVATE -Wno-unused-variable -Wno-unused-but-set-variable)
endif()
ferry_unoptimised(game)

# Lists, for the manual's snippets, what a plain build reads in `folder` and below it.
function(ferry_list_compiled_files folder list_file)
  set(files "${folder}/CMakeLists.txt")
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    get_target_property(sources ${target} SOURCES)
    if(sources AND NOT excluded)
      foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
        list(APPEND files "${source}")
      endforeach()
    endif()
  endforeach()
  list(JOIN files "\n" text)
  file(APPEND "${list_file}" "${text}\n")
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    ferry_list_compiled_files("${child}" "${list_file}")
  endforeach()
endfunction()
file(REMOVE "${work}/compiled.txt")
cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
  CALL ferry_list_compiled_files [[${PROJECT_SOURCE_DIR}]] [[${work}/compiled.txt]])")

ferry_test(snippets SOURCES snippets_test.cpp)
target_compile_definitions(snippets_test PRIVATE
  "FERRY_ROOT=\"${PROJECT_SOURCE_DIR}\"" "FERRY_COMPILED_FILES=\"${work}/compiled.txt\""
  "FERRY_BUILDS_EVERYTHING=$<AND:$<TARGET_EXISTS:renderer>,$<TARGET_EXISTS:ferry_wgpu>>")
add_dependencies(snippets_test game)
