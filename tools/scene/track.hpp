// One property of one node, as it changes with time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ferry::tool::scene {

enum class Property : std::uint8_t { translation, rotation, scale, weights };
enum class Interpolation : std::uint8_t { step, linear, cubic };

struct Track {
  std::uint32_t node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;  ///< Of the keys. There is at least one, and none is before an earlier.
  /// A value for each key. If cubic, it stands between its in-tangent and its out-tangent.
  std::vector<float> numbers;

  /// By appendix C of the glTF specification. Outside the keys, the nearest one holds.
  /// `value` has the property's length. A rotation is x, y, z, w, and is not yet normalised.
  void sample(float seconds, std::span<double> value) const;
};

}  // namespace ferry::tool::scene
