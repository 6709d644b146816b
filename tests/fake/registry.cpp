#include "fake/registry.hpp"

namespace ferry::test::fake {

void Registry::add(const std::shared_ptr<Object>& object, std::string_view kind) {
  std::vector<std::uint64_t>& freed = freed_[kind];
  if (freed.empty()) freed.push_back(reinterpret_cast<std::uintptr_t>(&cells_.emplace_back()));
  object->id = ++last_id_;
  object->handle = freed.back();
  object->kind = kind;
  freed.pop_back();
  live_[object->handle] = object;
}

std::shared_ptr<Object> Registry::find(std::uint64_t handle) const {
  const auto found = live_.find(handle);
  return found != live_.end() ? found->second : nullptr;
}

void Registry::destroy(Object& object) {
  require(object.pending == 0, "{} {} is in use by a pending command buffer", object.kind,
          object.id);
  const std::uint64_t handle = object.handle;
  object.alive = false;
  freed_[object.kind].push_back(handle);
  live_.erase(handle);
}

std::vector<Object*> Registry::created_through_vulkan() const {
  std::vector<Object*> objects;
  for (const auto& [handle, object] : live_) {
    if (!object->of_the_test) objects.push_back(object.get());
  }
  return objects;
}

}  // namespace ferry::test::fake
