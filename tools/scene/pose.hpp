// A scene at one moment of its animation.
#pragma once

#include <span>

#include "scene/scene.hpp"

namespace ferry::tool::scene {

class Pose {
 public:
  /// The scene must outlive it.
  explicit Pose(const Scene& scene, double seconds = 0) : scene_(&scene) { seek(seconds); }

  /// Before its first key and after its last, each track holds that key's value. To loop, take the
  /// time modulo Motion::duration.
  void seek(double seconds) { seconds_ = seconds; }

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  /// Around all objects as they stand now.
  [[nodiscard]] const Bounds& bounds() const { return scene_->bounds; }

 private:
  const Scene* scene_;
  double seconds_ = 0;
};

}  // namespace ferry::tool::scene
