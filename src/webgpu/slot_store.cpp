#include "webgpu/slot_store.hpp"

#include <cstring>

namespace ferry::webgpu {

SlotStore::SlotStore(std::shared_ptr<Heap> heap, const MemoryOptions& options)
    : heap_(std::move(heap)),
      options_(options),
      supply_(*heap_, "materials", nullptr),
      slots_(supply_, options_, std::max(heap_->device().limits.uniform.alignment, 16U)) {}

Result<std::shared_ptr<const Placement>> SlotStore::slot(std::span<const std::byte> bytes) {
  return heap_->making_room([&] { return try_slot(bytes); });
}

Result<std::shared_ptr<const Placement>> SlotStore::try_slot(std::span<const std::byte> bytes) {
  const std::lock_guard lock(mutex_);
  const auto place = slots_.allocate(static_cast<std::uint32_t>(bytes.size()));
  if (!place) return place.error();
  std::memcpy(place->bytes(), bytes.data(), bytes.size());
  changed_[place->page].push_back({place->offset, place->offset + place->size});

  const auto retire = [store = shared_from_this()](const Placement* slot) {
    const std::unique_ptr<const Placement> owned(slot);
    const std::lock_guard retiring(store->mutex_);
    if (store->newest_) {
      store->retired_.emplace_back(*store->newest_, *slot);
    } else {
      store->slots_.free(*slot, 0);
    }
  };
  return std::shared_ptr<const Placement>(new Placement(*place), retire);
}

void SlotStore::upload() {
  const std::lock_guard lock(mutex_);
  upload_locked();
}

void SlotStore::upload_locked() {
  for (auto& [page, spans] : changed_) heap_->write(*page, spans);
  changed_.clear();
}

void SlotStore::begin_frame(FrameNumber number, FrameNumber submitted, Tick now) {
  const std::lock_guard lock(mutex_);
  if (number != newest_) previous_ = std::exchange(newest_, number).value_or(INT64_MIN);
  submitted_ = submitted;
  free_submitted(now);
}

void SlotStore::trim(Tick cutoff) {
  const std::lock_guard lock(mutex_);
  upload_locked();  // so that no page goes while it has changes
  slots_.trim(cutoff);
}

void SlotStore::abandon_frame(Tick now) {
  const std::lock_guard lock(mutex_);
  for (auto& [frame, slot] : retired_) frame = std::min(frame, previous_);
  free_submitted(now);
}

void SlotStore::free_submitted(Tick now) {
  for (; !retired_.empty() && retired_.front().first <= submitted_; retired_.pop_front())
    slots_.free(retired_.front().second, now);
}

}  // namespace ferry::webgpu
