// Values and textures that last, and that many draws share, on any graphics API.
#pragma once

#include <ferry/detail/draw_cursor.hpp>
#include <ferry/error.hpp>
#include <ferry/plan/declaration.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace ferry {

/// Values for some of a family's blocks, and objects for some of its resources. Made by
/// Context::material(), and given to a recorder's set() or draw(). vk::Material and
/// webgpu::Material add bind() and bound() for their API's objects.
///
/// A material that has all that a program reads from a row of the material table, or from a
/// descriptor set, keeps one that is written once. Otherwise a recorder puts its parts into rows
/// and sets of the frame. The calling code is the same on every route.
///
/// It is a value, like an int: a copy is a snapshot, and assigning the copy back is an undo. Copies
/// cost a reference count, since they share everything until one is edited. Edit or destroy it at
/// any time, frames in flight included: no draw that was already recorded sees that. An edit that
/// fails leaves it as it was. Any number of threads may draw with one Material while none edits it.
///
/// It keeps a value as bytes, and calls none of your code later, so it may outlive the shared
/// library that made it.
class AnyMaterial {
 public:
  explicit operator bool() const { return version_ != nullptr; }

  /// Gives a value to the block that was declared with type T (of several, the per-material one).
  /// A block with a runtime array is unsupported: use a Table.
  template <class T>
  Result<void> set(const T& value) {
    return assign(nullptr, {&host_type<T>, &value});
  }
  template <class T>
  Result<void> set(Address block, const T& value) {
    return assign(&block, {&host_type<T>, &value});
  }

  /// Overwrites part of a block that has a value, in the shader's layout. Fails with
  /// invalid_argument unless the offset and the size are multiples of 4, and with limit_exceeded,
  /// naming the block, if they reach past its end.
  Result<void> write(Address block, std::uint32_t offset, std::span<const std::byte> bytes);

  /// The value that was given, with any write() since. Fails with missing_value if there is none.
  /// T must be trivially copyable and no C array; read() takes the others.
  template <class T>
  [[nodiscard]] Result<T> get() const {
    return copy_of<T>(nullptr);
  }
  template <class T>
  [[nodiscard]] Result<T> get(Address block) const {
    return copy_of<T>(&block);
  }

  /// The same into `value`, of any type. If that is not trivially copyable, only the members that
  /// the shader's block has are filled.
  template <class T>
  Result<void> read(T& value) const {
    return read_value(nullptr, host_type<T>, &value, std::is_trivially_copyable_v<T>);
  }
  template <class T>
  Result<void> read(Address block, T& value) const {
    return read_value(&block, host_type<T>, &value, std::is_trivially_copyable_v<T>);
  }

  /// The block as the shader will read it, a line for each member.
  [[nodiscard]] Result<std::string> dump(Address block) const;

  /// An empty material holds nothing, and can only be assigned to. A move leaves one behind.
  AnyMaterial() = default;
  AnyMaterial(const AnyMaterial&) = default;
  AnyMaterial& operator=(const AnyMaterial&) = default;
  AnyMaterial(AnyMaterial&& other) noexcept
      : version_(std::move(other.version_)), ref_(std::exchange(other.ref_, {})) {}
  AnyMaterial& operator=(AnyMaterial&& other) noexcept {
    version_ = std::move(other.version_);
    ref_ = std::exchange(other.ref_, {});
    return *this;
  }
  ~AnyMaterial() = default;

 private:
  friend class AnyCommands;
  friend struct detail::Access;

  template <class T>
  Result<T> copy_of(const Address* block) const {
    static_assert(std::is_trivially_copyable_v<T>,
                  "ferry: a material keeps its values as bytes, so give your own to read()");
    std::array<std::byte, sizeof(T)> bytes{};
    if (auto done = read_value(block, host_type<T>, bytes.data(), true); !done) return done.error();
    return std::bit_cast<T>(bytes);
  }

  Result<void> assign(const Address* block, detail::Value value);
  Result<void> read_value(const Address* block, const HostType& type, void* value,
                          bool whole) const;

  std::shared_ptr<const MaterialVersion> version_;
  detail::MaterialRef ref_;
};

constexpr HostType ferry_describe(Tag<AnyMaterial>) {
  return {.kind = HostType::Kind::material, .size = sizeof(AnyMaterial), .name = "Material"};
}

}  // namespace ferry
