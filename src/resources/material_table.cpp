#include "resources/material_table.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace ferry {
namespace {

std::optional<std::uint32_t> take_free(MaterialRows& rows) {
  const std::lock_guard lock(rows.free_mutex);
  if (rows.free.empty()) return std::nullopt;
  const std::uint32_t index = rows.free.back();
  rows.free.pop_back();
  return index;
}

}  // namespace

Result<void> MaterialTable::grow(MaterialRows& rows, ResourceStore& store) const {
  auto made = create_buffer(rows.buffer ? rows.buffer->size_class() + 1 : 0, store.pages());
  if (!made) return made.error();
  std::shared_ptr<MaterialBuffer> larger = *std::move(made);
  if (rows.buffer) {
    if (larger->textures_) larger->textures_->copy(*rows.buffer->textures_);
    if (auto written = larger->write(0, rows.bytes, {}); !written) return written;
  }
  const DeletionQueue::Time born = std::exchange(rows.buffer_born, store.deletions().now());
  rows.current.store(larger.get(), std::memory_order_release);
  if (auto old = std::exchange(rows.buffer, std::move(larger)))
    store.deletions().retire(std::move(old), {born});
  return {};
}

Result<std::unique_ptr<MaterialBuffer>> MaterialTable::create_buffer(std::uint32_t size_class,
                                                                     PageAllocator& pages) const {
  const std::uint32_t capacity = capacity_of(size_class);
  const std::uint32_t stride = shape_.rows.stride;
  const auto page = pages.acquire(capacity * stride);
  if (!page) return page.error();
  auto buffer = std::make_unique<MaterialBuffer>(backend_, **page, stride, size_class);
  if (shape_.array) {
    auto textures = pages.with_retry([&] {
      return backend_.create_bindless_array(
          layout_, capacity * static_cast<std::uint32_t>(shape_.array->textures.size()));
    });
    if (!textures) return textures.error();
    buffer->textures_ = *std::move(textures);
  }
  return buffer;
}

Result<void> MaterialBuffer::write(std::uint32_t row, std::span<const std::byte> bytes,
                                   std::span<const Descriptor> textures) {
  if (!textures.empty())
    textures_->write(row * static_cast<std::uint32_t>(textures.size()), textures, textures);
  if (textures_) textures_->publish();
  return memory_.write({&page_.page, row * stride_, static_cast<std::uint32_t>(bytes.size())},
                       bytes.data());
}

MaterialRow::~MaterialRow() {
  const std::lock_guard lock(rows->free_mutex);
  rows->free.push_back(index);
}

std::uint32_t MaterialTable::capacity_of(std::uint32_t size_class) const {
  constexpr std::uint64_t first_capacity = 64;
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(first_capacity << std::min(size_class, 31U), most_rows_));
}

Result<std::shared_ptr<const MaterialRow>> MaterialTable::add(std::span<std::byte> bytes,
                                                              std::span<const Descriptor> textures,
                                                              ResourceStore& store) {
  const std::lock_guard lock(mutex_);
  auto rows = rows_.lock();
  if (!rows) rows_ = rows = std::make_shared<MaterialRows>();

  std::optional<std::uint32_t> index = take_free(*rows);
  if (!index) {
    index = static_cast<std::uint32_t>(rows->bytes.size() / bytes.size());
    if (*index == most_rows_) return std::shared_ptr<const MaterialRow>();
    if (!rows->buffer || *index == rows->buffer->capacity()) {
      if (auto grown = grow(*rows, store); !grown) return grown.error();
    }
    rows->bytes.resize(rows->bytes.size() + bytes.size());
  }
  std::shared_ptr<const MaterialRow> row =
      make_shared_in<MaterialRow>(store.material_memory(), rows, *index);
  for (std::uint32_t place = 0; place < textures.size(); ++place) {
    const std::uint32_t element = *index * static_cast<std::uint32_t>(textures.size()) + place;
    std::memcpy(&bytes[shape_.array->elements_offset + place * sizeof element], &element,
                sizeof element);
  }
  std::ranges::copy(bytes, &rows->bytes[*index * bytes.size()]);
  if (auto written = rows->buffer->write(*index, bytes, textures); !written) return written.error();
  return row;
}

}  // namespace ferry
