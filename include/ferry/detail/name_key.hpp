// Compares the names of blocks and resources as machine words. Not public.
#pragma once

#include <ferry/detail/inline.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ferry::detail {

/// A name's two ends and its length, which are all of a short name. That of a literal is a
/// constant.
struct NameKey {
  static constexpr std::size_t longest_whole = 16;

  /// It equals no name's.
  constexpr NameKey() = default;
  FERRY_DETAIL_INLINE explicit NameKey(std::string_view name) : size(name.size()) {
    if (size >= 8) {
      read_ends<std::uint64_t>(name);
    } else if (size >= 4) {
      read_ends<std::uint32_t>(name);
    } else {
      for (const char letter : name) first = first << 8 | static_cast<unsigned char>(letter);
    }
  }

  [[nodiscard]] std::size_t hash() const {
    return static_cast<std::size_t>((first * 0x9e3779b97f4a7c15 + last * 0xc2b2ae3d27d4eb4f) >> 48);
  }
  FERRY_DETAIL_INLINE friend bool operator==(const NameKey& one, const NameKey& other) {
    return one.first == other.first && one.last == other.last && one.size == other.size;
  }

  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::size_t size = SIZE_MAX;

 private:
  template <class Word>
  FERRY_DETAIL_INLINE void read_ends(std::string_view name) {
    const char* const letters = &name.front();
    Word word = 0;
    std::memcpy(&word, letters, sizeof word);
    first = word;
    std::memcpy(&word, letters + size - sizeof word, sizeof word);
    last = word;
  }
};

}  // namespace ferry::detail
