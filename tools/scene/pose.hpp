// A scene at one moment of its animation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace ferry::tool::scene {

class Pose {
 public:
  /// The scene must outlive it.
  explicit Pose(const Scene& scene, double seconds = 0);

  /// Before its first key and after its last, each track holds that key's value. To loop, take the
  /// time modulo Motion::duration. Throws std::runtime_error if anything passes longest_reach.
  void seek(double seconds);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  /// In the scene's order.
  [[nodiscard]] std::span<const Object> objects() const {
    return objects_.empty() ? scene_->objects : objects_;
  }
  /// Whether a scale of zero has left nothing of an object to see.
  [[nodiscard]] bool is_hidden(std::uint32_t object) const { return hidden_[object]; }
  /// Around an object's geometry as it is bent now, before its transform.
  [[nodiscard]] const Bounds& own_bounds(const Object& object) const;
  /// Around all objects as they stand now.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  /// What the ranges of a Deformation refer to.
  [[nodiscard]] std::span<const glm::mat4> joints() const { return joints_; }
  [[nodiscard]] std::span<const float> weights() const { return weights_; }

  [[nodiscard]] const Lighting& lighting() const { return lighting_; }
  /// In the order of Scene::lamps.
  [[nodiscard]] std::span<const Light> lights() const { return lights_; }
  /// Where a node stands and how it is turned. Cameras and lights take no scale from it.
  [[nodiscard]] glm::mat4 stance(std::uint32_t node) const;

 private:
  void apply(const Track& track);
  void move_objects();
  void move_lights();
  void require_reach(const Bounds& bounds, const glm::mat4& transform, std::uint32_t node) const;

  const Scene* scene_;
  float seconds_ = 0;
  Hierarchy hierarchy_;
  std::vector<glm::mat4> joints_;
  std::vector<float> weights_;
  std::vector<Bounds> deformed_bounds_;
  std::vector<Object> objects_;  // empty if none moves
  std::vector<bool> hidden_;
  Bounds bounds_;
  Lighting lighting_;
  std::vector<Light> lights_;
};

/// Around the scene at its keys and at even steps between them; at fewer, the more there is to
/// move.
[[nodiscard]] Bounds swept_bounds(const Scene& scene);

}  // namespace ferry::tool::scene
