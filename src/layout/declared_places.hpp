#pragma once

#include <ferry/layout/shader_type.hpp>

#include <algorithm>
#include <numeric>

namespace ferry {

/// For each of a structure's members, how many were declared before it.
inline std::vector<std::uint32_t> declared_places(const ShaderType& structure) {
  std::vector<std::uint32_t> order(structure.members.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    return std::pair(structure.members[index].rank, index);
  });
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

}  // namespace ferry
