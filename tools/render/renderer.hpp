// A small physically based renderer, and an example of ferry at work: it writes no descriptor, pads
// no struct and aligns no buffer. tables.hpp has what lasts from frame to frame, and passes.hpp the
// draws.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <ferry/ferry.hpp>

#include "gpu/commands.hpp"
#include "gpu/target.hpp"
#include "host/device.hpp"
#include "render/assets.hpp"
#include "render/deformer.hpp"
#include "render/pipelines.hpp"
#include "render/tables.hpp"
#include "scene/camera.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::render {

struct Settings {
  VkExtent2D size{};
  Route object_route = Route::automatic;
  Route surface_route = Route::automatic;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_4_BIT;
};

/// A scene that one renderer can draw. Keep it until its frames have finished.
struct LoadedScene {
  const Assets& assets;
  std::vector<vk::Material> materials;  ///< In the scene's order.
  SceneTables<vk::AnyTable> tables;
  std::optional<Deformer> deformer;  ///< If the animation bends anything.
};

/// Those of program_files().
[[nodiscard]] std::vector<vk::ProgramCode> builtin_programs();
/// `programs` start with one for each of program_files(), and the renderer ignores any more.
std::vector<vk::Program> make_family(
    const vk::Context& context, const Settings& settings,
    const std::vector<vk::ProgramCode>& programs = builtin_programs());

/// Draws scenes offscreen. An error of ferry's is thrown as a host::Failure.
class Renderer {
 public:
  /// The device must outlive the renderer.
  Renderer(const host::Device& device, const Settings& settings);

  /// `assets` must outlive the result.
  [[nodiscard]] LoadedScene load(const Assets& assets) const;
  /// Records a frame into `cmd`, which is outside a render pass, and waits for nothing. `frame` is
  /// from context(); any number may be in flight, if they are submitted in order to one queue.
  /// `pose` is of the loaded scene. It makes any pipeline that no earlier frame needed.
  FrameCost record(const vk::Frame& frame, VkCommandBuffer cmd, LoadedScene& loaded,
                   const scene::Pose& pose, const scene::Camera& camera);
  /// Records a frame, submits it and waits. It numbers frames itself, so don't mix it with
  /// record().
  FrameCost draw(LoadedScene& loaded, const scene::Pose& pose, const scene::Camera& camera);

  /// No frame may be in flight during these two.
  void resize(VkExtent2D size);
  /// Draws with other programs from now on, such as Context::reload_family() made of family().
  void use_family(std::vector<vk::Program> family);

  [[nodiscard]] const vk::Context& context() const { return context_; }
  /// In the order of make_family().
  [[nodiscard]] const std::vector<vk::Program>& family() const { return family_; }
  [[nodiscard]] const gpu::Target& picture() const { return *picture_; }
  /// The last frame as sRGB-encoded RGBA, top row first.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const { return picture_->read_pixels(); }
  [[nodiscard]] std::span<const BlockRoute> routes() const { return color_.program().routes(); }

 private:
  const gpu::Device& device_;
  vk::Context context_;
  std::vector<vk::Program> family_;
  std::optional<gpu::Target> picture_;  // these two are never empty, but are made again in place
  std::optional<gpu::Target> shadow_map_;
  gpu::Owned<VkSampler> shadow_sampler_;
  Pipelines color_;
  Pipelines shadow_;
  Pipelines cutout_shadow_;
  FrameNumber frames_drawn_ = 0;
  gpu::Commands commands_;  // last, so that it waits for the GPU before the rest is destroyed
};

}  // namespace ferry::tool::render
