#pragma once

#include <cstdint>

namespace ferry::tool::shader {

constexpr std::uint64_t round_up(std::uint64_t bytes, std::uint32_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace ferry::tool::shader
