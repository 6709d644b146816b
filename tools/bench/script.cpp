#include "bench/script.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace ferry::tool::bench {
namespace {

/// How one frame differs from the rest.
struct Moment {
  explicit Moment(std::int64_t number)
      : phase(scatter(number + 1, std::numbers::phi)),
        sway(glm::rotate(glm::mat4(1), 0.2F * phase, {0, 1, 0})),
        glow(glm::vec3(1 - 0.25F * phase), 1) {}

  [[nodiscard]] Object pose(const Object& rest) const {
    return {rest.model * sway, rest.color * glow};
  }

  /// Looks down -z without perspective, with y up and z from 2 to -2 as depths 0 to 1.
  [[nodiscard]] Camera camera() const {
    const float zoom = 1 - 0.02F * phase;
    return {glm::scale(glm::translate(glm::mat4(1), {0, 0, 0.5F}), {zoom, -zoom, -0.25F})};
  }

  /// The camera, turned to look from a side of its own in each pass. It sees all objects.
  [[nodiscard]] glm::mat4 shadow_view(std::uint32_t pass) const {
    const float side = 1.5F * (static_cast<float>(pass) + phase);
    return glm::rotate(glm::scale(camera().view_projection, glm::vec3(0.85F)), 0.6F,
                       {std::cos(side), std::sin(side), 0});
  }

  /// Turns and shifts whatever is within 1 of the origin, and leaves it there.
  [[nodiscard]] glm::mat4 joint(std::uint32_t index) const {
    const glm::vec3 shift = 0.4F * (glm::vec3(color_of(index)) - 0.65F);
    const glm::mat4 turned = glm::rotate(glm::translate(glm::mat4(1), shift),
                                         scatter(index, std::numbers::sqrt3) - phase, {0, 0, 1});
    return glm::scale(turned, glm::vec3(0.75F));
  }

  float phase;
  glm::mat4 sway;
  glm::vec4 glow;
};

/// Working out every joint would take longer than any row does, so they repeat after a prime
/// number of them.
void pose_joints(const Moment& moment, std::span<glm::mat4> joints) {
  constexpr std::uint32_t period = 1021;
  for (std::uint32_t index = 0; index < joints.size(); ++index) {
    joints[index] = index < period ? moment.joint(index) : joints[index - period];
  }
}

/// Each member follows the colour, and so differs between objects and between frames.
LooseObject loosened(const Object& object) {
  const glm::vec3 tint(object.color);
  const glm::vec3 turned(tint.b, tint.r, tint.g);
  return {.model = object.model,
          .tint = tint,
          .glow = 0.25F * turned,
          .grade = glm::mat3(0.6F) + 0.15F * glm::outerProduct(tint, turned),
          .gain = 0.6F + 0.3F * tint.g,
          .lit = static_cast<int>(tint.r * 1000) % 2 == 0};
}

PackedObject padded(const Object& object) {
  const LooseObject loose = loosened(object);
  return {loose.model, {loose.tint, 0},     {loose.glow, 0}, glm::mat3x4(loose.grade),
          loose.gain,  loose.lit ? 1U : 0U, {0, 0}};
}

template <class T>
std::span<const T> convert(const std::vector<Object>& objects, std::vector<T>& converted,
                           T (*conversion)(const Object&)) {
  converted.resize(objects.size());
  std::transform(objects.begin(), objects.end(), converted.begin(), conversion);
  return converted;
}

}  // namespace

Camera animate(const Workload& workload, std::int64_t number, std::span<Object> objects) {
  const Moment moment(number);
  for (std::size_t index = 0; index < objects.size(); ++index) {
    objects[index] = moment.pose(workload.at_rest[index]);
  }
  return moment.camera();
}

void Script::change_some(std::int64_t number) {
  const std::uint32_t count = workload_->count();
  std::mt19937 random(static_cast<std::uint32_t>(number));
  std::vector<bool> taken(count);
  const Moment moment(number);
  changed_.clear();
  changes_.clear();
  while (changed_.size() < changes_per_frame(count)) {
    const auto index = static_cast<std::uint32_t>(random() % count);
    if (taken[index]) continue;
    taken[index] = true;
    objects_[index] = moment.pose(workload_->at_rest[index]);
    changed_.push_back(index);
    changes_.push_back(objects_[index]);
  }
}

FrameData Script::advance(std::int64_t number, Form form) {
  if (workload_->kind == Kind::sparse) {
    change_some(number);
  } else {
    animate(*workload_, number, objects_);
  }
  const Moment moment(number);
  edits_ = edits_of(workload_->materials, number);
  lighting_ = lighting_at(moment.camera().view_projection, moment.phase);
  shadow_views_.assign(workload_->shadow_passes, lighting_);
  for (std::uint32_t pass = 0; pass < workload_->shadow_passes; ++pass) {
    shadow_views_[pass].view_projection = moment.shadow_view(pass);
  }
  joints_.resize(workload_->joints());
  pose_joints(moment, joints_);
  FrameData frame{.number = number,
                  .camera = moment.camera(),
                  .objects = objects_,
                  .mesh_of = workload_->mesh_of,
                  .meshes = workload_->meshes,
                  .edits = edits_,
                  .changed = changed_,
                  .changes = changes_,
                  .skeletons = workload_->skeletons,
                  .material_of = workload_->material_of,
                  .pipeline_of = workload_->pipeline_of,
                  .buffer_per_mesh = workload_->buffer_per_mesh(),
                  .lighting = &lighting_,
                  .shadow_views = shadow_views_,
                  .joints = joints_};
  if (form == Form::loose) frame.loose = convert(objects_, loose_, loosened);
  if (form == Form::packed) frame.packed = convert(objects_, packed_, padded);
  if (form == Form::job) {
    jobs_.clear();
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      jobs_.push_back({objects_[index].model, glm::vec3(objects_[index].color), index});
    }
    frame.jobs = jobs_;
  }
  return frame;
}

}  // namespace ferry::tool::bench
