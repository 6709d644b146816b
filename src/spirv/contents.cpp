#include <ferry/shader/contents.hpp>

#include <algorithm>

#include "message.hpp"
#include "spirv/reflect.hpp"

namespace ferry {

Result<ModuleContents> read_contents(std::span<const std::uint32_t> words) {
  const auto module = spirv::Module::parse(words);
  if (!module) return module.error();
  const auto entries = spirv::find_entry_points(*module);
  if (!entries) return entries.error();

  ModuleContents contents;
  std::map<spirv::Id, spirv::Variable> by_id;
  std::map<spirv::Id, StageMask> declared_in;
  std::map<spirv::Id, StageMask> used_in;
  for (const spirv::EntryPoint& entry : *entries) {
    contents.entry_points.push_back({entry.name, entry.stage});
    for (const spirv::Variable& variable : entry.variables) {
      if (!variable.slot) continue;
      by_id.try_emplace(variable.id, variable).first->second.used |= variable.used;
      declared_in[variable.id] |= mask_of(entry.stage);
      if (variable.used) used_in[variable.id] |= mask_of(entry.stage);
    }
  }
  std::vector<spirv::Variable> variables;
  variables.reserve(by_id.size());
  for (const auto& [id, variable] : by_id) variables.push_back(variable);
  std::ranges::stable_sort(variables, {}, &spirv::Variable::slot);

  auto resources = spirv::reflect_as_written(*module, variables);
  if (!resources) return resources.error();
  contents.variables = *std::move(resources);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Resource& resource = contents.variables[i];
    resource.declared_in = declared_in[variables[i].id];
    resource.used_in = used_in[variables[i].id];
    if (resource.writable_in != 0) resource.writable_in = resource.used_in;
  }
  return contents;
}

}  // namespace ferry
