#include "resources/table_copies.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry {
namespace {

constexpr std::size_t fewest_scattered_regions = 32;
/// As measured on NVIDIA's driver, in the CPU's time alone.
constexpr std::int64_t bytes_worth_a_region = 4096;
/// Beside the current buffer: enough for four frames in flight.
constexpr std::size_t most_copies = 3;
/// Uploads like the one at hand before it asks again for a buffer that it did not get.
constexpr std::int64_t patience = 1000;

}  // namespace

std::optional<std::size_t> TableCopies::take_turn(std::shared_ptr<const LastingPage>& current,
                                                  const RowStore& rows, const TableFormat& format,
                                                  ResourceStore& store) {
  const std::size_t regions = rows.changed.runs();
  if (regions < fewest_scattered_regions) return std::nullopt;
  std::optional<Copy> copy = take_idle(store);
  if (!copy) copy = earn(regions, current->page.size, rows, store);
  if (!copy) return std::nullopt;

  const std::size_t written = copy->catch_up(rows, format);
  const Page& page = copy->buffer->page;
  copy->miss(rows, format, page.bytes);
  // It is coherent, so this only drains the stores, and can't fail.
  static_cast<void>(store.backend().publish(page, 0, page.size));
  miss(rows, format);

  std::swap(copy->buffer, current);
  copy->since = store.now();
  const std::lock_guard lock(mutex_);
  copies_.push_back(*std::move(copy));
  return written + rows.changed.all().size() * format.stride;
}

void TableCopies::miss(const RowStore& rows, const TableFormat& format) {
  const std::lock_guard lock(mutex_);
  for (Copy& copy : copies_) copy.miss(rows, format, nullptr);
}

void TableCopies::trim(Tick cutoff) {
  const std::lock_guard lock(mutex_);
  std::erase_if(copies_, [&](const Copy& copy) { return copy.since < cutoff; });
}

// The newest, which has missed least. One that a late frame called for then goes idle.
std::optional<TableCopies::Copy> TableCopies::take_idle(ResourceStore& store) {
  const std::lock_guard lock(mutex_);
  for (auto copy = copies_.end(); copy != copies_.begin();) {
    if ((--copy)->buffer->last_use() > store.deletions().finished()) continue;
    std::optional<Copy> taken = std::move(*copy);
    copies_.erase(copy);
    return taken;
  }
  return std::nullopt;
}

std::optional<TableCopies::Copy> TableCopies::earn(std::size_t regions, std::uint32_t size,
                                                   const RowStore& rows, ResourceStore& store) {
  if (const std::lock_guard lock(mutex_); copies_.size() == most_copies) return std::nullopt;
  const std::int64_t cost = static_cast<std::int64_t>(regions) * bytes_worth_a_region;
  paid_ += cost;
  if (paid_ < size) return std::nullopt;
  // A quarter of the budget stays free for what the host can't do without.
  const Backend& backend = store.backend();
  std::shared_ptr<const LastingPage> made;
  if (backend.budget_left() >= size + backend.budget() / 4) {
    auto page = store.create_page(size, PageUse::device, text("table ", rows.name()), true);
    if (page) made = *std::move(page);
  }
  const bool serves = made && made->page.is_coherent;
  paid_ = serves ? 0 : -patience * cost;
  return serves ? std::optional(Copy{std::move(made)}) : std::nullopt;
}

std::size_t TableCopies::Copy::catch_up(const RowStore& rows, const TableFormat& format) {
  const std::size_t stride = format.stride;
  std::byte* const mapped = buffer->page.bytes;
  const std::size_t count = lacks_all ? rows.extent() : missed.size();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (lacks_all) {
      format.pack(mapped + i * stride, rows, i);
    } else {
      format.copy_row(mapped + missed[i] * stride, &bytes[i * stride]);
    }
  }
  missed.clear();
  lacks_all = false;
  return count * stride;
}

void TableCopies::Copy::miss(const RowStore& rows, const TableFormat& format, std::byte* mapped) {
  const std::span<const std::uint32_t> changed = rows.changed.all();
  const std::size_t stride = format.stride;
  const std::size_t start = missed.size() * stride;
  // Past that, writing all rows in order is the faster.
  lacks_all |= missed.size() + changed.size() > rows.extent() / 4;
  if (lacks_all && mapped == nullptr) return;
  if (!lacks_all) {
    missed.insert(missed.end(), changed.begin(), changed.end());
    bytes.resize(missed.size() * stride);
  }
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (i + RowStore::rows_ahead < changed.size()) rows.prefetch(changed[i + RowStore::rows_ahead]);
    if (mapped != nullptr) format.pack(mapped + changed[i] * stride, rows, changed[i]);
    if (!lacks_all) format.pack(&bytes[start + i * stride], rows, changed[i]);
  }
}

}  // namespace ferry
