// The snippets of docs/webgpu.md. To stay short, `*` and must() stop at an error.
// clang-format off
#include <ferry/webgpu.hpp>

namespace manual::on_webgpu {

using namespace ferry::webgpu;

struct Camera { float zoom; };
FERRY_FIELDS(Camera, zoom);
struct Object { float size; };
FERRY_FIELDS(Object, size);

void must(const ferry::Result<void>& done);

void shaders(WGPUDevice device, WGPUAdapter adapter, const std::string& wgsl,
             const WGPURenderPipelineDescriptor& descriptor) {
  auto context = ferry::webgpu::Context::adopt({device, adapter});
  auto program = context->program(ferry::DrawnBy::ferry, wgsl,
      {ferry::per_frame<Camera>("camera"), ferry::per_draw<Object>("object")},
      {ferry::webgpu::texture("albedo", ferry::Frequency::per_material),
       ferry::webgpu::sampler("linear_sampler", ferry::Frequency::per_frame)});
  auto pipeline = program->create_render_pipeline(descriptor);   // fills in the stages and the layout
}

void frames(const Context& context, ferry::FrameNumber number, WGPUCommandEncoder encoder,
            Table<Object>& table, WGPURenderPassEncoder render_pass) {
  auto frame = context.begin_frame(number, number - 1);   // this frame, and the last one submitted
  must(frame.upload(encoder, table));                     // outside a pass
  auto pass = frame.record(render_pass);                  // or a compute pass
  // ...
  auto done = pass.finish();                              // then your own wgpuQueueSubmit
}

void culling(const Context& context, const std::string& wgsl) {
  auto culler = context.program(ferry::DrawnBy::ferry, wgsl, {ferry::per_frame<Camera>("camera")},
      {block_rows<Object>("objects", ferry::Frequency::per_frame),
       storage_array<ferry::ListedDraw>("listed", ferry::Frequency::per_frame),
       picked_draws("visible", ferry::Frequency::per_frame)});
}

void block_array(const Context& context, const std::string& my_wgsl, ferry::FrameNumber number,
                 std::uint32_t i, const Object& object, WGPURenderPassEncoder pass, WGPUDevice device) {
  auto objects = context.block_array<Object>({.count = 1000});
  std::string code = my_wgsl + *objects->wgsl("object", 0);   // object(), and objects->layout() as group 0

  auto frame = context.begin_frame(number, number - 1);       // once a frame
  must(objects->update(i, object));
  auto at = *objects->offset(i);
  wgpuRenderPassEncoderSetBindGroup(pass, 0, at.group, 1, &at.offset);
  objects->upload();                                          // before the submit

  create_shader_module(device, code);
}

}  // namespace manual::on_webgpu
