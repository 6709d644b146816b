// A material as the panel edits it: the members that its program lists, by their paths.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <ferry/resources/layout.hpp>
#include <ferry/resources/material.hpp>

namespace ferry::tool::view {

struct MaterialValues {
  /// The bytes of each, as MemberInfo::type lays them out.
  std::map<std::string, std::vector<std::byte>> members;
  /// This chooses the pipeline, and is in no block.
  bool double_sided = false;
};

/// Those that change with the material.
[[nodiscard]] std::vector<BlockInfo> material_blocks(const AnyLayout& program);

/// Every member of material_blocks(). Throws host::Failure.
[[nodiscard]] MaterialValues read_values(const AnyLayout& program, const AnyMaterial& material,
                                         bool double_sided);
/// Makes one new version of `material`. If it throws a host::Failure, nothing has changed.
void set_values(AnyMaterial& material, const MaterialValues& values);

}  // namespace ferry::tool::view
