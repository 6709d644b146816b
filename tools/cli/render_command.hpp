// `ferry render`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>

#include <ferry/plan/route.hpp>

#include "host/api.hpp"
#include "scene/gltf.hpp"

namespace ferry::tool::cli {

struct RenderOptions {
  std::optional<std::filesystem::path> scene;  ///< Without one, the built-in scene.
  std::filesystem::path output;
  std::uint32_t width = 1280;
  std::uint32_t height = 720;
  double time = 0;
  scene::Selection selection;
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
  host::Api api = host::Api::vulkan;
  bool validate = false;
  bool json = false;
};

/// Renders the scene, writes the PNG and then reports to `out`. If it throws, it has done neither
/// of the last two.
void run_render(const RenderOptions& options, std::ostream& out);

}  // namespace ferry::tool::cli
