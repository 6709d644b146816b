#include "scene/gltf/cameras.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "scene/gltf.hpp"
#include "scene/gltf/choice.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

/// Sizes are divided by, and multiplied with each other, as floats.
float size_in(const std::string& owner, const char* name, double size) {
  if (size < 1 / longest_reach || size > longest_reach) {
    refuse("{}.{} is {}, and must be positive, from {:g} to {:g}", owner, name, size,
           1 / longest_reach, longest_reach);
  }
  return static_cast<float>(size);
}

Lens lens_of(const tinygltf::OrthographicCamera& camera, const std::string& owner) {
  return {.orthographic = true,
          .half_size = {size_in(owner, "xmag", camera.xmag), size_in(owner, "ymag", camera.ymag)},
          .nearest = camera.znear == 0 ? 0 : size_in(owner, "znear", camera.znear),
          .farthest = static_cast<float>(camera.zfar)};
}

/// tinygltf gives 0 for what is absent.
Lens lens_of(const tinygltf::PerspectiveCamera& camera, const std::string& owner) {
  if (camera.yfov >= std::numbers::pi) {
    refuse("{}.yfov is {}, and must be in radians, less than pi", owner, camera.yfov);
  }
  const float slope = std::tan(size_in(owner, "yfov", camera.yfov) / 2);
  const float aspect =
      camera.aspectRatio == 0 ? 0 : size_in(owner, "aspectRatio", camera.aspectRatio);
  return {.half_size = {slope * aspect, slope},
          .nearest = size_in(owner, "znear", camera.znear),
          .farthest = camera.zfar == 0 ? std::numeric_limits<float>::infinity()
                                       : static_cast<float>(camera.zfar)};
}

}  // namespace

std::optional<Lens> read_lens(const tinygltf::Model& model, std::span<const int> shown,
                              const std::optional<std::string>& wanted) {
  std::set<std::pair<int, int>> placed;  // a camera and its node
  for (const int node : shown) {
    if (const int camera = at(model.nodes, node).camera; camera >= 0) placed.emplace(camera, node);
  }
  if (wanted ? *wanted == Selection::no_camera : placed.empty()) return std::nullopt;

  auto chosen = placed.begin();
  if (wanted) {
    std::vector<Candidate> candidates;
    candidates.reserve(placed.size());
    for (const auto& [camera, node] : placed) {
      candidates.push_back({static_cast<std::size_t>(camera),
                            {at(model.cameras, camera).name, at(model.nodes, node).name}});
    }
    std::advance(chosen, choose(candidates, *wanted, "camera"));
  }
  const tinygltf::Camera& camera = at(model.cameras, chosen->first);
  const std::string owner = fmt::format("cameras[{}].{}", chosen->first, camera.type);
  Lens lens = camera.type == "orthographic" ? lens_of(camera.orthographic, owner)
                                            : lens_of(camera.perspective, owner);
  if (lens.farthest <= lens.nearest) {
    refuse("{}.zfar is {}, and must be beyond znear, {}", owner, lens.farthest, lens.nearest);
  }
  lens.node = static_cast<std::uint32_t>(chosen->second);
  return lens;
}

}  // namespace ferry::tool::scene::gltf
