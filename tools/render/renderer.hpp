// A small physically based renderer, and an example of ferry at work: it writes no descriptor, pads
// no struct and aligns no buffer. renderer.cpp and passes.hpp hold all of its calls to ferry.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <ferry/ferry.hpp>

#include "gpu/commands.hpp"
#include "gpu/target.hpp"
#include "host/device.hpp"
#include "render/assets.hpp"
#include "render/pipelines.hpp"
#include "scene/camera.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::render {

struct Settings {
  VkExtent2D size{};
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_4_BIT;
};

/// A scene that one renderer can draw.
struct LoadedScene {
  const Assets& assets;
  std::vector<vk::Material> materials;  ///< In the scene's order.
};

/// The programs for colour, for shadows and for the shadows of what is cut out.
std::vector<vk::Program> make_family(const vk::Context& context, const Settings& settings);

/// Draws scenes offscreen. An error of ferry's is thrown as a host::Failure.
class Renderer {
 public:
  /// The device must outlive the renderer.
  Renderer(const host::Device& device, const Settings& settings);

  /// `assets` must outlive the result.
  [[nodiscard]] LoadedScene load(const Assets& assets) const;
  /// Draws a frame and waits for it. It makes any pipeline that no earlier frame needed.
  FrameCost draw(const LoadedScene& loaded, const scene::Camera& camera);
  /// The last frame as sRGB-encoded RGBA, top row first.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const { return picture_.read_pixels(); }
  [[nodiscard]] std::span<const BlockRoute> routes() const { return color_.program().routes(); }

 private:
  vk::Context context_;
  std::vector<vk::Program> family_;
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
