#pragma once

#include <ferry/layout/copy_plan.hpp>

#include <algorithm>
#include <span>
#include <vector>

#include "memory/page.hpp"

namespace ferry {

/// One value of a block in a recorder or a material. The packed bytes stay on the CPU, so that they
/// can be compared, pushed or copied into a record without reading mapped memory.
class BlockValue {
 public:
  /// Packs `value`, which has no runtime array. Returns whether that changed anything.
  bool assign(const CopyPlan& copy, const void* value) {
    packing_.assign(copy.padded_size(), std::byte{0});
    copy.pack(packing_.data(), value);
    if (given_ && packing_ == bytes_) return false;
    bytes_.swap(packing_);
    given_ = true;
    place_ = {};
    return true;
  }

  /// Requires a value from assign(), and that the bytes fit. It then has no place.
  void overwrite(std::uint32_t offset, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, bytes_.data() + offset);
    place_ = {};
  }

  /// Says that the value, whether it came through assign() or not, is in a page at `place`.
  void placed_at(const Placement& place) {
    given_ = true;
    place_ = place;
  }

  void clear() {
    given_ = false;
    place_ = {};
  }

  [[nodiscard]] bool given() const { return given_; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  /// Has no page until placed_at().
  [[nodiscard]] const Placement& place() const { return place_; }

 private:
  std::vector<std::byte> bytes_;
  std::vector<std::byte> packing_;
  Placement place_;
  bool given_ = false;
};

}  // namespace ferry
