#include "vulkan/program/family_source.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/binding/descriptor_limits.hpp"

namespace ferry::vk {
namespace {

Result<void> check_stages(StageMask stages, DrawnBy drawn_by) {
  if ((stages & mask_of(Stage::compute)) != 0) {
    if (stages == mask_of(Stage::compute)) return {};
    return fail(ErrorCode::invalid_argument, "a compute shader must be its program's only stage");
  }
  const StageMask first_stages =
      mask_of(Stage::vertex) | (drawn_by == DrawnBy::host ? mask_of(Stage::mesh) : 0);
  if ((stages & first_stages) != 0) return {};
  return fail(ErrorCode::invalid_argument,
              "there is no vertex shader (a mesh shader needs DrawnBy::host)");
}

Result<ProgramSource> read_program(const ProgramCode& code, Language if_stripped) {
  ProgramSource program{code.drawn_by};
  for (std::size_t i = 0; i < code.stages.size(); ++i) {
    auto shader = Shader::read(code.stages[i], if_stripped);
    if (!shader) return within(shader.error(), "shader ", i);
    const StageMask stage = mask_of(shader->stage());
    if (stage_flags(stage) == 0) {
      return fail(ErrorCode::unsupported, "shader ", i, " is a ", to_string(shader->stage()),
                  " shader, and ferry feeds only graphics and compute pipelines");
    }
    if ((program.declared.stages & stage) != 0) {
      return fail(ErrorCode::invalid_argument, "there are two ", to_string(shader->stage()),
                  " shaders");
    }
    auto merged = merge_views(program.declared, shader->resources());
    if (!merged) return merged.error();
    program.declared = *std::move(merged);
    program.stages.push_back(*std::move(shader));
  }
  if (auto whole = check_stages(program.declared.stages, code.drawn_by); !whole)
    return whole.error();
  return program;
}

bool share_a_name(const std::vector<std::string>& first, const std::vector<std::string>& second) {
  return std::ranges::find_first_of(first, second) != first.end();
}

bool is_named(const Resource& resource) {
  return !resource.names.empty() || !resource.type_names.empty();
}

/// In one pipeline a slot is one thing, whatever its stages call it. But programs that were written
/// apart may well use a slot for two things, and in a family each would get the other's.
Result<void> check_same_things(const Interface& earlier, const Interface& later) {
  for (const Resource& resource : later.resources) {
    const Resource* other = earlier.find(resource.slot);
    if (other == nullptr || other->used_in == 0 || resource.used_in == 0 || !is_named(*other) ||
        !is_named(resource) || share_a_name(other->names, resource.names) ||
        share_a_name(other->type_names, resource.type_names)) {
      continue;
    }
    return fail(ErrorCode::stage_conflict, to_string(resource),
                " is in the slot of an earlier program's ", to_string(*other),
                "; in a family they are one thing, so give them one name or different slots");
  }
  return {};
}

}  // namespace

Error FamilySource::about(const Error& error, std::size_t program, std::size_t programs) {
  return programs == 1 ? error : within(error, "program ", program);
}

Result<FamilySource> FamilySource::read(std::span<const ProgramCode> programs,
                                        Language if_stripped) {
  if (programs.empty()) return fail(ErrorCode::invalid_argument, "a family needs a program");
  FamilySource source;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto program = read_program(programs[i], if_stripped);
    if (!program) return about(program.error(), i, programs.size());
    auto merged = merge_views(source.all, program->declared);
    if (!merged) return about(merged.error(), i, programs.size());
    if (auto same = check_same_things(source.all, program->declared); !same)
      return about(same.error(), i, programs.size());
    source.all = *std::move(merged);
    source.programs.push_back(*std::move(program));
  }
  return source;
}

}  // namespace ferry::vk
