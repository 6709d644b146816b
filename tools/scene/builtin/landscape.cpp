#include "scene/builtin/landscape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/gtc/noise.hpp>

#include "scene/builtin/props.hpp"

// Points on the map are (x, z), and the viewer looks along -Z.

namespace ferry::tool::scene::builtin {
namespace {

constexpr float spacing = 1.05F;                     // between the middles of columns
constexpr float row_spacing = spacing * 0.8660254F;  // sin 60°
constexpr float column_width = spacing / 0.8660254F;
constexpr glm::vec2 town{18, -9};
constexpr glm::vec2 lighthouse{-17.5F, 6};

struct Hill {
  glm::vec2 middle;
  glm::vec2 radius;
  float height;
};

constexpr std::array hills{Hill{lighthouse, {5.5F, 5}, 4.2F}, Hill{{-27, 0}, {8, 8}, 4.6F},
                           Hill{{25, -11}, {15, 12}, 6.4F},   Hill{{9, -27}, {13, 9}, 5},
                           Hill{{-36, -30}, {16, 13}, 8.5F},  Hill{{-15, -42}, {12, 9}, 10},
                           Hill{{12, -45}, {13, 10}, 11.5F},  Hill{{38, -37}, {15, 13}, 12},
                           Hill{{19, 20}, {3.6F, 3}, 3.1F}};

/// Above the sea, or below it where negative.
float elevation(const glm::vec2& point) {
  float mass = 0;
  for (const Hill& hill : hills) {
    const glm::vec2 offset = (point - hill.middle) / hill.radius;
    mass += hill.height * std::exp(-glm::dot(offset, offset));
  }
  const float roughness = 0.22F * glm::perlin(point / 7.0F) + 0.12F * glm::perlin(point / 2.6F);
  return mass * (1 + roughness) - 2;
}

/// How much the ferry has churned the water, from 0 to 1.
float foam(const glm::vec2& point) {
  const glm::vec3 local = glm::inverse(ferry_place.transform()) * glm::vec4(point.x, 0, point.y, 1);
  const float astern = 8.4F - local.x;
  if (astern < 0) return 0;
  const float aside = std::abs(local.z);
  const float wave_front = std::min(astern * 0.7F, 2.2F + astern * 0.11F);
  const float bow_wave = 1 - glm::smoothstep(0.45F, 1.2F, std::abs(aside - wave_front));
  const float trail = astern > 14 ? 1 - glm::smoothstep(0.6F, 2.2F, aside) : 0;
  return std::max(bow_wave * std::exp(-astern * astern / 700),
                  trail * std::exp((15 - astern) / 12));
}

void put_column(Kit& kit, const glm::vec3& top, std::uint32_t material) {
  kit.put({top, 0}, kit.shapes.column, material, glm::vec3(0), {column_width, 1, column_width});
}

void add_water(Kit& kit, const glm::vec2& point, float depth) {
  const float swell = glm::perlin(point * glm::vec2(0.16F, 0.42F));
  const float churn = foam(point);
  const float calm = 0.08F + 0.42F * depth * (0.55F + depth * 0.2F) - 0.1F * swell;
  const float shade = calm * (1 - churn) + kit.random(-0.03F, 0.03F);
  put_column(kit, {point.x, 0.1F * swell + 0.2F * churn - 0.1F, point.y},
             kit.colors.water.at(shade));
}

void add_land(Kit& kit, const glm::vec2& point, float height) {
  const glm::vec3 top(point.x, 0.2F + height + kit.random(0, std::min(0.1F * height, 0.4F)),
                      point.y);
  const float shade = height < 0.3F ? 0 : 0.1F + height / 10.5F + kit.random(-0.03F, 0.03F);
  put_column(kit, top, kit.colors.land.at(shade));
  if (height < 0.3F || glm::distance(point, lighthouse) < 2.4F) return;

  const Place place{top, kit.random(-0.25F, 0.25F)};
  const float chance = kit.random();
  const float settled = 1 - glm::smoothstep(5.0F, 13.0F, glm::distance(point, town));
  const float wooded = glm::smoothstep(-0.2F, 0.5F, glm::perlin(point / 6.0F + 9.0F));
  if (chance < settled * 0.42F) {
    add_house(kit, place);
  } else if (chance > 0.92F && height < 3.5F) {
    add_leafy_tree(kit, place);
  } else if (chance < wooded * 0.7F * (1 - settled) && height < 5.5F) {
    add_fir(kit, place);
  }
}

}  // namespace

void add_landscape(Kit& kit) {
  for (int row = 32; row >= -54;
       --row) {  // from the front, so that hidden faces fail the depth test
    const float z = static_cast<float>(row) * row_spacing;
    const int reach = static_cast<int>((35 - 0.45F * z) / spacing);  // the view widens with depth
    for (int column = -reach; column <= reach; ++column) {
      const glm::vec2 point((static_cast<float>(column) + (row % 2 == 0 ? 0 : 0.5F)) * spacing, z);
      const float height = elevation(point);
      if (height < 0) {
        add_water(kit, point, -height);
      } else {
        add_land(kit, point, height);
      }
    }
  }
  add_lighthouse(kit, {{lighthouse.x, elevation(lighthouse) + 0.8F, lighthouse.y}, 0});
}

}  // namespace ferry::tool::scene::builtin
