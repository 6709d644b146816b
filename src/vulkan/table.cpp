#include <ferry/vulkan/context.hpp>
#include <ferry/vulkan/table.hpp>

#include "vulkan/runtime.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

Result<RowHandle> AnyTable::insert_row(const void* value) { return state_->rows.insert(value); }

Result<void> AnyTable::set_row(RowHandle handle, const void* value) {
  return state_->rows.set(handle, value);
}

Result<const void*> AnyTable::row(RowHandle handle) const {
  if (auto exists = state_->rows.check(handle); !exists) return exists.error();
  return state_->rows.value(handle.index);
}

Result<void> AnyTable::erase(RowHandle handle) { return state_->rows.erase(handle); }

bool AnyTable::contains(RowHandle handle) const { return state_->rows.contains(handle); }

std::uint32_t AnyTable::size() const { return state_->rows.size(); }

std::uint32_t AnyTable::extent() const { return state_->rows.extent(); }

std::uint32_t AnyTable::stride() const { return state_->format().stride; }

bool AnyTable::pending() const { return state_->pending(); }

Result<VkDescriptorBufferInfo> AnyTable::buffer(const Frame& frame) const {
  if (auto open = frame.check_open(state_->device()); !open) return open.error();
  if (auto current = state_->check_current(); !current) return current.error();
  return describe(state_->all_rows(frame.number_)).buffer;
}

}  // namespace ferry::vk
