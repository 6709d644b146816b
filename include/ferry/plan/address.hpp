// Names a block, a member of one, or a resource.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/shader/interface.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ferry {

namespace detail {

/// What a ParameterId stands for.
struct Resolved {
  /// The id of the block's type if this is the whole block, and else 0.
  std::uint64_t whole_type = 0;
  std::uint32_t block = UINT32_MAX;
  /// These two are the member's, in the block's type.
  std::uint32_t size = 0;
  std::uint32_t offset = 0;
  const HostType* type = nullptr;
  /// Tells the block, with its type, from those of other layouts.
  std::uint64_t block_key = 0;
  std::shared_ptr<const HostType> block_type = {};
  std::string path = {};
  std::optional<Slot> slot = {};
};

}  // namespace detail

/// A block, a member or a resource that was looked up once, by a layout's or a program's find().
/// Every call that takes an Address takes it, and it serves all of that layout's programs and their
/// reloads. A shared handle, and immutable.
class ParameterId {
 public:
  /// It names nothing.
  ParameterId() : resolved_(std::make_shared<detail::Resolved>()) {}
  explicit ParameterId(std::shared_ptr<const detail::Resolved> resolved)
      : resolved_(std::move(resolved)) {}
  ParameterId(const ParameterId&) = default;
  ParameterId& operator=(const ParameterId&) = default;
  ~ParameterId() = default;

  /// What it was found by.
  [[nodiscard]] const std::string& path() const { return resolved_->path; }

  /// How the bytes that go with this ParameterId are laid out, which no reload changes. Null for a
  /// resource.
  [[nodiscard]] const HostType* type() const { return resolved_->type; }

  /// For ferry's own calls.
  [[nodiscard]] FERRY_DETAIL_INLINE const detail::Resolved& resolved() const { return *resolved_; }

 private:
  std::shared_ptr<const detail::Resolved> resolved_;
};

/// Singles out a block or a resource: by its variable's name, by its block type's name, or (which
/// works in stripped SPIR-V too) by its Slot. Where a call takes a member, a path leads from the
/// block's name to it, as in "surface.layers[2].tint". It only views a name or a ParameterId.
struct Address {
  template <std::convertible_to<std::string_view> Text>
  FERRY_DETAIL_INLINE constexpr Address(const Text& text) : name(text) {}
  constexpr Address(Slot where) : slot(where) {}
  Address(const ParameterId& found) : name(found.path()), slot(found.resolved().slot), id(&found) {}

  std::string_view name;
  std::optional<Slot> slot;
  const ParameterId* id = nullptr;
};

/// A block's whole value as an argument of a draw, laid out as `block.type()` says. Up to 15 bytes
/// of padding may follow. It only views its arguments.
struct Bytes {
  const ParameterId& block;
  std::span<const std::byte> bytes;
};

constexpr HostType ferry_describe(Tag<Bytes>) {
  return {.kind = HostType::Kind::bytes, .size = sizeof(Bytes), .name = "Bytes"};
}

namespace detail {

/// An inlined call passes this on, so that only the copy needs a place in memory.
FERRY_DETAIL_INLINE Address copy_of(const Address& address) {
  Address copy = address.slot ? Address(*address.slot) : Address(address.name);
  copy.id = address.id;
  return copy;
}

/// A value with its type.
struct Value {
  const HostType* type;
  const void* data;
};

/// Every sequence of one element type stands for the same block, so each is seen as one span type.
template <class T>
FERRY_DETAIL_INLINE constexpr decltype(auto) canonical(const T& value) {
  if constexpr (is_sequence<T>) {
    return std::span<const typename T::value_type>(value);
  } else {
    return (value);
  }
}

/// canonical(), for a value that is to be filled.
template <class T>
constexpr decltype(auto) writable(T& value) {
  if constexpr (is_sequence<std::remove_const_t<T>>) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(value.data())>>,
                  "ferry: read() can't fill constant elements");
  } else {
    static_assert(!std::is_const_v<T>, "ferry: read() can't fill a constant");
  }
  return canonical(value);
}

template <class T>
using Canonical = std::remove_cvref_t<decltype(canonical(std::declval<const T&>()))>;

}  // namespace detail
}  // namespace ferry
