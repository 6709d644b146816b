#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "render/renderer.hpp"
#include "view/history.hpp"
#include "view/shader_folder.hpp"

namespace ferry::tool::view {

inline constexpr FrameNumber frames_in_flight = 2;

struct Shaders {
  Modules modules = builtin_modules();
  /// If not empty, this fragment stage colours the picture in place of the module that does.
  std::vector<std::uint32_t> stand_in = {};
};

/// The renderer with frames in flight, and a scene, routes and shaders that change between them.
/// A change that throws has changed nothing, and the materials keep their edits.
class LiveRenderer {
 public:
  /// The device must outlive it.
  LiveRenderer(const host::Device& device, const render::Settings& settings, scene::Scene scene);

  enum class Edits : std::uint8_t { dropped, kept };
  /// Edits can be kept if the scene has the same materials and images as the one before.
  void open(scene::Scene scene, Edits edits);
  void set_routes(Route object, Route surface);
  void set_shaders(Shaders shaders);
  void edit(const Edit& edit);
  void resize(VkExtent2D size);
  void seek(double seconds) { state_.content->pose.seek(seconds); }

  /// Submits a frame, and returns the cost of the earlier one that it had to wait for, if any.
  /// If it throws a host::Failure, nothing was submitted.
  std::optional<render::FrameCost> draw(const scene::Camera& camera);

  [[nodiscard]] const scene::Scene& scene() const { return state_.content->scene; }
  /// These two have every edit, whereas scene() has only those that choose a pipeline.
  [[nodiscard]] const vk::Material& material(std::uint32_t index) const {
    return state_.loaded->materials.at(index);
  }
  [[nodiscard]] MaterialValues values_of(std::uint32_t index) const;
  /// The one that colours the picture.
  [[nodiscard]] const vk::Program& program() const { return renderer_.family().front(); }
  [[nodiscard]] const scene::Pose& pose() const { return state_.content->pose; }
  [[nodiscard]] const render::Settings& settings() const { return state_.settings; }
  [[nodiscard]] const Shaders& shaders() const { return state_.shaders; }
  [[nodiscard]] const render::Renderer& renderer() const { return renderer_; }

 private:
  struct Content {
    Content(const gpu::Device& device, scene::Scene source)
        : scene(std::move(source)), assets(device, scene), pose(scene) {}

    scene::Scene scene;
    render::Assets assets;
    scene::Pose pose;
    std::map<std::uint32_t, MaterialValues> edited;
  };
  struct State {
    render::Settings settings;
    Shaders shaders;
    std::shared_ptr<Content> content;
    std::shared_ptr<render::LoadedScene> loaded;
  };
  struct InFlight {
    explicit InFlight(const gpu::Device& device) : commands(device) {}

    gpu::Commands commands;
    std::optional<render::FrameCost> cost;
  };

  /// Without `next.loaded`, it starts from a new family.
  void change(State next);
  void load(State& next);
  void reload(const Shaders& shaders);
  void use(std::vector<vk::Program> family);
  [[nodiscard]] InFlight& next_slot();
  /// Records the next frame, and abandons it if that fails.
  std::pair<vk::Frame, render::FrameCost> record(const State& state, const scene::Camera& camera);

  const gpu::Device& device_;
  render::Renderer renderer_;
  State state_;
  /// The renderer's family before the change that is under way, once that has replaced it.
  std::vector<vk::Program> replaced_;
  FrameNumber submitted_ = 0;
  std::deque<InFlight> slots_;  // last, so that they wait for the GPU before the rest is destroyed
};

}  // namespace ferry::tool::view
