add_library(ferry_test_rig STATIC devices.cpp probe.cpp rig.cpp)
ferry_strict(ferry_test_rig)
target_link_libraries(ferry_test_rig PUBLIC
  ferry::vulkan ferry_host ferry_test_support fmt::fmt GTest::gmock)
if(NOT MSVC)
  target_compile_options(ferry_test_rig PRIVATE -O1)
endif()

find_package(Threads REQUIRED)
ferry_test(vulkan DEVICE
  SOURCES as_written_test.cpp choice_test.cpp host_test.cpp lists_test.cpp material_table_test.cpp
    materials_test.cpp reload_test.cpp resources_test.cpp routes_test.cpp structs_test.cpp
    tables_test.cpp work_test.cpp
  LIBRARIES ferry_test_rig glm::glm Threads::Threads)
ferry_test(vulkan_recorder DEVICE SOURCES merging_test.cpp recorder_test.cpp LIBRARIES ferry_test_rig)
ferry_test(vulkan_merging DEVICE
  SOURCES arrays_test.cpp instances_test.cpp mixture_test.cpp stored_test.cpp
  LIBRARIES ferry_test_rig)
ferry_test(vulkan_layouts DEVICE SOURCES layouts_test.cpp LIBRARIES ferry_test_rig)
ferry_test(vulkan_shaders DEVICE
  SOURCES debug_variables_test.cpp indices_test.cpp languages_test.cpp pipeline_test.cpp
  LIBRARIES ferry_test_rig glm::glm)
target_include_directories(vulkan_shaders_test SYSTEM PRIVATE "${FERRY_SPIRV_HEADERS}")
find_program(FERRY_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
set(stripped "${CMAKE_CURRENT_BINARY_DIR}/stripped.spv")
add_custom_command(OUTPUT "${stripped}"
  COMMAND "${FERRY_GLSLANG}" --quiet -V -D -g0 -e main -S comp -o "${stripped}"
          "${CMAKE_CURRENT_SOURCE_DIR}/shaders/product.hlsl"
  DEPENDS shaders/product.hlsl
  VERBATIM)
ferry_embed_shaders(vulkan_shaders_test NAME from_hlsl LANGUAGE hlsl
  SHADERS "${stripped}" shaders/product.comp)
ferry_embed_shaders(vulkan_shaders_test NAME from_slang LANGUAGE slang-column-major
  SHADERS "${stripped}")

# It holds its shaders and the C API, so that the one file can be taken to a machine with a GPU.
ferry_test(vulkan_modern DEVICE SOURCES meshes_test.cpp modern_test.cpp rays_test.cpp
  shader_objects_test.cpp
  LIBRARIES ferry_test_rig ferry_c_core_calls ferry_c_vulkan_calls $<TARGET_NAME_IF_EXISTS:renderer_vma>)
target_compile_definitions(vulkan_modern_test PRIVATE FERRY_HAS_VMA=$<TARGET_EXISTS:renderer_vma>)
set(modern buffers.comp call.rgen cover.vert fill.comp four_textures.frag plain.frag pointer.comp
  query.frag sky.rmiss textured.rchit textures.frag tint.rcall trace.rgen ui.frag ui.vert value.rahit
  value.rchit)
list(TRANSFORM modern PREPEND shaders/modern/)
ferry_embed_shaders(vulkan_modern_test NAME shaders TARGET_ENV vulkan1.2 SHADERS ${modern})
set(meshes alone.mesh bare.task behind.mesh full.mesh full.task payload.mesh payload.task pick.comp
  pushed_object.frag pushed_object.mesh pushed_surface.mesh row.frag row.mesh row.task seen.frag
  textured.frag)
list(TRANSFORM meshes PREPEND shaders/mesh/)
ferry_embed_shaders(vulkan_modern_test NAME mesh_shaders TARGET_ENV vulkan1.2 SHADERS ${meshes})
