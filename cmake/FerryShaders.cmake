set(FERRY_HEADER_GENERATOR "" CACHE FILEPATH
  "A ferry_header that runs on this machine, for cross builds. If empty, ferry's own is used")

# ferry_embed_shaders(<target> NAME <name> SHADERS <file>... [STRUCTS] [TARGET_ENV <environment>]
#                     [INCLUDE_DIRECTORIES <folder>...] [DEFINITIONS <name>[=<value>]...]
#                     [LANGUAGE glsl|hlsl|slang-column-major|slang-row-major])
#
# Compiles GLSL files, for Vulkan 1.1 by default, and lets <target> include "<name>.hpp". There,
# mesh.vert is the array of words <name>::mesh_vert. A shader is compiled again when a file that it
# includes changes. A .spv file is embedded as it is, but that LANGUAGE, which says what the .spv files
# were compiled from, is noted in its words. With STRUCTS, "<name>_structs.hpp" has a struct for each
# block, in the same namespace. Call it in the directory that made <target>.
function(ferry_embed_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "STRUCTS" "NAME;TARGET_ENV;LANGUAGE" "SHADERS;INCLUDE_DIRECTORIES;DEFINITIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SHADERS OR NOT arg_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "usage: ferry_embed_shaders(<target> NAME <identifier> SHADERS <file>...)")
  endif()
  if(DEFINED arg_LANGUAGE AND NOT arg_LANGUAGE MATCHES "^(glsl|hlsl|slang-(column|row)-major)$")
    message(FATAL_ERROR "ferry_embed_shaders: LANGUAGE is glsl, hlsl, slang-column-major or "
      "slang-row-major, and not ${arg_LANGUAGE}")
  endif()
  if(NOT arg_TARGET_ENV)
    set(arg_TARGET_ENV vulkan1.1)
  endif()
  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND flags "-I${include}")
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${arg_NAME}")
  set(embedder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/FerryWords.cmake")
  set(names "")
  set(arrays "")
  set(modules "")
  set(inputs "")
  foreach(shader IN LISTS arg_SHADERS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    cmake_path(GET shader FILENAME file)
    string(REGEX REPLACE "\\.[sS][pP][vV]$" "" label "${file}")
    string(MAKE_C_IDENTIFIER "${label}" array)
    if(array IN_LIST names)
      message(FATAL_ERROR "ferry_embed_shaders: ${shader} would be a second ${arg_NAME}::${array}")
    endif()
    list(APPEND names "${array}")

    set(module "${shader}")
    set(language "${arg_LANGUAGE}")
    set(noted "${arg_LANGUAGE}")
    if(label STREQUAL file)
      set(language glsl)
      set(noted "") # glslang's OpSource says it
      find_program(FERRY_GLSLANG NAMES glslangValidator glslang
        HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
      set(module "${folder}/${file}.spv")
      add_custom_command(
        OUTPUT "${module}"
        COMMAND "${FERRY_GLSLANG}" --quiet --target-env "${arg_TARGET_ENV}" ${flags}
                --depfile "${folder}/${array}.d" -o "${module}" "${shader}"
        DEPENDS "${shader}"
        DEPFILE "${folder}/${array}.d"
        COMMENT "Compiling ${file}"
        VERBATIM)
    endif()
    add_custom_command(
      OUTPUT "${folder}/${array}.inc"
      COMMAND "${CMAKE_COMMAND}" "-DMODULE=${module}" "-DWORDS=${folder}/${array}.inc"
              "-DLANGUAGE=${noted}" -P "${embedder}"
      DEPENDS "${module}" "${embedder}"
      COMMENT "Embedding ${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${shader}" "${folder}/${array}.inc")
    set_source_files_properties("${shader}" PROPERTIES HEADER_FILE_ONLY ON) # listed, and no more
    list(APPEND modules "${module}")
    if(arg_LANGUAGE)
      list(APPEND inputs --language ${language})
    endif()
    list(APPEND inputs "${module}")
    string(APPEND arrays "inline constexpr std::uint32_t ${array}[] = {\n#include \"${array}.inc\"\n};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/${arg_NAME}.hpp" @ONLY CONTENT
    "#pragma once\n#include <cstdint>\nnamespace ${arg_NAME} {\n${arrays}}\n")
  target_include_directories(${target} PRIVATE "${folder}")

  if(arg_STRUCTS)
    set(generator ferry::header)
    if(FERRY_HEADER_GENERATOR)
      set(generator "${FERRY_HEADER_GENERATOR}")
    elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
      message(FATAL_ERROR "ferry_embed_shaders: in a cross build, STRUCTS needs "
        "FERRY_HEADER_GENERATOR to name a ferry_header that was built for this machine")
    elseif(NOT TARGET ferry::header)
      message(FATAL_ERROR "ferry_embed_shaders: STRUCTS needs a ferry that was built for Vulkan")
    endif()
    add_custom_command(
      OUTPUT "${folder}/${arg_NAME}_structs.hpp"
      COMMAND "${generator}" "${folder}/${arg_NAME}_structs.hpp" "${arg_NAME}" ${inputs}
      DEPENDS "${generator}" ${modules}
      COMMENT "Generating ${arg_NAME}_structs.hpp"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${arg_NAME}_structs.hpp")
  endif()
endfunction()
