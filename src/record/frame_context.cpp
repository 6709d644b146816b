#include "record/frame_context.hpp"

namespace ferry {

FrameContext::FrameContext(Backend& backend, const MemoryOptions& options,
                           std::function<void()> release_spare)
    : pages(backend, PageUse::stream, "per-frame data", std::move(release_spare)),
      records(pages, options),
      links(pages, options),
      array_pages(pages, options),
      shared(pages, options),
      arrays(array_pages),
      stored(shared, arrays, options),
      encoder(backend.create_encoder()),
      uploading{*encoder, shared, pages, options.largest_page_bytes},
      drops_unused_(backend.traits.counts_references) {}

Result<void> FrameContext::publish() {
  Result<void> first_failure;
  for (LinearAllocator* allocator : allocators()) {
    if (!allocator->has_unpublished()) continue;
    if (auto published = allocator->publish(); !published && first_failure)
      first_failure = std::move(published);
  }
  return first_failure;
}

LinearAllocator::Usage FrameContext::take_usage() {
  LinearAllocator::Usage all;
  for (LinearAllocator* allocator : allocators()) {
    const LinearAllocator::Usage usage = allocator->take_usage();
    all.filled += usage.filled;
    all.skipped += usage.skipped;
  }
  return all;
}

void FrameContext::rewind(Tick now, Tick cutoff) {
  if (drops_unused_)
    std::erase_if(kept_, [](const auto& each) { return each.second.idle_since.has_value(); });
  for (auto& [owner, kept] : kept_) {
    if (kept.idle_since) continue;
    kept.resource->rewind(now, cutoff);
    kept.idle_since = now;
  }
  for (LinearAllocator* allocator : allocators()) allocator->rewind(now);
  arrays.forget_readers();
  stored.rewind(now);
  uploads.clear();
  uploading.sent_rows.clear();
  uses_kept_ = false;
}

void FrameContext::trim(Tick cutoff) {
  std::erase_if(kept_, [&](const auto& each) {
    return each.second.idle_since && *each.second.idle_since < cutoff;
  });
  for (LinearAllocator* allocator : allocators()) allocator->trim(cutoff);
  stored.trim(cutoff);
}

bool FrameContext::in_use() const {
  return uses_kept_ || !uploads.empty() ||
         std::ranges::any_of(allocators(), &LinearAllocator::in_use);
}

bool FrameContext::holds_nothing() const {
  return kept_.empty() && uploads.empty() &&
         std::ranges::none_of(allocators(), &LinearAllocator::has_pages);
}

}  // namespace ferry
