// Draws 1,024 tiles, each with its own data, in one draw call, and saves the picture.
// Everything that concerns ferry is in this file; host.h stands in for your renderer.
#include <ferry/ferry.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/mat3x3.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

#include "../host/host.h"
#include "shaders.hpp"

namespace {

struct Camera {
  glm::mat4 projection;
};
FERRY_FIELDS(Camera, projection);

// clang-format off
struct Object { glm::mat3 transform; glm::vec3 tint; bool disc; };  // no padding, no alignas
FERRY_FIELDS(Object, transform, tint, disc);
// clang-format on

constexpr int tiles_across = 32;

std::vector<Object> make_objects(float time) {
  std::vector<Object> objects;
  for (int y = 0; y < tiles_across; ++y) {
    for (int x = 0; x < tiles_across; ++x) {
      const glm::vec2 centre = glm::vec2(x, y) + 0.5F;
      const float size = 0.36F + 0.1F * std::sin(time + 0.3F * (centre.x + centre.y));
      objects.push_back({.transform = {{size, 0, 0}, {0, size, 0}, glm::vec3(centre, 1)},
                         .tint = {centre / float{tiles_across}, 0.6F},
                         .disc = (x + y) % 2 == 1});
    }
  }
  return objects;
}

int fail(const ferry::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  ScopedHost host;

  auto context =
      ferry::vk::Context::adopt({host.instance, host.gpu, host.device, vkGetInstanceProcAddr});
  if (!context) return fail(context.error());

  auto program =
      context->program(ferry::DrawnBy::ferry, {shaders::tile_vert, shaders::tile_frag},
                       {ferry::per_frame<Camera>("camera"), ferry::per_draw<Object>("object")});
  if (!program) return fail(program.error());
  for (const ferry::BlockRoute& block : program->routes()) {
    std::printf("%s: %s (%s)\n", block.name.c_str(), std::string(to_string(block.route)).c_str(),
                block.reason.c_str());
  }

  // Your own VkGraphicsPipelineCreateInfo; ferry fills in the stages and the layout.
  auto pipeline = program->create_graphics_pipeline(host_pipeline_info(&host));
  if (!pipeline) return fail(pipeline.error());
  host_own(&host, *pipeline);  // it is yours to destroy

  const Camera camera{glm::ortho<float>(0, tiles_across, 0, tiles_across)};
  const ferry::Mesh quad = ferry::Mesh::vertices(4);
  for (ferry::FrameNumber frame = 0; frame < 3; ++frame) {
    const std::vector<Object> objects = make_objects(static_cast<float>(frame));
    VkCommandBuffer cmd = host_begin_pass(&host);

    // This host waits for each frame. With two in flight it would pass frame - 2.
    auto pass = context->begin_frame(frame, frame - 1).record(cmd);  // frame - 1 has finished
    pass.use(*program, *pipeline);
    pass.set(camera);
    pass.batch([&](auto& batch) {
      for (const Object& object : objects) batch.draw(quad, object);  // becomes one instanced draw
    });
    auto done = pass.finish();  // then your own vkQueueSubmit
    if (!done) return fail(done.error());

    host_submit_and_wait(&host);
    std::printf("%d draws in %d call\n", static_cast<int>(done->draws),
                static_cast<int>(done->draw_calls));
  }
  return host_save(&host, argc > 1 ? argv[1] : "quickstart.ppm") ? 0 : 1;
}
