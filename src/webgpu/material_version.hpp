#pragma once

#include <ferry/webgpu/material.hpp>

#include "memory/block_value.hpp"
#include "webgpu/group_contents.hpp"
#include "webgpu/slot_store.hpp"

namespace ferry::webgpu {

/// One state of a Material. It never changes once it is shared: an edit changes a copy, which
/// shares with it whatever the edit leaves alone.
struct MaterialVersion {
  struct Value {
    detail::KeptValue host;
    /// Placed in `slot`, on the routes that need a buffer.
    BlockValue packed = {};
    std::shared_ptr<const Placement> slot = {};
  };

  struct Object {
    HostObject given;
    Bound bound;
  };

  struct Group {
    /// Null unless the material has all that the shape needs.
    Ref<WGPUBindGroup> handle;
    GroupContents contents;
  };

  MaterialVersion(std::shared_ptr<const Family> of, std::shared_ptr<SlotStore> from)
      : family(std::move(of)),
        slots(std::move(from)),
        values(family->deliveries.size()),
        objects(family->declared.size()),
        groups(family->shapes.size()) {}

  static const std::shared_ptr<const MaterialVersion>& of(const Material& material) {
    return material.version_;
  }

  /// These two edits leave the groups that they outdate for make_groups().
  Result<void> assign(const Address* block, const detail::KeptValue& value);
  Result<void> bind(const Address& where, const HostObject& object);
  void make_groups();

  /// Null if it has none for that resource. WebGPU has no arrays of them.
  [[nodiscard]] const Object* find(std::uint32_t resource, std::uint32_t /*element*/ = 0) const {
    return objects[resource] ? &*objects[resource] : nullptr;
  }

  std::shared_ptr<const Family> family;
  std::shared_ptr<SlotStore> slots;
  /// For each of the family's blocks, resources and shapes.
  std::vector<std::shared_ptr<const Value>> values;
  std::vector<std::optional<Object>> objects;
  std::vector<Group> groups;
};

}  // namespace ferry::webgpu
