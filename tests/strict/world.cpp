#include "strict/world.hpp"

#include <algorithm>

namespace ferry::test {
namespace {

std::vector<BlockDeclaration> random_blocks(Dice& dice) {
  std::vector blocks{per_frame<Camera>("camera"), per_frame<Ids>("list"),
                     per_material<Surface>("material"), per_draw<Object>("object"),
                     per_draw<Tint>("tint")};
  if (dice.one_in(2)) blocks[1].frequency = Frequency::per_draw;
  // A draw whose values are the whole record takes the inlined path.
  if (dice.one_in(2))
    blocks.back().frequency = dice.pick({Frequency::per_frame, Frequency::per_material});
  // Most random choices keep the draws from merging.
  if (dice.one_in(3)) return blocks;
  for (BlockDeclaration& block : blocks) {
    if (dice.one_in(2)) block.route = every_route[dice.below(every_route.size())];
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

/// Adds the programs one by one to a layout, which takes its slots from their shaders.
Result<std::vector<vk::Program>> join_layout(const vk::Context& context,
                                             const std::vector<vk::ProgramCode>& code,
                                             const std::vector<BlockDeclaration>& blocks) {
  vk::LayoutInfo info{.blocks = blocks, .shaders = code.front().stages};
  for (const vk::ProgramCode& each : code) info.shaders.push_back(each.stages.back());
  const auto layout = context.layout(info);
  if (!layout) return layout.error();
  std::vector<vk::Program> programs;
  for (const vk::ProgramCode& each : code) {
    const auto program = context.program(*layout, each);
    if (!program) return program.error();
    programs.push_back(*program);
  }
  return programs;
}

}  // namespace

Cast::Cast(const Options& options) : overwrites(options.overwrites) {
  const auto place = [&](Slot in_one_set, Slot apart) {
    return options.one_set ? in_one_set : apart;
  };
  std::map<std::string, Part> parts{
      {"camera", uniform_block("camera", {0, 4}, 8)},
      {"list", id_list("list", {0, 0})},
      {"material", (options.stored_material ? storage_block : uniform_block)(
                       "material", place({0, 6}, {1, 0}), 44)},
      {"object", uniform_block("object", place({0, 3}, {3, 0}))},
      {"tint", uniform_block("tint", options.lone_tint ? Slot{2, 0} : place({0, 2}, {3, 1}), 20)},
      {"map", sampled_texture("map", place({0, 1}, {1, 1}))},
      {"detail", sampled_texture("detail", place({0, 5}, {1, 2}))}};
  if (!overwrites.empty()) parts.at(overwrites) = overwritten(parts.at(overwrites));
  for (const auto& [name, part] : parts) slots[name] = part.slot;

  using Names = std::vector<std::string>;
  const auto add = [&](const Names& vertex, const Names& fragment, const Names& compute = {}) {
    Names& names = reads.emplace_back();
    const auto stage = [&](const Names& wanted) {
      std::vector<Part> found;
      for (const std::string& name : wanted) {
        if (name == "instance") {
          found.front().read += " + gl_InstanceIndex";
          continue;
        }
        const bool is_read = !name.starts_with('-');
        found.push_back(is_read ? parts.at(name) : unread(parts.at(name.substr(1))));
        if (is_read) names.push_back(name);
      }
      return found;
    };
    spirv.push_back(compile_stages({stage(vertex), stage(fragment), stage(compute)}));
  };
  add({"camera", "object"}, {"material", "map", "list", "object", "tint"});
  add({"camera", "object"}, {});
  add({"tint", "-object"}, {"material"});
  add({"camera", "instance"}, {"map"});
  add({"object", "tint"}, {});
  add({"camera", "object"}, {"material"});
  add({"object", "instance", "list"}, {"material"});
  add({"camera", "object"}, {"material", "map", "detail"});
  add({}, {}, {"camera", "material", "map"});
  add({}, {}, {"object", "list"});
}

fake::Config random_device(Dice& dice) {
  fake::Config config = dice.one_in(3) ? unmappable_device() : fake::Config{};
  config.pools = dice.pick({fake::Pools::unforgiving, fake::Pools::bottomless});
  if (!dice.one_in(3)) config.features = indirect_features;
  if (dice.one_in(3)) config.api_version = config.instance_version = VK_API_VERSION_1_3;
  if (dice.one_in(5)) config.inline_uniform_block = false;
  if (dice.one_in(3))
    config.memory_types.back().propertyFlags |= VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  config.max_bindless = dice.pick({0U, 300U, 500000U});
  config.limits.minUniformBufferOffsetAlignment = dice.pick({4U, 64U, 256U});
  config.limits.minStorageBufferOffsetAlignment = dice.pick({4U, 64U, 256U});
  config.limits.nonCoherentAtomSize = dice.pick({1U, 64U, 256U});
  // Tables then span several windows.
  if (dice.one_in(4)) config.limits.maxStorageBufferRange = 1U << 15;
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
  // The host's draws and dispatches can't take the batch route.
  const std::size_t draws = cast.spirv.size() - Cast::kernels;
  const bool may_host_draw = dice.one_in(3);
  for (const auto& stages : std::span(cast.spirv).first(draws + dice.pick({0U, 0U, 0U, 1U, 2U}))) {
    const DrawnBy drawn_by = may_host_draw && dice.one_in(2) ? DrawnBy::host : DrawnBy::ferry;
    code.push_back({drawn_by, {stages.begin(), stages.end()}});
  }
  std::vector<BlockDeclaration> blocks = random_blocks(dice);
  const bool binds_list = cast.overwrites != "list" && dice.one_in(3);
  if (binds_list) std::erase_if(blocks, [](const auto& block) { return block.name == "list"; });
  const auto programs = dice.one_in(2) ? join_layout(rig.context(), code, blocks)
                                       : rig.context().family(code, blocks);
  if (!programs && programs.error().code == ErrorCode::route_unavailable) return false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    members.push_back({rig.pipeline(value_of(programs)[i]), family, cast.slots,
                       code[i].drawn_by == DrawnBy::host, i >= draws, cast.reads[i],
                       cast.overwrites});
    if (!dice.one_in(4)) continue;
    members.push_back(members.back());
    members.back().pipeline = rig.pipeline(value_of(programs)[i]);
  }

  const vk::Program& program = members.back().pipeline.program;
  const auto table = value_of(rig.context().table<Object>(program, "object"));
  Stock& stock =
      stocks.emplace_back(Stock{table, value_of(rig.context().draw_list(program, table))});
  stock.rows.emplace_back(value_of(stock.table.insert(Object{0})), 0);
  auto surfaces = value_of(rig.context().table<Surface>(program, "material"));
  auto tints = value_of(rig.context().table<Tint>(program, "tint"));
  stock.side_rows = {{surfaces, value_of(surfaces.insert({side_id}))},
                     {tints, value_of(tints.insert({side_id}))}};
  for (int i = 0; i < 2 && binds_list; ++i)
    stock.id_tables.push_back({value_of(rig.context().table<std::uint32_t>(program, "list"))});
  for (const char* block : {"camera", "material", "object", "tint"}) {
    for (const std::string member : {"", ".id", ".last"})
      stock.ids[block + member] = value_of(program.find(block + member));
  }
  stock.has_rich_materials = dice.one_in(3);
  for (KnownMaterial& known : stock.materials) {
    known.material = value_of(rig.context().material(program, {}));
    for (std::uint32_t part = 0; part < (stock.has_rich_materials ? 6 : 2); ++part) {
      if (part < 2 || dice.one_in(2)) edit(dice, known, part);
    }
  }
  return true;
}

void World::edit(Dice& dice, KnownMaterial& known, std::uint32_t part) {
  const std::uint32_t id = next_id++;
  if (part == 0 || part == 3) {
    const char* name = texture_names[part == 0 ? 0 : 1];
    const vk::Texture& texture = textures[dice.below(textures.size())];
    value_of(known.material.bind(name, texture));
    known.facts[name] = identity(texture.view);
  } else if (part == 4) {
    value_of(known.material.set(Object{id}));
    known.facts["object"] = {id};
  } else if (part == 5) {
    value_of(known.material.set(Camera{id}));
    known.facts["camera"] = {id};
  } else if (part == 1 && dice.one_in(2)) {
    value_of(known.material.begin_edit());
    value_of(known.material.set("material.id", id));
    value_of(known.material.set("material.last", ~id));
    value_of(known.material.end_edit());
    known.facts["material"] = {id};
  } else {
    value_of(part == 1 ? known.material.set(Surface{id}) : known.material.set(Tint{id}));
    known.facts[part == 1 ? "material" : "tint"] = {id};
  }
}

void World::change_material(Dice& dice, const Member& member) {
  auto& materials = stocks[member.family].materials;
  KnownMaterial& known = materials[dice.below(materials.size())];
  const std::uint32_t roll = dice.below(8);
  if (roll == 0) {
    known = materials[dice.below(materials.size())];
  } else if (roll == 1 || roll == 2) {
    known = {value_of(rig.context().material(member.pipeline.program, {})), {}};
    for (const std::uint32_t part : {0U, 1U, 3U}) {
      if (!dice.one_in(3)) edit(dice, known, part);
    }
  } else {
    edit(dice, known, dice.below(stocks[member.family].has_rich_materials ? 6 : 2));
  }
}

void World::change_list(Dice& dice, Stock& stock) {
  // Runs of one material, as in a sorted scene.
  std::optional<KnownMaterial> material;
  if (!dice.one_in(6)) material = stock.materials[dice.below(stock.materials.size())];
  for (std::uint32_t left = dice.pick({0U, 0U, 2U, 14U}); left > 0; --left) {
    const Mesh mesh = dice.pick({triangle, triangle, Mesh::vertices(6, 3), Mesh::indexed(9)});
    Listed next{{}, mesh, stock.rows[dice.below(stock.rows.size())].first, material};
    const vk::Material given = material ? material->material : vk::Material();
    const auto old = stock.listed.find(dice.below(24));
    if (old == stock.listed.end()) {
      next.handle = value_of(stock.list.insert(mesh, next.row, given));
    } else if (dice.one_in(2)) {
      next.handle = old->second.handle;
      value_of(stock.list.set(next.handle, mesh, next.row, given));
    } else {
      value_of(stock.list.erase(old->second.handle));
      stock.listed.erase(old);
      continue;
    }
    stock.listed[next.handle.place.index] = next;
  }
}

void World::change_id_tables(Dice& dice, Stock& stock, vk::Recorder& pass) {
  for (auto& [table, ids] : stock.id_tables) {
    for (std::uint32_t left = dice.pick({0U, 0U, 1U, 30U}); left > 0; --left)
      value_of(table.insert(ids.emplace_back(next_id++)));
    if (ids.size() < shortest_list()) value_of(table.insert(ids.emplace_back(next_id++)));
    pass.upload(table);
  }
}

void World::change_tables(Dice& dice, vk::Recorder& pass) {
  for (Stock& stock : stocks) {
    for (std::uint32_t left = dice.pick({0U, 0U, 1U, 4U, 60U, 150U}); left > 0; --left) {
      const std::uint32_t id = next_id++;
      const auto row = stock.rows.begin() + dice.below(stock.rows.size());
      if (dice.one_in(2)) {
        stock.rows.emplace_back(value_of(stock.table.insert(Object{id})), id);
      } else if (stock.rows.size() > 1 && dice.one_in(3)) {
        std::erase_if(stock.listed, [&](const auto& place) {
          if (place.second.row != row->first) return false;
          value_of(stock.list.erase(place.second.handle));
          return true;
        });
        value_of(stock.table.erase(row->first));
        stock.rows.erase(row);
      } else {
        value_of(stock.table.set(row->first, Object{id}));
        row->second = id;
      }
    }
    change_list(dice, stock);
    pass.upload(stock.list);
    for (auto& [table, row] : stock.side_rows) pass.upload(table);
    change_id_tables(dice, stock, pass);
  }
}

}  // namespace ferry::test
