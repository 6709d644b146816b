#include "vulkan/table_copies.hpp"

#include <algorithm>
#include <cstring>

#include "align.hpp"

namespace ferry::vk {
namespace {

constexpr std::uint64_t fewest_scattered_regions = 32;
/// As measured on NVIDIA's driver, in the CPU's time alone.
constexpr std::uint64_t bytes_worth_a_region = 4096;
/// Beside the current buffer: enough for four frames in flight.
constexpr std::size_t most_copies = 3;
constexpr std::uint32_t calm_uploads_before_release = 120;

}  // namespace

bool TableCopies::note_upload(const RowStore& rows) {
  regions_ = rows.changed.runs();
  const bool scattered = regions_ >= fewest_scattered_regions;
  calm_uploads_ = scattered ? 0 : calm_uploads_ + 1;
  if (calm_uploads_ == calm_uploads_before_release) *this = {};
  std::erase_if(copies_, [](const Copy& copy) {
    return copy.missed.size() > most_copies * copy.buffer->page->size / line_bytes;
  });
  return scattered;
}

TableCopies::Copy* TableCopies::find_idle(const LastingStore& store) {
  const auto idle = std::ranges::find_if(
      copies_, [&](const Copy& copy) { return store.has_finished(copy.buffer->last_use.frame()); });
  return idle == copies_.end() ? nullptr : &*idle;
}

bool TableCopies::earns_another(std::uint32_t size) {
  regions_paid_ += regions_;
  if (copies_.size() == most_copies || regions_paid_ * bytes_worth_a_region < size) return false;
  regions_paid_ = 0;
  return true;
}

std::size_t TableCopies::take_turn(Copy& copy, const RowStore& rows, const TableFormat& format) {
  std::byte* const mapped = copy.buffer->page->bytes;
  for (const Line& line : copy.missed) std::memcpy(mapped + line.offset, &line.bytes, line_bytes);
  const std::size_t older = copy.missed.size();
  copy.missed.clear();
  miss(rows, format, mapped);
  return (older + copy.missed.size()) * line_bytes;
}

// The bytes are kept, since a later look at each scattered row would miss the caches.
void TableCopies::miss(const RowStore& rows, const TableFormat& format, std::byte* mapped) {
  const std::span<const std::uint32_t> changed = rows.changed.all();
  for (Copy& copy : copies_) {
    for (std::size_t i = 0; i < changed.size(); ++i) {
      if (i + RowStore::rows_ahead < changed.size())
        rows.prefetch(changed[i + RowStore::rows_ahead]);
      const std::uint32_t begin = changed[i] * format.stride / line_bytes * line_bytes;
      const std::uint32_t end = align_up((changed[i] + 1) * format.stride, line_bytes);
      const std::byte* from = format.packed_range(rows, begin, end, scratch_);
      for (std::uint32_t offset = begin; offset < end; offset += line_bytes, from += line_bytes) {
        if (mapped != nullptr) std::memcpy(mapped + offset, from, line_bytes);
        Line& line = copy.missed.emplace_back();
        line.offset = offset;
        std::memcpy(&line.bytes, from, line_bytes);
      }
    }
    mapped = nullptr;
  }
}

}  // namespace ferry::vk
