// Tells ferry what fills which block, and how often.
#pragma once

#include <ferry/layout/type.hpp>
#include <ferry/plan/address.hpp>
#include <ferry/plan/route.hpp>

#include <optional>
#include <string>
#include <vector>

namespace ferry {

/// Made by per_frame(), per_material() and per_draw(). It owns its name. A program copies the
/// description of its type.
struct BlockDeclaration {
  /// What with_default() was given.
  struct Default {
    std::string path;
    Type type;
    std::vector<std::byte> bytes;
  };

  /// Says where Vulkan's shaders have it, so that it can be declared before any is at hand. It is a
  /// uniform block, unless its type ends in a runtime array or `where` is push_slot.
  [[nodiscard]] BlockDeclaration at(Slot where) const;

  /// The same for a storage block. A layout refuses a shader that may write one which is not
  /// `writable`.
  [[nodiscard]] BlockDeclaration in_storage_at(Slot where, bool writable = false) const;

  /// Has the member at `path`, such as "surface.gloss", start at `value` and not at zero. A block
  /// with a default never lacks a value. A mistake fails the call that takes the declaration.
  template <class T>
  [[nodiscard]] BlockDeclaration with_default(std::string_view path, const T& value) const {
    const auto& canonical = detail::canonical(value);
    return with_default(path, detail::Value{&host_type<detail::Canonical<T>>, &canonical});
  }
  [[nodiscard]] BlockDeclaration with_default(std::string_view path, detail::Value value) const;

  /// Lets the shaders have named members that the type lacks, which are then zero. For those that
  /// only later shaders will have, a Vulkan layout keeps `room` bytes of zeros in each value.
  [[nodiscard]] BlockDeclaration zero_missing(std::uint32_t room = 64) const;

  std::string name;
  std::optional<Slot> slot;
  /// With neither of this and `built_type`, the block takes its members from the shaders.
  const HostType* type = nullptr;
  Frequency frequency = Frequency::per_draw;
  /// Any route but `automatic` is used or is an error; ferry never substitutes another.
  Route route = Route::automatic;
  Type built_type = {};
  bool is_storage = false;
  bool is_writable = false;
  std::optional<std::uint32_t> zeroed_room = {};
  std::vector<Default> defaults = {};
};

/// A texture, a sampler, a buffer or an acceleration structure of the host's, for a Vulkan layout
/// whose shaders come later:
/// `{"albedo", Frequency::per_material, {1, 1}}`. Shaders may call its slot by any other name.
struct SlotDeclaration {
  std::string name;
  Frequency frequency = Frequency::per_material;
  Slot slot;
  ResourceKind kind = ResourceKind::combined_image_sampler;
  /// Descriptors in the binding. It is also the length of an array that a shader leaves open. If
  /// it is 1, an ArrayLength may give another.
  std::uint32_t count = 1;
  /// What a buffer holds, which the shaders lay out by std140 or, in a storage block, by std430. A
  /// uniform block needs it, and a storage block only if it is to take a table.
  Type type = {};
};

/// The length of a descriptor array that the shaders leave open, as `sampler2D textures[]` does:
/// `{"textures", 256}`. It owns its name.
struct ArrayLength {
  ArrayLength(const Address& array, std::uint32_t descriptors)
      : name(array.name), slot(array.slot), length(descriptors) {}

  std::string name;
  std::optional<Slot> slot;
  std::uint32_t length;
};

namespace detail {

inline BlockDeclaration declare(Address block, const HostType* type, Frequency frequency,
                                Route route, Type built = {}) {
  return {std::string(block.name), block.slot, type, frequency, route, std::move(built)};
}

}  // namespace detail

/// A uniform, storage or push constant block that a T fills, and that many draws share.
template <class T>
BlockDeclaration per_frame(Address block, Route route = Route::automatic) {
  return detail::declare(block, &host_type<detail::Canonical<T>>, Frequency::per_frame, route);
}

/// A block that a T fills, and that changes between runs of draws.
template <class T>
BlockDeclaration per_material(Address block, Route route = Route::automatic) {
  return detail::declare(block, &host_type<detail::Canonical<T>>, Frequency::per_material, route);
}

/// A block that a T fills, and that changes with every draw.
template <class T>
BlockDeclaration per_draw(Address block, Route route = Route::automatic) {
  return detail::declare(block, &host_type<detail::Canonical<T>>, Frequency::per_draw, route);
}

/// The same three for a block whose type was built at run time.
inline BlockDeclaration per_frame(Address block, Type type, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_frame, route, std::move(type));
}
inline BlockDeclaration per_material(Address block, Type type, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_material, route, std::move(type));
}
inline BlockDeclaration per_draw(Address block, Type type, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_draw, route, std::move(type));
}

/// The same three for a block that takes its members from the SPIR-V that the program or the layout
/// is made with. A reload may add members. In stripped SPIR-V they are called "0", "1" and so on.
inline BlockDeclaration per_frame(Address block, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_frame, route);
}
inline BlockDeclaration per_material(Address block, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_material, route);
}
inline BlockDeclaration per_draw(Address block, Route route = Route::automatic) {
  return detail::declare(block, nullptr, Frequency::per_draw, route);
}

}  // namespace ferry
