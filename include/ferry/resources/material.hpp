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
/// A per-material block that has no C++ type, or has defaults, has a value from the start.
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
  /// The same for the block or the member at `where`: `material.set("surface.gloss", 0.3f)`. The
  /// other members keep their values, or start at their defaults. A member takes a value of any
  /// type that has its numbers, a span of just as many numbers, or a span of std::byte with its own
  /// bytes. Fails with type_mismatch, not_found or invalid_argument, naming the member.
  template <class T>
  Result<void> set(Address where, const T& value) {
    const auto& canonical = detail::canonical(value);
    return assign(&where, {&host_type<detail::Canonical<T>>, &canonical});
  }

  /// Between these two, any number of edits make one new version, and so take one new row, slot or
  /// descriptor set. Meanwhile the material can be read and copied, but a draw that is given it is
  /// skipped. If end_edit() fails, as for lack of memory, the edit stays open.
  Result<void> begin_edit();
  Result<void> end_edit();

  /// Errors name the material by this.
  Result<void> set_name(std::string_view name);
  [[nodiscard]] std::string name() const;

  /// Overwrites part of a block that has a value, as BlockInfo::on_gpu lays it out. Fails with
  /// invalid_argument unless the offset and the size are multiples of 4, and with limit_exceeded,
  /// naming the block, if they reach past its end.
  Result<void> write(Address block, std::uint32_t offset, std::span<const std::byte> bytes);

  /// The value or the member that was given, with any write() since. Fails with missing_value if
  /// there is none. T must be trivially copyable and no C array; read() takes the others.
  template <class T>
  [[nodiscard]] Result<T> get() const {
    return copy_of<T>(nullptr);
  }
  template <class T>
  [[nodiscard]] Result<T> get(Address where) const {
    return copy_of<T>(&where);
  }

  /// The same into `value`, of any type. If that is not trivially copyable, only the members that
  /// the shader's block has are filled. A member fills a span as set() takes one.
  template <class T>
  Result<void> read(T& value) const {
    return read_value(nullptr, host_type<T>, &value, std::is_trivially_copyable_v<T>);
  }
  template <class T>
  Result<void> read(Address where, T&& value) const {
    const auto& target = detail::writable(value);
    using Target = std::remove_cvref_t<decltype(target)>;
    return read_value(&where, host_type<Target>, const_cast<Target*>(&target),
                      std::is_trivially_copyable_v<Target>);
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
