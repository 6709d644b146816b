#include "record/frame_context.hpp"

namespace ferry {
namespace {

template <class Context, class Visit>
FERRY_DETAIL_INLINE void for_each_allocator(Context& context, const Visit& visit) {
  visit(context.records);
  visit(context.links);
  visit(context.array_pages);
  visit(context.shared);
}

}  // namespace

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
  for_each_allocator(*this, [&](auto& allocator) {
    if (!allocator.has_unpublished()) return;
    if (auto published = allocator.publish(); !published && first_failure)
      first_failure = std::move(published);
  });
  return first_failure;
}

LinearAllocator::Usage FrameContext::take_usage() {
  LinearAllocator::Usage all;
  for_each_allocator(*this, [&](auto& allocator) {
    const LinearAllocator::Usage usage = allocator.take_usage();
    all.filled += usage.filled;
    all.skipped += usage.skipped;
  });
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
  for_each_allocator(*this, [&](auto& allocator) { allocator.rewind(now); });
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
  for_each_allocator(*this, [&](auto& allocator) { allocator.trim(cutoff); });
  stored.trim(cutoff);
}

bool FrameContext::in_use() const {
  bool is_used = uses_kept_ || !uploads.empty();
  for_each_allocator(*this, [&](const auto& allocator) { is_used |= allocator.in_use(); });
  return is_used;
}

bool FrameContext::holds_nothing() const {
  bool holds = !kept_.empty() || !uploads.empty();
  for_each_allocator(*this, [&](const auto& allocator) { holds |= allocator.has_pages(); });
  return !holds;
}

}  // namespace ferry
