#include "scene/gltf/lights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "scene/gltf/limits.hpp"
#include "scene/pose.hpp"

namespace ferry::tool::scene::gltf {
namespace {

void shape_cone(Light& light, const tinygltf::SpotLight& spot, const std::string& owner) {
  // Exporters write equal angles for a hard edge, and round a right angle up.
  const double inner = spot.innerConeAngle;
  const double outer = spot.outerConeAngle;
  if (inner < 0 || inner > outer || outer > std::numbers::pi / 2 + 1e-3) {
    refuse("{} has cone angles of {} and {}, which must rise from 0 to at most pi/2", owner, inner,
           outer);
  }
  const double scale = 1 / std::max(std::cos(inner) - std::cos(outer), 1e-5);
  light.cone_scale = static_cast<float>(scale);
  light.cone_offset = static_cast<float>(-std::cos(outer) * scale);
}

Light light_of(const tinygltf::Light& source, const std::string& owner) {
  const auto amount = [&](const char* name, double value) {
    if (value < 0 || value > longest_reach) {
      refuse("{}.{} is {}, and must be from 0 to {:g}", owner, name, value, longest_reach);
    }
    return static_cast<float>(value);
  };
  Light light{.color = glm::vec3(amount("intensity", source.intensity))};
  for (std::size_t i = 0; i < source.color.size(); ++i) {
    light.color[static_cast<int>(i)] *= amount("color", source.color[i]);
  }
  if (const float range = amount("range", source.range); range != 0) {  // tinygltf's 0 is none
    light.inverse_range = std::min(1 / range, longest_reach);
  }
  if (source.type == "directional") {
    light.kind = LightKind::directional;
  } else if (source.type == "spot") {
    shape_cone(light, source.spot, owner);
  } else if (source.type != "point") {
    refuse("{} has the unknown type \"{:.100}\"", owner, source.type);
  }
  return light;
}

float peak_of(const Light& light) {
  return std::max({light.color.r, light.color.g, light.color.b});
}

/// Files disagree on units by factors of thousands. Like a camera, this stops down for a scene that
/// is lit too brightly to show, as judged at time 0 for a place typical of it.
float exposure_for(const Scene& scene) {
  constexpr double brightest = 2 * std::numbers::pi;  // twice what makes a white surface white
  if (scene.bounds.empty()) return 1;
  const double nearest = glm::length(scene.bounds.size()) / 6;  // for a light amid the scene
  double lux = 0;
  const Pose start(scene);
  for (const Light& light : start.lights()) {
    const double away = std::max<double>(distance(light.position, scene.bounds.centre()), nearest);
    if (light.kind == LightKind::directional) {
      lux += peak_of(light);
    } else if (away > 0) {
      lux += peak_of(light) / (away * away);
    }
  }
  return static_cast<float>(brightest / std::max(lux, brightest));
}

}  // namespace

void read_lights(const tinygltf::Model& model, std::span<const int> shown, Scene& scene) {
  std::vector<Lamp>& lamps = scene.lamps;
  for (const int node : shown) {
    const tinygltf::ExtensionMap& extensions = at(model.nodes, node).extensions;
    const auto found = extensions.find("KHR_lights_punctual");
    if (found == extensions.end()) continue;
    const int index = found->second.Get("light").GetNumberAsInt();
    lamps.push_back({static_cast<std::uint32_t>(node),
                     light_of(at(model.lights, index), fmt::format("lights[{}]", index))});
  }
  if (lamps.empty()) return;
  light_limit.check(lamps.size());
  const float exposure = exposure_for(scene);
  for (Lamp& lamp : lamps) lamp.light.color *= exposure;

  // Some of the surroundings stay, or metal would be black.
  Lighting& lighting = scene.lighting;
  for (glm::vec3* color : {&lighting.zenith, &lighting.horizon, &lighting.ground}) *color /= 4;
  lighting.sun = glm::vec3(0);
  const auto sun = std::ranges::max_element(lamps, {}, [](const Lamp& lamp) {
    return lamp.light.kind == LightKind::directional ? peak_of(lamp.light) : -1;
  });
  if (sun->light.kind != LightKind::directional) return;
  lighting.sun = sun->light.color;
  scene.sun_node = sun->node;
  lamps.erase(sun);
}

}  // namespace ferry::tool::scene::gltf
