#include "resources/row_store.hpp"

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
  store(index, value);
  return RowHandle{index, ++generations_[index], id_};
}

Result<void> RowStore::set(std::span<const RowHandle> handles, const void* values) {
  const auto* value = static_cast<const std::byte*>(values);
  for (std::size_t i = 0; i < handles.size(); ++i, value += value_size_) {
    if (i + rows_ahead < handles.size() && handles[i + rows_ahead].index < extent())
      prefetch(handles[i + rows_ahead].index);
    if (!contains(handles[i])) return check(handles[i]);
    store(handles[i].index, value);
  }
  return {};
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
  store(index, value);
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

Result<void> RowStore::check_unchanged(RowHandle handle) const {
  if (!contains(handle) || !changed.contains(handle.index)) return check(handle);
  return fail(ErrorCode::upload_pending, "row ", handle.index, " of table '", name_,
              "' changed since the table was given to upload()");
}

}  // namespace ferry
