#include "shader/glsl_apart.hpp"

#include <sstream>

#include "shader/generator/files.hpp"
#include "shader/generator/text.hpp"
#include "shader/isolate.hpp"

namespace ferry::tool::shader {
namespace {

constexpr unsigned max_compile_seconds = 10;

/// An error, each included file and an empty name, all ended by NUL; then the words.
std::string reply_of_child(const std::filesystem::path& file, const std::string& source,
                           Stage stage, const GlslOptions& options) {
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
  return *reply;
}

}  // namespace

void require_tractable(const std::filesystem::path& file, const std::string& source, Stage stage,
                       const GlslOptions& options) {
  reply_of_child(file, source, stage, options);
}

Module compile_apart(const std::filesystem::path& file, const std::string& source, Stage stage,
                     const GlslOptions& options) {
  const std::string reply = reply_of_child(file, source, stage, options);
  std::istringstream parts(reply);
  std::string part;
  if (std::getline(parts, part, '\0') && !part.empty()) throw std::runtime_error(part);
  Module module{.file = file, .compiled = true};
  while (std::getline(parts, part, '\0') && !part.empty()) module.included.emplace_back(part);
  module.words = words_of(file, reply.substr(static_cast<std::size_t>(parts.tellg())));
  return module;
}

}  // namespace ferry::tool::shader
