// The renderer of ../renderer.hpp on WebGPU. It draws the same picture.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/webgpu.hpp"
#include "render/tables.hpp"
#include "render/webgpu/assets.hpp"
#include "render/webgpu/deformer.hpp"
#include "render/webgpu/pipelines.hpp"

namespace ferry::tool::render::on_webgpu {

struct Settings {
  wgpu::Extent size{};
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
  std::uint32_t samples = 4;
  host::VertexStorage vertex_storage = host::VertexStorage::allowed;
};

/// A scene that one renderer can draw.
struct LoadedScene {
  const Assets& assets;
  std::vector<webgpu::Material> materials;  ///< In the scene's order.
  SceneTables<webgpu::AnyTable> tables;
  std::optional<Deformer> deformer;  ///< If the animation bends anything.
};

/// Draws scenes offscreen. An error of ferry's is thrown as a host::Failure, and one of WebGPU's as
/// a std::runtime_error.
class Renderer {
 public:
  /// The device must outlive the renderer.
  Renderer(const wgpu::Device& device, const Settings& settings);

  /// `assets` must outlive the result.
  [[nodiscard]] LoadedScene load(const Assets& assets) const;
  /// Draws a frame and waits for it. It makes any pipeline that no earlier frame needed.
  FrameCost draw(LoadedScene& loaded, const scene::Pose& pose, const scene::Camera& camera);
  /// The last frame as sRGB-encoded RGBA, top row first.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const { return picture_.read_pixels(); }
  [[nodiscard]] std::span<const BlockRoute> routes() const { return color_.program().routes(); }

 private:
  const wgpu::Device& device_;
  webgpu::Context context_;
  std::vector<webgpu::Program> family_;
  wgpu::Target picture_;
  wgpu::Target shadow_map_;
  wgpu::Owned<WGPUSampler> shadow_sampler_;
  Pipelines color_;
  Pipelines shadow_;
  Pipelines cutout_shadow_;
  wgpu::Stopwatch stopwatch_;
  FrameNumber frames_drawn_ = 0;
};

}  // namespace ferry::tool::render::on_webgpu
