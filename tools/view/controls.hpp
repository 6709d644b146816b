#pragma once

#include <optional>

#include "host/routes.hpp"
#include "view/events.hpp"
#include "view/viewer.hpp"

namespace ferry::tool::view {

/// What the panel leaves to the picture, in the window's units.
struct Leftover {
  float left = 0;
  float height = 1;
  bool pointer = true;   ///< False while a menu is open.
  bool keyboard = true;  ///< False while text is typed.
};

/// The mouse and the keys, outside the panel.
class Controls {
 public:
  explicit Controls(Viewer& viewer) : viewer_(viewer) {}

  void handle(const Event& event, const Leftover& leftover);
  [[nodiscard]] bool panel_hidden() const { return panel_hidden_; }

 private:
  void press(const Key& key);

  Viewer& viewer_;
  std::optional<Press> held_;
  bool panel_hidden_ = false;
};

}  // namespace ferry::tool::view
