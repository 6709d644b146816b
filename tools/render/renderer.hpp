// A small physically based renderer, and an example of ferry at work: it writes no descriptor, pads
// no struct and aligns no buffer. renderer.cpp holds all of its calls to ferry.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <ferry/ferry.hpp>

#include "gpu/commands.hpp"
#include "gpu/target.hpp"
#include "render/assets.hpp"
#include "render/pipelines.hpp"
#include "scene/camera.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::render {

struct Settings {
  VkExtent2D size{};
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
};

/// Of the shadow pass and the colour pass together.
struct FrameCost {
  vk::RecordCounts counts;
  double cpu_ms = 0;  ///< Writing the blocks and recording the draws.
  std::optional<double> gpu_ms;
};

/// Draws one scene offscreen. An error of ferry's is thrown as a Failure.
class Renderer {
 public:
  /// The device and the scene must outlive the renderer.
  Renderer(const gpu::Device& device, const scene::Scene& scene, const Settings& settings);

  /// Draws a frame and waits for it. The first also makes the pipelines.
  FrameCost draw(const scene::Camera& camera);
  /// The last frame as sRGB-encoded RGBA, top row first.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const { return picture_.read_pixels(); }
  [[nodiscard]] std::span<const BlockRoute> routes() const { return color_.program().routes(); }

 private:
  void draw_shadows(vk::Batch& batch, std::span<const scene::DrawRun> runs);
  void draw_colors(vk::Batch& batch, std::span<const scene::DrawRun> runs);
  void draw_things(vk::Batch& batch, const scene::DrawRun& run) const;

  const scene::Scene& scene_;
  vk::Context context_;
  std::vector<vk::Program> family_;
  Assets assets_;
  gpu::Target picture_;
  gpu::Target shadow_map_;
  gpu::Owned<VkSampler> shadow_sampler_;
  Pipelines color_;
  Pipelines shadow_;
  Pipelines cutout_shadow_;
  FrameNumber frames_drawn_ = 0;
  gpu::Commands commands_;  // last, so that it waits for the GPU before the rest is destroyed
};

}  // namespace ferry::tool::render
