#pragma once

#include <ferry/shader/record_layout.hpp>

#include <cstring>

#include "memory/page_chain.hpp"

namespace ferry {

/// As one store from a register.
inline void write_link(std::byte* to, DrawLink link) {
  const std::uint64_t both = link.record | std::uint64_t{link.material} << 32;
  std::memcpy(to, &both, sizeof both);
}

/// Adds a link to the current page, and returns its index there; nothing if the page is full.
inline std::optional<std::uint32_t> add_link_to_page(PageChain& links, DrawLink link) {
  constexpr std::uint32_t size = sizeof link;
  const Placement rest = links.rest_of_page(size);
  if (rest.size < size) return std::nullopt;
  write_link(rest.bytes(), link);
  links.claim(rest.offset + size, size);
  return rest.offset / size;
}

}  // namespace ferry
