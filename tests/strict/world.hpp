// A random device, with families and layouts of programs on random routes.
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

inline constexpr std::uint32_t side_id = 77;

struct KnownList {
  vk::Table<std::uint32_t> table;
  Ids ids = {};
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
  /// Whether its materials often have values for the per-frame and per-draw blocks too.
  bool has_rich_materials = false;
  /// Rows for "material" and for "tint", which hold side_id.
  std::vector<std::pair<vk::AnyTable, RowHandle>> side_rows = {};
  /// Those that bind() gives to "list", if that was not declared.
  std::vector<KnownList> id_tables = {};
  /// Of the blocks that have an id, and of their members.
  std::map<std::string, ParameterId> ids = {};
};

struct Member {
  Pipeline pipeline;
  std::size_t family;
  std::map<std::string, Slot> slots;
  bool host_draws;
  bool computes;
  std::vector<std::string> reads;
  /// As Cast::Options::overwrites.
  std::string overwrites;
};

/// The textures, as Facts name them.
inline constexpr std::array texture_names{"map", "detail"};

/// The programs of a family. Each reads some of "camera", "list", "material", "object", "tint" and
/// the textures.
struct Cast {
  struct Options {
    /// The resources are all in one descriptor set, or else in several.
    bool one_set = false;
    /// "material" is a storage block, or else a uniform block.
    bool stored_material = false;
    /// "tint" has a descriptor set to itself, so that a material can have its own for it.
    bool lone_tint = false;
    /// The block that the shaders overwrite, if there is one.
    std::string overwrites = {};
  };

  explicit Cast(const Options& options);

  /// The last programs are compute programs: one that reads no per-draw block, and one that does.
  static constexpr std::size_t kernels = 2;

  std::map<std::string, Slot> slots;
  std::string overwrites;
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

  /// RADV would find one element in an empty array of ids, so ferry refuses that there.
  [[nodiscard]] std::uint32_t shortest_list() const {
    return rig.driver.config().driver.id == VK_DRIVER_ID_MESA_RADV ? 1 : 0;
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
  void change_id_tables(Dice& dice, Stock& stock, vk::Recorder& pass);
  void edit(Dice& dice, KnownMaterial& known, std::uint32_t part);
};

}  // namespace ferry::test
