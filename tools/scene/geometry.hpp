// Boxes and vertices.
#pragma once

#include <array>
#include <limits>

#include <glm/mat4x4.hpp>

namespace ferry::tool::scene {

/// An axis-aligned box, which starts empty.
struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::vec3 centre() const { return (low + high) / 2.0F; }
  [[nodiscard]] glm::vec3 size() const { return high - low; }
  [[nodiscard]] std::array<glm::vec3, 8> corners() const;
  /// The box around this one's corners after `transform`. Requires a box that is not empty.
  [[nodiscard]] Bounds transformed(const glm::mat4& transform) const;
  void include(const glm::vec3& point);
  void include(const Bounds& other);
};

struct Vertex {
  glm::vec3 position{0};
  glm::vec3 normal{0};   ///< Zero on points and lines that have none, which are drawn unlit.
  glm::vec4 tangent{0};  ///< w is the handedness, or zero where the renderer must derive a tangent.
  glm::vec2 uv0{0};
  glm::vec2 uv1{0};
  glm::vec4 color{1};
};

/// Squares of distances must fit a float.
inline constexpr float longest_reach = 1e15F;

/// Whether `transform` keeps a box within longest_reach of the origin, and so finite too.
[[nodiscard]] bool is_within_reach(const Bounds& bounds, const glm::mat4& transform);

}  // namespace ferry::tool::scene
