// What the user does to a window. Places are in the window's units, from its top left corner.
#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include <glm/vec2.hpp>

namespace ferry::tool::view {

struct Press {
  glm::vec2 at;
  bool primary;  ///< The left button, without Shift.
};
struct Release {};
struct Move {
  glm::vec2 by;
};
struct Scroll {
  glm::vec2 at;
  float notches;
};
struct Key {
  char symbol;  ///< A small letter as the keyboard's layout has it, a digit or a space.
  bool control;
  bool shift;
};
struct Drop {
  std::vector<std::filesystem::path> files;  ///< Never empty.
};

using Event = std::variant<Press, Release, Move, Scroll, Key, Drop>;

}  // namespace ferry::tool::view
