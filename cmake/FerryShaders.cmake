# ferry_embed_shaders(<target> NAME <name> SHADERS <file>...)
#
# Compiles GLSL files for Vulkan 1.1 and lets <target> include "<name>.hpp". There, mesh.vert is the
# array of words <name>::mesh_vert. A shader is compiled again when a file that it includes changes.
function(ferry_embed_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME" "SHADERS")
  find_program(FERRY_GLSLANG NAMES glslangValidator glslang REQUIRED)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${arg_NAME}")
  set(arrays "")
  foreach(shader IN LISTS arg_SHADERS)
    cmake_path(ABSOLUTE_PATH shader)
    cmake_path(GET shader FILENAME file)
    string(MAKE_C_IDENTIFIER "${file}" array)
    set(words "${folder}/${file}.inc")
    add_custom_command(
      OUTPUT "${words}"
      COMMAND "${FERRY_GLSLANG}" --quiet --target-env vulkan1.1 -x --depfile "${words}.d"
              -o "${words}" "${shader}"
      DEPENDS "${shader}"
      DEPFILE "${words}.d"
      COMMENT "Compiling ${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${words}")
    string(APPEND arrays "inline constexpr std::uint32_t ${array}[] = {\n#include \"${file}.inc\"\n};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/${arg_NAME}.hpp" @ONLY CONTENT
    "#pragma once\n#include <cstdint>\nnamespace ${arg_NAME} {\n${arrays}}\n")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
