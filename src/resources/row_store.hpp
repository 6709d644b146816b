#pragma once

#include <ferry/detail/mapped_copy.hpp>
#include <ferry/error.hpp>
#include <ferry/resources/row_handle.hpp>

#include <cstring>
#include <string>
#include <vector>

#include "resources/change_list.hpp"

namespace ferry {

/// The CPU's side of a table: the host's values, which rows exist, and which changed.
class RowStore {
 public:
  /// How far ahead a loop over scattered rows should prefetch().
  static constexpr std::size_t rows_ahead = 16;

  /// `id` is not 0, and no other table has it. `name` is for messages.
  RowStore(std::uint64_t id, std::string name, std::uint32_t value_size, std::uint32_t most_rows)
      : id_(id), name_(std::move(name)), value_size_(value_size), most_rows_(most_rows) {}

  Result<RowHandle> insert(const void* value);
  /// Sets the row of each handle in turn, up to the first that fails. `values` has one for each.
  Result<void> set(std::span<const RowHandle> handles, const void* values);
  Result<void> erase(RowHandle handle);
  /// For rows without handles: overwrites one, or adds it and zeros for any before it.
  void put(std::uint32_t index, const void* value);

  /// The value of a row that exists, which then counts as changed.
  [[nodiscard]] std::byte* edit(std::uint32_t index) {
    changed.add(index);
    ++revision;
    return &values_[std::size_t{index} * value_size_];
  }

  /// Takes new values, of another size, for all rows. They mean what the old ones did.
  void replace_values(std::vector<std::byte> values, std::uint32_t value_size) {
    values_ = std::move(values);
    value_size_ = value_size;
  }

  /// A row can't be erased until each pin() has had its unpin().
  void pin(std::uint32_t index);
  void unpin(std::uint32_t index) { --pins_[index]; }

  [[nodiscard]] bool contains(RowHandle handle) const {
    return handle.table == id_ && handle.index < generations_.size() &&
           generations_[handle.index] == handle.generation && exists(handle.index);
  }
  /// Fails with stale_handle.
  [[nodiscard]] Result<void> check(RowHandle handle) const;
  /// The same, and with upload_pending if the row is among the changed.
  [[nodiscard]] Result<void> check_unchanged(RowHandle handle) const;

  /// These require an index below extent().
  [[nodiscard]] RowHandle handle_of(std::uint32_t index) const {
    return {index, generations_[index], id_};
  }
  [[nodiscard]] bool exists(std::uint32_t index) const { return generations_[index] % 2 == 1; }
  [[nodiscard]] const std::byte* value(std::uint32_t index) const {
    return &values_[std::size_t{index} * value_size_];
  }
  void prefetch(std::uint32_t index) const {
    detail::prefetch(&generations_[index]);
    detail::prefetch(value(index));
    detail::prefetch(value(index) + value_size_ - 1);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint32_t value_size() const { return value_size_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t extent() const {
    return static_cast<std::uint32_t>(generations_.size());
  }

  ChangeList changed;
  /// Rises with each edit. The table raises it too, when the rows on the GPU change.
  std::uint64_t revision = 0;

 private:
  void store(std::uint32_t index, const void* value) {
    std::memcpy(&values_[std::size_t{index} * value_size_], value, value_size_);
    changed.add(index);
    ++revision;
  }

  std::uint64_t id_;
  std::string name_;
  std::uint32_t value_size_;
  std::uint32_t most_rows_;
  std::uint32_t size_ = 0;
  std::vector<std::byte> values_;
  /// Each counts the row's inserts and erases, so it is odd while the row exists.
  std::vector<std::uint32_t> generations_;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> pins_;
};

}  // namespace ferry
