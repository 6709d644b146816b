#include <ferry/vulkan/context.hpp>
#include <ferry/vulkan/table.hpp>

#include "vulkan/runtime.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

AnyTable::AnyTable(std::shared_ptr<TableState> state)
    : AnyRows(state->rows), state_(std::move(state)) {}

std::uint32_t AnyTable::stride() const { return state_->format().stride; }

bool AnyTable::pending() const { return state_->pending(); }

Result<VkDescriptorBufferInfo> AnyTable::buffer(const Frame& frame, HostUse use) const {
  if (auto open = frame.check_open(state_->device()); !open) return open.error();
  if (auto current = state_->check_current(); !current) return current.error();
  if (use == HostUse::may_write) state_->written_on_gpu = true;
  return describe(state_->all_rows(frame.number_)).buffer;
}

}  // namespace ferry::vk
