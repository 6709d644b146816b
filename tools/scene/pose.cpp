#include "scene/pose.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <stdexcept>

#include <fmt/core.h>
#include <glm/geometric.hpp>

namespace ferry::tool::scene {
namespace {

/// The axes of `transform` made square and of unit length, with -Z kept where it points. One that
/// is flattened along Y or Z says nothing of how it is turned.
glm::dmat3 without_scale(const glm::dmat3& transform) {
  const glm::dvec3 x = cross(transform[1], transform[2]);
  if (length(x) == 0) return glm::dmat3(1);
  const glm::dvec3 z = normalize(transform[2]);
  return {normalize(x), cross(z, normalize(x)), z};
}

/// About how many matrices and boxes one seek() works out.
std::size_t work_of(const Motion& motion) {
  std::size_t work = 1 + motion.tracks.size() + motion.moving_nodes.size() + motion.movers.size() +
                     motion.joint_count + motion.weights.size();
  for (const Deformation& bent : motion.deformations)
    work += motion.shapes[bent.shape].reach.boxes();
  return work;
}

/// The start, the end, and up to `most` in all.
std::vector<float> telling_times(const Motion& motion, std::size_t most) {
  constexpr int steps = 64;
  std::set<float> all;
  for (int i = 0; i <= steps; ++i) all.insert(static_cast<float>(motion.duration * i / steps));
  for (const Track& track : motion.tracks) {
    if (all.size() > most) break;
    const std::size_t stride = 1 + track.times.size() / most;
    for (std::size_t i = 0; i < track.times.size(); i += stride) all.insert(track.times[i]);
  }
  std::vector<float> times(all.begin(), all.end());
  if (times.size() <= most) return times;
  for (std::size_t i = 0; i < most; ++i) times[i] = times[i * (times.size() - 1) / (most - 1)];
  times.resize(most);
  return times;
}

}  // namespace

Pose::Pose(const Scene& scene, double seconds)
    : scene_(&scene),
      hierarchy_(scene.motion.hierarchy),
      joints_(scene.motion.joint_count),
      weights_(scene.motion.weights),
      deformed_bounds_(scene.motion.deformations.size()),
      hidden_(scene.objects.size()),
      bounds_(scene.bounds),
      lighting_(scene.lighting) {
  if (!scene.motion.movers.empty()) objects_ = scene.objects;
  seek(seconds);
}

void Pose::seek(double seconds) {
  // Keys are floats. Only as one is a time of 0.1 at the key that was written as 0.1.
  constexpr double latest = std::numeric_limits<float>::max();
  seconds_ = static_cast<float>(std::clamp(seconds, -latest, latest));
  const Motion& motion = scene_->motion;
  for (const Track& track : motion.tracks) apply(track);
  for (const std::uint32_t node : motion.moving_nodes) hierarchy_.place(node);
  if (!motion.movers.empty()) move_objects();
  move_lights();
  if (scene_->lens) (void)stance(scene_->lens->node);  // to fail here, if at all
}

const Bounds& Pose::own_bounds(const Object& object) const {
  return object.deformation ? deformed_bounds_[*object.deformation]
                            : scene_->primitives[object.primitive].bounds;
}

glm::mat4 Pose::stance(std::uint32_t node) const {
  const glm::dmat4& world = hierarchy_.nodes[node].world;
  glm::mat4 stance(without_scale(world));
  stance[3] = glm::vec4(glm::dvec3(world[3]) - scene_->motion.origin, 1);
  require_reach({glm::vec3(0), glm::vec3(0)}, stance, node);
  return stance;
}

void Pose::apply(const Track& track) {
  Node& node = hierarchy_.nodes[track.node];
  switch (track.property) {
    case Property::translation:
      return track.sample(seconds_, {&node.parts.translation[0], 3});
    case Property::rotation:
      return track.sample(seconds_, {&node.parts.rotation[0], 4});
    case Property::scale:
      return track.sample(seconds_, {&node.parts.scale[0], 3});
    case Property::weights: {
      std::vector<double> weights(node.weights.count);
      track.sample(seconds_, weights);
      std::ranges::transform(weights, node.weights.of(weights_).begin(),
                             [](double weight) { return static_cast<float>(weight); });
    }
  }
}

void Pose::move_objects() {
  const Motion& motion = scene_->motion;
  std::vector<glm::dmat4> skins;
  skins.reserve(motion.skins.size());
  for (const Skin& skin : motion.skins) {
    skins.push_back(hierarchy_.pose_skin(
        skin, std::span(joints_).subspan(skin.first_joint, skin.joints.size())));
  }
  for (std::size_t i = 0; i < deformed_bounds_.size(); ++i) {
    const Deformation& bent = motion.deformations[i];
    deformed_bounds_[i] =
        motion.shapes[bent.shape].reach.bounds(bent.weights.of(weights_), bent.joints.of(joints_));
  }

  bounds_ = motion.still_bounds;
  for (const Mover& mover : motion.movers) {
    glm::dmat4 transform =
        mover.transform(mover.skin ? skins[*mover.skin] : hierarchy_.nodes[mover.node].world);
    transform[3] -= glm::dvec4(motion.origin, 0);
    Object& object = objects_[mover.object];
    object.transform = transform;
    const Bounds& own = own_bounds(object);
    if (object.deformation || !own.empty()) require_reach(own, object.transform, mover.node);
    const bool hidden = object.collapses(own, scene_->primitives[object.primitive].topology);
    if (!hidden) bounds_.include(own.transformed(object.transform));
    hidden_[mover.object] = hidden;
  }
}

void Pose::move_lights() {
  if (scene_->sun_node) lighting_.to_sun = stance(*scene_->sun_node)[2];
  lights_.clear();
  for (const Lamp& lamp : scene_->lamps) {
    const glm::mat4 placed = stance(lamp.node);
    Light& light = lights_.emplace_back(lamp.light);
    light.position = placed[3];
    light.direction = -placed[2];
  }
}

void Pose::require_reach(const Bounds& bounds, const glm::mat4& transform,
                         std::uint32_t node) const {
  if (is_within_reach(bounds, transform)) return;
  throw std::runtime_error(fmt::format("at {} s, nodes[{}] reaches more than {:g} from the origin",
                                       seconds_, node, longest_reach));
}

Bounds swept_bounds(const Scene& scene) {
  const Motion& motion = scene.motion;
  if (motion.tracks.empty() && !scene.lens) return scene.bounds;
  constexpr std::size_t affordable = 1U << 20U;
  Pose pose(scene);
  Bounds swept;
  for (const float seconds :
       telling_times(motion, std::clamp<std::size_t>(affordable / work_of(motion), 3, 4096))) {
    pose.seek(seconds);
    swept.include(pose.bounds());
  }
  return swept;
}

}  // namespace ferry::tool::scene
