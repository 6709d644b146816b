// Tells ferry which C++ type fills which block, and how often.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/shader/interface.hpp>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace ferry {

/// Singles out a block or a resource: by its variable's name, by its block type's name, or (which
/// works in stripped SPIR-V too) by its Slot. It only views a name.
struct Address {
  template <std::convertible_to<std::string_view> Text>
  FERRY_DETAIL_INLINE constexpr Address(const Text& text) : name(text) {}
  constexpr Address(Slot where) : slot(where) {}

  std::string_view name;
  std::optional<Slot> slot;
};

/// Made by per_frame(), per_material() and per_draw(). It owns its name. A program copies the
/// description of its type.
struct BlockDeclaration {
  std::string name;
  std::optional<Slot> slot;
  const HostType* type = nullptr;
  Frequency frequency = Frequency::per_draw;
  /// Any route but `automatic` is used or is an error; ferry never substitutes another.
  Route route = Route::automatic;
};

namespace detail {

/// Every sequence of one element type stands for the same block, so each is seen as one span type.
template <class T>
FERRY_DETAIL_INLINE constexpr decltype(auto) canonical(const T& value) {
  if constexpr (is_sequence<T>) {
    return std::span<const typename T::value_type>(value);
  } else {
    return (value);
  }
}

template <class T>
using Canonical = std::remove_cvref_t<decltype(canonical(std::declval<const T&>()))>;

template <class T>
BlockDeclaration declare(Address block, Frequency frequency, Route route) {
  return {std::string(block.name), block.slot, &host_type<Canonical<T>>, frequency, route};
}

}  // namespace detail

/// A uniform, storage or push constant block that a T fills, and that many draws share.
template <class T>
BlockDeclaration per_frame(Address block, Route route = Route::automatic) {
  return detail::declare<T>(block, Frequency::per_frame, route);
}

/// A block that a T fills, and that changes between runs of draws.
template <class T>
BlockDeclaration per_material(Address block, Route route = Route::automatic) {
  return detail::declare<T>(block, Frequency::per_material, route);
}

/// A block that a T fills, and that changes with every draw.
template <class T>
BlockDeclaration per_draw(Address block, Route route = Route::automatic) {
  return detail::declare<T>(block, Frequency::per_draw, route);
}

}  // namespace ferry
