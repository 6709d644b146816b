// ferry's rows for a workload without materials. They differ only in the route that they ask for.
#include "bench/ferry_row.hpp"

#include "bench/ferry_support.hpp"
#include "bench_shaders.hpp"

namespace ferry::tool::bench {
namespace {

using host::value_or_throw;

class FerryRow final : public Row {
 public:
  FerryRow(const Rig& rig, Route route)
      : route_(route),
        context_(new_context(rig)),
        program_(value_or_throw(
            context_.program(DrawnBy::ferry, {bench_shaders::plain_vert, bench_shaders::color_frag},
                             {per_frame<Camera>("camera"), per_draw<Object>("object", route)}))),
        pipeline_(rig.make_pipeline(program_.layout(), program_.spirv(Stage::vertex),
                                    program_.spirv(Stage::fragment))) {}

  std::uint64_t record(Frame frame) override {
    auto pass =
        context_.begin_frame(frame.number, frame.number - frames_in_flight).record(frame.cmd);
    pass.use(program_, pipeline_.get());
    draw_objects(pass, frame);
    return value_or_throw(pass.finish()).draw_calls;
  }

  [[nodiscard]] Place place() const override {
    return place_of(context_, measured_route(program_));
  }

  [[nodiscard]] std::string chosen_route() const override {
    return route_ == Route::automatic ? std::string(to_string(measured_route(program_))) : "";
  }

 private:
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
