#pragma once

#include <ferry/counts.hpp>

#include <array>

#include "memory/page_chain.hpp"

namespace ferry {

/// A workspace's memory, in several chains so that nothing comes between one draw's data and the
/// next's.
struct FramePages {
  FramePages(PageSource& source, const MemoryOptions& options)
      : per_draw(source, options), links(source, options), shared(source, options) {}

  /// These are PageChain's calls, for all.
  Result<void> publish() {
    Result<void> first_failure;
    for (PageChain* chain : chains()) {
      if (auto published = chain->publish(); first_failure) first_failure = std::move(published);
    }
    return first_failure;
  }
  void rewind(Tick now) {
    for (PageChain* chain : chains()) chain->rewind(now);
  }
  void trim(Tick cutoff) {
    for (PageChain* chain : chains()) chain->trim(cutoff);
  }
  [[nodiscard]] bool in_use() const {
    return per_draw.in_use() || links.in_use() || shared.in_use();
  }
  [[nodiscard]] bool has_pages() const {
    return per_draw.has_pages() || links.has_pages() || shared.has_pages();
  }
  void take_usage(RecordCounts& counts) {
    for (PageChain* chain : chains()) {
      const PageChain::Usage usage = chain->take_usage();
      counts.bytes_used += usage.filled;
      counts.bytes_padded += usage.skipped;
    }
  }

  PageChain per_draw;
  /// Only where there is a material table.
  PageChain links;
  PageChain shared;

 private:
  std::array<PageChain*, 3> chains() { return {&per_draw, &links, &shared}; }
};

}  // namespace ferry
