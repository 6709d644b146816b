#include "strict/world.hpp"

#include <algorithm>

namespace ferry::test {
namespace {

std::vector<BlockDeclaration> random_blocks(Dice& dice) {
  std::vector blocks{per_frame<Camera>("camera"), per_frame<Ids>("list"),
                     per_material<Material>("material"), per_draw<Object>("object"),
                     per_draw<Tint>("tint")};
  for (BlockDeclaration& block : blocks) {
    if (dice.one_in(2)) block.route = all_routes[dice.below(all_routes.size())];
    if (dice.one_in(6)) block.frequency = static_cast<Frequency>(dice.below(3));
  }
  std::rotate(blocks.begin(), blocks.begin() + dice.below(blocks.size()), blocks.end());
  return blocks;
}

vk::Options random_options(Dice& dice) {
  const std::uint32_t first = dice.pick({16U, 200U, 512U, 1000U, 8192U});
  return {.memory = {.first_page_bytes = first,
                     .largest_page_bytes = first * dice.pick({1U, 4U}),
                     .idle_frames = dice.pick({0U, 2U, 120U})}};
}

}  // namespace

Cast::Cast(bool one_set) : map_slot(one_set ? Slot{0, 1} : Slot{1, 1}) {
  const auto add = [&](const Shaders& shaders, std::vector<std::string> names) {
    spirv.push_back(compile_stages(shaders));
    reads.push_back(std::move(names));
  };
  const Part camera = uniform_block("camera", {0, 4}, 8);
  const Part list = id_list("list", {0, 0});
  const Part material = storage_block("material", one_set ? Slot{0, 6} : Slot{1, 0}, 44);
  const Part object = uniform_block("object", one_set ? Slot{0, 3} : Slot{3, 0});
  const Part tint = uniform_block("tint", one_set ? Slot{0, 2} : Slot{3, 1}, 20);
  const Part map = sampled_texture("map", map_slot);
  add({{camera, object}, {material, map, list, object, tint}},
      {"camera", "object", "material", "map", "list", "tint"});
  add({{camera, object}}, {"camera", "object"});
  add({{tint, unread(object)}, {material}}, {"tint", "material"});
  add({{camera}, {map}}, {"camera", "map"});
}

fake::Config random_device(Dice& dice) {
  fake::Config config{.pools = dice.pick({fake::Pools::unforgiving, fake::Pools::bottomless})};
  if (!dice.one_in(3)) config.features = indirect_features;
  if (dice.one_in(4)) config.memory_types[0].propertyFlags |= VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  config.limits.minUniformBufferOffsetAlignment = dice.pick({4U, 64U, 256U});
  config.limits.minStorageBufferOffsetAlignment = dice.pick({4U, 64U, 256U});
  config.limits.nonCoherentAtomSize = dice.pick({1U, 64U, 256U});
  config.limits.maxDrawIndirectCount = dice.pick({3U, 65535U});
  return config;
}

World::World(Dice& dice, fake::Config config, const std::vector<Cast>& casts)
    : rig(std::move(config), random_options(dice)) {
  for (std::size_t family = 0; family < 3;) {
    if (add_family(dice, casts[dice.below(casts.size())], family)) ++family;
  }
}

bool World::add_family(Dice& dice, const Cast& cast, std::size_t family) {
  std::vector<vk::ProgramCode> code;
  for (const auto& stages : cast.spirv) {
    const DrawnBy drawn_by = dice.one_in(8) ? DrawnBy::host : DrawnBy::ferry;
    code.push_back({drawn_by, {stages.begin(), stages.end()}});
  }
  const auto programs = rig.context().family(code, random_blocks(dice));
  if (!programs && programs.error().code == ErrorCode::route_unavailable) return false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    members.push_back({rig.pipeline(must(programs)[i]), family, cast.map_slot,
                       code[i].drawn_by == DrawnBy::host, cast.reads[i]});
  }
  return true;
}

}  // namespace ferry::test
