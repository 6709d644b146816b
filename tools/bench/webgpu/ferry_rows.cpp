#include "bench/webgpu/ferry_rows.hpp"

#include "bench/ferry_loop.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

using host::value_or_throw;

webgpu::Context new_context(const Rig& rig, host::VertexStorage storage) {
  return host::adopt(rig.device(), {.memory = {.budget_bytes = memory_budget}}, storage);
}

class FerryRow final : public Row {
 public:
  FerryRow(const Rig& rig, Route route, host::VertexStorage storage)
      : route_(route),
        context_(new_context(rig, storage)),
        program_(value_or_throw(
            context_.program(DrawnBy::ferry, std::string(place_wgsl),
                             {per_frame<Camera>("camera"), per_draw<Object>("object", route)}))),
        pipeline_(rig.make_pipeline(program_.layout(), program_.wgsl())) {}

  std::uint64_t record(WGPURenderPassEncoder encoder, FrameData frame) override {
    auto pass = context_.begin_frame(frame.number, frame.number - 1).record(encoder);
    pass.use(program_, pipeline_.get());
    draw_objects(pass, frame);
    return value_or_throw(pass.finish()).draw_calls;
  }

  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(program_.routes().back().route)) : "";
  }

 private:
  Route route_;
  webgpu::Context context_;
  webgpu::Program program_;
  wgpu::Owned<WGPURenderPipeline> pipeline_;
};

class BlockArrayRow final : public Row {
 public:
  explicit BlockArrayRow(const Rig& rig)
      : context_(new_context(rig, host::VertexStorage::allowed)),
        cameras_(value_or_throw(context_.block_array<Camera>({.count = 1}))),
        objects_(value_or_throw(context_.block_array<Object>({.count = rig.workload().count()}))),
        pipeline_(rig.make_pipeline(
            wgpu::make_layout(rig.device(), {cameras_.layout(), objects_.layout()}).get(),
            std::string(place_wgsl) + value_or_throw(cameras_.wgsl("camera", 0)) +
                value_or_throw(objects_.wgsl("bound_object", 1)) +
                "fn object(draw: u32) -> bound_object_Object { return bound_object(); }")) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    static_cast<void>(context_.begin_frame(frame.number, frame.number - 1));
    wgpuRenderPassEncoderSetPipeline(pass, pipeline_.get());
    update_and_set(pass, 0, cameras_, 0, frame.camera);
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      update_and_set(pass, 1, objects_, index, frame.objects[index]);
      const Mesh& mesh = frame.mesh(index);
      wgpuRenderPassEncoderDrawIndexed(pass, mesh.index_count, 1, mesh.first_index,
                                       mesh.vertex_offset, 0);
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

std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route, host::VertexStorage storage) {
  return std::make_unique<FerryRow>(rig, route, storage);
}

std::unique_ptr<Row> make_block_array_row(const Rig& rig) {
  return std::make_unique<BlockArrayRow>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu
