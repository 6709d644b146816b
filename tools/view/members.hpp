// Finds the members of a program's blocks by reflection, and shows one as colour.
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

/// Of every uniform, storage and push constant block, in the order of slots and offsets.
[[nodiscard]] std::vector<Member> members_of(const Interface& all);

/// How numbers become linear colour.
enum class Mapping : std::uint8_t {
  unit,      ///< 0 is black and 1 is full.
  centred,   ///< -1 is black and 1 is full.
  fraction,  ///< As `unit`, and again from each whole number.
  distinct,  ///< Equal values have one colour, and others an unrelated one.
};

/// One value of a member, and how to show it.
struct Shown {
  Member member;
  /// One for each of Member::extents. Past the end of a runtime array, the colour is magenta.
  std::vector<std::uint32_t> indices;
  /// One component as grey; or else the first three as red, green and blue. A scalar is grey.
  std::optional<std::uint32_t> component;
  Mapping mapping = Mapping::unit;
};

/// A fragment shader that writes the value. It declares only that part of the block, which ferry
/// merges with the other stages by offset, so it reads what they read on any route.
/// Throws std::runtime_error for a layout that GLSL can't declare.
[[nodiscard]] std::vector<std::uint32_t> member_shader(const Shown& shown);

}  // namespace ferry::tool::view
