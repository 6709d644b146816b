// Finds orders of members that waste less.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <ferry/shader/interface.hpp>

namespace ferry::tool::shader {

struct TighterOrder {
  /// The block, or a struct in it.
  const ShaderType* structure;
  /// The packing under which the sizes hold, such as "std140".
  std::string_view packing;
  /// Indices of its members.
  std::vector<std::size_t> order;
  std::uint64_t size_now;
  std::uint64_t size;
};

/// For the block and each struct in it that another order would shrink. None if its offsets follow
/// no packing that ferry knows, as explicit ones may not.
[[nodiscard]] std::vector<TighterOrder> tighter_orders(const Resource& block);

}  // namespace ferry::tool::shader
