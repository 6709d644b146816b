#include "scene/builtin.hpp"

#include <glm/trigonometric.hpp>

#include "scene/builtin/kit.hpp"
#include "scene/builtin/landscape.hpp"
#include "scene/builtin/props.hpp"

namespace ferry::tool::scene {

Scene builtin_scene() {
  Scene scene;
  scene.viewpoint = {
      .eye = {0, 22, 58}, .target = {0, 2.9F, 0}, .vertical_fov = glm::radians(30.0F)};
  // A low, warm sun from the left, and a blue sky to fill its long shadows.
  scene.lighting = {.to_sun = {-0.8F, 0.48F, 0.36F},
                    .sun = {4.3F, 3.3F, 2.2F},
                    .zenith = {0.20F, 0.32F, 0.60F},
                    .horizon = {0.52F, 0.48F, 0.52F},
                    .ground = {0.10F, 0.14F, 0.17F},
                    .backdrop = {0.52F, 0.72F, 0.92F},
                    .haze_distance = 138};

  builtin::Kit kit(scene);
  builtin::add_landscape(kit);
  builtin::add_ferry(kit, builtin::ferry_place);
  for (const builtin::Place& place : {builtin::Place{{-13, 0, -7}, 0.5F},
                                      {{-5, 0, -14}, 2.4F},
                                      {{14.5F, 0, 11}, 2.7F},
                                      {{1, 0, -9}, 0.2F}}) {
    builtin::add_sailing_boat(kit, place);
  }
  for (const glm::vec3 position : {glm::vec3(-35, 10, -44), {-3, 11, -48}, {27, 11.3F, -47}}) {
    builtin::add_cloud(kit, {position, 0});
  }
  return scene;
}

}  // namespace ferry::tool::scene
