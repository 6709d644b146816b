#pragma once

#include <ferry/shader/interface.hpp>

namespace ferry {

/// What merge() does for one slot. Its error says only what differs.
Result<Resource> merge_resources(const Resource& first, const Resource& second);

}  // namespace ferry
