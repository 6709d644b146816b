#include "galaxy.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr std::size_t most_clouds = 900;
constexpr std::size_t most_flares = 120;

glm::mat2 turned(float angle, float width = 1, float height = 1) {
  const glm::vec2 along(std::cos(angle), std::sin(angle));
  return {along * width, glm::vec2(-along.y, along.x) * height};
}

}  // namespace

std::vector<Star> Galaxy::backdrop() {
  const Star galaxy{{{turned(full_turn / 8, 0.2F, 0.07F), {1.05F, -0.7F}}, {0.9F, 0.7F, 0.5F}},
                    far_galaxy};
  const Star neighbour{{{turned(0, 0.2F, 0.2F), {-1.05F, 0.7F}}, {0.6F, 0.8F, 1}}, flaring};
  std::minstd_rand engine;
  std::uniform_real_distribution<float> any(-1, 1);
  std::vector<Star> stars;
  while (stars.size() < 998) {
    const glm::vec2 centre{2 * any(engine), 1.4F * any(engine)};
    const auto is_clear_of = [&](const Star& other) {
      return glm::distance(centre, other.object.pose.centre) > 0.22F;
    };
    if (is_clear_of(galaxy) && is_clear_of(neighbour))
      stars.push_back({{{glm::mat2(0.005F), centre}, glm::vec3(0.3F + 0.2F * any(engine))}});
  }
  stars.insert(stars.end(), {galaxy, neighbour});
  return stars;
}

void Galaxy::populate(std::size_t count) {
  std::minstd_rand engine;
  const auto between = [&](float least, float most) {
    return std::uniform_real_distribution(least, most)(engine);
  };
  const glm::mat2 view = turned(0.35F, 1, 0.58F);
  // More stars are smaller, so that the picture is as bright.
  const float scale = std::pow(6000 / static_cast<float>(count), 0.3F);
  std::vector<std::pair<Star, Orbit>> all;
  for (std::size_t i = 0; i < count; ++i) {
    // Each ellipse is turned a little from the one inside it. The arms are where they crowd.
    const float radius = 0.02F + 1.3F * std::pow(between(0, 1), 1.15F);
    const glm::mat2 ellipse =
        turned(-4.6F * radius + between(-0.25F, 0.25F), radius, 0.72F * radius);
    const glm::vec3 hue = glm::mix(glm::vec3(1, 0.7F, 0.4F), glm::vec3(0.3F, 0.5F, 1),
                                   glm::smoothstep(0.0F, 0.65F, radius));
    Orbit orbit{view * ellipse, between(0, full_turn), 0.09F / (0.2F + radius),
                scale * between(0.004F, 0.009F)};
    Star star{{.tint = glm::mix(hue, glm::vec3(1), between(0, 0.5F)) * between(0.25F, 0.9F)}};
    if (i % 3 == 0 && i / 3 < most_clouds) {
      orbit.size = between(0.07F, 0.15F);
      star.object.tint = hue * 0.075F;
    } else if (i % 37 == 0 && radius > 0.35F) {
      orbit.size = scale * between(0.012F, 0.035F);
      star.object.tint = {0.6F, 0.16F, 0.3F};
      star.kind = nebula;
    } else if (i % 149 == 0 && i / 149 < most_flares) {
      orbit.size = between(0.025F, 0.07F);
      star.kind = flaring;
    }
    all.emplace_back(star, orbit);
  }
  std::ranges::stable_sort(all, {}, [](const auto& each) { return each.first.kind; });
  stars_.clear();
  orbits_.clear();
  for (const auto& [star, orbit] : all) {
    stars_.push_back(star);
    orbits_.push_back(orbit);
  }
}

const std::vector<Star>& Galaxy::at(float time, std::size_t count) {
  if (stars_.size() != count) populate(count);
  for (std::size_t i = 0; i < orbits_.size(); ++i) {
    const Orbit& orbit = orbits_[i];
    const glm::mat2 turn = turned(orbit.phase + orbit.speed * time);
    Pose& pose = stars_[i].object.pose;
    pose.centre = orbit.ellipse * turn[0];
    pose.axes = turn * orbit.size;
  }
  return stars_;
}

Camera Galaxy::camera(float width, float height) {
  const float pixels = std::min(width / 1.4F, height);
  return {{pixels / width, pixels / height}};
}

std::vector<std::uint8_t> flare_texels(std::uint32_t size) {
  std::vector<std::uint8_t> texels;
  const float texel = 2 / static_cast<float>(size);
  for (std::uint32_t y = 0; y < size; ++y) {
    for (std::uint32_t x = 0; x < size; ++x) {
      const glm::vec2 at = glm::abs((glm::vec2(x, y) + 0.5F) * texel - 1.0F);
      const float fade = std::max(0.0F, 1 - glm::length(at));
      const float spikes = std::exp(-std::min(at.x, at.y) / std::max(0.025F, texel / 2));
      const float light = fade * spikes + 1.6F * std::pow(fade, 7.0F);
      texels.push_back(static_cast<std::uint8_t>(255 * std::min(light, 1.0F)));
    }
  }
  return texels;
}
