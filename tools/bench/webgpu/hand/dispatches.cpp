// A dispatch for each object, with its value at a dynamic offset.
#include <cstring>

#include "bench/webgpu/hand/setup.hpp"
#include "bench/webgpu/shaders.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

constexpr std::string_view job_bindings_wgsl = R"(
struct Job { model: mat4x4f, color: vec3f, index: u32 }
@group(0) @binding(0) var<storage, read_write> results: array<Result>;
@group(1) @binding(0) var<uniform> the_job: Job;
fn job(draw: u32) -> Job { return the_job; }
)";

class OffsetPerJob final : public LastingRow {
 public:
  OffsetPerJob(const Rig& rig, std::uint32_t stride)
      : LastingRow(rig),
        job_stride_(stride),
        slots_(std::size_t{rig.workload().count()} * stride),
        jobs_(rig.device().buffer(WGPUBufferUsage_Uniform, slots_.size())) {
    constexpr WGPUShaderStage stage = WGPUShaderStage_Compute;
    const GroupLayout results(
        rig.device(), {buffer_binding(0, stage, WGPUBufferBindingType_Storage, sizeof(Object))});
    const GroupLayout job(rig.device(),
                          {buffer_binding(0, stage, uniform_type, sizeof(Job), true)});
    results_group_ = results.group({{.buffer = objects(), .size = WGPU_WHOLE_SIZE}});
    job_group_ = job.group({{.buffer = jobs_.get(), .size = sizeof(Job)}});
    store_ = make_compute_pipeline(rig.device(), {results.handle(), job.handle()},
                                   job_wgsl().append(job_bindings_wgsl));
  }

  void prepare(WGPUCommandEncoder encoder, const FrameData& frame) override {
    const std::uint32_t stride = job_stride_;
    std::byte* slot = slots_.data();
    for (const Job& job : frame.jobs) {
      std::memcpy(slot, &job, sizeof job);
      slot += stride;
    }
    write(jobs_.get(), slots_);

    const auto pass = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    wgpuComputePassEncoderSetPipeline(pass.get(), store_.get());
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, results_group_.get(), 0, nullptr);
    WGPUBindGroup group = job_group_.get();
    for (std::uint32_t index = 0, count = frame.count(); index < count; ++index) {
      const std::uint32_t offset = index * stride;
      wgpuComputePassEncoderSetBindGroup(pass.get(), 1, group, 1, &offset);
      wgpuComputePassEncoderDispatchWorkgroups(pass.get(), 1, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass.get());
  }

  [[nodiscard]] Form form() const override { return Form::job; }

 private:
  std::uint32_t job_stride_;
  std::vector<std::byte> slots_;
  Owned<WGPUBuffer> jobs_;
  Owned<WGPUBindGroup> results_group_;
  Owned<WGPUBindGroup> job_group_;
  Owned<WGPUComputePipeline> store_;
};

}  // namespace

std::unique_ptr<Row> make_dynamic_jobs(const Rig& rig, std::uint32_t stride) {
  return std::make_unique<OffsetPerJob>(rig, stride);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
