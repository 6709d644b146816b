// Objects that last in a storage array, to which a frame sends only what changed.
#include "bench/webgpu/hand/setup.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

class WrittenChanges final : public LastingRow {
 public:
  explicit WrittenChanges(const Rig& rig) : LastingRow(rig) {}

  void prepare(WGPUCommandEncoder /*encoder*/, const FrameData& frame) override {
    for (std::size_t change = 0; change < frame.changed.size(); ++change) {
      write(objects(), std::as_bytes(frame.changes.subspan(change, 1)),
            frame.changed[change] * sizeof(Object));
    }
  }
};

/// Makes a buffer with an element of that size for each change of a frame.
Owned<WGPUBuffer> buffer_for_changes(const Rig& rig, WGPUBufferUsage usage, std::size_t size) {
  return rig.device().buffer(usage, changes_per_frame(rig.workload().count()) * size);
}

class StagedChanges final : public LastingRow {
 public:
  explicit StagedChanges(const Rig& rig)
      : LastingRow(rig),
        staging_(buffer_for_changes(rig, WGPUBufferUsage_CopySrc, sizeof(Object))) {}

  void prepare(WGPUCommandEncoder encoder, const FrameData& frame) override {
    write(staging_.get(), std::as_bytes(frame.changes));
    for (std::size_t change = 0; change < frame.changed.size(); ++change) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, staging_.get(), change * sizeof(Object),
                                           objects(), frame.changed[change] * sizeof(Object),
                                           sizeof(Object));
    }
  }

 private:
  Owned<WGPUBuffer> staging_;
};

/// Each invocation moves one of an object's five vectors, so that neighbours read adjacent bytes.
constexpr std::uint32_t vectors_per_object = 5;
static_assert(vectors_per_object * sizeof(glm::vec4) == sizeof(Object));
constexpr std::uint32_t scatter_width = 64;
constexpr std::string_view scatter_wgsl = R"(
@group(0) @binding(0) var<storage, read> changed: array<u32>;
@group(0) @binding(1) var<storage, read> changes: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> objects: array<vec4u>;
@compute @workgroup_size(64) fn compute(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&changes)) { objects[5 * changed[id.x / 5] + id.x % 5] = changes[id.x]; }
}
)";

class ScatteredChanges final : public LastingRow {
 public:
  explicit ScatteredChanges(const Rig& rig)
      : LastingRow(rig),
        changed_(buffer_for_changes(rig, WGPUBufferUsage_Storage, sizeof(std::uint32_t))),
        changes_(buffer_for_changes(rig, WGPUBufferUsage_Storage, sizeof(Object))) {
    constexpr WGPUShaderStage stage = WGPUShaderStage_Compute;
    const GroupLayout layout(
        rig.device(), {buffer_binding(0, stage, storage_type, sizeof(std::uint32_t)),
                       buffer_binding(1, stage, storage_type, sizeof(Object)),
                       buffer_binding(2, stage, WGPUBufferBindingType_Storage, sizeof(Object))});
    buffers_ = layout.group({{.binding = 0, .buffer = changed_.get(), .size = WGPU_WHOLE_SIZE},
                             {.binding = 1, .buffer = changes_.get(), .size = WGPU_WHOLE_SIZE},
                             {.binding = 2, .buffer = objects(), .size = WGPU_WHOLE_SIZE}});
    scatter_ = make_compute_pipeline(rig.device(), {layout.handle()}, scatter_wgsl);
  }

  void prepare(WGPUCommandEncoder encoder, const FrameData& frame) override {
    write(changed_.get(), std::as_bytes(frame.changed));
    write(changes_.get(), std::as_bytes(frame.changes));
    const auto vectors = static_cast<std::uint32_t>(frame.changed.size()) * vectors_per_object;
    const auto pass = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    wgpuComputePassEncoderSetPipeline(pass.get(), scatter_.get());
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, buffers_.get(), 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass.get(),
                                             (vectors + scatter_width - 1) / scatter_width, 1, 1);
    wgpuComputePassEncoderEnd(pass.get());
  }

 private:
  Owned<WGPUBuffer> changed_;
  Owned<WGPUBuffer> changes_;
  Owned<WGPUBindGroup> buffers_;
  Owned<WGPUComputePipeline> scatter_;
};

}  // namespace

std::unique_ptr<Row> make_written_changes(const Rig& rig) {
  return std::make_unique<WrittenChanges>(rig);
}

std::unique_ptr<Row> make_staged_changes(const Rig& rig) {
  return std::make_unique<StagedChanges>(rig);
}

std::unique_ptr<Row> make_scattered_changes(const Rig& rig) {
  return std::make_unique<ScatteredChanges>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
