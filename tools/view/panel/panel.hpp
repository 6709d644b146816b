#pragma once

#include <string>

#include "view/controls.hpp"
#include "view/viewer.hpp"

namespace ferry::tool::view {

/// At a scale of 1.
inline constexpr float panel_width = 360;

/// The Dear ImGui window at the left edge: the frame's figures, the tabs, and any problems.
class Panel {
 public:
  /// Sets the style and the font of ImGui's context. The viewer must outlive it.
  Panel(Viewer& viewer, std::string device_name, float scale);

  /// Call it once in each of ImGui's frames. While it is hidden, it still shows problems.
  Leftover build(bool hidden);

 private:
  void tabs();
  /// Returns the height that they take at the bottom.
  float problems();

  Viewer& viewer_;
  std::string device_name_;
  float width_;
  std::uint32_t material_ = 0;
};

}  // namespace ferry::tool::view
