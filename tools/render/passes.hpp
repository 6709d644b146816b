// The draws of a frame's two passes. ferry's calls are the same on Vulkan and on WebGPU, so these
// serve both: `Loaded` and `Pipelines` are the API's LoadedScene and Pipelines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <ferry/counts.hpp>
#include <ferry/mesh.hpp>

#include "render/values.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::render {

/// Of the shadow pass and the colour pass together.
struct FrameCost {
  RecordCounts counts;
  double cpu_ms = 0;  ///< Writing the blocks and recording the draws.
  std::optional<double> gpu_ms;
};

/// The inputs of a vertex shader, by their locations.
enum class Attribute : std::uint8_t { position, normal, tangent, uvs, color };

static_assert(offsetof(scene::Vertex, uv1) == offsetof(scene::Vertex, uv0) + sizeof(glm::vec2),
              "both UV sets are read as one vec4");

inline constexpr float shadow_bias_slope = 1.5F;

/// Draws runs, each from the vertex buffer that holds its vertices.
template <class Recorder, class Loaded>
class RunDrawer {
 public:
  RunDrawer(Recorder& pass, const Loaded& loaded) : pass_(pass), loaded_(loaded) {}

  /// `shared` is the run's material, or nothing for a program that reads none.
  template <class... Shared>
  void operator()(const scene::DrawRun& run, const Shared&... shared) {
    const Buffer vertices = run.deformed ? loaded_.deformer->vertices() : loaded_.assets.vertices();
    if (std::exchange(bound_, vertices) != vertices) pass_.vertex_buffer(0, {vertices});
    for (const std::uint32_t index : run.objects) {
      pass_.draw(loaded_.tables.mesh(index), shared..., loaded_.tables.row(index));
    }
  }

 private:
  using Buffer = decltype(std::declval<Loaded>().assets.vertices());

  Recorder& pass_;
  const Loaded& loaded_;
  Buffer bound_{};
};

template <class Recorder, class Loaded, class Pipelines>
void draw_shadows(Recorder& pass, const Loaded& loaded, std::span<const scene::DrawRun> runs,
                  Pipelines& solid, Pipelines& cutout) {
  if (loaded.assets.scene().lighting.sun == glm::vec3(0)) return;
  RunDrawer draw(pass, loaded);
  pass.begin_batch(Order::any);
  for (const scene::DrawRun& run : runs) {
    if (run.state.blended || run.state.topology != scene::Topology::triangles) continue;
    if (loaded.assets.scene().materials[run.material].alpha_mode == scene::AlphaMode::mask) {
      pass.use(cutout.program(), cutout.get(run.state));
      draw(run, loaded.materials[run.material]);
    } else {
      pass.use(solid.program(), solid.get(run.state));
      draw(run);  // with no material, runs merge too
    }
  }
  pass.end_batch();
}

template <class Recorder, class Loaded, class Pipelines>
void draw_colors(Recorder& pass, const Loaded& loaded, std::span<const scene::DrawRun> runs,
                 Pipelines& color) {
  RunDrawer draw(pass, loaded);
  for (const bool blended : {false, true}) {
    pass.begin_batch(blended ? Order::as_given : Order::any);
    for (const scene::DrawRun& run : runs) {
      if (run.state.blended != blended) continue;
      pass.use(color.program(), color.get(run.state));
      draw(run, loaded.materials[run.material]);
    }
    pass.end_batch();
  }
}

}  // namespace ferry::tool::render
