#include "vulkan/workspace.hpp"

namespace ferry::vk {

FamilyState& Workspace::state_of(const std::shared_ptr<const Family>& family, FrameNumber frame) {
  Kept<FamilyState>& kept = families_[family.get()];
  if (!kept.pools) kept = {family, std::make_unique<FamilyState>(*family, supply_, pages_)};
  kept.idle_since.reset();
  uses_pools_ = true;
  if (kept.pools->begin(frame)) begun_.push_back(kept.pools.get());
  return *kept.pools;
}

void Workspace::end_recorder() {
  for (FamilyState* state : begun_) state->end();
  begun_.clear();
}

Result<VkDescriptorSet> Workspace::allocate_set(const std::shared_ptr<const Layout>& layout) {
  Kept<SetRing>& kept = host_sets_[layout.get()];
  if (!kept.pools) kept = {layout, std::make_unique<SetRing>(*layout, supply_)};
  kept.idle_since.reset();
  uses_pools_ = true;
  return kept.pools->take();
}

Result<void> Workspace::publish() {
  auto per_draw = pages_.per_draw.publish();
  auto shared = pages_.shared.publish();
  return per_draw ? shared : per_draw;
}

void Workspace::rewind(Tick now, Tick cutoff) {
  const auto rewind_all = [&](auto& all) {
    for (auto& [owner, kept] : all) {
      if (kept.idle_since) continue;
      kept.pools->rewind(now, cutoff);
      kept.idle_since = now;
    }
  };
  rewind_all(families_);
  rewind_all(host_sets_);
  pages_.per_draw.rewind(now);
  pages_.shared.rewind(now);
  uploads_.clear();
  uses_pools_ = false;
}

void Workspace::trim(Tick cutoff) {
  const auto is_stale = [&](const auto& entry) {
    return entry.second.idle_since && *entry.second.idle_since < cutoff;
  };
  std::erase_if(families_, is_stale);
  std::erase_if(host_sets_, is_stale);
  pages_.per_draw.trim(cutoff);
  pages_.shared.trim(cutoff);
}

bool Workspace::in_use() const {
  return uses_pools_ || pages_.per_draw.in_use() || pages_.shared.in_use();
}

bool Workspace::holds_nothing() const {
  return families_.empty() && host_sets_.empty() && !pages_.per_draw.has_pages() &&
         !pages_.shared.has_pages();
}

}  // namespace ferry::vk
