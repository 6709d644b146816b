#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "vulkan/lasting.hpp"

namespace ferry::vk {

/// One row of a material table.
struct MaterialRow {
  std::uint32_t index;
  /// Of the table's shelf when it was written, from 1.
  std::uint32_t generation;
  /// For a MaterialTicket.
  std::uint64_t key;
  LastUse last_use = {};
};

/// Which rows of a material table may be used again. No other lock is taken under its own.
class MaterialRows {
 public:
  /// For a MaterialTicket. It is an address within this object, and so no other table's in any
  /// context.
  [[nodiscard]] std::uint64_t key_of(std::uint32_t generation) const {
    static_assert(sizeof(MaterialRows) > 32,
                  "each generation doubles the last, so there are fewer");
    return reinterpret_cast<std::uintptr_t>(this) + generation;
  }

  /// A lane draws rows without marking them, so any may have been drawn that lived while a recorder
  /// was reading the table. These count the recorders that began to, and those that ended.
  std::atomic<std::uint64_t> readers_begun = 0;
  std::atomic<std::uint64_t> readers_ended = 0;

  void add_free(std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    indices_.push_back(index);
  }
  std::optional<std::uint32_t> take_free() {
    const std::lock_guard lock(mutex_);
    if (indices_.empty()) return std::nullopt;
    const std::uint32_t index = indices_.back();
    indices_.pop_back();
    return index;
  }

 private:
  std::mutex mutex_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace ferry::vk
