// Values and textures that last, and that many draws share.
#pragma once

#include <ferry/detail/kept_value.hpp>
#include <ferry/detail/lane.hpp>
#include <ferry/error.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/vulkan/resources.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace ferry::vk {

struct MaterialVersion;

/// One of the host's objects, and where a material binds it.
struct Binding {
  Address where;
  HostObject object;
  /// Indexes an array of descriptors.
  std::uint32_t element = 0;
};

/// Values for some of a family's blocks, and objects for some of its resources. Made by
/// Context::material(), and given to a recorder's set() or draw().
///
/// A material that has all that a row of the material table or a descriptor set needs keeps one,
/// written once. Otherwise a recorder puts its parts into rows and sets of the frame. The calling
/// code is the same on every route.
///
/// It is a value, like an int: a copy is a snapshot, and assigning the copy back is an undo. Copies
/// cost a reference count, since they share everything until one is edited. Edit or destroy it at
/// any time, frames in flight included: no draw that was already recorded sees that. An edit that
/// fails leaves it as it was. Any number of threads may draw with one Material while none edits it.
///
/// Its objects must live while it is edited or drawn, and until those frames have finished.
/// It must be dropped before the VkDevice is destroyed.
class Material {
 public:
  /// Holds nothing, and can only be assigned to.
  Material() = default;
  explicit operator bool() const { return version_ != nullptr; }

  /// Gives a value to the block that was declared with type T (of several, the per-material one).
  /// A block with a runtime array is unsupported: use a Table.
  template <class T>
  Result<void> set(const T& value) {
    return assign(nullptr, ferry::detail::keep(value));
  }
  template <class T>
  Result<void> set(Address block, const T& value) {
    return assign(&block, ferry::detail::keep(value));
  }

  /// Overwrites part of a block that has a value, in the shader's layout. Fails with
  /// invalid_argument unless the offset and the size are multiples of 4, and with limit_exceeded,
  /// naming the block, if they reach past its end.
  Result<void> write(Address block, std::uint32_t offset, std::span<const std::byte> bytes);

  /// Always takes effect: an equal handle may be a new object. Fails as Commands::bind() does.
  Result<void> bind(Address where, const HostObject& object, std::uint32_t element = 0);

  /// The value that was given, with any write() since. Fails with missing_value if there is none.
  template <class T>
  [[nodiscard]] Result<T> get() const {
    return read<T>(nullptr);
  }
  template <class T>
  [[nodiscard]] Result<T> get(Address block) const {
    return read<T>(&block);
  }
  /// The object that was bound. Fails with missing_value if there is none.
  [[nodiscard]] Result<HostObject> bound(Address where, std::uint32_t element = 0) const;

  /// The block as the shader will read it, a line for each member.
  [[nodiscard]] Result<std::string> dump(Address block) const;

 private:
  friend class Context;
  friend struct MaterialVersion;
  friend struct ferry::detail::Lane;

  using Kept = ferry::detail::KeptValue;

  template <class T>
  Result<T> read(const Address* block) const {
    const auto index = find_value(block, host_type<T>);
    if (!index) return index.error();
    T value = *static_cast<const T*>(kept_value(*index));
    unpack(*index, &value);
    return value;
  }

  [[nodiscard]] ferry::detail::MaterialTicket ticket() const {
    return {version_ ? ticket_.key : 0, ticket_.row};
  }

  template <class Edit>
  Result<void> edit(Edit change);
  Result<void> adopt(std::shared_ptr<MaterialVersion> next);
  Result<void> assign(const Address* block, const Kept& value);
  [[nodiscard]] Result<std::uint32_t> find_value(const Address* block, const HostType& type) const;
  [[nodiscard]] const void* kept_value(std::uint32_t block) const;
  void unpack(std::uint32_t block, void* value) const;

  std::shared_ptr<const MaterialVersion> version_;
  /// The version's, which is never reused. A loop knows the same material by this object's bytes.
  std::uint64_t id_ = 0;
  ferry::detail::MaterialTicket ticket_;
};

constexpr HostType ferry_describe(Tag<Material>) {
  return {.kind = HostType::Kind::material, .size = sizeof(Material), .name = "Material"};
}

}  // namespace ferry::vk

template <>
inline constexpr bool ferry::detail::has_ticket<ferry::vk::Material> = true;
