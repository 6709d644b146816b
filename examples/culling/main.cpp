// Keeps 16,384 tiles in a table and a draw list, and has a compute shader pick those in view.
// `culling all` draws the whole list instead, and saves the same picture.
#include <ferry/ferry.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cstdio>
#include <cstdlib>

#include "../host/host.h"
#include "shaders.hpp"

namespace {

struct Camera {
  glm::mat4 view_projection;
  /// Of the frustum, facing inwards.
  std::array<glm::vec4, 6> planes;
};
FERRY_FIELDS(Camera, view_projection, planes);

struct Object {
  glm::vec3 centre;
  float radius;
  glm::vec3 tint;
};
FERRY_FIELDS(Object, centre, radius, tint);

constexpr int tiles_across = 128;

Object tile(int index) {
  const glm::ivec2 cell(index % tiles_across, index / tiles_across);
  const glm::vec2 place = glm::vec2(cell - tiles_across / 2);
  return {{place.x, 0, place.y}, 0.6F, {glm::vec2(cell % 16) / 16.F, 0.6F}};
}

Camera make_camera() {
  Camera camera{glm::scale(glm::mat4(1), {1, -1, 1}) * glm::perspectiveZO(1.F, 1.F, 0.1F, 40.F) *
                glm::lookAt<float, glm::defaultp>({0, 8, 0}, {6, 0, 12}, {0, 1, 0})};
  const glm::mat4 rows = glm::transpose(camera.view_projection);
  camera.planes = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                   rows[3] - rows[1], rows[2],           rows[3] - rows[2]};
  for (glm::vec4& plane : camera.planes) plane /= glm::length(glm::vec3(plane));
  return camera;
}

template <class T>
T must(ferry::Result<T> result) {
  if (result) return *std::move(result);
  std::fprintf(stderr, "%s\n", result.error().message.c_str());
  std::exit(1);
}

/// Adds the features that ferry can use to the host's device. Culling needs one of them, since an
/// indirect command picks its table row by its first instance.
VkDeviceCreateInfo add_features(const Host* host, const VkDeviceCreateInfo* info, void* user) {
  auto& request = *static_cast<std::optional<ferry::vk::DeviceRequest>*>(user);
  request = must(ferry::vk::DeviceRequest::extend(
      {host->instance, host->gpu, vkGetInstanceProcAddr, VK_API_VERSION_1_3}, *info));
  return request->create_info();
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<ferry::vk::DeviceRequest> request;
  ScopedHost host({.extend = add_features, .user = &request});
  const auto context =
      must(ferry::vk::Context::adopt({host.instance, host.gpu, host.device, vkGetInstanceProcAddr,
                                      request->features(), VK_API_VERSION_1_3}));

  const auto camera_block = ferry::per_frame<Camera>("camera");
  const auto program =
      must(context.program(ferry::DrawnBy::ferry, {shaders::tile_vert, shaders::tile_frag},
                           {camera_block, ferry::per_draw<Object>("object")}));
  const auto culler =
      must(context.program(ferry::DrawnBy::ferry, {shaders::cull_comp}, {camera_block}));
  VkPipeline pipeline =
      host_own(&host, must(program.create_graphics_pipeline(host_pipeline_info(&host))));
  VkPipeline cull_pipeline = host_own(&host, must(culler.create_compute_pipeline()));

  auto objects = must(context.table<Object>(program, "object"));
  auto all = must(context.draw_list(program, objects));
  const ferry::Mesh quad = ferry::Mesh::vertices(4);
  for (int index = 0; index < tiles_across * tiles_across; ++index) {
    const ferry::RowHandle row = must(objects.insert(tile(index)));
    must(all.insert(quad, row));
  }
  auto visible = must(context.gpu_draw_list(all));

  const Camera camera = make_camera();
  const bool culls = argc < 2 || std::string_view(argv[1]) != "all";
  for (ferry::FrameNumber frame = 0; frame < 3; ++frame) {
    auto pass = context.begin_frame(frame, frame - 1).record(host_begin_commands(&host));
    pass.upload(all);  // sends only what changed
    if (culls) {
      pass.use(culler, cull_pipeline);
      pass.bind("Objects", objects);
      pass.bind("All", all);
      pass.dispatch_into(visible, "Visible", {(all.extent() + 63) / 64}, camera);
    }
    host_begin_rendering(&host);
    pass.use(program, pipeline);
    pass.set(camera);
    if (culls) {
      pass.draw(visible);
    } else {
      pass.draw(all);
    }
    const ferry::RecordCounts counts = must(pass.finish());
    host_submit_and_wait(&host);

    std::printf("%d draws in %d call, %d bytes uploaded\n", static_cast<int>(counts.draws),
                static_cast<int>(counts.draw_calls), static_cast<int>(counts.bytes_uploaded));
  }
  return host_save(&host, argc > 2 ? argv[2] : "culling.ppm") ? 0 : 1;
}
