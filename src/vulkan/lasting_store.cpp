#include "vulkan/lasting_store.hpp"

#include <algorithm>
#include <cstring>

namespace ferry::vk {
namespace {

/// Slots never share an atom, so that one can be flushed while the GPU reads its neighbour.
std::uint32_t slot_alignment(const Device& device) {
  return std::max(device.buffer_alignment(),
                  static_cast<std::uint32_t>(device.vk_limits.nonCoherentAtomSize));
}

}  // namespace

// The supply releases nothing itself, since it runs under the lock that releasing takes.
LastingStore::LastingStore(std::shared_ptr<Heap> heap, const MemoryOptions& options)
    : heap_(std::move(heap)),
      options_(options),
      supply_(*heap_, "materials", nullptr),
      slots_(supply_, options_, slot_alignment(heap_->device())) {}

LastingStore::~LastingStore() {
  for (const auto& [frame, what] : retired_) recycle(what);
}

template <class Make>
std::invoke_result_t<Make> LastingStore::with_retry(Make make) {
  const auto locked = [&] {
    const std::lock_guard lock(mutex_);
    return make();
  };
  if (auto made = locked()) return made;
  release_spare_();
  return locked();
}

template <class Object, class... Parts>
std::shared_ptr<const Object> LastingStore::share(const Retired& what, Parts... parts) {
  return {new Object{parts...}, [store = shared_from_this(), what](const Object* object) {
            const std::unique_ptr<const Object> owned(object);
            store->retire(what, owned->last_use.frame());
          }};
}

Result<std::shared_ptr<const BufferSlot>> LastingStore::slot(std::span<const std::byte> bytes) {
  const auto place =
      with_retry([&] { return slots_.allocate(static_cast<std::uint32_t>(bytes.size())); });
  if (!place) return place.error();
  auto shared = share<BufferSlot>(*place, *place);
  std::memcpy(place->bytes(), bytes.data(), bytes.size());
  const auto flushed = heap_->flush(*place->page, place->offset, place->offset + place->size);
  if (!flushed) return flushed.error();
  return shared;
}

Result<std::shared_ptr<const OwnPage>> LastingStore::page(std::uint32_t size, MemoryUse use,
                                                          std::string_view name) {
  const auto made = with_retry([&] { return heap_->create_page(size, use, name); });
  if (!made) return made.error();
  return share<OwnPage>(*made, *made);
}

std::shared_ptr<const OwnPage> LastingStore::spare_page(std::uint32_t size, MemoryUse use,
                                                        std::string_view name) {
  const auto made = heap_->create_page(size, use, name);
  return made ? share<OwnPage>(*made, *made) : nullptr;
}

void LastingStore::watch(std::weak_ptr<SpareMemory> spare) {
  const std::lock_guard lock(spares_mutex_);
  if (spares_.size() == spares_.capacity())
    std::erase_if(spares_, [](const auto& each) { return each.expired(); });
  spares_.push_back(std::move(spare));
}

Result<std::shared_ptr<const PooledSet>> LastingStore::set(
    const std::shared_ptr<const Layout>& layout) {
  const auto handle = with_retry([&] { return take_set(layout, nullptr); });
  if (!handle) return handle.error();
  return share<PooledSet>(RetiredSet{layout.get(), *handle}, *handle);
}

Result<std::shared_ptr<const PooledSet>> LastingStore::set(
    const std::shared_ptr<const Layout>& layout, SetContents& contents,
    const std::weak_ptr<const void>& readers) {
  const auto handle = with_retry([&] { return take_set(layout, &readers); });
  if (!handle) return handle.error();
  contents.write(*handle);
  ++set_writes_;
  return share<PooledSet>(RetiredSet{layout.get(), *handle}, *handle);
}

std::shared_ptr<const MaterialRow> LastingStore::row(std::shared_ptr<MaterialRows> home,
                                                     std::uint32_t index,
                                                     std::uint32_t generation) {
  const std::uint64_t key = home->key_of(generation);
  const std::uint64_t earlier_readers = home->readers_ended;
  // The rows own memory of the store's heap, so the store must go last.
  return {new MaterialRow{index, generation, key},
          [owners = std::pair(shared_from_this(), std::move(home)),
           earlier_readers](const MaterialRow* row) {
            const std::unique_ptr<const MaterialRow> owned(row);
            const auto& [store, rows] = owners;
            if (rows->readers_begun != earlier_readers) row->last_use.raise(LastUse::every_frame);
            store->retire(RetiredRow{rows, row->index}, row->last_use.frame());
          }};
}

// Sets are never freed one by one, so their pools can't fragment.
Result<VkDescriptorSet> LastingStore::take_set(const std::shared_ptr<const Layout>& layout,
                                               const std::weak_ptr<const void>* readers) {
  const auto [place, is_new] = recyclers_.try_emplace(layout.get(), layout, supply_);
  Recycler& sets = place->second;
  if (is_new && readers != nullptr) sets.readers = *readers;
  if (sets.free.empty()) {
    if (auto allocated = sets.pools.allocate(sets.free); !allocated) return allocated.error();
  }
  VkDescriptorSet handle = sets.free.back();
  sets.free.pop_back();
  ++sets.in_use;
  return handle;
}

void LastingStore::retire(const Retired& what, FrameNumber last_use) {
  const std::lock_guard lock(mutex_);
  const FrameNumber frame = std::min(last_use, newest_);
  if (frame <= finished_) {
    recycle(what);
  } else {
    retired_.emplace(frame, what);
  }
}

void LastingStore::recycle(const Retired& what) {
  if (const auto* slot = std::get_if<Placement>(&what)) {
    slots_.free(*slot, now_);
  } else if (const auto* set = std::get_if<RetiredSet>(&what)) {
    Recycler& sets = recyclers_.find(set->layout)->second;
    sets.free.push_back(set->handle);
    --sets.in_use;
    sets.last_freed = now_;
  } else if (const auto* row = std::get_if<RetiredRow>(&what)) {
    row->home->add_free(row->index);
  } else {
    heap_->destroy_page(**std::get_if<const Page*>(&what));
  }
}

void LastingStore::begin_frame(FrameNumber number, FrameNumber finished, Tick now) {
  const std::lock_guard lock(mutex_);
  if (number != newest_) previous_ = std::exchange(newest_, number);
  finished_ = finished;
  now_ = now;
  recycle_finished();
}

void LastingStore::abandon_frame() {
  const std::lock_guard lock(mutex_);
  ++abandoned_frames_;
  while (auto entry = retired_.extract(newest_)) {
    entry.key() = previous_;
    retired_.insert(std::move(entry));
  }
  recycle_finished();
}

void LastingStore::recycle_finished() {
  while (!retired_.empty() && retired_.begin()->first <= finished_) {
    recycle(retired_.begin()->second);
    retired_.erase(retired_.begin());
  }
}

void LastingStore::trim(Tick cutoff) {
  {
    const std::lock_guard lock(spares_mutex_);
    for (const auto& each : spares_) {
      if (const auto spare = each.lock()) spare->trim(cutoff);
    }
  }
  const std::lock_guard lock(mutex_);
  slots_.trim(cutoff);
  for (auto& [layout, sets] : recyclers_) {
    if (!sets.readers || !sets.readers->expired()) continue;
    sets.last_read = sets.last_read.value_or(newest_);
    if (*sets.last_read > finished_) continue;
    sets.pools.clear();
    sets.free = std::vector<VkDescriptorSet>();
  }
  std::erase_if(recyclers_, [&](const auto& entry) {
    const Recycler& sets = entry.second;
    // Once its layout has no other owner, nothing can ask for such a set again.
    return sets.in_use == 0 && (sets.last_freed < cutoff || sets.layout.use_count() == 1);
  });
}

Tick LastingStore::now() const {
  const std::lock_guard lock(mutex_);
  return now_;
}

bool LastingStore::has_finished(FrameNumber frame) const {
  const std::lock_guard lock(mutex_);
  return frame <= finished_;
}

}  // namespace ferry::vk
