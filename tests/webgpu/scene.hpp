// A family of programs that read different parts, with its lasting data.
#pragma once

#include "webgpu/rig.hpp"

namespace ferry::test::scene {

struct Camera {
  std::uint32_t id;
};
FERRY_FIELDS(Camera, id);

struct Surface {
  std::uint32_t id;
};
FERRY_FIELDS(Surface, id);

/// Each program draws the ids of "object", "camera", "surface" and "map", with 0 for those that it
/// does not read. A bit stands for each of the four.
inline constexpr std::array<std::uint32_t, 4> reads{0b1111, 0b0001, 0b0111, 0b1001};
inline constexpr Mesh all_values = points(4);

/// What the program of that number draws for those ids.
inline Words as_read_by(std::size_t program, Words ids) {
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] *= reads.at(program) >> i & 1;
  return ids;
}

struct Programs {
  /// The host may draw the last program, unless the route is batch in a family. If `is_open`, the
  /// programs join a layout one by one.
  Programs(const Rig& rig, Route route, Route surface_route = Route::automatic,
           bool is_open = false)
      : host_draws_last(route != Route::batch || is_open) {
    const std::array values{"object(draw).id", "camera().id", "surface(draw).id",
                            "textureLoad(map, vec2u(), 0).x"};
    std::vector<webgpu::ProgramCode> code;
    for (const std::uint32_t read : reads) {
      Probe probe{"object(draw).row"};
      for (std::size_t i = 0; i < values.size(); ++i)
        probe.values.emplace_back((read >> i & 1) != 0 ? values[i] : "0u");
      const bool host_draws = host_draws_last && read == reads.back();
      code.emplace_back(host_draws ? DrawnBy::host : DrawnBy::ferry, probe.wgsl());
    }
    const webgpu::LayoutInfo info{
        {per_draw<Object>("object", is_open && route == Route::batch ? Route::automatic : route),
         per_frame<Camera>("camera"), per_material<Surface>("surface", surface_route)},
        {webgpu::texture("map", Frequency::per_material, WGPUTextureSampleType_Uint)}};
    if (is_open) {
      const webgpu::Layout layout = value_of(rig.context.layout(info));
      for (const auto& each : code)
        pipelines.push_back(rig.pipeline(rig.context.program(layout, each)));
    } else {
      for (const auto& each : value_of(rig.context.family(code, info.blocks, info.resources)))
        pipelines.push_back(rig.pipeline(each));
    }
    table = value_of(rig.context.table<Object>(program(), "object"));
    object = value_of(program().find("object"));
  }

  [[nodiscard]] const webgpu::Program& program() const { return pipelines[0].program; }

  [[nodiscard]] Bytes as_bytes(const Object& value) const {
    return {object, std::as_bytes(std::span(&value, 1))};
  }

  bool host_draws_last;
  ParameterId object;
  std::vector<Pipeline> pipelines;
  std::optional<webgpu::Table<Object>> table;
};

}  // namespace ferry::test::scene
