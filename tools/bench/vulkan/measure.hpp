// Runs Vulkan's rows.
#pragma once

#include "bench/turns.hpp"
#include "bench/vulkan/lineup.hpp"

namespace ferry::tool::bench {

/// See take_turns(). The CPU's time runs from resetting the command pool to the return of
/// vkQueueSubmit. There must be an object for each of `threads`.
std::vector<Measurement> measure(const Rig& rig, std::span<const Entry> entries,
                                 std::uint32_t frames, std::uint32_t threads,
                                 std::ostream& progress);

}  // namespace ferry::tool::bench
