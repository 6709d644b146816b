// What stands behind a Material.
#pragma once

#include <ferry/resources/material.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "resources/family.hpp"

namespace ferry {

/// A block's bytes in the shader's layout, on the CPU and perhaps in a page.
struct PackedValue {
  std::byte* bytes = nullptr;
  std::uint32_t size = 0;
  /// It has no page until a draw needs it in one.
  mutable Placement place = {};
};

/// A group that holds a material's parts and nothing else, written once.
struct MaterialGroup : detail::OwnGroup {
  /// Whether binding either makes it needless to bind the other. Requires that both are of one
  /// layout, and are drawn in one frame.
  [[nodiscard]] bool binds_like(const MaterialGroup& other, const GroupUse& use) const {
    if (handle == other.handle)
      return !use.reads_a_block || contents->offsets == other.contents->offsets;
    return !use.reads_a_block && hash != 0 && hash == other.hash &&
           contents->holds_the_same(*other.contents);
  }

  std::shared_ptr<const GroupContents> contents = {};
  std::shared_ptr<const LastingGroup> owner = {};
};

/// The MaterialIndex::key of the materials that have only `group`. Those that have a row too
/// follow, by the size class of their rows. The keys are addresses within `group`, and so no
/// others'.
inline std::uint64_t key_of(const GroupLayout& group) {
  static_assert(sizeof group > 1 + MaterialRows::most_size_classes);
  return reinterpret_cast<std::uintptr_t>(&group);
}

/// One state of a Material, with its slots, groups and row for one layout. It never changes once it
/// is finished: an edit makes another, which shares with it whatever the edit leaves alone.
///
/// A recorder keeps plain pointers to versions, which is safe since a dropped one waits in the
/// deletion queue. Its parts are freed as soon as no version has them.
struct MaterialVersion {
  struct Value {
    /// The value in the layout of its C++ type, which unlike the shader's no reload changes.
    SlabVector<std::byte> host;
    SlabVector<std::byte> storage;
    /// Its bytes are `storage`, and it is placed in `slot` on the routes that need a buffer.
    PackedValue packed = {};
    std::shared_ptr<const Placement> slot = {};
  };

  /// Fails as Context::material() does.
  static Result<void> create(const std::shared_ptr<const FamilyLayout>& layout,
                             ResourceStore& store, std::span<const ObjectBinding> objects,
                             std::span<const detail::Value> values, AnyMaterial& material);

  /// For an API's Material::bind() and bound().
  static Result<void> bind(AnyMaterial& material, const Address& where, const ErasedObject& object,
                           std::uint32_t element);
  static Result<ErasedObject> bound(const AnyMaterial& material, const Address& where,
                                    std::uint32_t element);

  MaterialVersion(std::shared_ptr<const FamilyLayout> of, ResourceStore& in);
  /// Starts the next version.
  MaterialVersion(const MaterialVersion& previous);
  MaterialVersion& operator=(const MaterialVersion&) = delete;
  ~MaterialVersion();

  /// Ends an edit: writes the slots, the row and the groups that are missing.
  Result<void> finish();

  /// Each of these edits leaves what it outdates for finish(), and changes nothing if it fails.
  Result<void> assign(const Address* block, detail::Value value);
  Result<void> overwrite(const Address& block, std::uint32_t offset,
                         std::span<const std::byte> bytes);
  Result<void> bind(const ObjectBinding& binding);

  /// For an empty version: takes all that `other`, of any layout of the family, holds.
  void take_parts(const MaterialVersion& other);

  /// Itself, or its conversion for another layout of the family, which the caller holds. Only the
  /// first call for a layout takes a lock. Fails with invalid_argument for another family's.
  [[nodiscard]] Result<const MaterialVersion*> as_read_by(const FamilyLayout& reader) const;

  /// A block's value, with what write() changed, as the type that it has in `schema`. That is of
  /// any layout of the family. What the material lacks is at its default.
  [[nodiscard]] std::vector<std::byte> current_value(std::uint32_t block,
                                                     const Schema& schema) const;

  /// For messages: "material 'brick'".
  [[nodiscard]] std::string label() const;
  /// Fails with missing_value unless it has a value for `block`.
  [[nodiscard]] Result<std::uint32_t> valued(const Result<std::uint32_t>& block) const;

  [[nodiscard]] const BoundObject* find(std::uint32_t resource, std::uint32_t element) const {
    for (const BoundObject& object : objects) {
      if (object.resource == resource && object.element == element) return &object;
    }
    return nullptr;
  }

  /// The elements that it has of one resource, in rising order.
  [[nodiscard]] std::span<const BoundObject> objects_of(std::uint32_t resource) const {
    return {std::ranges::lower_bound(objects, resource, {}, &BoundObject::resource),
            std::ranges::upper_bound(objects, resource, {}, &BoundObject::resource)};
  }

  /// Whether one draw call can serve both, as each differs from the other only in its row. Requires
  /// that the objects of both are alive.
  [[nodiscard]] bool binds_like(const MaterialVersion& other) const;

  [[nodiscard]] detail::MaterialRef ref() const {
    if (keyed_group == nullptr) return {this, index};
    return {this, index, groups[keyed_group->index]};
  }

  std::shared_ptr<const FamilyLayout> layout;
  /// Empty unless the host named it.
  std::string name;
  /// The dirty bits of all that it has: in any program, and in those that take no fallback.
  Dirty targets = 0;
  Dirty merged_targets = 0;
  /// For each of the layout's groups.
  SlabVector<MaterialGroup> groups;
  detail::MaterialIndex index;
  /// The group that has all that it has besides a row, if one does.
  const GroupLayout* keyed_group = nullptr;
  /// Null unless it has all that some program reads from a row of the material table.
  std::shared_ptr<const MaterialRow> row;

  ResourceStore& store;
  /// For each of the layout's blocks; null where it has no value.
  SlabVector<std::shared_ptr<const Value>> values;
  SlabVector<BoundObject> objects;
  /// Objects that an earlier layout took and this one has no place for. A later one may again.
  std::vector<std::shared_ptr<const MaterialObject>> unplaced;

 private:
  /// One version as another layout reads it. Nodes are never unlinked, so that threads find them
  /// without a lock. One whose layout nobody holds can't be asked for, and is used again.
  struct Conversion {
    std::atomic<std::uint64_t> generation = 0;
    std::shared_ptr<const MaterialVersion> version;
    DeletionQueue::Time born = 0;
    std::unique_ptr<Conversion> next;
  };

  void store_value(std::uint32_t block, Value value);
  void store_value(std::uint32_t block, std::span<const std::byte> host);
  Result<void> write_missing();
  Result<void> write_slot(std::uint32_t block);
  void choose_key();
  Result<void> write_row();
  Result<void> write_group(const GroupLayout& group);
  [[nodiscard]] const MaterialVersion* find_conversion(std::uint64_t generation) const;

  mutable std::atomic<Conversion*> conversions_ = nullptr;
  /// If this is a conversion: the version that owns it, which may have members that this lacks.
  const MaterialVersion* origin_ = nullptr;
};

/// The error for a material that is empty, or in the middle of an edit.
Error unusable_material();

}  // namespace ferry
