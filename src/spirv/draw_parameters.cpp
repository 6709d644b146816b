#include "spirv/draw_parameters.hpp"

#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <unordered_set>

#include "message.hpp"
#include "spirv/opcodes.hpp"

namespace ferry::spirv {
namespace {

struct NamedBuiltIn {
  spv::BuiltIn built_in;
  std::string_view name;
};

std::optional<NamedBuiltIn> draw_parameter_at(const Module& module, Target target) {
  const auto decorated = module.decoration(target, spv::Decoration::BuiltIn);
  for (const NamedBuiltIn each : {NamedBuiltIn{spv::BuiltIn::InstanceIndex, "the instance index"},
                                  NamedBuiltIn{spv::BuiltIn::BaseInstance, "the base instance"},
                                  NamedBuiltIn{spv::BuiltIn::DrawIndex, "the draw index"}}) {
    if (decorated == word(each.built_in)) return each;
  }
  return std::nullopt;
}

/// Adds the reads of `parameter`, or returns the first use that is none.
const Instruction* find_reads(const Shader& shader, DrawParameter& parameter) {
  const Id id = parameter.variable->id;
  for (const Instruction* each : code_of(shader.parsed(), shader.parsed_entry())) {
    if (std::ranges::count(each->possible_ids(), id) == 0) continue;
    const bool is_copied = each->op == Op::OpCopyMemory && (*each)[1] == id;
    if (!is_copied && (each->op != Op::OpLoad || (*each)[0] != id)) return each;
    parameter.reads.push_back(each);
  }
  return nullptr;
}

}  // namespace

DrawParameters find_draw_parameters(const Shader& shader) {
  const Module& module = shader.parsed();
  DrawParameters found;
  const auto refuse = [](const NamedBuiltIn& parameter, const auto&... how) {
    return DrawParameters{
        .obstacle = text("reads ", parameter.name, ", which changes when draws merge", how...)};
  };
  std::unordered_set<Id> seen;
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.storage != spv::StorageClass::Input) continue;
    const Instruction& type = module.definition(variable.type);
    if (type.op == Op::OpTypeStruct && seen.insert(type.result).second) {
      for (std::uint32_t member = 0; member < type.operands.size(); ++member) {
        if (const auto named = draw_parameter_at(module, {type.result, member}))
          return refuse(*named, ", from a block");
      }
    }
    const auto named = draw_parameter_at(module, variable.id);
    if (!named || !variable.used) continue;
    const bool has_it = shader.stage() == Stage::vertex ||
                        (is_mesh_stage(shader) && named->built_in == spv::BuiltIn::DrawIndex);
    if (!has_it || type.op != Op::OpTypeInt || type[0] != 32 ||
        std::ranges::count(found.read, named->built_in, &DrawParameter::built_in) != 0)
      return refuse(*named);
    DrawParameter parameter{&variable, named->built_in};
    if (const Instruction* other = find_reads(shader, parameter))
      return refuse(*named, ", in ", describe(module, *other));
    found.read.push_back(std::move(parameter));
  }
  return found;
}

}  // namespace ferry::spirv

namespace ferry {

bool reads_instances(std::span<const Shader> stages) {
  return std::ranges::any_of(stages, [](const Shader& shader) {
    return std::ranges::any_of(spirv::find_draw_parameters(shader).read, [](const auto& each) {
      return each.built_in != spv::BuiltIn::DrawIndex;
    });
  });
}

}  // namespace ferry
