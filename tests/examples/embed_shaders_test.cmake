# Builds a project that uses ferry_embed_shaders(), edits its shaders, and looks at what is rebuilt.
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")

# The program prints the size of the generated struct, and whether the words hold the constant 1234.
function(expect_build compiled printed)
  run("${CMAKE_COMMAND}" --build "${WORK}/build")
  string(REGEX MATCHALL "Compiling a[a-z.]+" steps "${log}")
  run("${WORK}/build/game")
  if(NOT steps STREQUAL compiled OR NOT log STREQUAL printed)
    message(FATAL_ERROR "expected '${compiled}' and '${printed}', but got '${steps}' and '${log}'")
  endif()
endfunction()

run("${CMAKE_COMMAND}" --build "${ALONE}" --target ferry_header)

file(REMOVE_RECURSE "${WORK}")
file(WRITE "${WORK}/CMakeLists.txt" [[
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
include("${FERRY}/cmake/FerryShaders.cmake")
add_executable(game main.cpp)
target_compile_features(game PRIVATE cxx_std_20)
ferry_embed_shaders(game NAME shaders STRUCTS SHADERS a.comp
  INCLUDE_DIRECTORIES "my lib" DEFINITIONS TYPE=uint)
ferry_embed_shaders(game NAME mixed STRUCTS LANGUAGE hlsl SHADERS stripped.spv b.comp)
]])
file(WRITE "${WORK}/main.cpp" [[
#include <cstdio>
#include <type_traits>
#include "mixed_structs.hpp"
#include "shaders.hpp"
#include "shaders_structs.hpp"
using Columns = ferry::generated::Matrix<float, 4, 4, 16>;
static_assert(std::is_same_v<decltype(mixed::Block0_0::m0), Columns>);
static_assert(std::is_same_v<decltype(mixed::Plain::m), Columns>);
int main() {
  int found = 0;
  for (const auto word : shaders::a_comp) found |= word == 1234;
  std::printf("%zu %d", sizeof(shaders::Data), found);
}
]])
file(WRITE "${WORK}/a.comp" [[
#version 450
#extension GL_GOOGLE_include_directive : require
#include "outer.glsl"
layout(binding = 0) buffer Data { TYPE numbers[count]; };
void main() { numbers[0] = value; }
]])
file(WRITE "${WORK}/b.comp" "#version 450\nlayout(binding = 0) uniform Plain { mat4 m; };\nvoid main() {}")
file(WRITE "${WORK}/a.hlsl" [[
cbuffer B : register(b0) { float4x4 m; }
float4 main(float4 v : P) : SV_Position { return mul(m, v); }
]])
run(glslangValidator -V -D -g0 -e main -S vert -o "${WORK}/stripped.spv" "${WORK}/a.hlsl")
file(WRITE "${WORK}/my lib/outer.glsl" "#include \"inner.glsl\"\n")
file(WRITE "${WORK}/my lib/inner.glsl" "const uint count = 2, value = 1;\n")
configure("${WORK}" "${WORK}/build" "-DFERRY=${FERRY}"
  "-DFERRY_HEADER_GENERATOR=${ALONE}/ferry-build/tools/shader/generator/ferry_header")

expect_build("Compiling a.comp" "8 0")
expect_build("" "8 0")
file(WRITE "${WORK}/my lib/inner.glsl" "const uint count = 3, value = 1234;\n")
expect_build("Compiling a.comp" "12 1")
