
#include <ferry/detail/row_store.hpp>
#include <ferry/memory/typed_rows.hpp>

#include "message.hpp"

namespace ferry {

Result<RowHandle> RowStore::insert(const void* value) {
  if (free_.empty()) {
    if (extent() == most_rows_) {
      return fail(ErrorCode::limit_exceeded, "table '", name_, "' has its limit of ", most_rows_,
                  " rows");
    }
    free_.push_back(extent());
    generations_.push_back(0);
    values_.resize(values_.size() + value_size_);
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  ++size_;
  store(index, value, value_size_);
  return RowHandle{index, ++generations_[index], id_};
}

Result<void> RowStore::erase(RowHandle handle) {
  if (!contains(handle)) return check(handle);
  if (handle.index < pins_.size() && pins_[handle.index] != 0) {
    return fail(ErrorCode::wrong_order, "row ", handle.index, " of table '", name_,
                "' is in a draw list; erase its draws first");
  }
  --size_;
  ++revision;
  changed.add(handle.index);
  // A row whose count wraps is never used again, or its first handles would come back to life.
  if (++generations_[handle.index] != 0) free_.push_back(handle.index);
  return {};
}

void RowStore::put(std::uint32_t index, const void* value) {
  while (extent() <= index) {
    changed.add(extent());
    generations_.push_back(1);
    values_.resize(values_.size() + value_size_);
    ++size_;
  }
  store(index, value, value_size_);
}

void RowStore::pin(std::uint32_t index) {
  if (index >= pins_.size()) pins_.resize(extent());
  ++pins_[index];
}

Result<void> RowStore::check(RowHandle handle) const {
  if (contains(handle)) return {};
  if (handle.table != id_) {
    return fail(ErrorCode::stale_handle, "table '", name_, "' was given ",
                handle.table == 0 ? "an empty handle" : "another table's handle");
  }
  return fail(ErrorCode::stale_handle, "row ", handle.index, " of table '", name_, "' was erased");
}

Error RowStore::unequal(std::size_t handles, std::size_t values) const {
  return fail(ErrorCode::invalid_argument, "table '", name_, "' was given ", handles,
              " handles and ", values, " values");
}

Result<void> RowStore::check_unchanged(RowHandle handle) const {
  if (!contains(handle) || !changed.contains(handle.index)) return check(handle);
  return fail(ErrorCode::upload_pending, "row ", handle.index, " of table '", name_,
              "' changed since the table was given to upload()");
}

Result<RowHandle> AnyRows::insert_row(const void* value) { return rows_->insert(value); }

Result<const void*> AnyRows::row(RowHandle handle) const {
  if (auto exists = rows_->check(handle); !exists) return exists.error();
  return rows_->value(handle.index);
}

Result<void> AnyRows::erase(RowHandle handle) { return rows_->erase(handle); }

bool AnyRows::contains(RowHandle handle) const { return rows_->contains(handle); }

std::uint32_t AnyRows::size() const { return rows_->size(); }

std::uint32_t AnyRows::extent() const { return rows_->extent(); }

}  // namespace ferry
