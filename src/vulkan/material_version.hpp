#pragma once

#include <ferry/vulkan/material.hpp>

#include <memory>
#include <vector>

#include "memory/block_value.hpp"
#include "plan/kept_address.hpp"
#include "vulkan/conversions.hpp"
#include "vulkan/family.hpp"
#include "vulkan/lasting_store.hpp"

namespace ferry::vk {

/// One state of a Material, with its slots and sets. It never changes once it is shared: an edit
/// makes another, which shares with it whatever the edit leaves alone.
struct MaterialVersion {
  struct Value {
    Material::Kept host;
    /// Placed in `slot`, on the routes that need a buffer.
    BlockValue packed;
    std::shared_ptr<const BufferSlot> slot;
  };

  struct Given {
    KeptAddress where;
    std::uint32_t element;
    HostObject object;
  };

  struct Object {
    /// Index into the schema's resources.
    std::uint32_t resource;
    std::uint32_t element;
    Given given;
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
  /// For an empty version: takes all that `other`, of any family of the lineage, holds.
  Result<void> take_parts(const MaterialVersion& other);
  Result<void> write_sets();

  /// Itself, or its conversion for another family of the lineage, which the caller holds.
  [[nodiscard]] Result<const MaterialVersion*> as_read_by(const Family& reader) const {
    return family.get() == &reader ? this : conversions_.find_or_make(*this, reader);
  }
  /// The same for any family; null if it would have to be converted first, or can't be.
  [[nodiscard]] const MaterialVersion* if_ready_for(const Family& reader) const {
    if (family.get() == &reader) return this;
    return family->lineage == reader.lineage ? conversions_.find(reader.generation) : nullptr;
  }

  /// The value of a block that has one, with what write() changed.
  [[nodiscard]] Material::Kept current_value(std::uint32_t block) const;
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
  /// Objects that an earlier family took and this one has no place for. A later one may again.
  std::vector<Given> unplaced;
  /// By set number.
  std::vector<Set> sets;

 private:
  Result<void> store_value(std::uint32_t block, Value value);
  Result<void> write_set(std::uint32_t number);
  [[nodiscard]] bool is_all_in(std::uint32_t set) const;

  mutable Conversions conversions_;
};

}  // namespace ferry::vk
