#include "cli/render_command.hpp"

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/png.hpp"
#include "cli/rendering.hpp"
#include "host/inputs.hpp"
#include "render/renderer.hpp"
#include "scene/builtin.hpp"
#include "scene/catalogue.hpp"

namespace ferry::tool::cli {
namespace {

Rendering draw_on(const host::Device& device, const scene::Scene& scene,
                  const RenderOptions& options) {
  render::Renderer renderer(
      device, {{options.width, options.height}, options.object_route, options.surface_route});
  return render_with(device.gpu().name(), renderer, render::Assets(device.gpu(), scene), options);
}

Rendering render_on_vulkan(const scene::Scene& scene, const RenderOptions& options) {
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  Rendering rendering = draw_on(host::Device({.validation = log}), scene, options);
  if (log) log->throw_if_any();  // the device is gone by now, so leaks count too
  return rendering;
}

std::string as_json(const Rendering& rendering) {
  nlohmann::ordered_json report{{"device", rendering.device},
                                {"objects", rendering.objects},
                                {"duration", rendering.duration},
                                {"draws", rendering.cost.counts.draws},
                                {"draw_calls", rendering.cost.counts.draw_calls}};
  for (const BlockRoute& block : rendering.routes) {
    report["routes"][block.name] = to_string(block.route);
    report["reasons"][block.name] = block.reason;
  }
  return report.dump(2) + "\n";
}

std::string as_text(const Rendering& rendering, const RenderOptions& options) {
  const render::FrameCost& cost = rendering.cost;
  std::string text = fmt::format("device      {}\n", rendering.device);
  std::string_view heading = "routes";
  for (const BlockRoute& block : rendering.routes) {
    text += fmt::format("{:12}{:9}{:17}{}\n", std::exchange(heading, ""), block.name,
                        to_string(block.route), block.reason);
  }
  text += fmt::format("objects     {}\n", rendering.objects);
  if (rendering.duration > 0) {
    text += fmt::format("animation   at {} s of {:g} s\n", options.time, rendering.duration);
  }
  text += fmt::format("draw calls  {}, from {} draws in the shadow and colour passes\n",
                      cost.counts.draw_calls, cost.counts.draws);
  text += fmt::format("frame       CPU {:.2f} ms to record, GPU {}\n", cost.cpu_ms,
                      cost.gpu_ms ? fmt::format("{:.2f} ms", *cost.gpu_ms) : "not timed");
  return text + fmt::format("wrote       {} ({}x{})\n", options.output.string(), options.width,
                            options.height);
}

}  // namespace

void run_render(const RenderOptions& options, std::ostream& out) {
  const auto [scene, catalogue, files] =
      options.scene ? scene::load_catalogued(*options.scene, options.selection)
                    : scene::Catalogued{scene::builtin_scene()};
  require_no_input(options.output, files);
  const Rendering rendering = options.api == host::Api::webgpu ? render_on_webgpu(scene, options)
                                                               : render_on_vulkan(scene, options);

  write_png(options.output, options.width, options.height, rendering.pixels);
  out << (options.json ? as_json(rendering) : as_text(rendering, options));
}

}  // namespace ferry::tool::cli
