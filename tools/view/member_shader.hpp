// Shows a member of a block as colour.
#pragma once

#include <optional>

#include "view/members.hpp"

namespace ferry::tool::view {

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
