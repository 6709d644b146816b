// What ferry_embed_shaders() runs: `ferry header` for SPIR-V, without the program's dependencies.
#include <cstdio>
#include <stdexcept>

#include "shader/generator/files.hpp"
#include "shader/generator/header.hpp"

namespace ferry::tool::shader {
namespace {

void generate(const std::filesystem::path& output, const char* space, std::span<char*> inputs) {
  if (!is_namespace(space)) refuse(output, std::string(space) + " can't be a C++ namespace");
  std::vector<Module> modules;
  Language language = Language::detect;
  for (auto input = inputs.begin(); input != inputs.end(); ++input) {
    if (std::string_view(*input) == "--language") {
      const auto named = inputs.end() - input > 2 ? language_named(*++input) : std::nullopt;
      if (!named)
        throw std::runtime_error(
            "--language takes glsl, hlsl, slang-column-major or slang-row-major, and then files");
      language = *named;
    } else {
      modules.push_back({.file = *input,
                         .words = words_of(*input, read_file(*input, max_module_mebibytes)),
                         .language = language});
    }
  }
  const Output header{output, cpp_header(modules, space)};
  // Most edits of a shader change no block, and then should recompile nothing that uses the
  // structs.
  if (exists(output) && read_file(output, max_module_mebibytes) == header.bytes) return;
  write_files({&header, 1});
}

}  // namespace
}  // namespace ferry::tool::shader

int main(int argc, char** argv) {
  if (argc < 4 || !std::string_view(argv[1]).ends_with(".hpp")) {
    std::fputs("usage: ferry_header OUT.hpp NAMESPACE ([--language NAME] SHADER.spv...)...\n",
               stderr);
    return 2;
  }
  try {
    ferry::tool::shader::generate(argv[1], argv[2], {argv + 3, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ferry: %s\n", error.what());
    return 1;
  }
}
