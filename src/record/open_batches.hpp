#pragma once

#include <ferry/mesh.hpp>

#include <cstdint>

namespace ferry {

/// The batches that a recorder has open. A *scoped* one is a Batch's, and any other is from
/// begin_batch(). Each kind nests, but the two may overlap.
class OpenBatches {
 public:
  [[nodiscard]] bool any() const { return scoped_ + unscoped_ != 0; }
  [[nodiscard]] bool any_scoped() const { return scoped_ != 0; }
  /// The innermost decides.
  [[nodiscard]] bool is_order_free() const { return (free_orders_ & 1) != 0; }

  void open(bool is_scoped, Order order) {
    free_orders_ = free_orders_ << 1 | (order == Order::any ? 1 : 0);
    scoped_levels_ = scoped_levels_ << 1 | (is_scoped ? 1 : 0);
    ++(is_scoped ? scoped_ : unscoped_);
  }

  /// Closes the innermost of that kind. Returns false if there is none.
  bool close(bool is_scoped) {
    std::uint32_t& depth = is_scoped ? scoped_ : unscoped_;
    if (depth == 0) return false;
    --depth;
    const std::uint64_t of_its_kind = is_scoped ? scoped_levels_ : ~scoped_levels_;
    const std::uint64_t inner = (of_its_kind - 1) & ~of_its_kind;
    for (std::uint64_t* levels : {&free_orders_, &scoped_levels_})
      *levels = (*levels & inner) | (*levels >> 1 & ~inner);
    return true;
  }

 private:
  std::uint32_t scoped_ = 0;
  std::uint32_t unscoped_ = 0;
  /// A bit for each whose order is free, and for each that is scoped, with the innermost lowest.
  /// Those that are shifted out keep their order.
  std::uint64_t free_orders_ = 0;
  std::uint64_t scoped_levels_ = 0;
};

}  // namespace ferry
