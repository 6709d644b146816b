#include "shader/members.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry {

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (!name.empty() && std::find(names.begin(), names.end(), name) == names.end())
    names.push_back(name);
}

std::string label(std::span<const std::string> names, std::uint32_t number) {
  return names.empty() ? text(number) : text("'", names.front(), "'");
}

std::string describe(const ShaderMember& member) {
  const ShaderType& type = member.type;
  return text(type.row_major ? "row-major " : "", to_string(type),
              member.names.empty() ? "" : text(" '", member.names.front(), "'"), " at offset ",
              member.offset, type.stride == 0 ? "" : text(" with stride ", type.stride));
}

void sort_by_offset(std::vector<ShaderMember>& members) {
  std::stable_sort(members.begin(), members.end(),
                   [](const auto& left, const auto& right) { return left.offset < right.offset; });
}

void drop_rising_ranks(std::span<ShaderMember> members) {
  if (!std::ranges::is_sorted(members, {}, &ShaderMember::rank)) return;
  for (ShaderMember& member : members) member.rank = 0;
}

std::optional<std::string> first_overlap(std::span<const ShaderMember> members) {
  for (std::size_t index = 1; index < members.size(); ++index) {
    const ShaderMember& before = members[index - 1];
    if (is_runtime_array(before.type) || before.type.size() > members[index].offset - before.offset)
      return text(describe(before), " overlaps ", describe(members[index]));
  }
  return std::nullopt;
}

bool any_part(const ShaderType& type, bool (*test)(const ShaderType&)) {
  return test(type) || std::any_of(type.members.begin(), type.members.end(),
                                   [&](const auto& member) { return any_part(member.type, test); });
}

bool is_runtime_array(const ShaderType& type) {
  return type.kind == ShaderType::Kind::array && type.count == 0;
}

bool ends_in_runtime_array(const ShaderType& block) {
  return !block.members.empty() && is_runtime_array(block.members.back().type);
}

std::uint32_t storage_alignment(const ShaderType& block) {
  const auto is_wide = [](const ShaderType& part) {
    return part.rows > 1 && size_of(part.scalar) == 8;
  };
  return any_part(block, is_wide) ? 32 : 16;
}

}  // namespace ferry
