// ferry's side of the `materials` workload.
#include "bench/vulkan/ferry_materials.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "bench/script.hpp"
#include "bench/shaders.hpp"
#include "bench/timing.hpp"
#include "bench/vulkan/ferry_support.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::bench {

namespace {

using host::value_or_throw;
using Pipelines = std::array<gpu::Owned<VkPipeline>, surface_sizes>;

/// All that goes from nothing to materials that are ready to draw.
class Scene {
 public:
  Scene(const Rig& rig, Route route)
      : context_(new_context(rig)),
        programs_{make_program<0>(route), make_program<1>(route), make_program<2>(route),
                  make_program<3>(route)} {
    load(rig);
  }

  void load(const Rig& rig) {
    materials_.reserve(rig.workload().materials.size());
    for (const Material& source : rig.workload().materials) {
      const vk::Program& program = programs_[source.surface.index()];
      const auto create = [&](const auto& surface) {
        return context_.material(
            program,
            {{"albedo", vk::Texture{rig.texture(source.albedo), rig.sampler()}},
             {"glow", vk::Texture{rig.texture(source.glow), rig.sampler()}}},
            surface);
      };
      materials_.push_back(value_or_throw(std::visit(create, source.surface)));
    }
  }

  void drop() { materials_.clear(); }

  Work record(Frame frame, const Pipelines& pipelines) {
    const vk::Frame begun = context_.begin_frame(frame.number, frame.number - frames_in_flight);
    for (const Edit& edit : frame.edits) {
      const auto set = [&](const auto& surface) { return materials_[edit.material].set(surface); };
      if (const auto done = std::visit(set, edit.surface); !done) throw host::Failure(done.error());
    }
    auto pass = begun.record(frame.cmd);
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      pass.use(programs_[size], pipelines[size].get());
      pass.set(frame.camera);
      pass.batch([frame, size, materials = materials_.data()](auto& batch) {
        const std::uint32_t end = first_of_size(size + 1, frame.count());
        for (std::uint32_t index = first_of_size(size, frame.count()); index < end; ++index) {
          batch.draw(range_of(frame.mesh(index)), materials[index], frame.objects[index]);
        }
      });
    }
    return finish(pass);
  }

  [[nodiscard]] Pipelines make_pipelines(const Rig& rig) const {
    Pipelines pipelines;
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      const vk::Program& program = programs_[size];
      pipelines[size] = rig.make_pipeline(program.layout(), program.spirv(Stage::vertex),
                                          program.spirv(Stage::fragment));
    }
    return pipelines;
  }

  [[nodiscard]] const vk::Context& context() const { return context_; }
  /// That of the largest block. Every device with inline blocks takes 256 bytes, so all agree.
  [[nodiscard]] Route route() const { return measured_route(programs_.back()); }

 private:
  template <std::size_t Size>
  [[nodiscard]] vk::Program make_program(Route route) const {
    return value_or_throw(context_.program(
        DrawnBy::ferry, {vertex_shader(Kind::materials, Path::uniform), surface_shader(Size)},
        {per_frame<Camera>("camera"), per_draw<Object>("object"),
         per_material<std::variant_alternative_t<Size, AnySurface>>("surface", route)}));
  }

  vk::Context context_;
  std::array<vk::Program, surface_sizes> programs_;
  std::vector<vk::Material> materials_;
};

class MaterialsRow final : public Row {
 public:
  MaterialsRow(const Rig& rig, Route route)
      : route_(route),
        scene_(rig, route),
        creation_{scene_.ms(), scene_->context().statistics().pages},
        pipelines_(scene_->make_pipelines(rig)) {}

  Work record(Frame frame) override { return scene_->record(frame, pipelines_); }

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
  const Workload& workload = rig.workload();
  std::vector<Object> objects(workload.count());
  const Camera camera = animate(workload, 0, objects);
  Scene scene(rig, Route::automatic);
  const Pipelines pipelines = scene.make_pipelines(rig);
  std::array<gpu::Commands, frames_in_flight> slots{gpu::Commands(rig.device()),
                                                    gpu::Commands(rig.device())};
  Reloads held{.loads = loads};
  std::vector<std::uint8_t> first_picture;
  for (std::uint32_t load = 1; load <= loads; ++load) {
    if (load > 1) scene.load(rig);
    gpu::Commands& commands = slots[load % frames_in_flight];
    VkCommandBuffer cmd = commands.begin();  // Waits for this slot's frame, and no later one.
    rig.begin_pass(cmd);
    scene.record({{load, camera, objects, workload.mesh_of, workload.meshes}, cmd}, pipelines);
    gpu::Target::end(cmd);
    commands.submit();
    scene.drop();
    if (load == 1) first_picture = rig.read_pixels();
    if (load == settling_loads) held.settled = scene.context().statistics();
  }
  if (rig.read_pixels() != first_picture) {
    throw std::runtime_error(
        fmt::format("pictures differ: load {} did not draw what the first load drew", loads));
  }
  const vk::Statistics statistics = scene.context().statistics();
  held.last = statistics;
  held.peak = statistics.peak;
  return held;
}

}  // namespace ferry::tool::bench
