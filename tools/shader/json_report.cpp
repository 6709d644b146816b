#include <array>

#include <nlohmann/json.hpp>

#include "shader/extent.hpp"
#include "shader/reports.hpp"

namespace ferry::tool::shader {
namespace {

using Json = nlohmann::ordered_json;
using Kind = ShaderType::Kind;

/// Vulkan's names of descriptor types, in the order of ResourceKind.
constexpr std::array<std::string_view, 11> descriptor_types{
    "uniform_buffer",   "storage_buffer",        "",
    "sampler",          "sampled_image",         "combined_image_sampler",
    "storage_image",    "uniform_texel_buffer",  "storage_texel_buffer",
    "input_attachment", "acceleration_structure"};
constexpr std::array<std::string_view, 3> block_kinds{"uniform", "storage", "push"};

Json members_of(const ShaderType& structure) {
  Json members = Json::array();
  for (const ShaderMember& member : structure.members) {
    const ShaderType& type = member.type;
    const ShaderType& element = innermost(type);
    Json entry{
        {"name", member.names.empty() ? "_m" + std::to_string(members.size()) : member.names[0]},
        {"type", to_string(type)},
        {"offset", member.offset},
        {"size", extent_of(type)}};
    if (type.kind != Kind::matrix && type.stride != 0) entry["array_stride"] = type.stride;
    if (element.kind == Kind::matrix) {
      entry["matrix_stride"] = element.stride;
      entry["row_major"] = element.row_major;
    }
    if (element.kind == Kind::structure) entry["members"] = members_of(element);
    members.push_back(std::move(entry));
  }
  return members;
}

Json stages_in(StageMask mask) {
  Json stages = Json::array();
  for (unsigned bit = 0; mask >> bit != 0; ++bit) {
    if ((mask >> bit & 1) != 0) stages.push_back(to_string(static_cast<Stage>(bit)));
  }
  return stages;
}

}  // namespace

std::string json_report(const ModuleContents& contents) {
  Json report{
      {"entry_points", Json::array()}, {"blocks", Json::array()}, {"bindings", Json::array()}};
  for (const ModuleContents::EntryPoint& entry : contents.entry_points) {
    report["entry_points"].push_back({{"name", entry.name}, {"stage", to_string(entry.stage)}});
  }
  for (const Resource& resource : contents.variables) {
    const auto kind = static_cast<std::size_t>(resource.kind);
    Json variable{{"variable", resource.names.empty() ? "" : resource.names.front()}};
    if (resource.slot != push_slot) {
      variable["set"] = resource.slot.set;
      variable["binding"] = resource.slot.binding;
      Json& binding = report["bindings"].emplace_back(variable);
      binding["type"] = descriptor_types.at(kind);
      binding["count"] = resource.count;
      binding["used_in"] = stages_in(resource.used_in);
    }
    if (!resource.block) continue;
    Json block{{"name", resource.block->name}, {"kind", block_kinds.at(kind)}};
    block.update(variable);
    block["size"] = extent_of(*resource.block);
    block["members"] = members_of(*resource.block);
    report["blocks"].push_back(std::move(block));
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) +
         "\n";  // names may not be UTF-8
}

}  // namespace ferry::tool::shader
