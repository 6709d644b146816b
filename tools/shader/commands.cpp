#include "shader/commands.hpp"

#include <ostream>
#include <utility>

#include "host/inputs.hpp"
#include "shader/generator/files.hpp"
#include "shader/generator/header.hpp"
#include "shader/generator/text.hpp"
#include "shader/load.hpp"
#include "shader/reports.hpp"

namespace ferry::tool::shader {

void run(const ReflectOptions& options, std::ostream& out) {
  const Module module = load(options.shader, options.glsl, options.language);
  if (options.json) {
    out << json_report(module.contents());
    return;
  }
  std::string_view separator;
  for (const Shader& shader : module.shaders()) {
    out << std::exchange(separator, "\n") << map_report(shader);
  }
}

void run(const HeaderOptions& options) {
  if (!is_namespace(options.space)) {
    throw UsageError(printable(text("--namespace: C++ can't have ", options.space)));
  }
  const std::vector<Module> modules = load_all(options.shaders, options.glsl, options.language);
  require_no_input(options.output, inputs_of(modules));
  const Output header{options.output, cpp_header(modules, options.space)};
  write_files({&header, 1});
}

}  // namespace ferry::tool::shader
