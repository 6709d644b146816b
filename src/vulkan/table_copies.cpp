#include "vulkan/table_copies.hpp"

#include <algorithm>
#include <cstring>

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
  std::erase_if(copies_, [&](const Copy& copy) {
    return copy.missed.rows.size() > most_copies * std::size_t{rows.extent()};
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
  const std::size_t stride = format.stride;
  auto& [indices, bytes] = copy.missed;
  std::byte* const mapped = copy.buffer->page->bytes;
  for (std::size_t i = 0; i < indices.size(); ++i)
    std::memcpy(mapped + indices[i] * stride, &bytes[i * stride], stride);
  const std::size_t written = (indices.size() + rows.changed.all().size()) * stride;
  indices.clear();
  miss(rows, format, mapped);
  return written;
}

// The packed bytes are kept, since a later look at each scattered row would miss the caches.
void TableCopies::miss(const RowStore& rows, const TableFormat& format, std::byte* mapped) {
  constexpr std::size_t rows_ahead = RowStore::rows_ahead;
  const std::span<const std::uint32_t> changed = rows.changed.all();
  const std::size_t stride = format.stride;
  for (auto& [buffer, missed] : copies_) {
    const std::size_t start = missed.rows.size() * stride;
    missed.rows.insert(missed.rows.end(), changed.begin(), changed.end());
    missed.bytes.resize(missed.rows.size() * stride);
    for (std::size_t i = 0; i < changed.size(); ++i) {
      if (i + rows_ahead < changed.size()) rows.prefetch(changed[i + rows_ahead]);
      if (mapped != nullptr) format.pack(mapped + changed[i] * stride, rows, changed[i]);
      format.pack(&missed.bytes[start + i * stride], rows, changed[i]);
    }
    mapped = nullptr;
  }
}

}  // namespace ferry::vk
