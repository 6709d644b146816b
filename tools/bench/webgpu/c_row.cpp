#include "bench/webgpu/c_row.hpp"

#include "bench/c_scene.hpp"
#include "bench/ferry_loop.hpp"
#include "bench/webgpu/shaders.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

class WebGpuCalls {
 public:
  using Rig = on_webgpu::Rig;
  using Pipeline = wgpu::Owned<WGPURenderPipeline>;

  explicit WebGpuCalls(const Rig& rig) : rig_(rig) {}

  [[nodiscard]] CHandle<FerryContext> create_context() const {
    const FerryWgpuContextInfo info{.device = rig_.device().handle(),
                                    .adapter = rig_.device().adapter(),
                                    .options = {.budget_bytes = memory_budget}};
    return c_create(ferry_context_destroy, ferry_wgpu_context_create, &info);
  }

  [[nodiscard]] CHandle<FerryLayout> create_layout(const FerryContext* context,
                                                   std::span<const FerryBlock> blocks) const {
    const Workload& workload = rig_.workload();
    const WGPUBindGroupLayoutEntry sampler{.sampler = {.type = WGPUSamplerBindingType_Filtering}};
    const WGPUBindGroupLayoutEntry texture{
        .texture = {.sampleType = WGPUTextureSampleType_Float,
                    .viewDimension = WGPUTextureViewDimension_2D}};
    std::vector<FerryWgpuResource> resources;
    if (workload.textures != 0)
      resources = {{"nearest", FERRY_PER_FRAME, sampler}, {"albedo", FERRY_PER_MATERIAL, texture}};
    if (workload.kind == Kind::lit || workload.spare_program)
      resources.push_back({"glow", FERRY_PER_MATERIAL, texture});
    const FerryWgpuLayoutInfo info{.blocks = blocks.data(),
                                   .block_count = blocks.size(),
                                   .resources = resources.data(),
                                   .resource_count = resources.size()};
    return c_create(ferry_layout_destroy, ferry_wgpu_layout_create, context, &info);
  }

  [[nodiscard]] std::string shader(std::uint32_t index) const {
    return wgsl_of(rig_.workload().kind, index);
  }
  static std::string spare_shader() { return spare_wgsl(); }

  static CHandle<FerryProgram> add_program(const FerryLayout* layout, const std::string& wgsl) {
    const FerryWgpuShader code{wgsl.c_str()};
    return c_create(ferry_program_destroy, ferry_wgpu_program_add, layout,
                    FerryDrawnBy{FERRY_DRAWN_BY_FERRY}, &code);
  }

  [[nodiscard]] Pipeline create_pipeline(const FerryProgram* program) const {
    return rig_.make_pipeline(ferry_wgpu_pipeline_layout(ferry_program_layout(program)),
                              ferry_wgpu_program_wgsl(program));
  }

  static CHandle<FerryProgram> add_shadow_program(const FerryLayout* layout) {
    return add_program(layout, shadow_wgsl());
  }

  [[nodiscard]] Pipeline create_shadow_pipeline(const FerryProgram* program) const {
    return rig_.make_shadow_pipeline(ferry_wgpu_pipeline_layout(ferry_program_layout(program)),
                                     ferry_wgpu_program_wgsl(program));
  }

  void bind_texture(FerryMaterial* material, const char* name, std::uint32_t texture) const {
    const FerryWgpuObject object{.view = rig_.texture(texture)};
    c_call(ferry_wgpu_material_bind, material, FerryAddress{name}, &object);
  }

  void bind_for_frame(FerryRecorder* pass) const {
    const FerryWgpuObject object{.sampler = rig_.sampler()};
    if (rig_.workload().textures != 0) ferry_wgpu_bind(pass, {"nearest"}, &object);
  }
  static void use(FerryRecorder* pass, const FerryProgram* program, WGPURenderPipeline pipeline) {
    ferry_wgpu_use_render(pass, program, pipeline);
  }
  void vertex_buffer(FerryRecorder* pass, std::uint32_t index) const {
    ferry_wgpu_vertex_buffer(pass, 0, rig_.vertex_buffer(index), 0, WGPU_WHOLE_SIZE);
  }

 private:
  const Rig& rig_;
};

class CRow final : public Row {
 public:
  explicit CRow(const Rig& rig) : scene_(rig) { scene_.add_programs(); }

  void prepare(WGPUCommandEncoder /*encoder*/, const FrameData& frame) override {
    frame_ = scene_.begin_frame(frame.number, frame.number - 1);
  }

  std::uint64_t record(WGPURenderPassEncoder encoder, FrameData frame) override {
    const auto pass =
        c_create(ferry_recorder_destroy, ferry_wgpu_record_render, frame_.get(), encoder);
    return scene_.record(pass.get(), frame).draw_calls;
  }

  [[nodiscard]] std::string chosen_route() const override { return scene_.chosen_route(); }

 private:
  CScene<WebGpuCalls> scene_;
  CHandle<FerryFrame> frame_{nullptr, ferry_frame_destroy};
};

}  // namespace

std::unique_ptr<Row> make_c_row(const Rig& rig) { return std::make_unique<CRow>(rig); }

ProgramCosts add_programs(const Rig& rig, std::uint32_t count) {
  return measure_programs<WebGpuCalls>(rig, count);
}

}  // namespace ferry::tool::bench::on_webgpu
