#include "shader/load.hpp"

#include <cctype>

#include "shader/generator/files.hpp"
#include "shader/glsl.hpp"

namespace ferry::tool::shader {
namespace {

/// In small letters, without the dot.
std::string plain_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string().erase(0, 1);
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

}  // namespace

Module load(const std::filesystem::path& file, const GlslOptions& options) {
  const std::string bytes = read_file(file, max_module_mebibytes);
  const std::string extension = plain_extension(file);
  if (is_spirv(bytes) || bytes.empty() || extension == "spv") return {file, words_of(file, bytes)};
  if (extension == "hlsl" || extension == "slang") {
    refuse(file, "ferry compiles only GLSL, so give it the SPIR-V from DXC or Slang");
  }
  const std::string named = extension == "glsl" ? plain_extension(file.stem()) : extension;
  const auto stage = options.stage ? options.stage : stage_with_extension(named);
  if (!stage) {
    refuse(file, "it is not SPIR-V; if it is GLSL, name it NAME.vert or the like, or give --stage");
  }
  return compile_glsl(file, bytes, *stage, options);
}

}  // namespace ferry::tool::shader
