#include "spirv/entry_point.hpp"

#include <unordered_set>

#include "message.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;

using Ids = std::unordered_set<Id>;

std::optional<Stage> stage_of(const Instruction& entry) {
  using Model = spv::ExecutionModel;
  constexpr std::pair<Model, Stage> stages[] = {
      {Model::Vertex, Stage::vertex},
      {Model::TessellationControl, Stage::tessellation_control},
      {Model::TessellationEvaluation, Stage::tessellation_evaluation},
      {Model::Geometry, Stage::geometry},
      {Model::Fragment, Stage::fragment},
      {Model::GLCompute, Stage::compute},
      {Model::TaskNV, Stage::task},
      {Model::TaskEXT, Stage::task},
      {Model::MeshNV, Stage::mesh},
      {Model::MeshEXT, Stage::mesh},
      {Model::RayGenerationKHR, Stage::ray_generation},
      {Model::AnyHitKHR, Stage::any_hit},
      {Model::ClosestHitKHR, Stage::closest_hit},
      {Model::MissKHR, Stage::miss},
      {Model::IntersectionKHR, Stage::intersection},
      {Model::CallableKHR, Stage::callable},
  };
  for (const auto& [model, stage] : stages)
    if (word(model) == entry[0]) return stage;
  return std::nullopt;
}

std::string name_of(const Instruction& entry) { return entry.string_at(2); }

std::vector<Id> listed_by(const Instruction& entry) {
  const std::size_t first = std::min(2 + name_of(entry).size() / 4 + 1, entry.operands.size());
  return {entry.operands.begin() + static_cast<std::ptrdiff_t>(first), entry.operands.end()};
}

Result<const Instruction*> choose(std::span<const Instruction* const> entries,
                                  std::string_view name, std::optional<Stage> wanted) {
  if (entries.empty()) return fail(ErrorCode::invalid_shader, "the SPIR-V has no entry point");
  std::vector<const Instruction*> matches;
  std::string list;
  for (const Instruction* entry : entries) {
    const auto stage = stage_of(*entry);
    if ((name.empty() || name_of(*entry) == name) && (!wanted || stage == wanted))
      matches.push_back(entry);
    list += text(list.empty() ? "'" : ", '", name_of(*entry), "' (",
                 stage ? to_string(*stage) : "not for Vulkan", ")");
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty())
    return fail(ErrorCode::not_found, "the SPIR-V has no entry point",
                name.empty() ? "" : text(" '", name, "'"),
                wanted ? text(" for the ", to_string(*wanted), " stage") : "", ", only ", list);
  if (name.empty())
    return fail(ErrorCode::ambiguous, "name one of the SPIR-V's entry points: ", list);
  return fail(ErrorCode::ambiguous, "several entry points are named '", name,
              "', so give the stage: ", list);
}

/// What some functions can get to.
struct Reach {
  std::vector<Id> functions;
  Ids mentioned;
};

Result<Reach> reach_from(const Module& module, const std::vector<Id>& roots) {
  Reach reach;
  Ids called;
  const auto call = [&](Id function) {
    if (called.insert(function).second) reach.functions.push_back(function);
  };
  for (const Id root : roots) call(root);
  for (std::size_t next = 0; next < reach.functions.size(); ++next) {
    const auto body = module.function(reach.functions[next]);
    if (body.empty())
      return fail(ErrorCode::invalid_shader, "the SPIR-V lacks function %", reach.functions[next]);
    for (const Instruction& instruction : body) {
      if (module.is_non_semantic(instruction)) continue;
      if (instruction.op == Op::OpFunctionCall) call(instruction[0]);
      for (const Id id : instruction.possible_ids()) reach.mentioned.insert(id);
    }
  }
  return reach;
}

bool is_resource(spv::StorageClass storage) {
  return storage == Class::UniformConstant || storage == Class::Uniform ||
         storage == Class::StorageBuffer || storage == Class::PushConstant;
}

std::optional<Slot> slot_of(const Module& module, const Variable& variable) {
  if (variable.storage == spv::StorageClass::PushConstant) return push_slot;
  const auto set = module.decoration(variable.id, spv::Decoration::DescriptorSet);
  const auto binding = module.decoration(variable.id, spv::Decoration::Binding);
  if (!is_resource(variable.storage) || !set || !binding || *set == push_slot.set)
    return std::nullopt;
  return Slot{*set, *binding};
}

Result<Variable> read_variable(const Module& module, const Instruction& global, bool used) {
  const Id id = global.result;
  Variable variable{.id = id,
                    .storage = static_cast<spv::StorageClass>(global[0] & INT32_MAX),
                    .type = global.op == op_untyped_variable ? global[1] : module.pointee_of(id),
                    .used = used};
  if (global.op == Op::OpVariable && module.storage_of(id) != variable.storage)
    return fail(ErrorCode::invalid_shader, "variable %", id, " has the wrong pointer type");
  variable.slot = slot_of(module, variable);
  const bool is_heap = module.decoration(id, spv::Decoration::BuiltIn).has_value();
  if (used && is_resource(variable.storage) && !variable.slot && !is_heap)
    return fail(ErrorCode::invalid_shader, "variable %", id, " '", module.name(id),
                "' lacks a set or a binding");
  return variable;
}

Result<void> sort_variables(const Module& module, const Ids& used, const Ids& foreign,
                            EntryPoint& entry) {
  const Ids listed(entry.listed.begin(), entry.listed.end());
  std::size_t count = 0;
  for (const Instruction& global : module.globals()) {
    if (global.op != Op::OpVariable && global.op != op_untyped_variable) continue;
    if (++count > max_global_variables)
      return fail(ErrorCode::limit_exceeded, "the SPIR-V has more than ", max_global_variables,
                  " global variables");
    const Id id = global.result;
    const auto variable = read_variable(module, global, used.contains(id));
    if (!variable) return variable.error();
    if (variable->used || listed.contains(id) || !foreign.contains(id))
      entry.variables.push_back(*variable);
    else if (variable->slot)
      entry.foreign_resources.push_back(id);
  }
  return {};
}

std::vector<const Instruction*> entries_of(const Module& module) {
  std::vector<const Instruction*> entries;
  for (const Instruction& global : module.globals())
    if (global.op == Op::OpEntryPoint) entries.push_back(&global);
  return entries;
}

}  // namespace

Result<EntryPoint> find_entry_point(const Module& module, std::string_view name,
                                    std::optional<Stage> wanted) {
  std::vector<const Instruction*> entries = entries_of(module);
  const auto choice = choose(entries, name, wanted);
  if (!choice) return choice.error();
  const Instruction& chosen = **choice;
  const auto stage = stage_of(chosen);
  if (!stage)
    return fail(ErrorCode::unsupported, "entry point '", name_of(chosen), "' has execution model ",
                chosen[0], ", which is no stage that ferry knows");
  if (chosen.operands.size() > max_entry_point_words)
    return fail(ErrorCode::limit_exceeded, "entry point '", name_of(chosen), "' lists more than ",
                max_entry_point_words, " variables");

  std::erase(entries, &chosen);
  std::vector<Id> other_functions;
  other_functions.reserve(entries.size());
  for (const Instruction* other : entries) other_functions.push_back((*other)[1]);
  auto own = reach_from(module, {chosen[1]});
  auto others = reach_from(module, other_functions);
  if (!own || !others) return own ? others.error() : own.error();
  for (const Instruction* other : entries)
    for (const Id id : listed_by(*other)) others->mentioned.insert(id);

  EntryPoint entry{.stage = *stage,
                   .name = name_of(chosen),
                   .position = static_cast<std::size_t>(&chosen - module.globals().data()),
                   .listed = listed_by(chosen),
                   .functions = std::move(own->functions)};
  if (auto sorted = sort_variables(module, own->mentioned, others->mentioned, entry); !sorted)
    return sorted.error();
  return entry;
}

Result<std::vector<EntryPoint>> find_entry_points(const Module& module) {
  const std::vector<const Instruction*> entries = entries_of(module);
  if (entries.empty()) return choose(entries, {}, {}).error();
  if (entries.size() > max_entry_points)
    return fail(ErrorCode::limit_exceeded, "the SPIR-V has ", entries.size(),
                " entry points, and the limit is ", max_entry_points);
  std::vector<EntryPoint> all;
  for (const Instruction* entry : entries) {
    auto found = find_entry_point(module, name_of(*entry), stage_of(*entry));
    if (!found) return found.error();
    all.push_back(*std::move(found));
  }
  return all;
}

bool is_mesh_stage(const Shader& shader) {
  const std::uint32_t model = shader.parsed().globals()[shader.parsed_entry().position][0];
  return model == word(spv::ExecutionModel::TaskEXT) || model == word(spv::ExecutionModel::MeshEXT);
}

std::vector<const Instruction*> code_of(const Module& module, const EntryPoint& entry) {
  std::vector<const Instruction*> code;
  for (const Id function : entry.functions)
    for (const Instruction& instruction : module.function(function))
      if (!module.is_non_semantic(instruction)) code.push_back(&instruction);
  return code;
}

}  // namespace ferry::spirv
