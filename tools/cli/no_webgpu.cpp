// `--api webgpu` in a program that was built without wgpu-native.
#include "bench/webgpu/bench.hpp"
#include "cli/rendering.hpp"
#include "doctor/webgpu.hpp"
#include "host/exits.hpp"

namespace ferry::tool {
namespace {

[[noreturn]] void refuse() {
  throw Unavailable(
      "--api webgpu: this program was built without wgpu-native (see environment.yml)");
}

}  // namespace

void bench::on_webgpu::run(const Options&, std::ostream&, std::ostream&) { refuse(); }

void doctor::on_webgpu::run(const Options&, std::ostream&) { refuse(); }

cli::Rendering cli::render_on_webgpu(const scene::Scene&, const RenderOptions&) { refuse(); }

}  // namespace ferry::tool
