#include "scene/builtin/props.hpp"

// No call here takes two random numbers, because C++ evaluates arguments in any order.

namespace ferry::tool::scene::builtin {
namespace {

void add_cargo(Kit& kit, const Place& ship, float deck_height) {
  constexpr glm::vec3 size{1.5F, 0.68F, 0.78F};
  constexpr glm::vec3 pitch{1.6F, 0.7F, 0.84F};
  for (int bay = 0; bay < 5; ++bay) {
    for (int row = 0; row < 4; ++row) {
      const int tiers = static_cast<int>(kit.random(1.6F, bay == 4 ? 2.4F : 3.9F));
      for (int tier = 0; tier < tiers; ++tier) {
        const glm::vec3 offset =
            glm::vec3(-2.2F, deck_height, -1.26F) + pitch * glm::vec3(bay, tier, row);
        kit.put(ship, kit.shapes.box, kit.colors.cargo.at(kit.random()), offset, size);
      }
    }
  }
}

}  // namespace

void add_ferry(Kit& kit, const Place& place) {
  const Shapes& shapes = kit.shapes;
  const Palette& colors = kit.colors;
  kit.put(place, shapes.hull, colors.red, {0, -0.3F, 0}, {15.6F, 1.55F, 4.4F});
  kit.put(place, shapes.deck, colors.white, {0, 1.25F, 0}, {15.7F, 0.3F, 4.5F});
  kit.put(place, shapes.deck, colors.wood, {0, 1.3F, 0}, {15.1F, 0.27F, 4.1F});
  add_cargo(kit, place, 1.57F);

  float height = 1.57F;
  for (const glm::vec2 plan : {glm::vec2(3.6F, 3.6F), {3.2F, 3.3F}, {2.6F, 3.0F}, {1.7F, 3.7F}}) {
    const float middle = -3.4F - plan.x / 2;
    kit.put(place, shapes.box, colors.cabin, {middle, height, 0}, {plan.x, 0.72F, plan.y});
    kit.put(place, shapes.box, colors.white, {middle, height + 0.72F, 0},
            {plan.x + 0.3F, 0.1F, plan.y + 0.3F});
    height += 0.82F;
  }
  kit.put(place, shapes.cylinder, colors.red, {-5.7F, 4, 0}, {0.95F, 1.5F, 0.85F});
  kit.put(place, shapes.cylinder, colors.navy, {-5.7F, 5.5F, 0}, {1, 0.3F, 0.9F});
  kit.put(place, shapes.cylinder, colors.brass, {-4.1F, height, 0}, {0.1F, 1.2F, 0.1F});
  kit.put(place, shapes.cylinder, colors.brass, {6.3F, 1.5F, 0}, {0.12F, 2, 0.12F});
  for (const float age : {0.0F, 1.0F, 2.1F, 3.4F}) {
    kit.put(place, shapes.ball, colors.smoke, {-5.9F - age * 0.85F, 5.9F + age * 0.3F, 0},
            glm::vec3(0.6F + age * 0.22F));
  }
}

void add_sailing_boat(Kit& kit, const Place& place) {
  kit.put(place, kit.shapes.hull, kit.colors.navy, {0, -0.1F, 0}, {2.6F, 0.5F, 0.9F});
  kit.put(place, kit.shapes.deck, kit.colors.wood, {0, 0.4F, 0}, {2.4F, 0.04F, 0.75F});
  kit.put(place, kit.shapes.cylinder, kit.colors.wood, {0.2F, 0.4F, 0}, {0.07F, 2.8F, 0.07F});
  kit.put(place, kit.shapes.sail, kit.colors.cloud, {0.15F, 0.7F, 0}, {-1.4F, 2.5F, 0.4F});
  kit.put(place, kit.shapes.sail, kit.colors.red, {0.28F, 0.6F, 0}, {1, 2.2F, 0.4F});
}

void add_lighthouse(Kit& kit, const Place& place) {
  const Shapes& shapes = kit.shapes;
  const Palette& colors = kit.colors;
  kit.put(place, shapes.cylinder, colors.white, {0, -1, 0}, {2.3F, 1, 2.3F});
  float height = 0;
  for (int band = 0; band < 5; ++band) {
    const float width = 1.7F - 0.12F * static_cast<float>(band);
    kit.put(place, shapes.cylinder, band % 2 == 0 ? colors.white : colors.red, {0, height, 0},
            {width, 1, width});
    height += 1;
  }
  kit.put(place, shapes.cylinder, colors.navy, {0, height, 0}, {1.7F, 0.16F, 1.7F});
  kit.put(place, shapes.cylinder, colors.lamp, {0, height, 0}, {0.85F, 0.9F, 0.85F});
  kit.put(place, shapes.cone, colors.red, {0, height + 0.9F, 0}, {1.35F, 0.7F, 1.35F});
  kit.put(place, shapes.ball, colors.brass, {0, height + 1.5F, 0}, glm::vec3(0.25F));
}

void add_cloud(Kit& kit, const Place& place) {
  for (const glm::vec2 puff : {glm::vec2(-3.2F, 1.0F), {-1.3F, 1.9F}, {0.9F, 1.5F}, {2.9F, 0.8F}}) {
    kit.put(place, kit.shapes.ball, kit.colors.cloud, {puff.x, 0, kit.random(-0.6F, 0.6F)},
            {1.8F + puff.y, puff.y, 1 + puff.y});
  }
}

void add_house(Kit& kit, const Place& place) {
  const float length = kit.random(0.9F, 1.25F);
  const float height = kit.random(0.75F, 1.45F);
  kit.put(place, kit.shapes.box, kit.colors.walls.at(kit.random()), {0, -0.1F, 0},
          {length, height + 0.1F, 0.85F});
  kit.put(place, kit.shapes.roof, kit.colors.roofs.at(kit.random()), {0, height, 0},
          {length + 0.16F, 0.45F, 1.02F});
}

void add_fir(Kit& kit, const Place& place) {
  const float size = kit.random(0.7F, 1.2F);
  kit.put(place, kit.shapes.fir, kit.colors.firs.at(kit.random()), {0, 0, 0},
          glm::vec3(1, 1.9F, 1) * size);
}

void add_leafy_tree(Kit& kit, const Place& place) {
  const float size = kit.random(0.7F, 1.1F);
  kit.put(place, kit.shapes.box, kit.colors.wood, {0, 0, 0}, {0.12F, 0.4F, 0.12F});
  kit.put(place, kit.shapes.ball, kit.colors.leaves.at(kit.random()), {0, 0.3F, 0},
          glm::vec3(size));
}

}  // namespace ferry::tool::scene::builtin
