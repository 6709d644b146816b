// Values and textures that last, and that many draws share.
#pragma once

#include <ferry/detail/kept_value.hpp>
#include <ferry/error.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/webgpu/resources.hpp>

#include <memory>
#include <string>

namespace ferry::webgpu {

struct MaterialVersion;

/// One of the host's objects, and the resource that a material binds it to.
struct Binding {
  Address where;
  HostObject object;
};

/// Values for some of a family's blocks, and objects for some of its resources. Made by
/// Context::material(), and given to a recorder's set() or draw().
///
/// One that has all that a program reads per material keeps that bind group, and a slot in a shared
/// buffer for each value. The next recorder to finish uploads the slots that are new.
///
/// A copy is a snapshot, and assigning it back is an undo. Edit or destroy it at any time: no draw
/// that was already recorded sees that, submitted or not. An edit that fails leaves it as it was.
/// Any number of threads may draw with one Material while none edits it.
class Material {
 public:
  /// Holds nothing, and can only be assigned to.
  Material() = default;
  explicit operator bool() const { return version_ != nullptr; }

  /// Gives a value to the block that was declared with type T (of several, the per-material one).
  /// A block with a runtime array is unsupported: use a Table.
  template <class T>
  Result<void> set(const T& value) {
    return assign(nullptr, detail::keep(value));
  }
  template <class T>
  Result<void> set(Address block, const T& value) {
    return assign(&block, detail::keep(value));
  }
  /// Fails with not_found if no resource has that address, with type_mismatch if it takes another
  /// kind of object, and with invalid_argument on a null handle. The material holds a reference.
  Result<void> bind(Address where, const HostObject& object);

  /// What was given. These fail with missing_value if nothing was.
  template <class T>
  [[nodiscard]] Result<T> get() const {
    return typed<T>(find(nullptr, host_type<T>));
  }
  template <class T>
  [[nodiscard]] Result<T> get(Address block) const {
    return typed<T>(find(&block, host_type<T>));
  }
  [[nodiscard]] Result<HostObject> bound(Address where) const;

  /// The block as the shader will read it, a line for each member.
  [[nodiscard]] Result<std::string> dump(Address block) const;

 private:
  friend class Context;
  friend struct MaterialVersion;

  template <class T>
  static Result<T> typed(const Result<const void*>& value) {
    if (!value) return value.error();
    return *static_cast<const T*>(*value);
  }

  Result<void> assign(const Address* block, const detail::KeptValue& value);
  void adopt(std::shared_ptr<MaterialVersion> next);
  [[nodiscard]] Result<const void*> find(const Address* block, const HostType& type) const;

  std::shared_ptr<const MaterialVersion> version_;
  /// The version's, which is never reused. A loop knows the same material by this object's bytes.
  std::uint64_t id_ = 0;
};

constexpr HostType ferry_describe(Tag<Material>) {
  return {.kind = HostType::Kind::material, .size = sizeof(Material), .name = "Material"};
}

}  // namespace ferry::webgpu
