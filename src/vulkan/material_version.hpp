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

/// One state of a Material, with its slots, sets and row. It never changes once it is shared: an
/// edit makes another, which shares with it whatever the edit leaves alone.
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
    /// What it holds, if that is only the host's objects and the family has a material table.
    std::vector<Descriptor> objects;
  };

  /// A Set, as a draw binds it.
  struct SetView {
    SetView() = default;
    explicit SetView(const Set& set)
        : handle(set.pooled->handle), dynamic_offsets(set.dynamic_offsets), objects(set.objects) {}
    SetView(VkDescriptorSet set, std::span<const std::uint32_t> offsets,
            std::span<const Descriptor> held)
        : handle(set), dynamic_offsets(offsets), objects(held) {}

    /// Whether binding either makes it needless to bind the other.
    [[nodiscard]] bool binds_like(const SetView& other) const {
      if (handle == other.handle) return std::ranges::equal(dynamic_offsets, other.dynamic_offsets);
      return !objects.empty() && std::ranges::equal(objects, other.objects, same_handles);
    }

    VkDescriptorSet handle = VK_NULL_HANDLE;
    std::span<const std::uint32_t> dynamic_offsets;
    std::span<const Descriptor> objects;
  };

  struct Shortcut {
    /// Whether all of the material is in its row and in one set, either of which it may lack.
    bool serves = false;
    /// Of its row; 0 without one.
    std::uint32_t row_generation = 0;
    std::uint32_t row_index = 0;
    std::uint32_t set_number = 0;
    SetView set = {};
  };

  MaterialVersion(std::shared_ptr<const Family> of, std::shared_ptr<LastingStore> from);
  /// Starts the next version.
  MaterialVersion(const MaterialVersion& previous);
  MaterialVersion& operator=(const MaterialVersion&) = delete;
  ~MaterialVersion();

  static const std::shared_ptr<const MaterialVersion>& of(const Material& material) {
    return material.version_;
  }

  /// Each of these edits leaves the row and the sets that it outdates for settle().
  Result<void> assign(const Address* block, const Material::Kept& value);
  Result<void> overwrite(const Address& block, std::uint32_t offset,
                         std::span<const std::byte> bytes);
  Result<void> bind(const Address& where, const HostObject& object, std::uint32_t element);
  /// For an empty version: takes all that `other`, of any family of the lineage, holds.
  Result<void> take_parts(const MaterialVersion& other);
  Result<void> settle();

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

  [[nodiscard]] ferry::detail::MaterialTicket ticket() const {
    if (!shortcut.serves || shortcut.set.handle != VK_NULL_HANDLE) return {};
    return {row->key, row->index};
  }
  /// Whether draws with either can be one call, as far as bindings go. Requires that the objects of
  /// both are alive.
  [[nodiscard]] bool binds_like(const MaterialVersion& other) const;

  // What a lane reads comes first.
  std::shared_ptr<const Family> family;
  LastUse last_use;
  Shortcut shortcut;

  std::shared_ptr<LastingStore> store;
  std::uint64_t id;
  /// For each of the family's blocks; null where it has no value.
  std::vector<std::shared_ptr<const Value>> values;
  std::vector<Object> objects;
  /// Objects that an earlier family took and this one has no place for. A later one may again.
  std::vector<Given> unplaced;
  /// By set number.
  std::vector<Set> sets;
  /// Null unless the family has a material table, and the material all that a row holds.
  std::shared_ptr<const MaterialRow> row;

 private:
  Result<void> store_value(std::uint32_t block, Value value);
  Result<void> write_set(std::uint32_t number);
  Result<void> write_row();
  /// Or in the row. `set` may be nothing.
  [[nodiscard]] bool is_all_in(std::optional<std::uint32_t> set) const;

  mutable Conversions conversions_;
};

}  // namespace ferry::vk
