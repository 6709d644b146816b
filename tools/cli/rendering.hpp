// What `ferry render` asks of a renderer, on any API.
#pragma once

#include <string>
#include <vector>

#include <ferry/plan/planner.hpp>

#include "cli/render_command.hpp"
#include "render/passes.hpp"

namespace ferry::tool::cli {

struct Rendering {
  std::string device;
  std::size_t objects;
  double duration;
  std::vector<BlockRoute> routes;
  render::FrameCost cost;
  std::vector<std::uint8_t> pixels;
};

template <class Renderer, class Assets>
Rendering render_with(const std::string& device, Renderer& renderer, const Assets& assets,
                      const RenderOptions& options) {
  auto loaded = renderer.load(assets);
  const float aspect = static_cast<float>(options.width) / static_cast<float>(options.height);
  const scene::Pose pose(assets.scene(), options.time);
  const scene::Camera camera = scene::camera_of(pose, aspect);
  // Only the text has times, and those of a first frame are mostly pipelines and allocations.
  if (!options.json) renderer.draw(loaded, pose, camera);
  const render::FrameCost cost = renderer.draw(loaded, pose, camera);
  const auto routes = renderer.routes();
  return {device,
          assets.scene().objects.size(),
          assets.scene().motion.duration,
          {routes.begin(), routes.end()},
          cost,
          renderer.pixels()};
}

/// Throws with any error that WebGPU reports.
Rendering render_on_webgpu(const scene::Scene& scene, const RenderOptions& options);

}  // namespace ferry::tool::cli
