#include "render/webgpu/deformer.hpp"

#include "render/webgpu/family.hpp"

namespace ferry::tool::render::on_webgpu {

Deformer::Deformer(const wgpu::Device& device, const webgpu::Context& context,
                   const scene::Pose& start)
    : program_(host::value_or_throw(make_deform_program(context))),
      tables_(context, program_, start),
      vertices_(device.buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex,
                              sizeof(scene::Vertex) * start.scene().motion.deformed_vertex_count)) {
  pipeline_ = wgpu::own(host::value_or_throw(program_.create_compute_pipeline()));
  device.check();
}

RecordCounts Deformer::follow(const scene::Pose& pose, const webgpu::Frame& frame,
                              WGPUCommandEncoder encoder) {
  const auto upload = [&](webgpu::AnyTable& table) {
    host::throw_if_failed(frame.upload(encoder, table));
  };
  if (!tables_.follow(pose, upload)) return {};
  const auto pass = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
  webgpu::Recorder recorder = frame.record(pass.get());
  recorder.use(program_, pipeline_.get());
  tables_.dispatch(recorder, webgpu::Buffer{vertices_.get()});
  wgpuComputePassEncoderEnd(pass.get());
  return host::value_or_throw(recorder.finish());
}

}  // namespace ferry::tool::render::on_webgpu
