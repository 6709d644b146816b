#pragma once

#include <cstdint>

namespace ferry {

/// Names a row of a table for as long as the row exists, and no other row ever.
/// The default one names none.
struct RowHandle {
  /// The row's place in the table, as a shader indexes it. It never changes.
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  std::uint64_t table = 0;

  friend bool operator==(const RowHandle&, const RowHandle&) = default;
};

}  // namespace ferry
