#pragma once

#include <ferry/detail/row_store.hpp>

#include <algorithm>
#include <vector>

namespace ferry {

/// The tables that a draw read as storage buffers. The host may edit or upload one without the
/// recorder hearing of it, so a lane must ask before each draw.
class TableWatch {
 public:
  void clear() { seen_.clear(); }
  /// `rows` must live until clear().
  void add(const RowStore& rows) { seen_.push_back({&rows, rows.revision}); }

  [[nodiscard]] bool empty() const { return seen_.empty(); }
  [[nodiscard]] bool all_unchanged() const {
    return std::ranges::all_of(
        seen_, [](const Seen& each) { return each.rows->revision == each.revision; });
  }

 private:
  struct Seen {
    const RowStore* rows;
    std::uint64_t revision;
  };
  std::vector<Seen> seen_;
};

}  // namespace ferry
