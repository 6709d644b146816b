// Ties the host's declarations to what a family's shaders declare, on any graphics API.
#pragma once

#include <ferry/detail/name_key.hpp>
#include <ferry/layout/copy_plan.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/plan/route_rules.hpp>
#include <ferry/shader/interface.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "layout/owned_type.hpp"
#include "plan/block_shape.hpp"
#include "plan/member.hpp"

namespace ferry {

/// What messages call a resource: the name that the host gave, else the shader's, else its slot.
std::string display_name(const Address& address, const Resource& resource);

/// For the log.
std::string to_string(const BlockRoute& block);

/// Stands for no block, resource or descriptor.
inline constexpr std::uint32_t no_id = UINT32_MAX;

/// An Address that owns its name.
class OwnedAddress {
 public:
  explicit OwnedAddress(const Address& address) : name_(address.name), slot_(address.slot) {}

  [[nodiscard]] Address view() const { return slot_ ? Address(*slot_) : Address(name_); }

 private:
  std::string name_;
  std::optional<Slot> slot_;
};

/// The host's declarations, each with ferry's own copy of its type in `built_type`, to which `type`
/// then points.
std::vector<BlockDeclaration> own(std::vector<BlockDeclaration> blocks);

/// Gives each block and each resource a small id, which a C++ type or a name finds in constant
/// time. Blocks are numbered in the order of declaration, and resources in the order of their
/// slots.
class Schema {
 public:
  struct Block : BlockShape {
    /// Fills the `type->size` bytes at `value` with what its members start at.
    void start(std::byte* value) const;

    std::string name = {};
    /// Index into resources().
    std::uint32_t resource = 0;
    Frequency frequency = Frequency::per_draw;
    /// As declared.
    Route route = Route::automatic;
    /// A value of its type; empty if the host gave no default.
    std::vector<std::byte> defaults = {};
    /// For detail::Resolved::block_key.
    std::uint64_t key = 0;
  };

  /// A member of one of the blocks.
  struct BlockMember {
    std::uint32_t block;
    Member member;
  };

  /// Finds each declared block in `all`, and decides its shape. `declared` came from own().
  /// `previous` is the schema that is being reloaded, if any.
  static Result<Schema> make(Interface all, std::span<const BlockDeclaration> declared,
                             const ShaderViews& views = {}, const Schema* previous = nullptr);

  [[nodiscard]] const Interface& all() const { return all_; }
  [[nodiscard]] std::span<const Resource> resources() const { return all_.resources; }
  /// In the order of declaration.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] const Resource& resource_of(const Block& block) const {
    return all_.resources[block.resource];
  }
  /// The block declared for a resource, if one was.
  [[nodiscard]] std::optional<std::uint32_t> block_of(std::uint32_t resource) const;

  /// These return an index into resources() or blocks(), or an error that lists what there is.
  [[nodiscard]] Result<std::uint32_t> find_resource(const Address& address) const;
  [[nodiscard]] Result<std::uint32_t> find_block(const Address& address) const;
  [[nodiscard]] Result<std::uint32_t> find_block(const Address& address,
                                                 const HostType& type) const;
  /// The member at `where`, which may be a whole block. The result views `where`.
  [[nodiscard]] Result<BlockMember> find_member(const Address& where) const;

  /// Whether a value of `type` that is given to `where` is for find_member(). If not, it is a whole
  /// value of the block's own type, or else a C++ value for a block that has another C++ type.
  [[nodiscard]] bool takes_as_member(const Address& where, const HostType& type) const;

  /// find_member() for a member that can be set and got alone, since its block has no runtime
  /// array.
  [[nodiscard]] Result<BlockMember> find_fixed_member(const Address& where) const;

  /// A resource that is no declared block, and so takes one of the host's objects.
  [[nodiscard]] Result<std::uint32_t> find_undeclared(const Address& address) const;
  /// Of several blocks of one type, a draw's argument fills the one that changes most often, and a
  /// material's value the per-material one.
  enum class Use : std::uint8_t { set, draw_argument, material };
  [[nodiscard]] Result<std::uint32_t> find_block(const HostType& type, Use use) const;
  /// The block for a material's value. Fails with unsupported if it has a runtime array.
  [[nodiscard]] Result<std::uint32_t> find_material_block(const Address* address,
                                                          const HostType& type) const;

  /// These find what the calls above do, for a recorder. Where those fail, they return no_id.
  [[nodiscard]] FERRY_DETAIL_INLINE std::uint32_t resource_id(const Address& address) const {
    const detail::NameKey key(address.name);
    const NamedResource& entry = by_name_[key.hash() & (by_name_.size() - 1)];
    if (entry.key == key && key.size <= detail::NameKey::longest_whole && !address.slot)
      return entry.resource;
    return search(address);
  }
  [[nodiscard]] std::uint32_t block_id(std::uint32_t resource, const HostType& type) const {
    if (resource == no_id || block_ids_[resource].type != id_of(type)) return no_id;
    return block_ids_[resource].block;
  }
  [[nodiscard]] std::uint32_t block_id(const HostType& type, Use use) const {
    const std::uint64_t id = id_of(type);
    for (auto at = static_cast<std::size_t>(id);; ++at) {
      const TypedBlocks& entry = by_type_[at & (by_type_.size() - 1)];
      if (entry.type == id || entry.type == 0) return entry.blocks[static_cast<std::size_t>(use)];
    }
  }

  /// What the planner is asked for `block`, before any obstacle is known.
  [[nodiscard]] RouteRequest request(const Block& block, const RouteRules& rules) const;
  /// Its answers, one for each block, with the blocks' names.
  [[nodiscard]] std::vector<BlockRoute> routes(std::span<const RouteChoice> choices,
                                               const RouteRules& rules) const;

 private:
  struct NamedResource {
    detail::NameKey key = {};
    std::uint32_t resource = no_id;
    std::string text = {};
  };
  struct TypedBlock {
    std::uint64_t type = 0;
    std::uint32_t block = no_id;
  };
  struct TypedBlocks {
    std::uint64_t type = 0;
    /// For each Use.
    std::array<std::uint32_t, 3> blocks{no_id, no_id, no_id};
  };

  void index_names();
  void index_types();
  [[nodiscard]] std::uint32_t search(const Address& address) const;
  [[nodiscard]] std::uint32_t resource_at(Slot slot) const;
  Result<void> declare(const BlockDeclaration& declaration, const ShaderViews& views,
                       const Block* previous);
  Result<void> add_defaults(const BlockDeclaration& declaration, std::uint32_t block);
  [[nodiscard]] std::size_t root_length(std::string_view path) const;
  [[nodiscard]] std::string list_resources() const;

  Interface all_;
  std::vector<Block> blocks_;
  /// For each resource.
  std::vector<TypedBlock> block_ids_;
  /// These two are hash tables with open addressing.
  std::vector<NamedResource> by_name_;
  std::vector<TypedBlocks> by_type_;
};

}  // namespace ferry
