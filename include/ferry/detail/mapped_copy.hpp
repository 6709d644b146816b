// Copies to mapped memory, which is fast only if it is written in order and in whole lines.
#pragma once

#include <ferry/detail/inline.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ferry::detail {

/// Fetches what lies `distance` bytes after `size` bytes, or after their first 256.
FERRY_DETAIL_INLINE void prefetch([[maybe_unused]] const void* bytes,
                                  [[maybe_unused]] std::size_t size = 1,
                                  [[maybe_unused]] std::uintptr_t distance = 0) {
#if defined(__GNUC__)
  for (std::uintptr_t line = 0; line < size && line < 256; line += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(bytes) + distance + line));
  }
#endif
}

/// Values usually come from an array, and stores to mapped memory keep the processor from running
/// far enough ahead to fetch them in time. Where the guess is wrong, it costs a cycle or two.
FERRY_DETAIL_INLINE void prefetch_later(const void* value, std::size_t size) {
  prefetch(value, size, 4096);
}

/// Where records go to cached memory, as on WebGPU, each store would wait for its line in turn.
/// Write-combined memory ignores this.
FERRY_DETAIL_INLINE void prefetch_room(const std::byte* record, std::size_t size) {
  prefetch(record, size, 512);
}

/// Copies a multiple of 16 bytes. Blocks are so small that a call of memcpy would cost more, and so
/// would a jump back after each vector.
FERRY_DETAIL_INLINE void copy_vectors(std::byte* to, const std::byte* from, std::size_t size) {
  for (; size != 0; size -= 128, to += 128, from += 128) {
#if defined(__GNUC__)
#pragma GCC unroll 8
#endif
    for (std::size_t at = 0; at != 128; at += 16) {
      std::memcpy(to + at, from + at, 16);
      if (size == at + 16) return;
    }
  }
}

/// Copies a draw's runtime array. memcpy would write a short one's ends out of order, and wait for
/// the start of each.
inline void copy_array(std::byte* to, const std::byte* from, std::size_t size) {
  constexpr std::size_t step = 128;
  constexpr std::size_t short_array = 16384;
  if (size % 16 != 0 || size > short_array) return static_cast<void>(std::memcpy(to, from, size));
  for (; size > step; size -= step, to += step, from += step) {
    prefetch_later(from, step);
    copy_vectors(to, from, step);
  }
  prefetch_later(from, size);
  copy_vectors(to, from, size);
}

}  // namespace ferry::detail
