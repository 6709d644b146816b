#include "vulkan/workspace.hpp"

namespace ferry::vk {

FamilyState& Workspace::state_of(const std::shared_ptr<const Family>& family, FrameNumber frame) {
  Kept<FamilyState>& kept = families_[family.get()];
  if (!kept.pools)
    kept = {family->shared_from_this(), std::make_unique<FamilyState>(*family, supply_, pages_)};
  kept.idle_since.reset();
  uses_pools_ = true;
  if (kept.pools->begin(frame)) begun_.push_back({kept.pools.get(), family});
  return *kept.pools;
}

void Workspace::end_recorder() {
  for (const Begun& begun : begun_) begun.state->end();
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
  Result<void> first_failure = pages_.publish();
  for (const Begun& begun : begun_) {
    if (auto published = begun.state->publish(); first_failure)
      first_failure = std::move(published);
  }
  return first_failure;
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
  pages_.rewind(now);
  uploads_.clear();
  uploaded_rows_.clear();
  uses_pools_ = false;
}

void Workspace::trim(Tick cutoff) {
  const auto is_stale = [&](const auto& entry) {
    return entry.second.idle_since && *entry.second.idle_since < cutoff;
  };
  std::erase_if(families_, is_stale);
  std::erase_if(host_sets_, is_stale);
  pages_.trim(cutoff);
}

bool Workspace::in_use() const { return uses_pools_ || pages_.in_use(); }

bool Workspace::holds_nothing() const {
  return families_.empty() && host_sets_.empty() && !pages_.has_pages();
}

}  // namespace ferry::vk
