// A game's code in a shared library, which hides all but one symbol.
#pragma once

#include <ferry/ferry.hpp>

#include <vector>

namespace game {

/// The program has this type too, from this header.
template <class T>
struct Shared {
  T id;
  T last = ~id;
};
template <class T>
FERRY_FIELDS(Shared<T>, id, last);
using Camera = Shared<std::uint32_t>;

/// They use a Camera, a runtime array, and a Surface and an Object that only the library knows.
/// Version 2 has changed the members of those two, but neither their names nor their sizes.
struct Calls {
  ferry::Result<ferry::vk::Program> (*program)(const ferry::vk::Context&,
                                               std::vector<ferry::ShaderCode>);
  ferry::Result<ferry::vk::Material> (*material)(const ferry::vk::Context&,
                                                 const ferry::vk::Program&, std::uint32_t id);
  ferry::Result<void> (*edit)(ferry::vk::Material&, std::uint32_t id);
  /// Its one row has `id`.
  ferry::Result<ferry::vk::AnyTable> (*table)(const ferry::vk::Context&, const ferry::vk::Program&,
                                              std::uint32_t id, ferry::RowHandle& row);
  void (*draw)(ferry::vk::Commands&, std::uint32_t id);
  void (*set_camera)(ferry::vk::Commands&, std::uint32_t id);
};

}  // namespace game
