// Draws 64 balls in one call. One table has the balls, and another the meshlets of their shape. A
// task shader drops the meshlets that face away, and a mesh shader draws the rest.
#include <ferry/ferry.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/constants.hpp>

#include <cstdio>
#include <cstdlib>

#include "../host/host.h"
#include "shaders.hpp"

namespace {

struct Camera {
  glm::mat4 view_projection;
  glm::vec3 eye;
};
FERRY_FIELDS(Camera, view_projection, eye);

struct Object {
  glm::vec3 centre;
  float radius;
  glm::vec3 tint;
};
FERRY_FIELDS(Object, centre, radius, tint);

struct Meshlet {
  /// The meshlet faces away from a view whose dot product with `axis` reaches `cutoff`.
  glm::vec3 axis;
  float cutoff;
  std::array<glm::vec4, 25> vertices;
};
FERRY_FIELDS(Meshlet, axis, cutoff, vertices);

/// The sphere has 8 rings of 8 meshlets.
Meshlet patch_of_sphere(int index) {
  const auto point = [&](int x, int y) {
    const glm::vec2 turn =
        glm::vec2(index % 8 * 4 + x, index / 8 * 4 + y) * glm::pi<float>() / 32.F;
    return glm::vec3(glm::sin(turn.y) * glm::cos(2 * turn.x), glm::cos(turn.y),
                     glm::sin(turn.y) * glm::sin(2 * turn.x));
  };
  Meshlet meshlet{point(2, 2), 0.45F};
  for (int i = 0; glm::vec4 & vertex : meshlet.vertices) {
    vertex = {point(i % 5, i / 5), 1};
    ++i;
  }
  return meshlet;
}

template <class T>
T must(ferry::Result<T> result) {
  if (result) return *std::move(result);
  std::fprintf(stderr, "%s\n", result.error().message.c_str());
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
      .taskShader = VK_TRUE,
      .meshShader = VK_TRUE};
  ScopedHost host({.extensions = {VK_EXT_MESH_SHADER_EXTENSION_NAME},
                   .vulkan10 = {.multiDrawIndirect = VK_TRUE},
                   .features = &mesh});
  const auto context = must(ferry::vk::Context::adopt({host.instance,
                                                       host.gpu,
                                                       host.device,
                                                       vkGetInstanceProcAddr,
                                                       {.multi_draw_indirect = true},
                                                       VK_API_VERSION_1_3}));

  const auto program = must(context.program(
      ferry::DrawnBy::ferry, {shaders::ball_task, shaders::ball_mesh, shaders::ball_frag},
      {ferry::per_frame<Camera>("camera"), ferry::per_draw<Object>("object")}));
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = VK_CULL_MODE_BACK_BIT,
      .lineWidth = 1};
  VkGraphicsPipelineCreateInfo info = host_pipeline_info(&host);
  info.pRasterizationState = &raster;
  VkPipeline pipeline = host_own(&host, must(program.create_graphics_pipeline(info)));

  auto meshlets = must(context.table<Meshlet>(program, "Meshlets"));
  for (int index = 0; index < 64; ++index) must(meshlets.insert(patch_of_sphere(index)));

  auto objects = must(context.table<Object>(program, "object"));
  auto balls = must(context.draw_list(program, objects));
  const ferry::Mesh ball = ferry::Mesh::tasks(2);  // each workgroup looks at 32 meshlets
  for (int index = 0; index < 64; ++index) {
    const glm::vec2 cell(index % 8, index / 8);
    must(balls.insert(ball, must(objects.insert({{cell - 3.5F, 0}, 0.45F, {cell / 7.F, 1}}))));
  }

  const glm::vec3 eye(0, 0, 20);
  const Camera camera{glm::scale(glm::mat4(1), {1, -1, 1}) *
                          glm::perspectiveZO(0.4F, 1.F, 1.F, 40.F) *
                          glm::translate(glm::mat4(1), -eye),
                      eye};
  auto pass = context.begin_frame(0, -1).record(host_begin_commands(&host));
  pass.upload(meshlets);
  pass.upload(balls);
  host_begin_rendering(&host);
  pass.use(program, pipeline);
  pass.set(camera);
  pass.bind("Meshlets", meshlets);
  pass.draw(balls);
  const ferry::RecordCounts counts = must(pass.finish());
  host_submit_and_wait(&host);

  std::printf("%d draws in %d call\n", static_cast<int>(counts.draws),
              static_cast<int>(counts.draw_calls));
  return host_save(&host, argc > 1 ? argv[1] : "meshlets.ppm") ? 0 : 1;
}
