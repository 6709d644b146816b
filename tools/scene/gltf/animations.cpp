#include "scene/gltf/animations.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "scene/gltf.hpp"
#include "scene/gltf/accessor.hpp"
#include "scene/gltf/choice.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

/// A node and a path.
using Driven = std::pair<int, std::string>;

/// Animations of different things belong together, and those of the same thing are alternatives.
std::vector<std::size_t> independent_animations(const tinygltf::Model& model) {
  std::vector<std::size_t> taken;
  std::set<Driven> driven;
  for (std::size_t i = 0; i < model.animations.size(); ++i) {
    std::vector<Driven> own;
    for (const auto& channel : model.animations[i].channels) {
      own.emplace_back(channel.target_node, channel.target_path);
    }
    if (std::ranges::any_of(own, [&](const Driven& one) { return driven.contains(one); })) continue;
    driven.insert(own.begin(), own.end());
    taken.push_back(i);
  }
  return taken;
}

std::vector<std::size_t> selected_animations(const tinygltf::Model& model,
                                             const std::optional<std::string>& wanted) {
  if (!wanted) return independent_animations(model);
  if (*wanted == Selection::no_animation) return {};
  std::vector<Candidate> candidates;
  candidates.reserve(model.animations.size());
  for (const auto& animation : model.animations) {
    candidates.push_back({candidates.size(), {animation.name}});
  }
  return {choose(candidates, *wanted, "animation")};
}

/// What a channel drives, and how its values are stored.
struct Output {
  Property property;
  int type;
  std::size_t elements;  // of the accessor, in one value
  std::size_t numbers;   // likewise
};

Output output_of(const tinygltf::Model& model, const tinygltf::AnimationChannel& channel,
                 const std::string& owner) {
  const tinygltf::Node& node = at(model.nodes, channel.target_node);
  const std::string& path = channel.target_path;
  if (path == "weights") {
    const std::size_t count = target_count_of(model, node);
    if (count == 0) {
      refuse("{} drives the weights of nodes[{}], which has no morph targets", owner,
             channel.target_node);
    }
    return {Property::weights, TINYGLTF_TYPE_SCALAR, count, count};
  }
  if (!node.matrix.empty()) {
    refuse("{} drives the {:.100} of nodes[{}], which has a matrix", owner, path,
           channel.target_node);
  }
  if (path == "translation") return {Property::translation, TINYGLTF_TYPE_VEC3, 1, 3};
  if (path == "rotation") return {Property::rotation, TINYGLTF_TYPE_VEC4, 1, 4};
  if (path == "scale") return {Property::scale, TINYGLTF_TYPE_VEC3, 1, 3};
  refuse("{} drives the unknown path \"{:.100}\"", owner, path);
}

Interpolation interpolation_of(const std::string& name, const std::string& owner) {
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  refuse("{} has the unknown interpolation \"{:.100}\"", owner, name);
}

Track read_track(const tinygltf::Model& model, const tinygltf::Animation& animation,
                 const tinygltf::AnimationChannel& channel, const std::string& owner,
                 Tally& numbers) {
  if (static_cast<std::size_t>(channel.sampler) >= animation.samplers.size()) {
    refuse("{} uses sampler {}, but has {}", owner, channel.sampler, animation.samplers.size());
  }
  const tinygltf::AnimationSampler& sampler = at(animation.samplers, channel.sampler);
  const std::string name = fmt::format("{}.samplers[{}]", owner, channel.sampler);
  const Output output = output_of(model, channel, owner);
  Track track{static_cast<std::uint32_t>(channel.target_node), output.property,
              interpolation_of(sampler.interpolation, name)};

  const std::size_t keys = at(model.accessors, sampler.input).count;
  if (keys == 0) refuse("{} has no keys", name);
  const std::size_t values = track.interpolation == Interpolation::cubic ? 3 * keys : keys;
  numbers.add(keys + values * output.numbers);
  require_count(model, sampler.output, name + ".output", values * output.elements);
  track.times = read_reals(model, sampler.input, name + ".input", TINYGLTF_TYPE_SCALAR);
  // glTF forbids two keys at one time too, but exporters write them, and they can only mean a jump.
  if (const auto late = std::ranges::is_sorted_until(track.times); late != track.times.end()) {
    refuse("the keys of {} are out of order: {} s follows {} s", name, *late, *(late - 1));
  }
  track.numbers = read_reals(model, sampler.output, name + ".output", output.type);
  return track;
}

}  // namespace

void read_animations(const tinygltf::Model& model, const std::optional<std::string>& wanted,
                     Motion& motion) {
  Tally numbers(key_limit);
  std::set<Driven> driven;
  for (const std::size_t index : selected_animations(model, wanted)) {
    const tinygltf::Animation& animation = model.animations[index];
    const std::string owner = fmt::format("animations[{}]", index);
    // tinygltf has dropped the channels that name no node, which glTF leaves to extensions.
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      motion.tracks.push_back(read_track(model, animation, channel, owner, numbers));
      motion.duration = std::max<double>(motion.duration, motion.tracks.back().times.back());
      if (!driven.emplace(channel.target_node, channel.target_path).second) {
        refuse("{} drives the {} of nodes[{}] twice", owner, channel.target_path,
               channel.target_node);
      }
    }
  }
}

std::size_t target_count_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  if (node.mesh < 0) return 0;
  std::size_t count = 0;
  for (const tinygltf::Primitive& primitive : at(model.meshes, node.mesh).primitives) {
    const std::size_t own = primitive.targets.size();
    if (own != 0 && count != 0 && own != count) {
      refuse("meshes[{}] has primitives with {} and with {} morph targets", node.mesh, count, own);
    }
    count = std::max(count, own);
  }
  return count;
}

}  // namespace ferry::tool::scene::gltf
