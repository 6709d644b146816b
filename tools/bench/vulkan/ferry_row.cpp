#include "bench/vulkan/ferry_row.hpp"

#include <optional>
#include <vector>

#include "bench/shaders.hpp"
#include "bench/vulkan/ferry_support.hpp"
#include "bench/vulkan/hand/dispatches.hpp"
#include "bench_shaders.hpp"
#include "host/pipeline.hpp"

namespace ferry::tool::bench {
namespace {

using host::value_or_throw;

struct VulkanApi {
  using Program = vk::Program;
  using Material = vk::Material;
  using Pipeline = VkPipeline;
  using Texture = vk::Texture;
  using VertexBuffer = VkBuffer;
};

/// A program for each of the workload's pipelines, and then any for shadows or to spare.
std::vector<vk::Program> make_family(const vk::Context& context, const Workload& workload,
                                     const FerryRowSpec& spec,
                                     const std::vector<BlockDeclaration>& blocks) {
  std::span<const std::uint32_t> vertex = vertex_shader(workload.kind, Path::uniform);
  if (spec.form == Form::loose) vertex = bench_shaders::loose_vert;
  if (spec.form == Form::packed) vertex = bench_shaders::packed_vert;
  std::vector<std::vector<std::uint32_t>> fragments(workload.pipelines);
  std::vector<vk::ProgramCode> code;
  for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
    fragments[pipeline] = fragment_shader(workload.kind, Path::uniform, pipeline);
    code.push_back(
        {spec.drawn_by(), {vertex, std::span<const std::uint32_t>(fragments[pipeline])}});
  }
  if (workload.shadow_passes != 0)
    code.push_back({spec.drawn_by(), {shadow_shader(Path::uniform)}});
  // That shader has the same block and "albedo", and reads "glow" too.
  if (workload.spare_program) code.push_back({spec.drawn_by(), {vertex, surface_shader(0)}});
  return spec.family_or_throw(context.family(code, blocks));
}

class FamilyRow : public Row {
 public:
  void prepare(const Frame& frame) override {
    frame_ = context_.begin_frame(frame.number, frame.number - frames_in_flight);
  }

  [[nodiscard]] Place place() const final {
    return place_of(context_, measured_route(programs_.front()));
  }
  [[nodiscard]] std::optional<Held> held() const final { return held_by(context_); }
  [[nodiscard]] std::string chosen_route() const final {
    return spec_.chosen_route(programs_.front());
  }
  [[nodiscard]] Form form() const final { return spec_.form; }

 protected:
  FamilyRow(const Rig& rig, const FerryRowSpec& spec, const std::vector<BlockDeclaration>& blocks)
      : spec_(spec),
        context_(new_context(rig, spec.lesser_device)),
        programs_(make_family(context_, rig.workload(), spec, blocks)) {
    for (const vk::Program& program : std::span(programs_).first(rig.workload().pipelines)) {
      pipelines_.push_back(rig.make_pipeline(program.layout(), program.spirv(Stage::vertex),
                                             program.spirv(Stage::fragment)));
    }
    if (rig.workload().shadow_passes == 0) return;
    const vk::Program& shadow = programs_.back();
    pipelines_.push_back(rig.make_shadow_pipeline(shadow.layout(), shadow.spirv(Stage::vertex)));
  }

  FerryRowSpec spec_;
  vk::Context context_;
  std::vector<vk::Program> programs_;
  std::vector<gpu::Owned<VkPipeline>> pipelines_;
  std::optional<vk::Frame> frame_;
};

template <class Scene>
class SceneRow final : public FamilyRow {
 public:
  void prepare(const Frame& frame) override {
    FamilyRow::prepare(frame);
    loop_.prepare(*frame_, frame);
  }

  Work record(Frame frame) override {
    auto pass = frame_->record(frame.cmd);
    loop_.begin(pass, frame);
    loop_.record(pass, frame, [cmd = frame.cmd, draw = vk_.draw](const Mesh& mesh) {
      draw(cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    });
    Work work = finish(pass);
    // No recorder counts what the frame stored.
    if (spec_.stored && frame.pass == 0) work.bytes_written += frame.objects.size_bytes();
    if (spec_.style == Style::host_draws) work.draw_calls = frame.count();
    return work;
  }

  SceneRow(const Rig& rig, const FerryRowSpec& spec)
      : FamilyRow(rig, spec, Scene::blocks(spec)), vk_(rig.device().handle()) {
    loop_.programs = programs_;
    for (const auto& pipeline : pipelines_) loop_.pipelines.push_back(pipeline.get());
    for (std::uint32_t index = 0; index < rig.workload().textures; ++index) {
      loop_.textures.push_back(vk::Texture{rig.texture(index), rig.sampler()});
    }
    loop_.vertex_buffers = rig.vertex_buffers();
    loop_.load(context_, rig.workload(), spec);
  }

 private:
  hand::Functions vk_;
  FerryLoop<VulkanApi, Scene> loop_;
};

class TableDrawsRow final : public FamilyRow {
 public:
  void prepare(const Frame& frame) override {
    FamilyRow::prepare(frame);
    pass_ = frame_->record(frame.cmd);
    loop_.update(frame, [&](auto& lasting) { pass_->upload(lasting); });
  }

  Work record(Frame frame) override {
    pass_->use(programs_.front(), pipelines_.front().get());
    loop_.record(*pass_, frame);
    return finish(*pass_);
  }

  TableDrawsRow(const Rig& rig, TableDraws draws)
      : FamilyRow(rig, {}, SceneTypes<Object>::blocks({})),
        loop_(context_, programs_.front(), rig.workload(), draws) {}

 private:
  TableLoop<vk::Table<Object>> loop_;
  /// Open from prepare() to the end of record().
  std::optional<vk::Recorder> pass_;
};

class JobsRow final : public hand::DispatchRow {
 public:
  void prepare(const Frame& frame) override {
    auto pass =
        context_.begin_frame(frame.number, frame.number - frames_in_flight).record(frame.cmd);
    pass.use(program_, job_pipeline_.get());
    dispatch_jobs(pass, vk::Buffer{results()}, frame.jobs, after_job(frame));
    bytes_written_ = finish(pass).bytes_written;
  }

  JobsRow(const Rig& rig, Route route)
      : DispatchRow(rig),
        route_(route),
        context_(new_context(rig)),
        program_(value_or_throw(context_.program(DrawnBy::ferry, {job_shader(Path::uniform)},
                                                 {per_draw<Job>("job", route)}))),
        job_pipeline_(host::make_compute_pipeline(rig.device(), program_)) {}

  [[nodiscard]] Place place() const override {
    return place_of(context_, measured_route(program_));
  }
  [[nodiscard]] std::optional<Held> held() const override { return held_by(context_); }
  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(measured_route(program_))) : "";
  }

 private:
  Route route_;
  vk::Context context_;
  vk::Program program_;
  gpu::Owned<VkPipeline> job_pipeline_;
};

}  // namespace

std::unique_ptr<Row> make_ferry_row(const Rig& rig, const FerryRowSpec& spec) {
  return visit_scene(rig.workload(), spec.form, [&]<class Scene>(Scene) -> std::unique_ptr<Row> {
    return std::make_unique<SceneRow<Scene>>(rig, spec);
  });
}

std::unique_ptr<Row> make_ferry_table(const Rig& rig, TableDraws draws) {
  return std::make_unique<TableDrawsRow>(rig, draws);
}

std::unique_ptr<Row> make_ferry_jobs(const Rig& rig, Route route) {
  return std::make_unique<JobsRow>(rig, route);
}

}  // namespace ferry::tool::bench
