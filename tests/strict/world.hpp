// A random device, with families of programs on random routes.
#pragma once

#include <map>

#include "random/dice.hpp"
#include "strict/rig.hpp"

namespace ferry::test {

/// All that matters about a draw, or that was given for one, by name: blocks, texture and state.
using Facts = std::map<std::string, Ids>;

/// A material, and what it should hold.
struct KnownMaterial {
  vk::Material material;
  Facts facts;
};

/// What set() and bind() gave one family.
struct Given {
  Facts direct;
  /// What the material has, less what was given since.
  Facts material;

  /// With the material that is an argument of the draw, if one is.
  [[nodiscard]] Facts resolve(const KnownMaterial* argument = nullptr) const {
    Facts facts = argument != nullptr ? argument->facts : material;
    facts.insert(direct.begin(), direct.end());
    return facts;
  }
};

struct Listed {
  vk::DrawHandle handle;
  Mesh mesh;
  RowHandle row;
  std::optional<KnownMaterial> material;
};

/// What lasts of one family's data.
struct Stock {
  vk::Table<Object> table;
  vk::DrawList list;
  /// Each with its id. Never empty.
  std::vector<std::pair<RowHandle, std::uint32_t>> rows = {};
  std::array<KnownMaterial, 3> materials = {};
  /// What each place of `list` draws.
  std::map<std::uint32_t, Listed> listed = {};
};

struct Member {
  Pipeline pipeline;
  std::size_t family;
  Slot map_slot;
  bool host_draws;
  std::vector<std::string> reads;
};

/// The programs of a family, with their resources in several sets or all in one. Each reads some of
/// "camera", "list", "material", "object", "tint" and the texture "map".
struct Cast {
  /// "material" is a storage block or a uniform block.
  Cast(bool one_set, bool stored_material);

  Slot map_slot;
  std::vector<std::vector<std::vector<std::uint32_t>>> spirv;
  std::vector<std::vector<std::string>> reads;
};

fake::Config random_device(Dice& dice);

/// A device, its programs and the host's objects.
struct World {
  World(Dice& dice, fake::Config config, const std::vector<Cast>& casts);

  template <class Handle>
  [[nodiscard]] Ids identity(Handle handle) const {
    return {static_cast<std::uint32_t>(rig.driver.id_of(handle))};
  }

  /// Replaces, copies or edits one of the materials of `member`'s family.
  void change_material(Dice& dice, const Member& member);
  /// Inserts, changes and erases some rows of each table and draws of its list, and uploads them.
  void change_tables(Dice& dice, vk::Recorder& pass);

  Rig rig;
  std::vector<Member> members;
  /// By family.
  std::vector<Stock> stocks;
  std::array<vk::Texture, 2> textures{rig.texture(), rig.texture()};
  VkBuffer geometry = rig.driver.create_buffer(fake::Bytes(64));
  std::uint32_t next_id = 100;

 private:
  /// Returns false if the dice chose routes that can't serve together.
  bool add_family(Dice& dice, const Cast& cast, std::size_t family);
  static void change_list(Dice& dice, Stock& stock);
  void edit(Dice& dice, KnownMaterial& known, std::uint32_t part);
};

}  // namespace ferry::test
