#include "vulkan/table_state.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "align.hpp"
#include "memory/block_value.hpp"
#include "message.hpp"

namespace ferry::vk {
namespace {

constexpr std::uint32_t first_capacity = 64;

Result<TableState::Format> format_for_block(const Family& family, const Address& address,
                                            const HostType& type) {
  const auto index = family.schema.find_block(address, type);
  if (!index) return index.error();
  const Schema::Block& block = family.schema.blocks()[*index];
  const Resource& resource = family.schema.resource_of(block);
  if (block.copy.has_runtime_array()) {
    return fail(ErrorCode::unsupported, to_string(resource),
                " has a runtime array; to bind a table to it, leave it undeclared");
  }
  const Family::Delivery& delivery = family.deliveries[*index];
  std::uint32_t stride = BlockValue::padded_size(block.copy);
  if (delivery.has_buffer()) stride = align_up(stride, delivery.alignment);
  if (delivery.route == Route::batch && family.record->fields.size() == 1)
    stride = family.record->stride;
  return TableState::Format{&type, *resource.block, block.copy, stride};
}

Result<const ShaderType*> only_runtime_array(const Resource& resource) {
  if (resource.kind == ResourceKind::storage_block && resource.count == 1 &&
      resource.block->members.size() == 1) {
    const ShaderMember& only = resource.block->members.front();
    if (only.offset == 0 && only.type.kind == ShaderType::Kind::array && only.type.count == 0)
      return &only.type;
  }
  return fail(ErrorCode::type_mismatch, to_string(resource),
              " can't take a table: it is neither a declared block, for rows to fill, nor a "
              "storage block that is one runtime array");
}

Result<TableState::Format> format_for_array(const Resource& resource, const HostType& type) {
  const auto array = only_runtime_array(resource);
  if (!array) return array.error();
  auto copy = CopyPlan::match(type, (*array)->element());
  if (!copy) return within(copy.error(), to_string(resource));
  if (copy->has_runtime_array() || (*array)->stride < std::max(copy->fixed_size(), 1U)) {
    return fail(ErrorCode::invalid_shader, "the elements of ", to_string(resource), " overlap");
  }
  return TableState::Format{&type, (*array)->element(), *std::move(copy), (*array)->stride};
}

void barrier(const Device& device, VkCommandBuffer commands, VkPipelineStageFlags before,
             VkPipelineStageFlags after) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device.vkCmdPipelineBarrier(commands, before, after, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace

Result<std::shared_ptr<TableState>> TableState::create(const Family& family, const Address& block,
                                                       const HostType& type,
                                                       std::shared_ptr<LastingStore> store) {
  const auto index = family.schema.find_resource(block);
  if (!index) return index.error();
  const Resource& resource = family.schema.resources()[*index];
  auto format = family.schema.block_of(*index) ? format_for_block(family, block, type)
                                               : format_for_array(resource, type);
  if (!format) return format.error();
  return std::make_shared<TableState>(*std::move(format), display_name(block, resource),
                                      std::move(store));
}

TableState::TableState(Format format, std::string name, std::shared_ptr<LastingStore> store)
    : rows(store->next_id(), std::move(name), format.host->size, max_page_bytes / format.stride),
      format_(std::move(format)),
      store_(std::move(store)) {}

Placement TableState::all_rows(FrameNumber frame) const {
  // A range can't be empty, and one byte holds no row.
  return {&use_in(frame), 0, std::max(uploaded_extent_ * format_.stride, 1U)};
}

Result<void> TableState::check_current(RowHandle handle) const {
  if (auto exists = rows.check(handle); !exists || is_current(handle)) return exists;
  return fail(ErrorCode::upload_pending, "row ", handle.index, " of table '", rows.name(),
              "' changed since the table was given to upload()");
}

Result<void> TableState::check_current() const {
  if (!pending()) return {};
  return fail(ErrorCode::upload_pending, "table '", rows.name(), "' ",
              buffer_ ? "changed since it was" : "was never", " given to upload()");
}

Result<void> TableState::check_usable_by(const Device& user) const {
  if (&user == &device()) return {};
  return fail(ErrorCode::invalid_argument, "table '", rows.name(), "' belongs to another context");
}

Result<void> TableState::check_fits(const Resource& resource) const {
  const auto array = only_runtime_array(resource);
  if (!array) return array.error();
  if ((*array)->stride == format_.stride && same_layout((*array)->element(), format_.row))
    return {};
  return fail(ErrorCode::type_mismatch, to_string(resource), " has ", to_string(**array),
              " with a stride of ", (*array)->stride, ", but table '", rows.name(),
              "' has rows of ", to_string(format_.row), " with a stride of ", format_.stride,
              (*array)->stride == format_.stride ? " and other members" : "");
}

Result<std::shared_ptr<const OwnPage>> TableState::buffer_for_all_rows() {
  const std::uint64_t needed = std::uint64_t{rows.extent()} * format_.stride;
  if (buffer_ && buffer_->page->size >= needed) return buffer_;
  // Room to grow, but not past what one descriptor can span while the rows themselves would fit.
  const std::uint64_t range = device().limits.storage.max_range;
  const std::uint64_t roomy =
      std::uint64_t{std::bit_ceil(std::max(rows.extent(), first_capacity))} * format_.stride;
  const std::uint64_t most =
      needed <= range ? std::min<std::uint64_t>(range, max_page_bytes) : max_page_bytes;
  return store_->page(static_cast<std::uint32_t>(std::min(roomy, most)), MemoryUse::device,
                      text("table ", rows.name()));
}

Result<std::optional<TableState::Undo>> TableState::upload(FrameNumber frame, CommandWriter& writer,
                                                           PageChain& staging) {
  if (!pending()) return std::optional<Undo>();
  auto target = buffer_for_all_rows();
  if (!target) return within(target.error(), "table '", rows.name(), "'");
  const Page& page = *(*target)->page;
  const std::span<const std::uint32_t> changed = rows.changed.sorted();
  const auto bytes = static_cast<std::uint32_t>(changed.size()) * format_.stride;

  // Flushing by atoms could undo what a shader wrote beside a row, so the memory must be coherent.
  const bool writable = page.bytes != nullptr && (allocation_of(page).properties &
                                                  VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  const bool idle =
      !buffer_ || (*target == buffer_ && store_->has_finished(buffer_->last_use.frame()));
  std::optional<Undo> undo;
  if (changed.empty() || (writable && idle)) {
    if (auto written = write_directly(page, changed); !written) return written.error();
  } else {
    const auto staged = staging.allocate(bytes, 16);
    if (!staged) return within(staged.error(), "table '", rows.name(), "'");
    for (std::size_t i = 0; i < changed.size(); ++i)
      pack(staged->bytes() + i * format_.stride, changed[i]);
    record_copies(writer.flushed(), page, *staged, changed);
    (*target)->last_use.raise(frame);
    if (buffer_) buffer_->last_use.raise(frame);
    undo = Undo{store_->next_id(), {changed.begin(), changed.end()}, buffer_, uploaded_extent_};
  }
  writer.counts.bytes_uploaded += bytes;
  buffer_ = *std::move(target);
  uploaded_extent_ = rows.extent();
  rows.changed.clear();
  return undo;
}

void TableState::undo(const Undo& upload) {
  for (const std::uint32_t row : upload.rows) rows.changed.add(row);
  // Or a host that begins and abandons one frame again and again would pile up buffers.
  if (buffer_ != upload.buffer) buffer_->last_use.clear();
  buffer_ = upload.buffer;
  uploaded_extent_ = upload.uploaded_extent;
}

void TableState::pack(std::byte* to, std::uint32_t index) const {
  if (rows.exists(index)) {
    format_.copy.pack(to, rows.value(index));
  } else {
    std::memset(to, 0, format_.stride);
  }
}

Result<void> TableState::write_directly(const Page& page,
                                        std::span<const std::uint32_t> changed) const {
  if (changed.empty()) return {};
  for (const std::uint32_t row : changed) pack(page.bytes + std::size_t{row} * format_.stride, row);
  const auto flushed = store_->heap().flush(page, changed.front() * format_.stride,
                                            (changed.back() + 1) * format_.stride);
  return flushed ? Result<void>() : flushed.error();
}

void TableState::record_copies(VkCommandBuffer commands, const Page& page, const Placement& staged,
                               std::span<const std::uint32_t> changed) {
  const Device& device = this->device();
  const VkDeviceSize stride = format_.stride;
  barrier(device, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  if (buffer_ && buffer_->page != &page && uploaded_extent_ != 0) {
    const VkBufferCopy all{0, 0, uploaded_extent_ * stride};
    device.vkCmdCopyBuffer(commands, buffer_of(*buffer_->page), buffer_of(page), 1, &all);
    barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  }
  regions_.clear();
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (i != 0 && changed[i] == changed[i - 1] + 1) {
      regions_.back().size += stride;
    } else {
      regions_.push_back({staged.offset + i * stride, changed[i] * stride, stride});
    }
  }
  device.vkCmdCopyBuffer(commands, buffer_of(*staged.page), buffer_of(page),
                         static_cast<std::uint32_t>(regions_.size()), regions_.data());
  barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

}  // namespace ferry::vk
