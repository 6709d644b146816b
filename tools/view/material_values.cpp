#include "view/material_values.hpp"

#include "host/failure.hpp"

namespace ferry::tool::view {

std::vector<BlockInfo> material_blocks(const AnyLayout& program) {
  std::vector<BlockInfo> blocks = program.blocks();
  std::erase_if(blocks,
                [](const BlockInfo& block) { return block.frequency != Frequency::per_material; });
  return blocks;
}

MaterialValues read_values(const AnyLayout& program, const AnyMaterial& material,
                           bool double_sided) {
  MaterialValues values{.double_sided = double_sided};
  for (const BlockInfo& block : material_blocks(program)) {
    for (const MemberInfo& member : block.members) {
      std::vector<std::byte>& bytes = values.members[member.path];
      bytes.resize(member.type->size);
      host::throw_if_failed(material.read(member.path, bytes));
    }
  }
  return values;
}

void set_values(AnyMaterial& material, const MaterialValues& values) {
  AnyMaterial edited = material;
  host::throw_if_failed(edited.begin_edit());
  for (const auto& [path, bytes] : values.members) host::throw_if_failed(edited.set(path, bytes));
  host::throw_if_failed(edited.end_edit());
  material = std::move(edited);
}

}  // namespace ferry::tool::view
