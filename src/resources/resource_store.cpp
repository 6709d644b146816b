#include "resources/resource_store.hpp"

namespace ferry {

struct ResourceStore::HeldSlot : Placement {
  HeldSlot(ResourceStore& in, const Placement& place) : Placement(place), store(in) {}
  HeldSlot(const HeldSlot&) = delete;
  HeldSlot& operator=(const HeldSlot&) = delete;
  ~HeldSlot() {
    const std::lock_guard lock(store.slots_mutex_);
    store.slots_.free(*this, store.now_);
  }

  ResourceStore& store;
};

ResourceStore::ResourceStore(std::shared_ptr<Backend> backend, const MemoryOptions& options)
    : backend_(std::move(backend)),
      options_(options),
      pages_(*backend_, PageUse::slots, "material table", [this] { release_spare_(); }),
      slot_pages_(*backend_, PageUse::slots, "materials", nullptr),
      slots_(slot_pages_, options_, backend_->traits.slot_alignment) {}

Result<std::shared_ptr<const Placement>> ResourceStore::create_slot(
    std::span<const std::byte> bytes) {
  const auto place = pages_.with_retry([&] {
    const std::lock_guard lock(slots_mutex_);
    return slots_.allocate(static_cast<std::uint32_t>(bytes.size()));
  });
  if (!place) return place.error();
  std::shared_ptr<const Placement> slot =
      make_shared_in<HeldSlot>(material_memory(), *this, *place);
  if (auto written = backend_->write(*slot, bytes.data()); !written) return written.error();
  return slot;
}

Result<std::shared_ptr<const LastingPage>> ResourceStore::create_page(std::uint32_t size,
                                                                      PageUse use,
                                                                      std::string_view name,
                                                                      bool tries_once) {
  const auto create = [&] { return backend_->create_page(size, use, name); };
  const auto page = tries_once ? create() : pages_.with_retry(create);
  if (!page) return page.error();
  // The host writes a stream page of this kind itself, and binds it out of ferry's sight.
  return share(std::make_shared<const LastingPage>(*backend_, **page), use == PageUse::stream);
}

void ResourceStore::watch(std::weak_ptr<SpareMemory> spare) {
  const std::lock_guard lock(spares_mutex_);
  if (spares_.size() == spares_.capacity())
    std::erase_if(spares_, [](const auto& each) { return each.expired(); });
  spares_.push_back(std::move(spare));
}

void ResourceStore::trim(Tick cutoff) {
  {
    const std::lock_guard lock(spares_mutex_);
    for (const auto& each : spares_) {
      if (const auto spare = each.lock()) spare->trim(cutoff);
    }
  }
  backend_->trim(cutoff, deletions_.newest(), deletions_.finished());
  const std::lock_guard lock(slots_mutex_);
  slots_.trim(cutoff);
}

}  // namespace ferry
