#pragma once

#include <cmath>

namespace ferry::tool::view {

/// The moment of an animation that is shown.
struct Playback {
  double seconds = 0;
  bool playing = true;

  /// It loops.
  void advance(double elapsed, double duration) {
    if (playing && duration > 0) seconds = std::fmod(seconds + elapsed, duration);
  }
};

}  // namespace ferry::tool::view
