// `ferry view`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>

#include <ferry/plan/route.hpp>

#include "scene/gltf.hpp"

namespace ferry::tool::view {

struct Options {
  std::optional<std::filesystem::path> scene;  ///< Without one, the built-in scene.
  /// Of the picture, beside which the panel stands.
  std::uint32_t width = 1080;
  std::uint32_t height = 720;
  /// With one, the animation starts paused there.
  std::optional<double> time;
  scene::Selection selection;
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
  std::optional<std::filesystem::path> shaders;  ///< See ShaderFolder.
  std::optional<std::uint32_t> frames;           ///< It closes after showing so many.
  bool validate = false;
};

/// Shows a window until it is closed. Each change is a line on `out`, and each one that failed a
/// line on `err`. Throws if it can't start, or the device fails.
void run(const Options& options, std::ostream& out, std::ostream& err);

}  // namespace ferry::tool::view
