#include "bench/webgpu/ferry_rows.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "bench/ferry_materials.hpp"
#include "bench/timing.hpp"
#include "bench/webgpu/hand/setup.hpp"
#include "bench/webgpu/shaders.hpp"
#include "host/webgpu.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

using host::value_or_throw;

struct WebGpuApi {
  using Program = webgpu::Program;
  using Material = webgpu::Material;
  using Pipeline = WGPURenderPipeline;
  using Texture = WGPUTextureView;
  using VertexBuffer = webgpu::Buffer;
};

webgpu::Context new_context(const Rig& rig, bool without_vertex_storage = false) {
  return host::adopt(
      rig.device(), {.memory = {.budget_bytes = memory_budget}},
      without_vertex_storage ? host::VertexStorage::withheld : host::VertexStorage::allowed);
}

/// A program for each of the workload's pipelines, and then any for shadows or to spare.
std::vector<webgpu::Program> make_family(const webgpu::Context& context, const Workload& workload,
                                         const FerryRowSpec& spec,
                                         const std::vector<BlockDeclaration>& blocks) {
  const DrawnBy drawn_by = spec.drawn_by();
  std::vector<webgpu::ProgramCode> code;
  code.reserve(workload.pipelines + 1);
  for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
    code.emplace_back(drawn_by, wgsl_of(workload.kind, pipeline));
  }
  if (workload.shadow_passes != 0) code.emplace_back(drawn_by, shadow_wgsl());
  if (workload.spare_program) code.emplace_back(drawn_by, spare_wgsl());
  std::vector<webgpu::ResourceDeclaration> resources;
  if (workload.textures != 0) {
    resources = {webgpu::sampler("nearest", Frequency::per_frame),
                 webgpu::texture("albedo", Frequency::per_material)};
  }
  if (workload.kind == Kind::lit || workload.spare_program) {
    resources.push_back(webgpu::texture("glow", Frequency::per_material));
  }
  return spec.family_or_throw(context.family(code, blocks, resources));
}

template <class Scene>
class SceneRow final : public Row {
 public:
  SceneRow(const Rig& rig, const FerryRowSpec& spec)
      : spec_(spec), sampler_(rig.sampler()), context_(new_context(rig, spec.lesser_device)) {
    const Workload& workload = rig.workload();
    loop_.programs = make_family(context_, workload, spec, Scene::blocks(spec));
    for (const webgpu::Program& program : std::span(loop_.programs).first(workload.pipelines)) {
      pipelines_.push_back(rig.make_pipeline(program.layout(), program.wgsl()));
    }
    if (workload.shadow_passes != 0) {
      const webgpu::Program& shadow = loop_.programs.back();
      pipelines_.push_back(rig.make_shadow_pipeline(shadow.layout(), shadow.wgsl()));
    }
    for (const auto& pipeline : pipelines_) loop_.pipelines.push_back(pipeline.get());
    for (std::uint32_t index = 0; index < workload.textures; ++index) {
      loop_.textures.push_back(rig.texture(index));
    }
    for (std::uint32_t index = 0; index < workload.vertex_buffers.size(); ++index) {
      loop_.vertex_buffers.push_back({rig.vertex_buffer(index)});
    }
    loop_.load(context_, workload, spec);
  }

  void prepare(WGPUCommandEncoder /*encoder*/, const FrameData& frame) override {
    frame_ = context_.begin_frame(frame.number, frame.number - 1);
    loop_.prepare(*frame_, frame);
  }

  std::uint64_t record(WGPURenderPassEncoder encoder, FrameData frame) override {
    auto pass = frame_->record(encoder);
    loop_.begin(pass, frame);
    if constexpr (Scene::has_materials) pass.bind("nearest", sampler_);
    loop_.record(pass, frame, [encoder](const Mesh& mesh) { draw_mesh(encoder, mesh); });
    const RecordCounts counts = value_or_throw(pass.finish());
    return spec_.style == Style::host_draws ? frame.count() : counts.draw_calls;
  }

  [[nodiscard]] std::string chosen_route() const override {
    return spec_.chosen_route(loop_.programs.front());
  }
  [[nodiscard]] Form form() const override { return spec_.form; }

 private:
  FerryRowSpec spec_;
  WGPUSampler sampler_;
  webgpu::Context context_;
  std::vector<wgpu::Owned<WGPURenderPipeline>> pipelines_;
  FerryLoop<WebGpuApi, Scene> loop_;
  std::optional<webgpu::Frame> frame_;
};

class TableDrawsRow final : public Row {
 public:
  TableDrawsRow(const Rig& rig, TableDraws draws)
      : context_(new_context(rig)),
        program_(make_family(context_, rig.workload(), {}, SceneTypes<Object>::blocks({})).front()),
        pipeline_(rig.make_pipeline(program_.layout(), program_.wgsl())),
        loop_(context_, program_, rig.workload(), draws) {}

  void prepare(WGPUCommandEncoder encoder, const FrameData& frame) override {
    frame_ = context_.begin_frame(frame.number, frame.number - 1);
    loop_.update(frame,
                 [&](auto& lasting) { host::throw_if_failed(frame_->upload(encoder, lasting)); });
  }

  std::uint64_t record(WGPURenderPassEncoder encoder, FrameData frame) override {
    auto pass = frame_->record(encoder);
    pass.use(program_, pipeline_.get());
    loop_.record(pass, frame);
    return value_or_throw(pass.finish()).draw_calls;
  }

  [[nodiscard]] std::string chosen_route() const override {
    return FerryRowSpec().chosen_route(program_);
  }

 private:
  webgpu::Context context_;
  webgpu::Program program_;
  wgpu::Owned<WGPURenderPipeline> pipeline_;
  TableLoop<webgpu::Table<Object>> loop_;
  std::optional<webgpu::Frame> frame_;
};

/// The draw that shows the results is the baseline's, so that the rows differ in their dispatches
/// alone.
class JobsRow final : public hand::LastingRow {
 public:
  JobsRow(const Rig& rig, Route route)
      : LastingRow(rig),
        route_(route),
        context_(new_context(rig)),
        program_(value_or_throw(context_.program(
            DrawnBy::ferry, job_wgsl(), {per_draw<Job>("job", route)},
            {webgpu::storage_buffer("results", Frequency::per_frame, "array<Result>",
                                    webgpu::Access::read_write)}))),
        pipeline_(value_or_throw(program_.create_compute_pipeline())) {}

  void prepare(WGPUCommandEncoder encoder, const FrameData& frame) override {
    const auto compute = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    auto pass = context_.begin_frame(frame.number, frame.number - 1).record(compute.get());
    pass.use(program_, pipeline_.get());
    dispatch_jobs(pass, webgpu::Buffer{objects()}, frame.jobs, [] {});
    value_or_throw(pass.finish());
    wgpuComputePassEncoderEnd(compute.get());
  }

  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(program_.routes().back().route)) : "";
  }
  [[nodiscard]] Form form() const override { return Form::job; }

 private:
  Route route_;
  webgpu::Context context_;
  webgpu::Program program_;
  wgpu::Owned<WGPUComputePipeline> pipeline_;
};

struct MaterialApi : WebGpuApi {
  using Rig = on_webgpu::Rig;
  using Context = webgpu::Context;

  static Context new_context(const Rig& rig) { return on_webgpu::new_context(rig); }
  static Result<Program> surface_program(const Context& context, std::size_t size,
                                         const std::vector<BlockDeclaration>& blocks) {
    return context.program(DrawnBy::ferry,
                           wgsl_of(Kind::materials, static_cast<std::uint32_t>(size)), blocks,
                           {webgpu::sampler("nearest", Frequency::per_frame),
                            webgpu::texture("albedo", Frequency::per_material),
                            webgpu::texture("glow", Frequency::per_material)});
  }
  static Texture texture(const Rig& rig, std::uint32_t index) { return rig.texture(index); }
};

/// Draws a MaterialScene, which must outlive it.
class MaterialPass {
 public:
  MaterialPass(const Rig& rig, MaterialScene<MaterialApi>& scene)
      : scene_(scene), sampler_(rig.sampler()) {
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      pipelines_[size] =
          rig.make_pipeline(scene.program(size).layout(), scene.program(size).wgsl());
    }
  }

  std::uint64_t record(WGPURenderPassEncoder encoder, const FrameData& frame) {
    const webgpu::Frame begun = scene_.context().begin_frame(frame.number, frame.number - 1);
    scene_.edit(frame);
    auto pass = begun.record(encoder);
    scene_.record(pass, frame, [&](std::size_t size) {
      pass.use(scene_.program(size), pipelines_[size].get());
      pass.bind("nearest", sampler_);
    });
    return value_or_throw(pass.finish()).draw_calls;
  }

 private:
  MaterialScene<MaterialApi>& scene_;
  WGPUSampler sampler_;
  std::array<wgpu::Owned<WGPURenderPipeline>, surface_sizes> pipelines_;
};

class MaterialsRow final : public Row {
 public:
  MaterialsRow(const Rig& rig, Route route)
      : route_(route),
        scene_(rig, route),
        creation_{scene_.ms(), scene_->context().statistics().buffers},
        pass_(rig, *scene_) {}

  std::uint64_t record(WGPURenderPassEncoder encoder, FrameData frame) override {
    return pass_.record(encoder, frame);
  }

  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(scene_->route())) : "";
  }
  [[nodiscard]] std::optional<Creation> creation() const override { return creation_; }

 private:
  Route route_;
  Timed<MaterialScene<MaterialApi>> scene_;
  Creation creation_;
  MaterialPass pass_;
};

class BlockArrayRow final : public Row {
 public:
  explicit BlockArrayRow(const Rig& rig)
      : context_(new_context(rig)),
        cameras_(value_or_throw(context_.block_array<Camera>({.count = 1}))),
        objects_(value_or_throw(context_.block_array<Object>({.count = rig.workload().count()}))),
        pipeline_(rig.make_pipeline(
            wgpu::make_layout(rig.device(), {cameras_.layout(), objects_.layout()}).get(),
            wgsl_of(Kind::objects, 0) + value_or_throw(cameras_.wgsl("camera", 0)) +
                value_or_throw(objects_.wgsl("bound_object", 1)) +
                "fn object(draw: u32) -> bound_object_Object { return bound_object(); }")) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    static_cast<void>(context_.begin_frame(frame.number, frame.number - 1));
    wgpuRenderPassEncoderSetPipeline(pass, pipeline_.get());
    update_and_set(pass, 0, cameras_, 0, frame.camera);
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      update_and_set(pass, 1, objects_, index, frame.objects[index]);
      draw_mesh(pass, frame.mesh(index));
    }
    cameras_.upload();
    objects_.upload();
    return frame.count();
  }

 private:
  template <class T>
  static void update_and_set(WGPURenderPassEncoder pass, std::uint32_t group,
                             webgpu::BlockArray<T>& array, std::uint32_t index, const T& value) {
    if (const auto done = array.update(index, value); !done) throw host::Failure(done.error());
    const webgpu::BlockOffset at = value_or_throw(array.offset(index));
    wgpuRenderPassEncoderSetBindGroup(pass, group, at.group, 1, &at.offset);
  }

  webgpu::Context context_;
  webgpu::BlockArray<Camera> cameras_;
  webgpu::BlockArray<Object> objects_;
  wgpu::Owned<WGPURenderPipeline> pipeline_;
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

std::unique_ptr<Row> make_ferry_materials(const Rig& rig, Route route) {
  return std::make_unique<MaterialsRow>(rig, route);
}

Reloads reload_materials(const Rig& rig, std::uint32_t loads) {
  MaterialScene<MaterialApi> scene(rig, Route::automatic);
  MaterialPass materials(rig, scene);
  vk::Holdings peak;
  const auto count = [&] {
    const webgpu::Statistics now = scene.context().statistics();
    peak.pages = std::max(peak.pages, now.buffers);
    peak.page_bytes = std::max(peak.page_bytes, now.buffer_bytes);
    return vk::Holdings{.pages = now.buffers, .page_bytes = now.buffer_bytes};
  };
  const auto draw_and_drop = [&](const FrameData& frame) {
    if (frame.number > 1) scene.load(rig);
    const auto encoder = rig.device().encoder();
    const auto pass = rig.begin_pass(encoder.get(), 0);
    materials.record(pass.get(), frame);
    wgpuRenderPassEncoderEnd(pass.get());
    rig.device()
        .wait();  // No more than one load is in flight, as no swap chain holds the CPU back.
    rig.device().submit(encoder.get());
    count();  // The peak is now, with the materials and the frame's values.
    scene.drop();
    return count();
  };
  Reloads held = reload(rig.workload(), loads, {draw_and_drop, [&] { return rig.read_pixels(); }});
  held.peak = peak;
  held.has_descriptors = false;
  return held;
}

std::unique_ptr<Row> make_block_array_row(const Rig& rig) {
  return std::make_unique<BlockArrayRow>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu
