#include "view/shader_folder.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "render/programs.hpp"
#include "shader/generator/files.hpp"
#include "shader/glsl_apart.hpp"

namespace ferry::tool::view {
namespace {

/// The name and text of each file in render/shaders.
constexpr std::pair<std::string_view, std::string_view> builtin_sources[] = {
#include "render_sources.inc"
};

}  // namespace

Modules builtin_modules() {
  Modules modules;
  const auto add = [&modules](const render::ShaderFile& file) {
    modules[std::string(file.name)].assign(file.spirv.begin(), file.spirv.end());
  };
  for (const auto& program : render::program_files()) std::ranges::for_each(program, add);
  add(render::deform_file());
  return modules;
}

ShaderFolder::ShaderFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) shader::refuse(folder_, "no folder can be made there: " + error.message());
  std::vector<shader::Output> missing;
  for (const auto& [name, text] : builtin_sources) {
    const std::filesystem::path file = folder_ / name;
    if (symlink_status(file, error).type() == std::filesystem::file_type::not_found) {
      missing.push_back({file, std::string(text)});
    }
  }
  shader::write_files(missing);
}

Modules ShaderFolder::compile() {
  watch_ = {};
  for (const auto& [name, text] : builtin_sources) watch_.add(folder_ / name);
  const shader::GlslOptions options{.include_folders = {folder_},
                                    .on_lookup = [this](const auto& file) { watch_.add(file); }};
  Modules modules = builtin_modules();
  for (auto& [name, words] : modules) {
    const std::filesystem::path file = folder_ / name;
    if (!is_regular_file(file)) shader::refuse(file, "it is missing, or is not an ordinary file");
    const Stage stage = shader::stage_with_extension(name.substr(name.rfind('.') + 1)).value();
    const std::string source = shader::read_file(file, shader::max_source_mebibytes);
    shader::require_tractable(file, source, stage, options);
    words = shader::compile_glsl(file, source, stage, options).words;
  }
  return modules;
}

}  // namespace ferry::tool::view
