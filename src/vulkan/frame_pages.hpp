#pragma once

#include "memory/page_chain.hpp"

namespace ferry::vk {

/// A workspace's memory, in two chains so that nothing comes between one draw's data and the next.
struct FramePages {
  FramePages(PageSource& source, const MemoryOptions& options)
      : per_draw(source, options), shared(source, options) {}

  PageChain per_draw;
  PageChain shared;
};

}  // namespace ferry::vk
