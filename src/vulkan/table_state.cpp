#include "vulkan/table_state.hpp"

#include <algorithm>
#include <bit>

#include "message.hpp"
#include "vulkan/barrier.hpp"
#include "vulkan/lineage.hpp"

namespace ferry::vk {
namespace {

constexpr std::uint32_t first_capacity = 64;

/// Packs the rows `row_at(0)` to `row_at(count - 1)` into the frame's memory.
template <class RowAt>
Result<Placement> stage_rows(PageChain& staging, const TableFormat& format, const RowStore& rows,
                             std::size_t count, const RowAt& row_at) {
  auto staged = staging.allocate(static_cast<std::uint32_t>(count) * format.stride, 16);
  if (!staged) return within(staged.error(), "table '", rows.name(), "'");
  for (std::uint32_t i = 0; i < count; ++i)
    format.pack(staged->bytes() + std::size_t{i} * format.stride, rows, row_at(i));
  // Now, and not in finish(): if it failed there, the table would keep the copy's garbage.
  if (auto sent = staging.publish(); !sent)
    return within(sent.error(), "table '", rows.name(), "'");
  return staged;
}

}  // namespace

Result<std::shared_ptr<TableState>> TableState::create(const Family& family, const Address& block,
                                                       const HostType& type,
                                                       std::shared_ptr<LastingStore> store) {
  auto source = std::make_shared<const TableSource>(TableSource{KeptAddress(block), &type});
  auto format = TableFormat::make(family, *source);
  if (!format) return format.error();
  family.lineage->add_table(source);
  const Resource& resource = family.schema.resources()[*family.schema.find_resource(block)];
  return std::make_shared<TableState>(family, std::move(source), *std::move(format),
                                      display_name(block, resource), std::move(store));
}

TableState::TableState(const Family& family, std::shared_ptr<const TableSource> source,
                       TableFormat format, std::string name, std::shared_ptr<LastingStore> store)
    : TableState(std::move(format), std::move(name), std::move(store)) {
  source_ = std::move(source);
  lineage_ = family.lineage;
  generation_ = family.generation;
}

TableState::TableState(TableFormat format, std::string name, std::shared_ptr<LastingStore> store)
    : rows(store->next_id(), std::move(name), format.host->size, max_page_bytes / format.stride),
      format_(std::make_shared<const TableFormat>(std::move(format))),
      store_(std::move(store)) {
  store_->watch(copies_);
}

// Shaders that lack the table's block leave it as it is.
TableState::Wanted TableState::wanted() const {
  const auto newest = lineage_ ? lineage_->newest() : nullptr;
  if (!newest || newest->generation == generation_) return {generation_, format_};
  auto format = TableFormat::make(*newest, *source_);
  if (!format || format->is_like(*format_)) return {newest->generation, format_};
  return {newest->generation, std::make_shared<const TableFormat>(*std::move(format))};
}

Placement TableState::all_rows(FrameNumber frame) const {
  // A range can't be empty, and one byte holds no row.
  return {&use_in(frame), 0, std::max(uploaded_extent_ * format_->stride, 1U)};
}

// On the batch route, one descriptor spans the table.
bool TableState::serves_in_place(const Family& family, std::uint32_t block) const {
  return format_->serves_in_place(family, block) &&
         (!family.deliveries[block].in_record() ||
          page()->size <= device().limits.storage.max_range);
}

Result<void> TableState::check_current() const {
  if (!has_unsent_rows()) return {};
  return fail(ErrorCode::upload_pending, "table '", rows.name(), "' ",
              buffer_ ? "changed since it was" : "was never", " given to upload()");
}

Result<void> TableState::check_usable_by(const Device& user) const {
  if (&user == &device()) return {};
  return fail(ErrorCode::invalid_argument, "table '", rows.name(), "' belongs to another context");
}

Result<void> TableState::check_fits(const Resource& resource) const {
  auto fits = format_->check_fits(resource, rows.name());
  if (fits) return fits;
  if (!wanted().format->check_fits(resource, rows.name()))
    return generation_ == 1 ? fits : within(fits.error(), "after a reload");
  return fail(ErrorCode::upload_pending, "a reload moved the rows of table '", rows.name(),
              "' since it was given to upload()");
}

Result<std::shared_ptr<const OwnPage>> TableState::new_buffer(std::uint32_t stride) {
  const std::uint64_t needed = std::uint64_t{rows.extent()} * stride;
  if (needed > max_page_bytes) {
    return fail(ErrorCode::limit_exceeded, rows.extent(), " rows of ", stride,
                " bytes exceed the limit of ", max_page_bytes);
  }
  // Room to grow, but not past what one descriptor can span while the rows themselves would fit.
  const std::uint64_t range = device().limits.storage.max_range;
  const std::uint64_t roomy =
      std::uint64_t{std::bit_ceil(std::max(rows.extent(), first_capacity))} * stride;
  const std::uint64_t most =
      needed <= range ? std::min<std::uint64_t>(range, max_page_bytes) : max_page_bytes;
  return store_->page(static_cast<std::uint32_t>(std::min(roomy, most)), MemoryUse::device,
                      text("table ", rows.name()));
}

Result<std::optional<TableState::Undo>> TableState::upload(FrameNumber frame, CommandWriter& writer,
                                                           PageChain& staging, RowLog& log) {
  const Wanted next = wanted();
  if (next.format != format_ || written_on_gpu) copies_->clear();
  if (next.format != format_) {
    if (uploaded_extent_ != 0) return move_rows(next, frame, writer, staging, log);
    buffer_.reset();
  }
  generation_ = next.generation;
  format_ = next.format;
  if (!has_unsent_rows()) return std::optional<Undo>();
  const bool fits =
      buffer_ && buffer_->page->size >= std::uint64_t{rows.extent()} * format_->stride;
  if (!fits) copies_->clear();
  auto target = fits ? buffer_ : new_buffer(format_->stride);
  if (!target) return within(target.error(), "table '", rows.name(), "'");
  const Page& page = *(*target)->page;
  const bool writable = is_writable_in_place(page);
  const bool idle =
      !buffer_ || (*target == buffer_ && store_->has_finished(buffer_->last_use.frame()));
  if (fits && writable && !idle && !written_on_gpu) {
    if (const auto written = copies_->take_turn(*target, rows, *format_, *store_)) {
      writer.counts.bytes_uploaded += *written;
      ++turns_;
      finish_upload(*std::move(target));
      return std::optional<Undo>();
    }
  }

  const std::span<const std::uint32_t> changed = rows.changed.sorted();
  const auto bytes = static_cast<std::uint32_t>(changed.size()) * format_->stride;
  std::optional<Undo> undo;
  if (changed.empty() || (writable && idle)) {
    if (auto written = write_directly(page, changed); !written) return written.error();
  } else {
    const auto staged = stage_rows(staging, *format_, rows, changed.size(),
                                   [&](std::uint32_t i) { return changed[i]; });
    if (!staged) return staged.error();
    record_copies(writer.flushed(), page, *staged, changed);
    undo = note_copies(**target, frame, log);
  }
  writer.counts.bytes_uploaded += bytes;
  copies_->miss(rows, *format_);
  finish_upload(*std::move(target));
  return undo;
}

Result<std::optional<TableState::Undo>> TableState::move_rows(const Wanted& next, FrameNumber frame,
                                                              CommandWriter& writer,
                                                              PageChain& staging, RowLog& log) {
  const TableFormat& format = *next.format;
  auto target = new_buffer(format.stride);
  if (!target) return within(target.error(), "table '", rows.name(), "'");
  const auto staged = stage_rows(staging, format, rows, rows.extent(), std::identity());
  if (!staged) return staged.error();

  VkCommandBuffer commands = writer.flushed();
  const Page& page = *(*target)->page;
  const VkBufferCopy all{staged->offset, 0, staged->size};
  barrier(device(), commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  device().vkCmdCopyBuffer(commands, buffer_of(*staged->page), buffer_of(page), 1, &all);
  if (written_on_gpu) record_moves(commands, format, page);
  barrier(device(), commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);

  std::optional undo = note_copies(**target, frame, log);
  writer.counts.bytes_uploaded += staged->size;
  generation_ = next.generation;
  format_ = next.format;
  finish_upload(*std::move(target));
  return undo;
}

// The GPU's rows may be newer than the CPU's, so each member that both layouts have is copied over.
void TableState::record_moves(VkCommandBuffer commands, const TableFormat& format,
                              const Page& page) {
  constexpr std::size_t regions_per_command = 4096;
  const auto record = [&] {
    if (regions_.empty()) return;
    device().vkCmdCopyBuffer(commands, buffer_of(*buffer_->page), buffer_of(page),
                             static_cast<std::uint32_t>(regions_.size()), regions_.data());
    regions_.clear();
  };
  barrier(device(), commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  const std::vector<CopyPlan::Move> moves = format_->copy.moves_to(format.copy);
  regions_.clear();
  for (std::uint32_t row = 0; row < uploaded_extent_; ++row) {
    if (rows.changed.contains(row)) continue;
    for (const auto& [from, to, size] : moves)
      regions_.push_back({row * format_->stride + from, row * format.stride + to, size});
    if (regions_.size() >= regions_per_command) record();
  }
  record();
}

TableState::Undo TableState::note_copies(const OwnPage& target, FrameNumber frame, RowLog& log) {
  target.last_use.raise(frame);
  if (buffer_) buffer_->last_use.raise(frame);
  const std::span<const std::uint32_t> changed = rows.changed.sorted();
  log.insert(log.end(), changed.begin(), changed.end());
  return {store_->next_id(),      &log,    log.size() - changed.size(),
          changed.size(),         buffer_, uploaded_extent_,
          {generation_, format_}, turns_};
}

void TableState::finish_upload(std::shared_ptr<const OwnPage> target) {
  buffer_ = std::move(target);
  uploaded_extent_ = rows.extent();
  rows.changed.clear();
  expects_rows_ = false;
  ++rows.revision;
}

void TableState::undo(const Undo& upload) {
  for (const std::uint32_t row : std::span(*upload.log).subspan(upload.first_row, upload.row_count))
    rows.changed.add(row);
  // The buffer that comes back lacks what later uploads wrote into others.
  for (std::uint32_t row = 0; turns_ != upload.turns && row < rows.extent(); ++row)
    rows.changed.add(row);
  copies_->clear();
  // Or a host that begins and abandons one frame again and again would pile up buffers.
  if (buffer_ != upload.buffer) buffer_->last_use.clear();
  buffer_ = upload.buffer;
  uploaded_extent_ = upload.uploaded_extent;
  generation_ = upload.layout.generation;
  format_ = upload.layout.format;
}

Result<void> TableState::write_directly(const Page& page,
                                        std::span<const std::uint32_t> changed) const {
  if (changed.empty()) return {};
  for (const std::uint32_t row : changed)
    format_->pack(page.bytes + std::size_t{row} * format_->stride, rows, row);
  const auto flushed = store_->heap().flush(page, changed.front() * format_->stride,
                                            (changed.back() + 1) * format_->stride);
  return flushed ? Result<void>() : flushed.error();
}

void TableState::record_copies(VkCommandBuffer commands, const Page& page, const Placement& staged,
                               std::span<const std::uint32_t> changed) {
  const Device& device = this->device();
  const VkDeviceSize stride = format_->stride;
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
