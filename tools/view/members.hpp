// Finds the members of all that a draw can read, by reflection. A program's own listing has only
// the blocks that were declared to ferry, and so lacks the table of lights.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <ferry/shader/interface.hpp>

namespace ferry::tool::view {

/// A scalar or a vector, however deep in a block.
struct Member {
  /// The block's variable, or its type if it has none.
  std::string block;
  /// From the block, with [] for each array and for a matrix's columns: "lights[].color".
  std::string path;
  /// How many elements each [] has; 0 for a runtime array.
  std::vector<std::uint32_t> extents;
  ShaderType type;
  /// The block, and the one of its own members that holds this.
  std::shared_ptr<const Resource> resource;
  const ShaderMember* root = nullptr;
};

/// Requires a module with names, as glslang makes them.
inline const std::string& name_of(const ShaderMember& member) { return member.names.at(0); }

/// Of every uniform, storage and push constant block, in the order of slots and offsets.
[[nodiscard]] std::vector<Member> members_of(const Interface& all);

}  // namespace ferry::tool::view
