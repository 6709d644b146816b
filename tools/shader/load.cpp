#include "shader/load.hpp"

#include "host/extension.hpp"
#include "shader/generator/files.hpp"
#include "shader/glsl.hpp"
#include "shader/glsl_apart.hpp"

namespace ferry::tool::shader {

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

std::vector<Module> load_all(std::span<const std::filesystem::path> files,
                             const GlslOptions& options, Language language) {
  std::vector<Module> modules;
  for (const std::filesystem::path& file : files) modules.push_back(load(file, options, language));
  return modules;
}

std::vector<std::filesystem::path> inputs_of(std::span<const Module> modules) {
  std::vector<std::filesystem::path> inputs;
  for (const Module& module : modules) {
    inputs.push_back(module.file);
    inputs.insert(inputs.end(), module.included.begin(), module.included.end());
  }
  return inputs;
}

}  // namespace ferry::tool::shader
