#include "webgpu/table_state.hpp"

#include <bit>
#include <cstring>

#include "message.hpp"

namespace ferry::webgpu {
namespace {

constexpr std::uint32_t first_capacity = 64;
/// A copy command costs about as much as sending this much more.
constexpr std::uint32_t bytes_worth_a_copy = 4096;

}  // namespace

Result<std::shared_ptr<TableState>> TableState::create(const Family& family, const Address& block,
                                                       const HostType& type) {
  const auto resource = family.schema.find_resource(block);
  if (!resource) return resource.error();
  const Declared& declared = family.declared[*resource];
  if (declared.type == nullptr) {
    return fail(ErrorCode::type_mismatch, "'", declared.name,
                "' can't take a table: it is neither a block nor a storage_array()");
  }
  auto format = TableFormat::make(family, {KeptAddress(block), &type});
  if (!format) return format.error();
  if (format->stride % 4 != 0 || format->stride > family.device().largest_page) {
    return fail(ErrorCode::unsupported, "'", declared.name, "' has rows of ", format->stride,
                " bytes, and the device copies multiples of 4 up to ",
                family.device().largest_page);
  }
  return std::make_shared<TableState>(family.heap, *std::move(format), declared.name);
}

TableState::TableState(std::shared_ptr<Heap> heap, TableFormat format, std::string name)
    : rows(heap->next_id(), std::move(name), format.host->size, max_page_bytes / format.stride),
      heap_(std::move(heap)),
      format_(std::move(format)),
      rows_per_buffer_(heap_->device().largest_page / format_.stride) {}

Result<void> TableState::check_usable_by(const Heap& user) const {
  if (&user == heap_.get()) return {};
  return fail(ErrorCode::invalid_argument, "table '", rows.name(), "' belongs to another context");
}

Result<Placement> TableState::all_rows() const {
  if (pending()) {
    return fail(ErrorCode::upload_pending, "table '", rows.name(),
                "' changed since it was given to upload()");
  }
  if (uploaded_.buffers.empty()) {
    return fail(ErrorCode::missing_value, "table '", rows.name(),
                "' has never had a row, and WebGPU can't bind an empty array");
  }
  const std::uint32_t bytes = uploaded_.extent * format_.stride;
  const std::uint32_t range = heap_->device().limits.storage.max_range;
  if (uploaded_.buffers.size() > 1 || bytes > range) {
    return fail(ErrorCode::limit_exceeded, "table '", rows.name(), "' has ", bytes,
                " bytes, and one binding can span ", range);
  }
  return Placement{uploaded_.buffers.front().get(), 0, bytes};
}

Result<TableState::Uploaded> TableState::make_room(WGPUCommandEncoder encoder,
                                                   const Supply& supply) {
  Uploaded next{uploaded_.buffers, rows.extent()};
  next.buffers.resize((next.extent - 1) / rows_per_buffer_ + 1);
  for (std::uint32_t i = 0; i < next.buffers.size(); ++i) {
    const std::uint32_t needed = std::min(next.extent - i * rows_per_buffer_, rows_per_buffer_);
    const std::shared_ptr<const Page> old = next.buffers[i];
    if (old && old->size >= needed * format_.stride) continue;
    const std::uint32_t capacity =
        std::min(std::bit_ceil(std::max(needed, first_capacity)), rows_per_buffer_);
    auto made = supply.create(capacity * format_.stride, Heap::CpuCopy::no, "table " + rows.name());
    if (!made) return made.error();
    if (old) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer_of(*old), 0, buffer_of(**made), 0,
                                           old->size);
    }
    next.buffers[i] = *std::move(made);
  }
  return next;
}

Result<TableState::Undo> TableState::upload(WGPUCommandEncoder encoder, const Supply& supply,
                                            PageChain& staging, std::uint32_t page_bytes,
                                            RecordCounts& counts) {
  auto next = make_room(encoder, supply);
  if (!next) return within(next.error(), "table '", rows.name(), "'");
  const std::uint32_t stride = format_.stride;
  const std::span<const std::uint32_t> changed = rows.changed.sorted();
  std::vector<Span> runs;
  runs.reserve(changed.size());
  for (const std::uint32_t row : changed) runs.push_back({row, row + 1});
  // The rows between two changes can go along, unless the GPU's may be the newer.
  coalesce(runs, written_on_gpu ? 0 : bytes_worth_a_copy / stride, SIZE_MAX);

  for (auto [first, end] : runs) {
    for (std::uint32_t count = 0; first < end; first += count) {
      count = std::min({end - first, rows_per_buffer_ - first % rows_per_buffer_,
                        std::max(page_bytes / stride, 1U)});
      const auto staged = staging.allocate(count * stride, 4);
      if (!staged) return within(staged.error(), "table '", rows.name(), "'");
      for (std::uint32_t i = 0; i < count; ++i)
        format_.pack(staged->bytes() + std::size_t{i} * stride, rows, first + i);
      wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer_of(*staged->page), staged->offset,
                                           buffer_of(*next->buffers[first / rows_per_buffer_]),
                                           first % rows_per_buffer_ * stride, staged->size);
      counts.bytes_uploaded += staged->size;
    }
  }
  Undo undo{heap_->next_id(),
            {changed.begin(), changed.end()},
            std::exchange(uploaded_, *std::move(next))};
  rows.changed.clear();
  ++rows.revision;
  return undo;
}

void TableState::undo(const Undo& upload) {
  for (const std::uint32_t row : upload.rows) rows.changed.add(row);
  uploaded_ = upload.before;
}

AnyTable::AnyTable(std::shared_ptr<TableState> state)
    : AnyRows(state->rows), state_(std::move(state)) {}

std::uint32_t AnyTable::stride() const { return state_->format().stride; }

bool AnyTable::pending() const { return state_->pending(); }

Result<Buffer> AnyTable::buffer(HostUse use) const {
  const auto rows = state_->all_rows();
  if (!rows) return rows.error();
  if (use == HostUse::may_write) state_->written_on_gpu = true;
  return Buffer{buffer_of(*rows->page), 0, rows->size};
}

}  // namespace ferry::webgpu
