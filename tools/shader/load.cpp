#include "shader/load.hpp"

#include <cctype>
#include <sstream>

#include "shader/generator/files.hpp"
#include "shader/generator/text.hpp"
#include "shader/glsl.hpp"
#include "shader/isolate.hpp"

namespace ferry::tool::shader {
namespace {

constexpr unsigned max_compile_seconds = 10;

/// In small letters, without the dot.
std::string plain_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string().erase(0, 1);
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

/// glslang sets no limit on the depth of an expression or the growth of macros, so it runs apart.
Module compile_apart(const std::filesystem::path& file, const std::string& source, Stage stage,
                     const GlslOptions& options) {
  // The reply is an error, each included file and an empty name, all ended by NUL; then the words.
  const auto compile = [&] {
    try {
      const Module module = compile_glsl(file, source, stage, options);
      std::string reply(1, '\0');
      for (const std::filesystem::path& included : module.included)
        reply += included.string() + '\0';
      reply += '\0';
      return reply.append(reinterpret_cast<const char*>(module.words.data()),
                          module.words.size() * 4);
    } catch (const std::runtime_error& error) {
      return std::string(error.what()) + '\0';
    }
  };
  const std::optional<std::string> reply = isolate(compile, max_compile_seconds);
  if (!reply) {
    refuse(file, text("it is too complex: the compiler crashed, or ran for ", max_compile_seconds,
                      " seconds"));
  }
  std::istringstream parts(*reply);
  std::string part;
  if (std::getline(parts, part, '\0') && !part.empty()) throw std::runtime_error(part);
  Module module{.file = file, .compiled = true};
  while (std::getline(parts, part, '\0') && !part.empty()) module.included.emplace_back(part);
  module.words = words_of(file, reply->substr(static_cast<std::size_t>(parts.tellg())));
  return module;
}

}  // namespace

Module load(const std::filesystem::path& file, const GlslOptions& options, Language language) {
  const std::string bytes = read_file(file, max_module_mebibytes);
  const std::string extension = plain_extension(file);
  if (is_spirv(bytes) || bytes.empty() || extension == "spv")
    return {.file = file, .words = words_of(file, bytes), .language = language};
  if (extension == "hlsl" || extension == "slang") {
    refuse(file, "ferry compiles only GLSL, so give it the SPIR-V from DXC or Slang");
  }
  const std::string named = extension == "glsl" ? plain_extension(file.stem()) : extension;
  const auto stage = options.stage ? options.stage : stage_with_extension(named);
  if (!stage) {
    refuse(file, "it is not SPIR-V; if it is GLSL, name it NAME.vert or the like, or give --stage");
  }
  return compile_apart(file, bytes, *stage, options);
}

}  // namespace ferry::tool::shader
