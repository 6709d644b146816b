// ferry's side of the `materials` workload.
#include "bench/vulkan/ferry_materials.hpp"

#include <array>
#include <vector>

#include "bench/ferry_materials.hpp"
#include "bench/shaders.hpp"
#include "bench/timing.hpp"
#include "bench/vulkan/ferry_support.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::bench {

namespace {

struct MaterialApi {
  using Rig = bench::Rig;
  using Context = vk::Context;
  using Program = vk::Program;
  using Material = vk::Material;

  static Context new_context(const Rig& rig) { return bench::new_context(rig); }
  static Result<Program> surface_program(const Context& context, std::size_t size,
                                         const std::vector<BlockDeclaration>& blocks) {
    return context.program(DrawnBy::ferry,
                           {vertex_shader(Kind::materials, Path::uniform), surface_shader(size)},
                           blocks);
  }
  static vk::Texture texture(const Rig& rig, std::uint32_t index) {
    return {rig.texture(index), rig.sampler()};
  }
};

using Scene = MaterialScene<MaterialApi>;
using Pipelines = std::array<gpu::Owned<VkPipeline>, surface_sizes>;

Pipelines make_pipelines(const Rig& rig, const Scene& scene) {
  Pipelines pipelines;
  for (std::size_t size = 0; size < surface_sizes; ++size) {
    const vk::Program& program = scene.program(size);
    pipelines[size] = rig.make_pipeline(program.layout(), program.spirv(Stage::vertex),
                                        program.spirv(Stage::fragment));
  }
  return pipelines;
}

Work record_scene(Scene& scene, const Pipelines& pipelines, const Frame& frame) {
  const vk::Frame begun =
      scene.context().begin_frame(frame.number, frame.number - frames_in_flight);
  scene.edit(frame);
  auto pass = begun.record(frame.cmd);
  scene.record(pass, frame,
               [&](std::size_t size) { pass.use(scene.program(size), pipelines[size].get()); });
  return finish(pass);
}

class MaterialsRow final : public Row {
 public:
  MaterialsRow(const Rig& rig, Route route)
      : route_(route),
        scene_(rig, route),
        creation_{scene_.ms(), scene_->context().statistics().pages},
        pipelines_(make_pipelines(rig, *scene_)) {}

  Work record(Frame frame) override { return record_scene(*scene_, pipelines_, frame); }

  [[nodiscard]] Place place() const override {
    return place_of(scene_->context(), scene_->route());
  }
  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(scene_->route())) : "";
  }
  [[nodiscard]] std::optional<Creation> creation() const override { return creation_; }
  [[nodiscard]] std::optional<Held> held() const override { return held_by(scene_->context()); }

 private:
  Route route_;
  Timed<Scene> scene_;
  Creation creation_;
  Pipelines pipelines_;
};

}  // namespace

std::unique_ptr<Row> make_ferry_materials(const Rig& rig, Route route) {
  return std::make_unique<MaterialsRow>(rig, route);
}

Reloads reload_materials(const Rig& rig, std::uint32_t loads) {
  Scene scene(rig, Route::automatic);
  const Pipelines pipelines = make_pipelines(rig, scene);
  std::array<gpu::Commands, frames_in_flight> slots{gpu::Commands(rig.device()),
                                                    gpu::Commands(rig.device())};
  const auto draw_and_drop = [&](const FrameData& frame) -> vk::Holdings {
    if (frame.number > 1) scene.load(rig);
    gpu::Commands& commands = slots[frame.slot()];
    VkCommandBuffer cmd = commands.begin();  // Waits for this slot's frame, and no later one.
    rig.begin_pass(cmd);
    record_scene(scene, pipelines, {frame, cmd});
    gpu::Target::end(cmd);
    commands.submit();
    scene.drop();
    return scene.context().statistics();
  };
  Reloads held = reload(rig.workload(), loads, {draw_and_drop, [&] { return rig.read_pixels(); }});
  held.peak = scene.context().statistics().peak;
  return held;
}

}  // namespace ferry::tool::bench
