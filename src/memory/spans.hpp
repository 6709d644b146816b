#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ferry {

struct Span {
  std::uint32_t begin;
  std::uint32_t end;
};

/// Sorts `spans` and joins neighbours: all that are at most `gap` apart, and then the nearest,
/// until at most `most` are left.
inline void coalesce(std::vector<Span>& spans, std::uint32_t gap, std::size_t most) {
  if (!std::ranges::is_sorted(spans, {}, &Span::begin)) std::ranges::sort(spans, {}, &Span::begin);
  const auto join = [&](std::uint64_t distance) {
    std::size_t kept = 0;
    for (const Span& span : spans) {
      if (kept != 0 && span.begin <= spans[kept - 1].end + distance) {
        spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
      } else {
        spans[kept++] = span;
      }
    }
    spans.resize(kept);
  };
  join(gap);
  for (std::uint64_t wider = gap + 1; spans.size() > most;) join(wider *= 2);
}

}  // namespace ferry
