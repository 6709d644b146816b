// Ties the host's declarations to what a family's shaders declare, on any graphics API.
#pragma once

#include <ferry/layout/copy_plan.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/plan/route_rules.hpp>
#include <ferry/shader/interface.hpp>

#include <span>
#include <vector>

namespace ferry {

/// What messages call a resource: the name that the host gave, else the shader's, else its slot.
std::string display_name(const Address& address, const Resource& resource);

/// For the log.
std::string to_string(const BlockRoute& block);

/// A block, or one descriptor, by its index into the schema's resources.
struct ResourceElement {
  std::uint32_t resource;
  std::uint32_t element = 0;

  friend bool operator==(const ResourceElement&, const ResourceElement&) = default;
};

class Schema {
 public:
  struct Block {
    std::string name;
    /// Index into resources().
    std::uint32_t resource;
    const HostType* type;
    Frequency frequency;
    /// As declared.
    Route route;
    CopyPlan copy;
  };

  /// Finds each declared block in `all` and matches its C++ type.
  static Result<Schema> make(Interface all, std::span<const BlockDeclaration> declarations);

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
  /// A resource that is no declared block, and so takes one of the host's objects.
  [[nodiscard]] Result<std::uint32_t> find_undeclared(const Address& address) const;
  /// Of several blocks of one type, a draw's argument fills the one that changes most often, and a
  /// material's value the per-material one.
  enum class Use : std::uint8_t { set, draw_argument, material };
  [[nodiscard]] Result<std::uint32_t> find_block(const HostType& type, Use use) const;
  /// The block for a material's value, at `address` unless that is null. Fails with unsupported if
  /// it has a runtime array.
  [[nodiscard]] Result<std::uint32_t> find_material_block(const Address* address,
                                                          const HostType& type) const;

  /// What the planner is asked for `block`, before any obstacle is known.
  [[nodiscard]] RouteRequest request(const Block& block, const RouteRules& rules) const;
  /// Its answers, one for each block, with the blocks' names.
  [[nodiscard]] std::vector<BlockRoute> routes(std::span<const RouteChoice> choices,
                                               const RouteRules& rules) const;

 private:
  Result<void> declare(const BlockDeclaration& declaration);
  [[nodiscard]] std::string list_resources() const;

  Interface all_;
  std::vector<Block> blocks_;
};

}  // namespace ferry
