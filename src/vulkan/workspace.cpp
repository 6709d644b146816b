#include "vulkan/workspace.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <atomic>
#endif

namespace ferry::vk {
namespace {

// Mapped memory is usually write-combined, and the submit may come from another core.
void drain_stores() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_sfence();
#else
  std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace

FamilyState& Workspace::state_of(const std::shared_ptr<const Family>& family) {
  KeptFamily& kept = families_[family.get()];
  if (!kept.state) {
    kept.state = std::make_unique<FamilyState>(family, supply_, pages_);
  } else if (kept.recorder != recorder_) {
    kept.state->clear();
  }
  kept.recorder = recorder_;
  kept.idle_since.reset();
  uses_families_ = true;
  return *kept.state;
}

Result<void> Workspace::publish() {
  drain_stores();
  auto per_draw = pages_.per_draw.publish();
  auto shared = pages_.shared.publish();
  return per_draw ? shared : per_draw;
}

void Workspace::rewind(Tick now, Tick cutoff) {
  pages_.per_draw.rewind(now);
  pages_.shared.rewind(now);
  for (auto& [family, kept] : families_) {
    if (kept.idle_since) continue;
    kept.state->rewind(now, cutoff);
    kept.idle_since = now;
  }
  uses_families_ = false;
}

void Workspace::trim(Tick cutoff) {
  std::erase_if(families_, [&](const auto& entry) {
    return entry.second.idle_since && *entry.second.idle_since < cutoff;
  });
  pages_.per_draw.trim(cutoff);
  pages_.shared.trim(cutoff);
}

bool Workspace::in_use() const {
  return uses_families_ || pages_.per_draw.in_use() || pages_.shared.in_use();
}

bool Workspace::holds_nothing() const {
  return families_.empty() && !pages_.per_draw.has_pages() && !pages_.shared.has_pages();
}

}  // namespace ferry::vk
