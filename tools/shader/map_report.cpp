#include <fmt/core.h>

#include "shader/extent.hpp"
#include "shader/generator/structs.hpp"
#include "shader/generator/text.hpp"
#include "shader/reports.hpp"
#include "shader/tighter_order.hpp"

namespace ferry::tool::shader {
namespace {

using Kind = ShaderType::Kind;

std::vector<std::string> member_names(const ShaderType& structure) {
  std::vector<std::string> all;
  for (const std::size_t place : places_of(structure)) {
    const std::vector<std::string>& names = structure.members[all.size()].names;
    all.push_back(names.empty() ? text("#", place) : names.front());
  }
  return all;
}

std::string notes_on(const ShaderType& type) {
  const ShaderType& element = innermost(type);
  std::string notes;
  for (const ShaderType* array = &type; array != &element; array = &array->element()) {
    notes += text(", stride ", array->stride);
  }
  if (element.kind == Kind::matrix) {
    notes += text(element.row_major ? ", row stride " : ", column stride ", element.stride);
  }
  if (const std::uint64_t padding = padding_in(type); padding > 0) {
    notes += text(", ", padding, " bytes of padding");
  }
  if (type.kind == Kind::array && type.count == 0) {
    const std::uint64_t padding =
        type.stride + padding_in(type.element()) - extent_of(type.element());
    if (padding > 0) notes += text(", ", padding, " bytes of padding in each");
  }
  return notes.erase(0, 2);
}

std::string row(std::uint64_t offset, std::uint64_t size, std::size_t depth,
                const std::string& what, const std::string& notes = {}) {
  const std::string indented = std::string(2 * depth, ' ') + what;
  return printable(notes.empty()
                       ? fmt::format("{:8}{:7}  {}", offset, size, indented)
                       : fmt::format("{:8}{:7}  {:34}  {}", offset, size, indented, notes)) +
         "\n";
}

/// Offsets count from the block's start. An array shows its first element.
std::string rows_of(const ShaderType& structure, std::uint64_t start, std::size_t depth) {
  std::string rows;
  std::uint64_t end = 0;
  const std::vector<std::string> labels = member_names(structure);
  for (std::size_t index = 0; index < structure.members.size(); ++index) {
    const auto& [names, offset, type, rank] = structure.members[index];
    if (offset > end) rows += row(start + end, offset - end, depth, "(padding)");
    rows += row(start + offset, extent_of(type), depth, text(to_string(type), " ", labels[index]),
                notes_on(type));
    rows += rows_of(innermost(type), start + offset, depth + 1);
    end = offset + extent_of(type);
  }
  return rows;
}

std::string map_of(const Resource& resource) {
  const ShaderType& block = *resource.block;
  std::string map =
      "  " + printable(fmt::format("{}: {} bytes, {} of them padding", to_string(block),
                                   extent_of(block), padding_in(block)));
  if (!block.members.empty() && extent_of(block.members.back().type) == 0)
    map += ", before its runtime array";
  if (!resource.assumed_constants.empty()) map += ", with the defaults of its constants";
  map += "\n  offset   size\n" + rows_of(block, 0, 0);
  for (const TighterOrder& tighter : tighter_orders(resource)) {
    std::string line = fmt::format(
        "  In this order, {} takes {} bytes instead of {} ({}): ", to_string(*tighter.structure),
        tighter.size, tighter.size_now, tighter.packing);
    const std::vector<std::string> labels = member_names(*tighter.structure);
    for (const std::size_t index : tighter.order) {
      line += (index == tighter.order.front() ? "" : ", ") + labels[index];
    }
    map += printable(line) + "\n";
  }
  return map;
}

}  // namespace

std::string map_report(const Shader& shader) {
  std::string report = fmt::format("{} stage, entry point '{}'\n", to_string(shader.stage()),
                                   printable(shader.entry_point()));
  bool after_block = true;
  for (const Resource& resource : shader.resources().resources) {
    if (std::exchange(after_block, resource.block.has_value()) || resource.block) report += "\n";
    report += printable(to_string(resource));
    if (resource.count == 0) report += ", a runtime array";
    if (resource.count > 1) report += text(", an array of ", resource.count);
    report += resource.used_in == 0 ? ", unused\n" : "\n";
    if (resource.block) report += map_of(resource);
  }
  if (shader.resources().resources.empty()) report += "\nno blocks or bindings\n";
  return report;
}

}  // namespace ferry::tool::shader
