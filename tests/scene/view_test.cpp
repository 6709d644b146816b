// The camera, the order of draws and the built-in scene.
#include <algorithm>

#include <gmock/gmock.h>
#include <glm/ext/matrix_transform.hpp>

#include "scene/builtin.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::scene::view_test {
namespace {

using glm::vec3;
using testing::ElementsAre;

/// How far the scene's corners reach towards the edges of the picture, where 1 is the edge.
float reach(const Scene& scene, const glm::mat4& view_projection) {
  float farthest = 0;
  for (const vec3& corner : scene.bounds.corners()) {
    const glm::vec4 clip = view_projection * glm::vec4(corner, 1);
    EXPECT_GT(clip.z, 0);
    EXPECT_LT(clip.z, clip.w);
    farthest = std::max({farthest, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
  }
  return farthest;
}

TEST(Camera, FramesScenesOfAnyShapeAndScale) {
  for (const vec3 size : {vec3(1), vec3(9, 1, 0), vec3(1, 0, 1), vec3(0, 5, 0), vec3(1, 1, 20)}) {
    for (const float scale : {1e-6F, 1.0F, 1e9F}) {
      for (const float aspect : {0.4F, 1.0F, 2.5F}) {
        Scene scene;
        scene.bounds = {vec3(3) * scale, (size + 3.0F) * scale};
        EXPECT_NEAR(reach(scene, frame_scene(scene, aspect).view_projection), 0.9F, 0.01F);
        EXPECT_LT(reach(scene, sun_view_projection(Pose(scene))), 1);
      }
    }
  }
}

TEST(Camera, ShowsASinglePoint) {
  Scene scene;
  scene.bounds = {vec3(5), vec3(5)};
  EXPECT_LT(reach(scene, frame_scene(scene, 1).view_projection), 0.01F);
}

/// One triangle of `size` in the XY plane, which faces +Z until `transform` moves it.
Scene flat_scene(const glm::mat4& transform, glm::vec2 size, bool double_sided) {
  Scene scene;
  scene.vertices = {{vec3(0)}, {vec3(size.x, 0, 0)}, {vec3(0, size.y, 0)}};
  scene.materials = {{.double_sided = double_sided}};
  scene.add_object({transform, scene.add_primitive(Topology::triangles, 0, {0, 1, 2})});
  return scene;
}

TEST(Camera, SeesTheFrontOfAFlatSceneWhicheverWayItFaces) {
  for (int turn = 0; turn < 8 * 8; ++turn) {
    const int yaw = turn / 8 * 45;
    const int pitch = turn % 8 * 45;
    const glm::mat4 turned =
        glm::rotate(glm::rotate(glm::mat4(1), glm::radians(static_cast<float>(yaw)), {0, 1, 0}),
                    glm::radians(static_cast<float>(pitch)), {1, 0, 0});
    for (const glm::vec2 size : {glm::vec2(1, 1), glm::vec2(20, 1), glm::vec2(1, 20)}) {
      for (const float mirror : {1.0F, -1.0F}) {
        SCOPED_TRACE(testing::Message() << yaw << " " << pitch << " " << size.x << " " << mirror);
        const glm::mat4 transform = glm::scale(turned, {1, 1, mirror});
        const vec3 front = transform[2];
        const Scene scene = flat_scene(transform, size, false);
        const Camera camera = frame_scene(scene, 1);
        EXPECT_LT(dot(camera.forward, front), -0.24F);
        EXPECT_LT(reach(scene, camera.view_projection), 0.91F);
        const Camera either = frame_scene(flat_scene(transform, size, true), 1);
        EXPECT_GT(std::abs(dot(either.forward, front)), 0.24F);
      }
    }
  }
}

TEST(Camera, StaysInFrontWhereBothSidesAreDrawn) {
  const glm::mat4 away = glm::scale(glm::mat4(1), {-1, 1, -1});
  EXPECT_EQ(frame_scene(flat_scene(away, {1, 1}, true), 1).forward, vec3(0, 0, -1));
  Scene back_to_back = flat_scene(away, {1.1F, 1}, false);
  back_to_back.add_object({glm::scale(glm::mat4(1), vec3(0.9F))});
  EXPECT_EQ(frame_scene(back_to_back, 1).forward, vec3(0, 0, -1));
}

TEST(Object, NormalsStayPerpendicularAndOutward) {
  const auto normal_after = [](const vec3& scale, const vec3& normal) {
    return glm::normalize(Object{glm::scale(glm::mat4(1), scale)}.normal_transform() * normal);
  };
  EXPECT_LT(distance(normal_after({2, 1, 1}, {1, 1, 0}), normalize(vec3(1, 2, 0))), 1e-6F);
  EXPECT_LT(distance(normal_after({-1, 1, 1}, {1, 0, 1}), normalize(vec3(-1, 0, 1))), 1e-6F);
  EXPECT_LT(distance(normal_after({1, 1, 0}, {0, 0, 1}), vec3(0, 0, 1)), 1e-6F);
}

TEST(DrawList, GroupsOpaqueObjectsAndSortsBlendedOnes) {
  Scene scene;
  scene.vertices.resize(1);
  scene.add_primitive(Topology::triangles, 0, {0, 0, 0});
  scene.add_primitive(Topology::triangles, 0, {0, 0, 0});
  scene.materials = {{.alpha_mode = AlphaMode::blend}, {.alpha_mode = AlphaMode::blend}, {}, {}};
  const auto at_z = [](float z) { return glm::translate(glm::mat4(1), {0, 0, z}); };
  scene.objects = {{at_z(-1), 0, 0}, {at_z(-2), 0, 1}, {at_z(-3), 0, 0},
                   {at_z(-1), 1, 2}, {at_z(-2), 0, 3}, {glm::scale(at_z(0), vec3(-1)), 0, 2},
                   {at_z(-3), 0, 2}, {at_z(-4), 1, 2}};

  std::vector<std::vector<std::uint32_t>> order;
  for (const DrawRun& run : draw_list(Pose(scene), Camera{})) order.push_back(run.objects);
  EXPECT_THAT(order, ElementsAre(ElementsAre(6, 3, 7), ElementsAre(4), ElementsAre(5),
                                 ElementsAre(2), ElementsAre(1), ElementsAre(0)));
}

TEST(Builtin, IsLargeVariedAndTheSameEveryTime) {
  const Scene scene = builtin_scene();
  EXPECT_GT(scene.objects.size(), 5000U);
  EXPECT_GT(scene.primitives.size(), 5U);
  EXPECT_GT(scene.materials.size(), 50U);
  EXPECT_FALSE(scene.images.empty());
  const Scene again = builtin_scene();
  EXPECT_TRUE(std::equal(scene.objects.begin(), scene.objects.end(), again.objects.begin(),
                         again.objects.end(), [](const Object& a, const Object& b) {
                           return a.transform == b.transform && a.material == b.material;
                         }));
}

}  // namespace
}  // namespace ferry::tool::scene::view_test
