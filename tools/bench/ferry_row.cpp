// All of ferry's rows. They differ only in the route that they ask for.
#include "bench/ferry_row.hpp"

#include <ferry/ferry.hpp>

#include <stdexcept>

#include "bench_shaders.hpp"

namespace ferry::tool::bench {

FERRY_FIELDS(Camera, view_projection);
FERRY_FIELDS(Object, model, color);

namespace {

template <class T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

vk::Context adopt(const gpu::Device& device) {
  // The default budget is a guard against runaway hosts, which millions of objects would trip.
  return value_of(vk::Context::adopt({device.instance(), device.physical(), device.handle(),
                                      vkGetInstanceProcAddr, vk::Features::of(device.features())},
                                     {.memory = {.budget_bytes = std::uint64_t{16} << 30}}));
}

class FerryRow final : public Row {
 public:
  FerryRow(const Rig& rig, Route route)
      : route_(route),
        context_(adopt(rig.device())),
        program_(value_of(
            context_.program(DrawnBy::ferry, {bench_shaders::plain_vert, bench_shaders::color_frag},
                             {per_frame<Camera>("camera"), per_draw<Object>("object", route)}))),
        pipeline_(rig.make_pipeline(program_.layout(), program_.spirv(Stage::vertex),
                                    program_.spirv(Stage::fragment))) {}

  std::uint64_t record(Frame frame) override {
    auto pass =
        context_.begin_frame(frame.number, frame.number - frames_in_flight).record(frame.cmd);
    pass.use(program_, pipeline_.get());
    pass.set(frame.camera);
    pass.batch([frame](auto& batch) {
      for (std::uint32_t index = 0; index < frame.count(); ++index) {
        const Mesh& mesh = frame.mesh(index);
        batch.draw(ferry::Mesh::indexed(mesh.index_count, mesh.first_index, mesh.vertex_offset),
                   frame.objects[index]);
      }
    });
    return value_of(pass.finish()).draw_calls;
  }

  [[nodiscard]] Place place() const override {
    if (object_route() == Route::push) return Place::command_buffer;
    const vk::Statistics held = context_.statistics();
    if (held.device_local_bytes == 0) return Place::host;
    return held.device_local_bytes == held.page_bytes ? Place::device : Place::mixed;
  }

  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(object_route())) : "";
  }

 private:
  [[nodiscard]] Route object_route() const { return program_.routes().back().route; }

  Route route_;
  vk::Context context_;
  vk::Program program_;
  gpu::Owned<VkPipeline> pipeline_;
};

}  // namespace

std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route) {
  return std::make_unique<FerryRow>(rig, route);
}

}  // namespace ferry::tool::bench
