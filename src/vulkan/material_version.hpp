#pragma once

#include <ferry/vulkan/material.hpp>

#include <memory>
#include <vector>

#include "memory/block_value.hpp"
#include "vulkan/family.hpp"
#include "vulkan/lasting_store.hpp"

namespace ferry::vk {

/// A block, or one descriptor, by its index into the schema's resources.
struct ResourceElement {
  std::uint32_t resource;
  std::uint32_t element = 0;

  friend bool operator==(const ResourceElement&, const ResourceElement&) = default;
};

/// One state of a Material, with its slots and sets. It never changes once it is shared: an edit
/// makes another, which shares with it whatever the edit leaves alone.
struct MaterialVersion {
  struct Value {
    std::shared_ptr<const void> host;
    /// Placed in `slot`, on the routes that need a buffer.
    BlockValue packed;
    std::shared_ptr<const BufferSlot> slot;
  };

  struct Object {
    /// Index into the schema's resources.
    std::uint32_t resource;
    std::uint32_t element;
    HostObject given;
    Descriptor descriptor;
  };

  struct Set {
    /// Null unless the material has all that the set needs.
    std::shared_ptr<const PooledSet> pooled;
    std::vector<std::uint32_t> dynamic_offsets;
  };

  /// A set that holds all of the material, so that a draw needs nothing else of it.
  struct WholeSet {
    VkDescriptorSet handle = VK_NULL_HANDLE;
    std::uint32_t number = 0;
    std::span<const std::uint32_t> dynamic_offsets = {};
  };

  MaterialVersion(std::shared_ptr<const Family> of, std::shared_ptr<LastingStore> from);
  /// Starts the next version.
  MaterialVersion(const MaterialVersion& previous);
  MaterialVersion& operator=(const MaterialVersion&) = delete;
  ~MaterialVersion();

  static const std::shared_ptr<const MaterialVersion>& of(const Material& material) {
    return material.version_;
  }

  /// Each of these edits leaves the sets that it outdates for write_sets().
  Result<void> assign(const Address* block, const Material::Kept& value);
  Result<void> overwrite(const Address& block, std::uint32_t offset,
                         std::span<const std::byte> bytes);
  Result<void> bind(const Address& where, const HostObject& object, std::uint32_t element);
  Result<void> write_sets();

  /// These two fail with missing_value.
  [[nodiscard]] Result<std::uint32_t> valued(const Result<std::uint32_t>& block) const;
  [[nodiscard]] Result<HostObject> bound(const Address& where, std::uint32_t element) const;
  [[nodiscard]] const Object* find(std::uint32_t resource, std::uint32_t element) const;

  /// Keeps its parts until every frame begun when they are dropped has finished. Noting the exact
  /// frame would take a locked instruction each frame, which waits for all stores to mapped memory.
  void mark_drawn() const { last_use.raise(LastUse::every_frame); }

  // What a lane reads comes first, in one cache line.
  std::shared_ptr<const Family> family;
  LastUse last_use;
  /// Its handle is null if there is none.
  WholeSet whole_set;

  std::shared_ptr<LastingStore> store;
  std::uint64_t id;
  /// For each of the family's blocks; null where it has no value.
  std::vector<std::shared_ptr<const Value>> values;
  std::vector<Object> objects;
  /// By set number.
  std::vector<Set> sets;

 private:
  Result<void> store_value(std::uint32_t block, Value value);
  Result<void> write_set(std::uint32_t number);
  [[nodiscard]] bool is_all_in(std::uint32_t set) const;
};

}  // namespace ferry::vk
