#pragma once

#include <ferry/counts.hpp>

#include "memory/page_chain.hpp"

namespace ferry {

/// A workspace's memory, in two chains so that nothing comes between one draw's data and the next.
struct FramePages {
  FramePages(PageSource& source, const MemoryOptions& options)
      : per_draw(source, options), shared(source, options) {}

  /// These are PageChain's calls, for both.
  Result<void> publish() {
    auto first = per_draw.publish();
    auto second = shared.publish();
    return first ? second : first;
  }
  void rewind(Tick now) {
    per_draw.rewind(now);
    shared.rewind(now);
  }
  void trim(Tick cutoff) {
    per_draw.trim(cutoff);
    shared.trim(cutoff);
  }
  [[nodiscard]] bool in_use() const { return per_draw.in_use() || shared.in_use(); }
  [[nodiscard]] bool has_pages() const { return per_draw.has_pages() || shared.has_pages(); }
  void take_usage(RecordCounts& counts) {
    for (PageChain* chain : {&per_draw, &shared}) {
      const PageChain::Usage usage = chain->take_usage();
      counts.bytes_used += usage.filled;
      counts.bytes_padded += usage.skipped;
    }
  }

  PageChain per_draw;
  PageChain shared;
};

}  // namespace ferry
