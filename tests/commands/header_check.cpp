#include "commands/header_check.hpp"

#include <algorithm>
#include <cstdio>

#include <ferry/layout/copy_plan.hpp>
#include <ferry/shader/contents.hpp>
#include <ferry/shader/shader.hpp>

#include "support/files.hpp"
#include "support/language.hpp"

namespace ferry::test {

int unfilled_blocks(std::initializer_list<const char*> files,
                    std::initializer_list<const HostType*> types) {
  int unfilled = 0;
  for (const char* file : files) {
    const std::vector<std::uint32_t> words = read_words(file);
    const ModuleContents contents = *read_contents(words);
    for (const ModuleContents::EntryPoint& entry : contents.entry_points) {
      ShaderCode code(words, entry.name);
      code.stage = entry.stage;
      const Shader shader = *Shader::read(glsl_if_ambiguous(code));
      for (const Resource& resource : shader.resources().resources) {
        const auto fills = [&](const HostType* type) {
          const auto plan = CopyPlan::match(*type, *resource.block);
          return plan &&
                 (plan->is_verbatim() || plan->has_runtime_array() || plan->fixed_size() == 0);
        };
        if (!resource.block || std::ranges::any_of(types, fills)) continue;
        std::printf("%s: %s\n", file, to_string(resource).c_str());
        ++unfilled;
      }
    }
  }
  return unfilled;
}

}  // namespace ferry::test
