#include "scene/track.hpp"

#include <algorithm>
#include <array>

#include <glm/gtc/quaternion.hpp>

namespace ferry::tool::scene {
namespace {

/// Keys that were stored as integers are not quite of unit length.
glm::dquat unit_quaternion(std::span<const float> xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

}  // namespace

void Track::sample(float seconds, std::span<double> value) const {
  const std::size_t width = value.size();
  const auto element = [&](std::size_t i) { return std::span(numbers).subspan(i * width, width); };
  const auto value_of = [&](std::size_t key) {
    return element(interpolation == Interpolation::cubic ? 3 * key + 1 : key);
  };
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
  const std::size_t key = std::max<std::size_t>(next, 1) - 1;
  const std::span<const float> from = value_of(key);
  if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
    std::ranges::copy(from, value.begin());
    return;
  }

  const std::span<const float> to = value_of(next);
  const double interval = double{times[next]} - times[key];
  const double t = (double{seconds} - times[key]) / interval;
  if (interpolation == Interpolation::cubic) {
    const std::span<const float> leaving = element(3 * key + 2);
    const std::span<const float> arriving = element(3 * next);
    const double ease = t * t * (3 - 2 * t);
    for (std::size_t i = 0; i < width; ++i) {
      value[i] = (1 - ease) * from[i] + ease * to[i] +
                 interval * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    }
  } else if (property == Property::rotation) {
    const glm::dquat turn = glm::slerp(unit_quaternion(from), unit_quaternion(to), t);  // shortest
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, value.begin());
  } else {
    for (std::size_t i = 0; i < width; ++i) value[i] = from[i] + t * (double{to[i]} - from[i]);
  }
}

}  // namespace ferry::tool::scene
