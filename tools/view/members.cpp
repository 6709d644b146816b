#include "view/members.hpp"

namespace ferry::tool::view {
namespace {

/// `so_far` leads to something of `type`.
void add_members(std::vector<Member>& members, Member so_far, const ShaderType& type) {
  if (type.kind == ShaderType::Kind::structure) {
    for (const ShaderMember& member : type.members) {
      Member inner = so_far;
      inner.path += (inner.root != nullptr ? "." : "") + name_of(member);
      if (inner.root == nullptr) inner.root = &member;
      add_members(members, std::move(inner), member.type);
    }
  } else if (type.kind == ShaderType::Kind::array || type.kind == ShaderType::Kind::matrix) {
    const bool array = type.kind == ShaderType::Kind::array;
    so_far.path += "[]";
    so_far.extents.push_back(array ? type.count : type.columns);
    const ShaderType column{
        .kind = ShaderType::Kind::vector, .scalar = type.scalar, .rows = type.rows};
    add_members(members, std::move(so_far), array ? type.element() : column);
  } else {
    so_far.type = type;
    members.push_back(std::move(so_far));
  }
}

}  // namespace

std::vector<Member> members_of(const Interface& all) {
  std::vector<Member> members;
  for (const Resource& each : all.resources) {
    if (!each.block) continue;
    const auto resource = std::make_shared<const Resource>(each);
    const std::string& name = (each.names.empty() ? each.type_names : each.names).at(0);
    add_members(members, {.block = name, .resource = resource}, *resource->block);
  }
  return members;
}

}  // namespace ferry::tool::view
